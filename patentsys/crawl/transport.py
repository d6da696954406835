"""One exchange over HTTP, bounded in size and time. Redirects and retries are the client's business."""

import ipaddress
import math
import os
import socket
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.cookies import RequestsCookieJar, extract_cookies_to_jar
from requests.utils import get_environ_proxies, select_proxy, urldefragauth
from urllib3 import BaseHTTPResponse, Timeout, exceptions, util

from patentsys.crawl.halt import Halt, Overdue
from patentsys.crawl.reply import PageFailed, Retry, host_of, origin_of
from patentsys.crawl.robots import AGENT
from patentsys.crawl.watchdog import CONNECT_SECONDS, Watchdog
from patentsys.errors import SourceError

_HEADERS = {
    "User-Agent": f"{AGENT}/0.1 (a patent search tool, run by its user)",
    "Accept": "*/*",
    "Accept-Encoding": "gzip",
}
_NO_RETRIES = util.Retry(False)

# Takes a successful reply's status, headers and body as it arrives.
Receiver = Callable[[int, Mapping[str, str], Iterator[bytes]], None]


@dataclass(frozen=True)
class Bounds:
    size: int = 64 << 20  # of a reply, after decompression
    seconds: float = 90.0  # from the request to the reply's last byte
    silence: float = 60.0
    redirects: int = 5


@dataclass(frozen=True, repr=False)
class Request:
    method: str
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    data: Any = None
    json: Any = None


class Down(Retry):
    """No connection could be made, which is a fault of the host and not of one address."""


@dataclass(frozen=True)
class _Route:
    pool: Any
    whole_urls: bool  # a proxy for plain HTTP is asked for a whole address


class Transport:
    """Uses requests' parts and not its Session, which reads a redirect's body without bound, adds passwords from
    ~/.netrc, and works out the route again for every request."""

    def __init__(self, halt: Halt, *, direct: bool) -> None:
        self._halt, self._direct = halt, direct
        self._watchdog = Watchdog(halt)
        self._adapter = HTTPAdapter(pool_maxsize=32)
        self._routes: dict[str, _Route] = {}
        self._cookies: dict[str, RequestsCookieJar] = {}

    def close(self) -> None:
        self._adapter.close()
        for route in list(self._routes.values()):
            route.pool.close()

    def reach(self, origin: str) -> None:
        """Find out within seconds whether the host is there at all. A timeout alone would apply to each address."""
        proxies = {} if self._direct or _is_loopback(origin) else get_environ_proxies(origin)
        proxy, parts = select_proxy(origin, proxies), urlsplit(origin)
        address = parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
        verify = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True
        try:
            pool: Any = self._adapter.get_connection_with_tls_context(
                requests.Request("GET", origin).prepare(), verify, proxies
            )
            self._adapter.cert_verify(pool, origin, verify, None)  # type: ignore[no-untyped-call]
            if not proxy:
                self._halt.run(lambda: socket.create_connection(address, 2).close(), CONNECT_SECONDS + 1)
        except (OSError, Overdue, ValueError) as error:
            raise SourceError("unreachable", f"Could not reach {host_of(origin)}: {_cause(error)}.") from None
        pool.ConnectionCls = self._watchdog.watched(pool.ConnectionCls)
        self._routes[origin] = _Route(pool, bool(proxy) and parts.scheme == "http")

    def send(self, request: Request, bounds: Bounds, receive: Receiver | None) -> tuple[int, Mapping[str, str], bytes]:
        try:
            with self._watchdog.allowing(math.inf if receive else bounds.seconds):
                return self._exchange(request, bounds, receive)
        except (Overdue, exceptions.ReadTimeoutError):
            raise Retry("the reply took too long", attempts=2) from None
        except exceptions.NewConnectionError as error:
            raise Down(_cause(error), attempts=4) from None
        except (exceptions.ConnectTimeoutError, exceptions.ProxyError) as error:
            raise Down(_cause(error), attempts=1) from None
        except exceptions.SSLError as error:
            raise Down(_cause(error), attempts=3) from None
        except (requests.RequestException, ValueError) as error:
            # Its own message may quote a header, and so a key.
            raise PageFailed(f"A request to {host_of(request.url)} is malformed: {type(error).__name__}.") from None
        except exceptions.HTTPError:
            self._halt.check()
            raise Retry("the reply was cut short") from None

    def _exchange(
        self, request: Request, bounds: Bounds, receive: Receiver | None
    ) -> tuple[int, Mapping[str, str], bytes]:
        route, host = self._routes[origin_of(request.url)], host_of(request.url)
        prepared = requests.PreparedRequest()
        prepared.method, prepared.url = request.method, request.url
        prepared.prepare_headers(_HEADERS | dict(request.headers))
        prepared.prepare_body(request.data, None, request.json)
        if cookies := self._cookies.get(host):
            prepared.prepare_cookies(cookies.copy())
        response = route.pool.urlopen(
            request.method,
            urldefragauth(request.url) if route.whole_urls else prepared.path_url,
            prepared.body,
            dict(prepared.headers),
            retries=_NO_RETRIES,
            redirect=False,
            assert_same_host=False,
            timeout=Timeout(connect=CONNECT_SECONDS, read=bounds.silence),
            preload_content=False,
        )
        try:
            if "Set-Cookie" in response.headers:
                jar = self._cookies.setdefault(host, RequestsCookieJar())
                extract_cookies_to_jar(jar, prepared, response)  # type: ignore[no-untyped-call]
            if receive and response.status < 300:
                receive(response.status, response.headers, _chunks(response, math.inf, host))
                return response.status, response.headers, b""
            return response.status, response.headers, b"".join(_chunks(response, bounds.size, host))
        except BaseException:
            response.close()
            raise
        finally:
            response.release_conn()


def _chunks(response: BaseHTTPResponse, most: float, host: str) -> Iterator[bytes]:
    size = 0
    while chunk := response.read1(1 << 18, decode_content=True):
        if (size := size + len(chunk)) > most:
            raise PageFailed(f"{host} sent a reply of more than {most:,} bytes.")
        yield chunk


def _is_loopback(url: str) -> bool:
    name = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def _cause(error: BaseException) -> str:
    """The operating system's own few words, from under the libraries' wrappers."""
    proxy = " (through the proxy)" if isinstance(error, exceptions.ProxyError) else ""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return (getattr(error, "strerror", None) or str(error) or "timed out").rstrip(".") + proxy
