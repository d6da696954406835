"""Dates as spreadsheets respell them, and whether a file puts the day or the month first."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

from patentsys.errors import BadRecord
from patentsys.extract.headings import EVENTS
from patentsys.records import parse_date

_FIRST = {"dmy": "day", "mdy": "month", "ymd": "year"}
ORDERS = tuple(_FIRST)
Orders = dict[str, str]  # by field; one that is missing is not settled

NUMERIC = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?:,?[T ]\d\d?:.*)?", re.ASCII)
_NAMED_MONTH = re.compile(r"(.*[A-Za-z]{3}.*[- ])(\d\d)", re.ASCII)
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?", re.ASCII)
_EAST_ASIAN = re.compile(r"(\d{4}) ?[年년.] ?(\d\d?) ?[月월.] ?(\d\d?) ?[日일.]?")
_TRIMMINGS = re.compile(r"^[A-Z][a-z]+day, |,? \d\d?:\d\d.*|(?<=^\d{8})\.0$")  # a weekday, a time, a dataframe's float
_BLANKS = {"0", "00:00:00", "1/0/1900", "00/01/1900", "00.01.1900"}  # how a spreadsheet shows an empty cell as a date
_SERIAL_ZERO = date(1899, 12, 30)


@lru_cache(maxsize=1 << 15)
def read_date(text: str, order: str | None, latest_year: int) -> date | None:
    """A two-digit year is the last such year up to `latest_year`."""
    if text in _BLANKS:
        return None
    if NUMERIC.fullmatch(text):
        readings = _readings(text, latest_year)
        if order in readings:
            return readings[order]
        if len(days := set(readings.values())) > 1:
            raise BadRecord(
                f"'{text}' may be {' or '.join(map(str, sorted(days)))}, and the file does not show which. "
                f"Give --date-order {' or '.join(f'{name} ({_FIRST[name]} first)' for name in readings)}"
            )
        if days:
            return days.pop()
    elif serial := _SERIAL.fullmatch(text):
        if (day := _SERIAL_ZERO + timedelta(int(serial[1]))).year <= date.today().year:
            return day
    elif named := _NAMED_MONTH.fullmatch(text):
        text = f"{named[1]}{_full_year(named[2], latest_year)}"
    elif eastern := _EAST_ASIAN.fullmatch(text):
        text = "-".join(eastern.groups())
    return parse_date(_TRIMMINGS.sub("", text))


def settle(rows: Iterable[tuple[Mapping[str, str], int | None]], given: str | None) -> Orders:
    """The order of each date column, from every row's dates (earliest event first) and publication year.

    What the values themselves prove comes first, then the user's word, then what is only likely.
    """
    possible: dict[str, set[str]] = {}
    anachronisms: Counter[str] = Counter()
    dotted, this_year = True, date.today().year
    for cells, year in rows:
        days: dict[str, list[date]] = {order: [] for order in ORDERS}
        for field, text in cells.items():
            if NUMERIC.fullmatch(text):
                readings = _readings(text, year or this_year)
                if field == "published" and year:
                    readings = {order: day for order, day in readings.items() if day.year == year}
                if readings:
                    possible[field] = possible.get(field, set(ORDERS)) & readings.keys()
                dotted = dotted and "." in text[:3]
            else:
                readings = {}
                with suppress(BadRecord):
                    readings = dict.fromkeys(ORDERS, day) if (day := read_date(text, None, this_year)) else {}
            for order, day in readings.items():
                if field in EVENTS:
                    days[order].append(day)
                if order == "ymd" and day.year <= 1931 and NUMERIC.fullmatch(text):
                    anachronisms[order] += 1  # more likely a day of the month, taken for a year
        anachronisms.update(order for order in ORDERS if days[order] != sorted(days[order]))
    shared = set(ORDERS).intersection(*possible.values())
    chosen = {field: _choose(shared or own, given, dotted, anachronisms) for field, own in possible.items()}
    return {field: order for field, order in chosen.items() if order}


def _choose(possible: set[str], given: str | None, dotted: bool, anachronisms: Counter[str]) -> str | None:
    if given and (given in possible or not possible):
        return given
    likely = {order for order in possible if not anachronisms[order]} or set(possible)
    if dotted and "dmy" in likely:  # no country writes month.day.year
        return "dmy"
    return likely.pop() if len(likely) == 1 else None


def _readings(text: str, latest_year: int) -> dict[str, date]:
    parts = re.findall(r"\d+", text)
    readings = {}
    for order in ORDERS:
        year, month, day = (parts[order.index(letter)] for letter in "ymd")
        with suppress(ValueError):
            if len(year) > 1 and len(day) < 3:
                readings[order] = date(_full_year(year, latest_year), int(month), int(day))
    return readings


def _full_year(digits: str, latest: int) -> int:
    return int(digits) if len(digits) > 2 else latest - (latest - int(digits)) % 100
