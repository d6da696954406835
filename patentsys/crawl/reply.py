"""What a request gives: a reply, or one of the ways of failing."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from email.message import Message
from functools import lru_cache
from urllib.parse import urlsplit

from patentsys.errors import PatentsysError, SourceError
from patentsys.extract.text import is_encoding


@dataclass(frozen=True, repr=False)
class Reply:
    url: str  # after redirects
    status: int
    headers: Mapping[str, str]  # names in any case
    body: bytes
    fetched: datetime  # in UTC; the archive holds the same time

    @property
    def host(self) -> str:
        return host_of(self.url)

    @property
    def encoding(self) -> str | None:
        """The character set that the headers name."""
        return charset(self.headers.get("Content-Type", ""))


class Retry(Exception):
    """This attempt failed and another may not. A source's judge may raise it too."""

    def __init__(self, reason: str, *, attempts: int = 9, throttled: bool = False) -> None:
        super().__init__(reason)
        self.attempts = attempts  # how many are worth making in all
        self.throttled = throttled


class PageFailed(SourceError):
    """One address failed, although its host may well serve others."""

    def __init__(self, message: str) -> None:
        super().__init__("unreachable", message)


class Elsewhere(PageFailed):
    """A link or a redirect leads to a host that may not be asked."""


class Closed(PatentsysError):
    """The client was closed, as on Ctrl-C, while this thread was using it."""


@lru_cache(maxsize=64)
def host_of(url: str) -> str:
    """The host and any port, fit to show."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()


@lru_cache(maxsize=64)
def origin_of(url: str) -> str:
    scheme = urlsplit(url).scheme
    return f"{scheme}://{host_of(url).removesuffix(':443' if scheme == 'https' else ':80')}"


@lru_cache(maxsize=64)
def charset(content_type: str) -> str | None:
    message = Message()
    message["Content-Type"] = content_type
    return name if is_encoding(name := message.get_content_charset("")) else None
