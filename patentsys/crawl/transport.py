"""One exchange over HTTP, bounded in size and time. Redirects and retries are the client's business."""

import ipaddress
import math
import os
import socket
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests.cookies import RequestsCookieJar, extract_cookies_to_jar
from requests.utils import get_environ_proxies, select_proxy

from patentsys.crawl.halt import Halt, Overdue
from patentsys.crawl.reply import PageFailed, Retry, host_of, origin_of
from patentsys.crawl.robots import AGENT
from patentsys.errors import SourceError

USER_AGENT = f"{AGENT}/0.1 (a patent search tool, run by its user)"
CONNECT_SECONDS = 4.0

# Takes the status, the headers and the body as it arrives, and gives what the reply's body is to be.
Receiver = Callable[[int, Mapping[str, str], Iterator[bytes]], bytes]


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


class Transport:
    def __init__(self, halt: Halt, *, direct: bool) -> None:
        self._halt, self._direct = halt, direct
        # Not a Session, which reads a redirect's body without bound and adds passwords from ~/.netrc.
        self._adapter = HTTPAdapter(pool_maxsize=32)
        self._cookies: dict[str, RequestsCookieJar] = {}
        self._proxies: dict[str, dict[str, str]] = {}
        self._verify = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True

    def close(self) -> None:
        self._adapter.close()

    def reach(self, origin: str) -> None:
        """Find out within seconds whether the host is there at all. A timeout alone would apply to each address."""
        local = self._direct or _is_loopback(origin)
        self._proxies[origin] = {} if local else get_environ_proxies(origin)
        if select_proxy(origin, self._proxies[origin]):
            return
        parts = urlsplit(origin)
        address = parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
        try:
            self._halt.run(lambda: socket.create_connection(address, CONNECT_SECONDS / 2).close(), CONNECT_SECONDS + 1)
        except (OSError, Overdue, UnicodeError) as error:
            raise SourceError("unreachable", f"Could not reach {host_of(origin)}: {_cause(error)}.") from None

    def send(
        self, request: Request, bounds: Bounds, receive: Receiver | None = None
    ) -> tuple[int, Mapping[str, str], bytes]:
        try:
            return self._halt.run(lambda: self._exchange(request, bounds, receive), bounds.seconds)
        except (Overdue, requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError):
            raise Retry("the reply took too long", attempts=2) from None
        except (requests.ConnectTimeout, requests.exceptions.ProxyError) as error:
            raise Down(_cause(error), attempts=1) from None
        except requests.exceptions.SSLError as error:
            raise Down(_cause(error), attempts=3) from None
        except requests.ConnectionError as error:
            if isinstance(error.args[0], urllib3.exceptions.MaxRetryError):  # no connection was made
                raise Down(_cause(error), attempts=4) from None
            raise Retry("the connection was dropped") from None
        except urllib3.exceptions.HTTPError:
            raise Retry("the reply was cut short") from None
        except (requests.RequestException, UnicodeError) as error:
            # Its own message may quote a header, and so a key.
            raise PageFailed(f"A request to {host_of(request.url)} is malformed: {type(error).__name__}.") from None

    def _exchange(
        self, request: Request, bounds: Bounds, receive: Receiver | None
    ) -> tuple[int, Mapping[str, str], bytes]:
        deadline = time.monotonic() + bounds.seconds
        cookies = self._cookies.setdefault(host_of(request.url), RequestsCookieJar())
        prepared = requests.PreparedRequest()
        headers = {"User-Agent": USER_AGENT, "Accept": "*/*", "Accept-Encoding": "gzip", **request.headers}
        prepared.prepare(
            request.method, request.url, headers, data=request.data, json=request.json, cookies=cookies.copy()
        )
        with self._adapter.send(
            prepared,
            stream=True,
            timeout=(CONNECT_SECONDS, bounds.silence),
            verify=self._verify,
            proxies=self._proxies[origin_of(request.url)],
        ) as response:
            if "Set-Cookie" in response.headers:
                extract_cookies_to_jar(cookies, prepared, response.raw)  # type: ignore[no-untyped-call]
            streamed = receive and response.status_code < 300
            chunks = self._chunks(response, math.inf if streamed else bounds.size, deadline)
            body = receive(response.status_code, response.headers, chunks) if receive and streamed else b"".join(chunks)
            return response.status_code, response.headers, body

    def _chunks(self, response: requests.Response, most: float, deadline: float) -> Iterator[bytes]:
        size = 0
        while chunk := response.raw.read1(1 << 18, decode_content=True):
            self._halt.check()
            if time.monotonic() > deadline:
                raise Overdue
            if (size := size + len(chunk)) > most:
                raise PageFailed(f"{host_of(response.url)} sent a reply of more than {most:,} bytes.")
            yield chunk


class Down(Retry):
    """No connection could be made, which is a fault of the host and not of one address."""


def _is_loopback(url: str) -> bool:
    name = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def _cause(error: BaseException) -> str:
    """The operating system's own few words, from under the libraries' wrappers."""
    proxy = " (through the proxy)" if isinstance(error, requests.exceptions.ProxyError) else ""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return (getattr(error, "strerror", None) or str(error) or "timed out").rstrip(".") + proxy
