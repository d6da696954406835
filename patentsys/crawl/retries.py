"""Which replies are worth asking for again, and after how long."""

import math
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential_jitter

from patentsys.crawl.halt import Halt
from patentsys.crawl.reply import Reply, Retry
from patentsys.errors import SourceError

T = TypeVar("T")

BACKOFF = wait_exponential_jitter(multiplier=0.05, max=4, jitter=0.1)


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
    return Retrying(retry=retry_if_exception_type(Retry), stop=_spent, wait=BACKOFF, sleep=halt.sleep, reraise=True)(
        attempt
    )


def _spent(state: RetryCallState) -> bool:
    failure = state.outcome and state.outcome.exception()
    return not isinstance(failure, Retry) or state.attempt_number >= failure.attempts
