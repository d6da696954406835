"""The EPO's Open Patent Services 3.2: bibliographic records from offices worldwide, with a free key."""

import re
from base64 import b64encode
from contextlib import suppress
from dataclasses import replace

import orjson

from patentsys.crawl.client import Rules
from patentsys.crawl.pace import LONGEST_WAIT
from patentsys.crawl.reply import Reply, Retry
from patentsys.crawl.retries import retry_after
from patentsys.errors import SourceError
from patentsys.query.tree import Node, Phrase
from patentsys.records import Number, parse_number
from patentsys.reporting import Reporter
from patentsys.settings import Settings
from patentsys.sources import cql
from patentsys.sources.narrowing import refusal
from patentsys.sources.office import Office, is_block
from patentsys.sources.protocol import Batch, Search
from patentsys.sources.session import Session

_KEYS = "PATENTSYS_EPO_KEY and PATENTSYS_EPO_SECRET, or key and secret under [epo] in config.toml"
_ALLOWANCE = re.compile(r"(search|retrieval)=(\w+):(\d+)")  # requests a minute


class Epo(Office):
    page_size = 100
    cap = 2000
    count_limit = 10_000
    known_document = "EP1000000A1"
    caveat = "epo has no index of claims, so it searches titles and abstracts."
    required_fields = ("published",)
    usual_fields = ("title",)
    gives_text = False

    def __init__(self, settings: Settings, reporter: Reporter) -> None:
        # Each reply says how fast each service may be asked, and that is always slower than this.
        rules = Rules("epo", "https://ops.epo.org", 3.5, robots=False, judge=self._judge, wait=_wait)
        super().__init__(rules, settings, reporter)
        self._account, self._reporter = settings.service("epo"), reporter
        self._base = self.url.rstrip("/").removesuffix("/3.2") + "/3.2"
        self._session = Session(self._token, _is_expired, f"The EPO does not accept its own tokens. Check {_KEYS}.")

    def can_send(self, node: Node) -> bool:
        if isinstance(node, Phrase) and not cql.has_index(node):
            raise refusal(self, node)  # its lists do not hold that text either, so it cannot be checked afterwards
        return cql.can_send(node)

    def translate(self, tree: Node) -> str:
        return cql.translate(tree)

    def count(self, tree: Node) -> int | None:
        reply = self._get("search", "search", {"q": self.translate(tree), "Range": "1-1"}, layout=None)
        return self._read(reply, "ops").total

    def page(self, search: Search) -> Batch:
        return self._list(self.translate(search.tree), search.start, search.size)

    def document(self, number: Number, link: str | None = None) -> Batch:
        whole = self._published(number, "biblio")
        if number.kind and not whole.patents:  # the offices do not always agree on a kind code
            whole = self._published(number._replace(kind=""), "biblio")
        found = [one for patent in whole.patents if number.names(one := parse_number(patent.number))]
        parts = ("claims", "description") if self._descriptions else ("claims",)
        texts = [self._published(one, part) for one in found for part in parts]
        return replace(whole, also=[text for text in texts if text.patents]) if found else Batch(())

    def citing(self, number: Number) -> Batch | None:
        return self._list(f"ct={number.office}{cql.docdb_serial(number)}", 0, self.page_size)

    def seconds_each(self, document: bool = False) -> float:
        return 2 * self._client.seconds_each("retrieval") if document else self._client.seconds_each("search")

    def _token(self) -> str:
        if not (self._account.key and self._account.secret):
            raise SourceError("sign-in", f"The EPO needs a key, which is free at developers.epo.org. Set {_KEYS}.")
        pair = b64encode(f"{self._account.key}:{self._account.secret}".encode()).decode()
        reply = self._client.post(
            f"{self._base}/auth/accesstoken",
            headers={"Authorization": f"Basic {pair}"},
            data={"grant_type": "client_credentials"},
        )
        with suppress(LookupError, TypeError, ValueError):
            return str(orjson.loads(reply.body)["access_token"])
        if is_block(reply):
            raise SourceError("blocked", f"{reply.host} has blocked our requests.")
        if reply.status in (400, 401):
            raise SourceError("sign-in", f"The EPO refused the key. Check {_KEYS}.")
        raise SourceError("layout-changed", f"{reply.host} gave no token (HTTP {reply.status}).")

    def _get(self, path: str, lane: str, params: dict[str, str] | None = None, layout: str | None = "ops") -> Reply:
        return self._session.send(
            lambda token: self._client.get(
                f"{self._base}/rest-services/published-data/{path}",
                params=params,
                headers={"Authorization": f"Bearer {token}", "Accept": "application/xml"},
                layout=layout,
                lane=lane,
            )
        )

    def _list(self, text: str, start: int, size: int) -> Batch:
        try:
            reply = self._get("search/biblio", "search", {"q": text, "Range": f"{start + 1}-{start + size}"})
        except _TooMuch:
            if size == 1:
                raise
            one, other = self._list(text, start, size // 2), self._list(text, start + size // 2, size - size // 2)
            return replace(one, also=[*one.also, other])
        return self._batch(reply, "ops")

    def _published(self, number: Number, part: str) -> Batch:
        spelled = number._replace(serial=cql.docdb_serial(number))
        reply = self._get(f"publication/docdb/{spelled}/{part}", "retrieval")
        return Batch(()) if reply.status in (404, 413) else self._batch(reply, "ops")

    def _judge(self, reply: Reply) -> None:
        self._heed_throttling(reply)
        if reply.status == 403:
            reason = reply.headers.get("X-Rejection-Reason", "")
            if reason.startswith("Anonymous"):
                raise SourceError("sign-in", f"The EPO refuses anonymous use. Check {_KEYS}.")
            if reason:
                raise SourceError("quota", f"The EPO's quota is spent ({reason[:60]}). The same command resumes later.")
            raise SourceError("blocked", f"{reply.host} has blocked our requests.")
        if reply.status == 503 and b"SERVER.LimitedServerResources" in reply.body and "/search/biblio" in reply.url:
            raise _TooMuch("unreachable", f"{reply.host} is short of resources (HTTP 503).")

    def _heed_throttling(self, reply: Reply) -> None:
        own = "search" if "/published-data/search" in reply.url else "retrieval"
        for lane, colour, allowed in _ALLOWANCE.findall(reply.headers.get("X-Throttling-Control", "")):
            if colour != "black" and int(allowed):
                self._client.tell_rate(int(allowed) / 60, lane)
            elif lane == own:
                seconds = _wait(reply) or 60
                message = f"The EPO has suspended its {lane} service for this key for {seconds:.0f} s."
                if seconds > LONGEST_WAIT:
                    raise SourceError("quota", message)
                self._reporter.note(message)
                self._client.tell_rate(1 / seconds, lane)
                if reply.status >= 400 and "X-Rejection-Reason" not in reply.headers:
                    raise Retry("suspended", attempts=2, throttled=True)


class _TooMuch(SourceError):
    """The EPO's way of saying: ask for less."""


def _is_expired(reply: Reply) -> bool:
    return reply.status == 401 or (reply.status == 400 and b"invalid_access_token" in reply.body)


def _wait(reply: Reply) -> float | None:
    """Its Retry-After is in milliseconds, as 60000 is, but a small number can only mean seconds."""
    asked = retry_after(reply)
    return asked / 1000 if asked and asked >= 1000 else asked
