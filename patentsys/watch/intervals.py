"""When a watch is next due."""

import re
from datetime import datetime, time, timedelta

from patentsys.errors import UsageError

SHORTEST, LONGEST = timedelta(days=1), timedelta(days=28)
PAST = timedelta(days=730)  # of publications before the watch began, to give a first rate
_PAST_WEIGHT = timedelta(days=90)  # that rate counts as much as this much watching
_PUBLICATION_DAYS = (1, 2, 3)  # US grants on Tuesday, the EPO on Wednesday, US and PCT applications on Thursday
_ONLINE_BY = time(14)  # UTC
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def parse_interval(text: str) -> timedelta:
    found = re.fullmatch(r"([1-9]\d{0,3}) ?([smhdw])", text.strip().lower(), re.ASCII)
    if not found:
        raise UsageError(f"'{text}' is not an interval such as 12h, 7d or 2w.")
    return timedelta(**{_UNITS[found[2]]: int(found[1])})


def after_fixed(started: datetime, every: timedelta) -> datetime:
    """A little early, or a scheduler that fires on the hour would miss it by seconds and wait another hour."""
    return started + every - min(every / 50, timedelta(minutes=10))


def expected_wait(past: int, found: int, watched: timedelta) -> timedelta:
    """The time in which one new document is to be expected, within bounds.

    Arrivals are taken as Poisson. The estimate of their rate pools the `past` publications with the `found` in
    the time `watched`, as a gamma prior does.
    """
    documents = past * (_PAST_WEIGHT / PAST) + found
    return max(SHORTEST, min((_PAST_WEIGHT + watched) / documents, LONGEST)) if documents else LONGEST


def on_publication_day(earliest: datetime) -> datetime:
    day = earliest.date()
    while day.weekday() not in _PUBLICATION_DAYS:
        day += timedelta(days=1)
    return datetime.combine(day, _ONLINE_BY)
