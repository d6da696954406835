"""Dates as the offices write them. Only spellings with one meaning are read here."""

import re
from datetime import date
from functools import lru_cache

from patentsys.errors import BadRecord

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_SPELLINGS = [
    re.compile(pattern, re.ASCII | re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:[T ]\d.*)?",
        r"(?P<month>[a-z]{3})[a-z]*\.? (?P<day>\d\d?),? (?P<year>\d{4})",
        r"(?P<day>\d\d?)[- ](?P<month>[a-z]{3})[a-z]*\.?[- ](?P<year>\d{4})",
    )
]


@lru_cache(maxsize=1 << 15)
def parse_date(text: str) -> date | None:
    """Read `20240402`, `2024-04-02`, `April 02, 2024` or `2 Apr 2024`. Empty, or with zeros for unknown, is None."""
    written = " ".join(text.split())
    if not written:
        return None
    for spelling in _SPELLINGS:
        if found := spelling.fullmatch(written):
            try:
                name = found["month"].lower()
                month = int(name) if name.isdigit() else _MONTHS.index(name) + 1
                year, day = int(found["year"]), int(found["day"])
                return date(year, month, day) if year and month and day else None
            except ValueError:
                break
    raise BadRecord(f"'{written[:40]}' is not a date")
