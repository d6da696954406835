"""The values of the fields that hold no text: classes, offices, numbers and dates."""

import re
from datetime import date, timedelta
from typing import Literal

from patentsys.errors import BadRecord
from patentsys.query.tree import Code, DateField, Dates
from patentsys.records import class_code, parse_number

# Only the large offices: drugs and standards have codes of the same shape, such as LY3009120.
_PASTED_NUMBER = re.compile(r"(?:US|EP|WO|CN|JP|KR|DE|ZZ)[ -]?(?:\d[,/-]?){7,}(?:[ -]?[A-Z]\d?)?", re.I | re.ASCII)
_PERIOD = re.compile(r"(\d{4})(?:[-/]?(\d\d)(?:[-/]?(\d\d))?)?", re.ASCII)


def is_pasted_number(word: str) -> bool:
    return bool(_PASTED_NUMBER.fullmatch(word))


def read_class(field: Literal["cpc", "ipc"], written: str) -> Code:
    bare = written.strip().removesuffix("*")
    code = class_code(bare.removesuffix("/"))
    if code is None:
        raise ValueError(f"'{written}' is not a class code such as H04L, H01L31 or H01L31/04.")
    if "/" not in code:
        return Code(field, code + "/" if len(code) > 4 else code, prefix=True)
    if bare == written.strip():
        return Code(field, code)
    # `class_code` pads a subgroup to two digits, but H01L31/0* is wider than H01L31/00*.
    return Code(field, code[:-1] if re.search(r"/\s*\d$", bare) else code, prefix=True)


def read_office(written: str) -> Code:
    if not re.fullmatch("[A-Za-z]{2}", written.strip()):
        raise ValueError(f"'{written}' is not an office. An office has two letters, such as US, EP or WO.")
    return Code("office", written.strip().upper())


def read_number(written: str) -> Code:
    try:
        return Code("number", str(parse_number(written)))
    except BadRecord as error:
        raise ValueError(f"{error}. A number with spaces goes in quotes.") from None


def read_dates(field: DateField, written: str) -> Dates:
    first, dots, last = (part.strip() for part in written.partition(".."))
    try:
        start = _period(first)[0] if first or not last else None
        end = _period(last)[1] if last else None if dots else _period(first)[1]
    except (ValueError, OverflowError):
        raise ValueError(f"'{written}' is not a date or a period such as 2020, 2015..2020 or 2020-03-01..") from None
    if start and end and start > end:
        raise ValueError(f"The period {written} ends before it begins.")
    return Dates(field, start, end)


def _period(written: str) -> tuple[date, date]:
    """The first and last day of a year, a month or a day."""
    found = _PERIOD.fullmatch(written)
    if not found or found[1] < "1000":
        raise ValueError(written)
    start = date(int(found[1]), int(found[2] or 1), int(found[3] or 1))
    if found[3]:
        return start, start
    if found[2]:
        return start, (start + timedelta(days=31)).replace(day=1) - timedelta(days=1)
    return start, start.replace(month=12, day=31)
