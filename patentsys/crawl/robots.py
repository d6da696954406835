"""What a host's robots.txt lets us ask for (RFC 9309)."""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from protego import Protego

from patentsys.crawl.reply import Reply, host_of
from patentsys.errors import SourceError

AGENT = "patentsys"
KEPT_SECONDS = 86400


class Robots:
    def __init__(self, fetch: Callable[[], Reply], cache: Path | None) -> None:
        """`fetch` raises when the file cannot be had, or gives 5xx: silence is not permission."""
        text = _cached(cache) if cache else None
        if text is None:
            reply = fetch()
            text = reply.body.decode("utf-8-sig", "replace") if reply.status < 300 else ""
            if cache:
                cache.parent.mkdir(parents=True, exist_ok=True)
                draft = cache.with_name(uuid.uuid4().hex)
                draft.write_text(text, encoding="utf-8")
                draft.replace(cache)
        self._rules = Protego.parse(text)

    @property
    def gap(self) -> float:
        """The seconds between requests that the host asks for."""
        rate = self._rules.request_rate(AGENT)
        return max(self._rules.crawl_delay(AGENT) or 0, rate.seconds / rate.requests if rate and rate.requests else 0)

    def check(self, url: str) -> None:
        if not self._rules.can_fetch(url, AGENT):
            raise Barred("blocked", f"The robots.txt of {host_of(url)} bars programs from {url.partition('?')[0]}.")


class Barred(SourceError):
    """We may not ask for this address. Others on its host may still be open."""


def _cached(file: Path) -> str | None:
    with suppress(FileNotFoundError):
        if 0 <= time.time() - file.stat().st_mtime + 1 < KEPT_SECONDS:
            return file.read_text(encoding="utf-8", errors="replace")
    return None
