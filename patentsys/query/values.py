"""The values of the fields that hold no text: classes, offices, numbers and dates."""

import re
from datetime import date, timedelta
from typing import Literal

from patentsys.errors import BadRecord
from patentsys.query.tree import Code, DateField, Dates
from patentsys.records import class_code, parse_number

# Only the large offices: drugs and standards have codes of the same shape, such as LY3009120.
_OFFICES = "(?:US|EP|WO|CN|JP|KR|DE|ZZ)"
_PASTED_NUMBER = re.compile(
    rf"(?:{_OFFICES}[ -]?(?:\d[,/-]?){{7,}}|US-?(?:D|RE)\d{{5,7}})(?:[ -]?[A-Z]\d?)?[,;]?", re.I | re.ASCII
)
_LIKE_NUMBER = re.compile(r"(?:\d\d?,?\d{3},?\d{3}|20\d\d/?\d{7}|(?:D|RE)\d{5,7}|[A-Z]{2}\d{7,})(?:[A-Z]\d?)?[,;]?")
_MISTAKEN_OFFICES = {"UK": "GB", "EU": "EP"}
_PERIOD = re.compile(r"(\d{4})(?:[-/]?(\d\d)(?:[-/]?(\d\d))?)?", re.ASCII)


def is_pasted_number(word: str) -> bool:
    return bool(_PASTED_NUMBER.fullmatch(word))


def looks_like_number(word: str) -> bool:
    return bool(_LIKE_NUMBER.fullmatch(word))


def misread(field: str, value: str, word: str, *, is_alternative: bool) -> str | None:
    """What to write instead, if the word after a field's value was surely meant for that field too."""
    several = f"For either of two, write {field}:({value.rstrip(',;')} OR {word})."
    if field in ("cpc", "ipc"):
        if len(value) == 4 and re.fullmatch(r"\d{1,4}\*?", word) and not is_alternative:
            return f"A main group has no space in it, as in {field}:{value}{word}."
        return several if re.match(r"[A-HYa-hy]\d\d[A-Za-z](?![A-Za-z])", word) else None
    if field == "office":
        return several if re.fullmatch("[A-Za-z]{2}" if is_alternative else _OFFICES, word) else None
    if field == "number":
        return several if (not is_alternative if is_pasted_number(word) else looks_like_number(word)) else None
    if re.fullmatch(r"(?:19|20)\d\d(?:[-/.]+\d*)*", word):
        return f"Write a period as {field}:2015..2020, and several as {field}:(2015 OR 2020)."
    return None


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
    office = written.strip().upper()
    if office in _MISTAKEN_OFFICES:
        raise ValueError(f"No office has the code {office}. Write office:{_MISTAKEN_OFFICES[office]}.")
    return Code("office", office)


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
