"""Where a crawl may go, and what it may take there."""

import ipaddress
from dataclasses import replace
from urllib.parse import urljoin, urlsplit

from patentsys.crawl.reply import Elsewhere, PageFailed, Reply, host_of, origin_of
from patentsys.crawl.secrets import Secrets
from patentsys.crawl.transport import Request
from patentsys.settings import is_web_address

_HARMLESS_HEADERS = ("accept", "accept-encoding", "range", "if-range")


class Scope:
    def __init__(self, url: str, hosts: tuple[str, ...]) -> None:
        self._url = url
        self._hosts = {_host(url), *(host.lower() for host in hosts)}

    def holds(self, url: str) -> bool:
        """Whether the address is on the site. What began encrypted stays so."""
        return self._is_sound(url) and _host(url) in self._hosts

    def may_visit(self, url: str) -> bool:
        """Whether a download may be sent on to this address: a public site may not send us into a private network."""
        return self._is_sound(url) and (_is_private(self._url) or not _is_private(url))

    def refusal(self, url: str) -> Elsewhere:
        place = origin_of(url) if is_web_address(url) else "something that is not a web address"
        return Elsewhere(f"{host_of(self._url)} points to {place}, which is outside the site and was not contacted.")

    def _is_sound(self, url: str) -> bool:
        return is_web_address(url) and urlsplit(url).scheme in ("https", urlsplit(self._url).scheme)


def redirected(request: Request, reply: Reply, secrets: Secrets) -> Request:
    """The request that a redirect asks for. Another host gets no key, token or form."""
    try:
        url = urljoin(reply.url, reply.headers["Location"].encode("latin-1").decode("utf-8", "replace"))
        elsewhere = _host(url) != _host(request.url)
    except ValueError:
        raise PageFailed(f"{reply.host} redirects to something that is not a web address.") from None
    if reply.status in (301, 302, 303):
        headers = {name: value for name, value in request.headers.items() if name.lower() != "content-type"}
        request = Request("GET", url, headers)
    if not elsewhere:
        return replace(request, url=url)
    if request.method != "GET" or secrets.occur_in(url):
        raise Elsewhere(f"{reply.host} redirects private data to {host_of(url)}, which was not contacted.")
    return Request("GET", url, {k: v for k, v in request.headers.items() if k.lower() in _HARMLESS_HEADERS})


def _host(url: str) -> str:
    return origin_of(url).partition("://")[2]


def _is_private(url: str) -> bool:
    name = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return not ipaddress.ip_address(name).is_global
    except ValueError:
        ending = name.rpartition(".")[2]
        return "." not in name or not ending[:1].isalpha() or ending in ("localhost", "local", "internal")
