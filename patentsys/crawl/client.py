"""The one way to make a request to a source. It applies the policies in the modules beside it."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, urlencode, urljoin, urlsplit

from filelock import FileLock
from requests.utils import requote_uri

from patentsys.crawl import retries
from patentsys.crawl.archive import Archive, moment
from patentsys.crawl.download import PartFile
from patentsys.crawl.halt import Halt
from patentsys.crawl.pace import LONGEST_WAIT, Pace
from patentsys.crawl.reply import Closed, PageFailed, Reply, Retry, host_of, origin_of
from patentsys.crawl.robots import Robots
from patentsys.crawl.scope import Scope, redirected
from patentsys.crawl.secrets import Secrets
from patentsys.crawl.transport import Bounds, Down, Receiver, Request, Transport
from patentsys.errors import SourceError
from patentsys.reporting import Reporter
from patentsys.settings import Settings

Judge = Callable[[Reply], None]
NOTABLE_SECONDS = 5  # the user is told the reason for a longer wait


@dataclass(frozen=True)
class Rules:
    """What a source tells its client. The user's settings override `url` and `rate`."""

    source: str
    url: str
    rate: float = 1.0  # requests a second; infinity turns pacing off
    hosts: tuple[str, ...] = ()  # the site's other hosts, if any
    robots: bool = True  # an API used with a key or a session need not consult robots.txt
    # Sees each reply before anything else does, and raises SourceError or Retry if it is no good.
    judge: Judge = retries.refusals
    wait: Callable[[Reply], float | None] = retries.retry_after  # the seconds that a 429 or 5xx asks for
    bounds: Bounds = Bounds()  # noqa: RUF009


class Client:
    """One source's requests, from any number of threads.

    A reply that the judge lets pass is returned whatever its status, except 408, 429 and 5xx, which are retried.
    PageFailed means that one address failed. After a block, a sign-in demand or a spent quota, every call raises it.
    """

    def __init__(self, rules: Rules, settings: Settings, reporter: Reporter) -> None:
        service = settings.service(rules.source)
        self.url = service.url or rules.url
        self.rate = service.rate or rules.rate
        self.secrets = Secrets(service.key, service.secret)
        self._rules, self._settings, self._reporter = rules, settings, reporter
        self._scope = Scope(self.url, () if settings.demo else rules.hosts)
        self._halt = Halt()
        self._transport = Transport(self._halt, direct=settings.demo)
        self._archive = Archive(settings.home, rules.source)
        self._paces: dict[str, Pace] = {}
        self._robots: dict[str, Robots] = {}
        self._reached: set[str] = set()
        self._named: set[str] = set()
        self._first_contact = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Also makes every thread that is waiting in this client raise Closed, at once."""
        self._halt.set(Closed(f"The requests to {self._rules.source} were stopped."))
        self._archive.close()
        self._transport.close()

    def get(self, url: str, **options: Any) -> Reply:
        return self.request("GET", url, **options)

    def post(self, url: str, **options: Any) -> Reply:
        return self.request("POST", url, **options)

    def request(
        self,
        method: str,
        url: str,
        *,
        params: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
        headers: Mapping[str, str] | None = None,
        data: Any = None,
        json: Any = None,
        layout: str | Path | None = None,
        number: str | None = None,
        lane: str = "",
        judge: Judge | None = None,
    ) -> Reply:
        """`url` is whole, or a path under the source's. A 2xx reply is archived if, and only if, it has a layout."""
        request = self._request(method, url, params, headers, data, json)
        with self._explained(request.url):
            reply = retries.persist(lambda: self._follow(request, judge or self._rules.judge, lane), self._halt)
        return self.keep(reply, layout, number) if layout and reply.status < 300 else reply

    def keep(self, reply: Reply, layout: str | Path, number: str | None = None) -> Reply:
        """Archive a reply, and give it as it was archived: with any secret that it echoes hidden."""
        reply = replace(reply, body=self.secrets.hide_in_page(reply.body))
        if self._settings.archive:
            self._archive.add(replace(reply, url=self.secrets.hide(reply.url)), layout, number)
        return reply

    def stop(self, refusal: SourceError) -> None:
        """Make no more requests, for a refusal that showed only when the page was read."""
        self._halt.set(refusal)

    def download(self, url: str, target: Path, *, headers: Mapping[str, str] | None = None, lane: str = "") -> None:
        """Stream a file to `target`, carrying on from any earlier attempt. It may be redirected to any host."""
        request = self._request("GET", url, None, headers, None, None)
        part = PartFile(target, lambda done, total: self._reporter.progress(target.name, done, total))

        def attempt() -> Reply:
            while True:
                before = part.size
                try:
                    ranged = replace(request, headers={**request.headers, **part.headers()})
                    reply = self._follow(ranged, self._rules.judge, lane, receive=part.receive)
                except Retry:
                    if part.size > before:  # an attempt that got further does not count as a failure
                        continue
                    raise
                if reply.status == 416:
                    part.discard()
                    raise Retry("the file changed during its download")
                return reply

        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._file("downloads", target.name + ".lock")), self._explained(request.url):
            reply = retries.persist(attempt, self._halt)
            if reply.status >= 300:
                raise PageFailed(f"{reply.host} did not give {target.name} (HTTP {reply.status}).")
            part.finish()

    def tell_rate(self, rate: float, lane: str = "") -> None:
        """The host says that it takes at most this many requests a second, in all or in one lane."""
        self._pace(self.url).tell(rate, lane)

    def seconds_each(self, lane: str = "") -> float:
        """The gap between requests at present, for estimates."""
        return self._pace(self.url).gap(lane)

    def _request(
        self, method: str, url: str, params: Any, headers: Mapping[str, str] | None, data: Any, json: Any
    ) -> Request:
        if self._settings.offline:
            raise SourceError("unreachable", f"{host_of(self.url)} was not asked, because of --offline.")
        self.secrets.learn(headers or {})
        if "://" not in url.partition("?")[0]:
            url = f"{self.url.rstrip('/')}/{url.lstrip('/')}" if url else self.url
        if params:
            url += ("&" if "?" in url else "?") + urlencode(params, doseq=True)
        return Request(method, url, headers or {}, data, json)

    def _follow(
        self, request: Request, judge: Judge, lane: str, *, robots: bool = True, receive: Receiver | None = None
    ) -> Reply:
        """One attempt, through its redirects. Every hop is held to the same rules."""
        for hop in range(self._rules.bounds.redirects + 1):
            at_home = self._scope.holds(request.url)
            if not at_home and not (receive and hop and self._scope.may_visit(request.url)):
                raise self._scope.refusal(request.url)
            request = replace(request, url=requote_uri(request.url))
            self._contact(request.url)
            if robots and self._rules.robots:
                self._robots_of(request.url).check(request.url)
            reply = self._exchange(request, lane if at_home else "", receive)
            if reply.status in (301, 302, 303, 307, 308) and "Location" in reply.headers:
                request = redirected(request, reply, self.secrets)
            else:
                return self._judged(reply, judge if at_home else retries.refusals)
        raise PageFailed(f"{host_of(request.url)} redirected more than {self._rules.bounds.redirects} times.")

    def _exchange(self, request: Request, lane: str, receive: Receiver | None) -> Reply:
        pace = self._pace(request.url)
        pace.wait(lane)
        self._halt.check()
        start = time.monotonic()
        status = 504
        try:
            status, headers, body = self._transport.send(request, self._rules.bounds, receive)
        finally:
            pace.observe(status, 0 if receive else time.monotonic() - start)
        self.secrets.learn(headers)
        return Reply(request.url, status, headers, body, moment())

    def _judged(self, reply: Reply, judge: Judge) -> Reply:
        try:
            judge(reply)
        except SourceError as error:
            error.args = (self.secrets.hide(str(error)),)
            if error.status in ("blocked", "sign-in", "quota"):
                self._halt.set(error)
            raise
        if not retries.is_passing(reply.status):
            return reply
        seconds = self._rules.wait(reply)
        if seconds is None and reply.status == 429:
            seconds = 1.0
        if seconds:
            self._pace(reply.url).hold(seconds)
            if NOTABLE_SECONDS < seconds <= LONGEST_WAIT:
                self._reporter.note(f"{reply.host} asks us to wait {seconds:.0f} s.")
        raise Retry(f"HTTP {reply.status}", throttled=reply.status == 429)

    @contextmanager
    def _explained(self, url: str) -> Iterator[None]:
        """Turns the last failed attempt into an error for the user."""
        self._halt.check()
        try:
            yield
        except Down as cause:
            raise SourceError("unreachable", self.secrets.hide(f"Could not reach {host_of(url)}: {cause}.")) from None
        except Retry as cause:
            if cause.throttled:
                self._halt.set(SourceError("quota", f"{host_of(url)} keeps answering 'too many requests'."))
                self._halt.check()
            message = f"{host_of(url)} gave no usable reply for {urlsplit(url).path or '/'}: {cause}."
            raise PageFailed(self.secrets.hide(message)) from None
        except SourceError as error:
            error.args = (self.secrets.hide(str(error)),)
            raise

    def _contact(self, url: str) -> None:
        if (origin := origin_of(url)) in self._reached:
            return
        with self._first_contact:
            if (host := host_of(url)) not in self._named:
                self._named.add(host)
                self._reporter.note(f"Contacting {host} ({self._rules.source}).")
            if origin not in self._reached:
                self._halt.check()
                try:
                    self._transport.reach(origin)
                except SourceError as error:
                    if origin == origin_of(self.url):  # or each waiting thread would find it out again
                        self._halt.set(error)
                    raise
                self._reached.add(origin)

    def _robots_of(self, url: str) -> Robots:
        def fetch() -> Reply:
            request = Request("GET", urljoin(origin, "/robots.txt"))
            try:
                with self._explained(request.url):
                    return retries.persist(lambda: self._follow(request, judge, "", robots=False), self._halt)
            except PageFailed as error:
                self._halt.set(SourceError("unreachable", f"{error} Without it, we have no permission to go on."))
                self._halt.check()
                raise

        def judge(reply: Reply) -> None:
            if reply.status not in (404, 410) and reply.status >= 300:  # a block may come even here
                self._rules.judge(reply)
                retries.refusals(reply)
            if reply.status >= 500 and not retries.is_passing(reply.status):
                raise Retry(f"HTTP {reply.status}", attempts=1)

        if (origin := origin_of(url)) not in self._robots:
            with self._first_contact:
                self._halt.check()
                if origin not in self._robots:
                    robots = Robots(fetch, None if self._settings.demo else self._file("robots", origin))
                    self._pace(url).at_least(robots.gap)
                    if robots.gap > NOTABLE_SECONDS:
                        self._reporter.note(f"{host_of(url)} asks for {robots.gap:.0f} s between requests.")
                    self._robots[origin] = robots
        return self._robots[origin]

    def _pace(self, url: str) -> Pace:
        if (host := host_of(url)) not in self._paces:
            file = None if self._settings.demo else self._file("pace", host)
            self._paces.setdefault(host, Pace(host, self.rate, file, self._halt))
        return self._paces[host]

    def _file(self, kind: str, name: str) -> Path:
        return self._settings.home / "cache" / kind / quote(name, safe="")
