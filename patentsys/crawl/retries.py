"""Which replies are worth asking for again, and after how long."""

import math
import random
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

from patentsys.crawl.halt import Halt
from patentsys.crawl.reply import Reply, Retry
from patentsys.errors import SourceError

T = TypeVar("T")


def refusals(reply: Reply) -> None:
    """The judge for a site that gives these statuses their usual meaning."""
    if reply.status in (401, 407):
        raise SourceError("sign-in", f"{reply.host} demands a sign-in (HTTP {reply.status}).")
    if reply.status in (403, 451):
        raise SourceError("blocked", f"{reply.host} refuses our requests (HTTP {reply.status}).")


def retry_after(reply: Reply) -> float | None:
    """The seconds that the standard header asks for, as a number or as a date."""
    value = reply.headers.get("Retry-After", "")
    try:
        seconds = mktime_tz(moment) - time.time() if (moment := parsedate_tz(value)) else float(value)
    except (ValueError, OverflowError):
        return None
    return seconds if math.isfinite(seconds) else None


def is_passing(status: int) -> bool:
    return status in (408, 425, 429) or (status >= 500 and status != 501)


def persist(attempt: Callable[[], T], halt: Halt) -> T:
    """Repeat an attempt that raises Retry, with growing waits, and raise the last one."""
    attempts = 0
    while True:
        try:
            return attempt()
        except Retry as failure:
            attempts += 1
            if attempts >= failure.attempts:
                raise
        halt.sleep(backoff(attempts))


def backoff(failures: int) -> float:
    """The jitter keeps threads that failed together from asking again together."""
    return min(0.025 * (1 << failures) + random.uniform(0, 0.1), 4)
