"""Reads one row of any table as documents."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any
from unicodedata import normalize

from patentsys.errors import BadRecord
from patentsys.extract import lists
from patentsys.extract.claims import split_claims
from patentsys.extract.date_order import Orders, read_date
from patentsys.extract.headings import DATES, Columns
from patentsys.records import Number, Patent, application_number, make_patent, parse_number
from patentsys.records.numbers import APPLICATION_PREFIX

Cells = Sequence[Any]

_PLACEHOLDERS = {"-", "--", "—", "n/a", "N/A", "#N/A", "NA", "nan", "NaN", "NaT", "null", "NULL", "None", "\\N"}
_POOLED = ("cpc", "ipc", "cited")  # these take all their columns; any other, the first that is filled
_COUNTED = ("claims", "cited", "assignees", "inventors")  # under these headings some tables say only how many
_TEXT_KEYS = ("text", "name", "code", "publication_number", "number")  # in a nested JSON or Parquet value
_TRAILING_DATE = re.compile(r"(.*\d[\s(]*[A-Z]\d?\)?)\s*(?:19|20)\d{6}")
_DATED_PRIORITY = re.compile(r"(.*\d.*?)[ ·]+((?:19|20)\d\d-?\d\d-?\d\d|\d\d\.\d\d\.\d{4})(?: ([A-Z]{2}))?")
_WITH_POINT = re.compile(r"([\d,]+)\.00?")
_SCIENTIFIC = re.compile(r"(\d)[.,]?(\d*)E\+(\d\d?)", re.IGNORECASE)
_FIRST_US_GRANT_OF_2000 = 6_009_555


@dataclass(frozen=True)
class Layout:
    """How to read the rows of one table."""

    columns: Columns
    name: str  # of the file, which is all the scope that a user's own family ids have
    separators: Sequence[str] = lists.SEPARATORS  # between names
    orders: Orders = field(default_factory=dict)
    ours: bool = False  # an export of our own, in which every cell means just what it says


def read_row(cells: Cells, layout: Layout) -> list[Patent]:
    """Usually one document, but Espacenet lists an application and its grant in one row. Raises BadRecord."""
    row = _Row(cells, layout)
    office = normalize("NFKC", row.text("office")).upper().replace(".", "")
    office = office if len(office) == 2 and office.isalpha() else ""
    numbers = _numbers(row, office)
    claimed = [_priority(text) for text in row.items("priorities", lists.numbers)]
    latest = _latest_year(row, numbers[0])
    published = row.dates("published", latest)
    if first := next(filter(None, published), None):
        latest = first.year
    filed = min(filter(None, row.dates("filed", latest)), default=None)
    priority = min(filter(None, row.dates("priority", latest) or [day for _, day in claimed]), default=None)
    values: dict[str, Any] = {
        "title": row.text("title"),
        "abstract": row.text("abstract"),
        "claims": row.items("claims", split_claims),
        "description": row.text("description"),
        "assignees": row.items("assignees", row.names),
        "inventors": row.items("inventors", row.names),
        "cpc": row.items("cpc", lists.codes),
        "ipc": row.items("ipc", lists.codes),
        "raw_codes": row.items("raw_codes", lists.codes),
        "cited": row.items("cited", lists.numbers),
        "application": _application(row, numbers[0].office or office, needed=False),
        "priorities": [number for number, _ in claimed],
        "family": _family(row),
    }
    return [
        make_patent(str(number), published=day, filed=filed, priority=priority, office=office, **values)
        for number, day in _publications(numbers, published)
    ]


def text(cell: object) -> str:
    """What a cell says, whatever type its file gave it."""
    if isinstance(cell, str):
        return cell.strip()
    if cell is None or isinstance(cell, bool):
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime):
        return cell.date().isoformat()
    if isinstance(cell, bytes):
        return cell.decode(errors="replace").strip()
    if isinstance(cell, list):
        return "\n".join(map(text, cell))
    if isinstance(cell, dict):
        if not (keys := [key for key in _TEXT_KEYS if key in cell]):
            raise BadRecord(f"a nested value has none of the keys {', '.join(_TEXT_KEYS)}")
        return text(cell[keys[0]])
    return str(cell)


def year(cell: object) -> int | None:
    written = text(cell)
    return int(written) if len(written) == 4 and written.isdecimal() else None


class _Row:
    def __init__(self, cells: Cells, layout: Layout) -> None:
        self.layout = layout
        self.cells: dict[str, list[Any]] = {}
        for name, places in layout.columns.items():
            for place in places:
                cell = cells[place]
                if cell and (type(cell) is not str or layout.ours or cell.strip() not in _PLACEHOLDERS):
                    self.cells.setdefault(name, []).append(cell)
                if name in DATES or (name in self.cells and name not in _POOLED):
                    break  # a grant date does not stand in for a missing publication date

    def text(self, name: str) -> str:
        return text(self.cells[name][0]) if name in self.cells else ""

    def items(self, name: str, split: Callable[[str], list[str]]) -> list[str]:
        found: list[str] = []
        for cell in self.cells.get(name, ()):
            if type(cell) is list:
                found += [item if type(item) is str else text(item) for item in cell]
            elif self.layout.ours and type(cell) is str:
                found += cell.split("\n" if "\n" in cell or name == "claims" else "; ")
            elif not (name in _COUNTED and len(text(cell)) < 5 and text(cell).isdigit()):
                found += split(text(cell))
        return found

    def names(self, cell: str) -> list[str]:
        return lists.names(cell, self.layout.separators)

    def dates(self, name: str, latest_year: int) -> list[date | None]:
        if name not in self.cells:
            return []
        if type(cell := self.cells[name][0]) is date:
            return [cell]
        order = self.layout.orders.get(name)
        try:
            return [read_date(part, order, latest_year) for part in date_texts(cell)]
        except BadRecord as error:
            raise BadRecord(f"{name}: {error}") from None


def date_texts(cell: object) -> list[str]:
    return [" ".join(part.split()) for part in re.split(r"[;|\n]", text(cell)) if part.strip()]


def _numbers(row: _Row, office: str) -> list[Number]:
    """A row with no publication number is kept under the identifier that it has."""
    if written := row.items("number", lists.numbers):
        return [_number(_as_typed(number), office, row.text("kind")) for number in written]
    id, lens_id, wipo_id = row.text("id"), row.text("lens_id"), row.text("wipo_id")
    if lens_id:
        return [parse_number(lens_id)]
    if id[:2].isalpha() or wipo_id.startswith("WO"):
        return [_number(wipo_id or id, office, row.text("kind"))]
    if application := (_application(row, office, needed=True) or wipo_id).upper():
        if not application.startswith((office, "PCT")):
            application = office + application
        if spelled := application_number(application):
            return [parse_number(APPLICATION_PREFIX + spelled)]
    if id:
        raise BadRecord(f"the id '{id[:40]}' names no office. If it is a US number, head the column 'number'")
    raise BadRecord("it has no publication number, Lens ID or application number")


def _application(row: _Row, office: str, *, needed: bool) -> str | None:
    written = next(iter(row.items("application", lists.numbers)), "")
    if office in ("EP", "DE", "CN") and "E+" not in written:  # their check digit follows a point
        return written
    try:
        return _as_typed(written)
    except BadRecord:
        if needed:
            raise
        return None  # rounded, it would join unrelated documents


def _as_typed(identifier: str) -> str:
    """Undo what a spreadsheet does to digits that it takes for a quantity: `7654321.0`, `7.654321E+06`."""
    if whole := _WITH_POINT.fullmatch(identifier):
        return whole[1]
    if scientific := _SCIENTIFIC.fullmatch(identifier):
        if len(scientific[2]) != int(scientific[3]):
            raise BadRecord(f"a spreadsheet has rounded the number '{identifier}'. Save its column as text")
        return scientific[1] + scientific[2]
    return identifier


def _number(written: str, office: str, kind: str) -> Number:
    if office and (not written[:2].isalpha() or (office == "BR" and not written.startswith(office))):
        with suppress(BadRecord):
            if not parse_number(written).office:  # a Lens ID
                office = ""
        written = office + written
    try:
        number = parse_number(written)
    except BadRecord:
        if not (dated := _TRAILING_DATE.fullmatch(written)):  # as Lens tells corrections apart
            raise
        number = parse_number(dated[1])
    if kind and number.office and not number.kind and re.fullmatch(r"[A-Z]\d?", kind):
        return number._replace(kind=kind)
    return number


def _publications(numbers: list[Number], days: list[date | None]) -> list[tuple[Number, date | None]]:
    """Each document with its date. A search report or a correction (A3, B8) is not another document."""
    if len(numbers) == 1:
        return [(numbers[0], days[0] if days else None)]
    # The EPO gives unitary effect (C0) the date of the grant, and Espacenet lists a date only once.
    dated = numbers if len(numbers) == len(days) else [number for number in numbers if number.kind != "C0"]
    dates = dict(zip(dated, days if len(dated) == len(days) else days[:1], strict=False))
    first = {(number.stem, number.stage): number for number in reversed(numbers)}
    return [(number, dates.get(number)) for number in reversed(first.values())]


def _latest_year(row: _Row, number: Number) -> int:
    """Settles the century of a two-digit year."""
    if "year" in row.cells and (stated := year(row.text("year"))):
        return stated
    if number.office == "US" and number.serial.isdigit() and int(number.serial) < _FIRST_US_GRANT_OF_2000:
        return 2000
    return date.today().year


def _priority(written: str) -> tuple[str, date | None]:
    """`US 201314042670 A 20130930`, or PATENTSCOPE's `14042670 30.09.2013 US`."""
    if found := _DATED_PRIORITY.fullmatch(written.strip()):
        with suppress(BadRecord):
            return (found[3] or "") + found[1], read_date(found[2], "dmy", date.max.year)
    return written, None


def _family(row: _Row) -> str | None:
    if members := row.items("family_members", lists.numbers):
        return "lens:" + min(members)
    id = row.text("family")
    if row.layout.ours or re.match(r"[a-z]+:", id):
        return id
    try:
        id = _as_typed(normalize("NFKC", id))
    except BadRecord:
        return None  # rounded, it would join unrelated documents
    if id.startswith(("-", "#")) or not re.search("[1-9]", id):  # some way of saying that there is none
        return None
    digits = re.sub(r"[\s,.']", "", id).lstrip("0")
    if digits.isdecimal() and len(digits) > 5:
        return f"docdb:{digits}" if len(digits) <= 9 else f"uspto:{digits}"
    return f"file:{row.layout.name}:{id}"
