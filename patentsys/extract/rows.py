"""Reads one row of any table as documents."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any
from unicodedata import normalize

from patentsys.errors import BadRecord
from patentsys.extract import lists
from patentsys.extract.claims import split_claims
from patentsys.extract.date_order import Orders, read_date
from patentsys.extract.headings import DATES, Columns
from patentsys.extract.text import ungarbled
from patentsys.records import Number, Patent, application_number, make_patent, parse_number
from patentsys.records.numbers import APPLICATION_PREFIX

Cells = Sequence[Any]
Publication = tuple[Number, date | None]

_PLACEHOLDERS = {
    *(
        "-",
        "--",
        "—",
        "n/a",
        "N/A",
        "n.a.",
        "NA",
        "nan",
        "NaN",
        "NaT",
        "<NA>",
        "null",
        "NULL",
        "None",
        "\\N",
        "(blank)",
    ),
    *("#N/A", "#NV", "#N/D", "#REF!", "#NAME?", "#VALUE!"),  # what a spreadsheet's failed look-up leaves
}
_OFFICES = {"USA": "US", "UNITED STATES": "US", "UK": "GB", "EPO": "EP", "WIPO": "WO", "PCT": "WO"}
_POOLED = ("cpc", "ipc", "cited")  # these take all their columns; any other, the first that is filled
_COUNTED = ("claims", "cited", "assignees", "inventors")  # under these headings some tables say only how many
_TEXT_KEYS = ("text", "name", "code", "publication_number", "number")  # in a nested JSON or Parquet value
_TRAILING_DATE = re.compile(r"(.*\d[\s(]*[A-Z]\d?\)?)\s*(?:19|20)\d{6}")
_DATED_PRIORITY = re.compile(r"(.*\d.*?)[ ·]+((?:19|20)\d\d-?\d\d-?\d\d|\d\d\.\d\d\.\d{4})(?: ([A-Z]{2}))?")
# Digits in any locale's groups (7,654,321 or 7'654'321 or 76,54,321), perhaps with decimals that are zero
_QUANTITY = re.compile(r"'?(\d{1,3}(?:[,.'’\s]\d{3})+|\d\d?(?:,\d\d)+,\d{3}|\d+)(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"(\d)[.,]?(\d*)E\+(\d\d?)", re.IGNORECASE)
_FIRST_US_GRANT_OF_2000 = 6_009_555
_NEXT_YEAR = date.today().year + 1


class Several(tuple[Any, ...]):
    """The cells of one list that a table spreads over rows or columns."""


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
    country = normalize("NFKC", row.text("office")).upper().replace(".", "")
    country = _OFFICES.get(country, country)
    office = country if len(country) == 2 and country.isalpha() else ""
    numbers = _numbers(row, country, office)
    claimed = [_priority(text) for text in row.items("priorities", lists.numbers)]
    latest = _latest_year(row, numbers[0])
    published = row.dates("published", latest)
    publications = _publications(numbers, published)
    if "granted" in row.cells or "grant" in row.cells:
        publications = _with_grant(row, publications, office, latest)
    if first := next(filter(None, published), None) or publications[0][1]:
        latest = first.year
    filed = min(filter(None, row.dates("filed", latest)), default=None)
    priority = min(filter(None, row.dates("priority", latest) or [day for _, day in claimed]), default=None)
    home = numbers[0].office
    invention: dict[str, Any] = {
        "title": row.text("title"),
        "abstract": row.text("abstract"),
        "assignees": row.items("assignees", row.names),
        "inventors": row.items("inventors", row.names),
        "cpc": row.items("cpc", lists.codes),
        "ipc": row.items("ipc", lists.codes),
        "raw_codes": row.items("raw_codes", lists.codes),
        "priority": priority,
        "priorities": [number for number, _ in claimed],
        "family": _family(row) or (f"file:{numbers[0]}" if len(publications) > 1 else None),
        "office": office,
    }
    application: dict[str, Any] = {"application": _application(row, home or office, needed=False), "filed": filed}
    own: dict[str, Any] = {
        "claims": row.items("claims", split_claims),
        "description": row.text("description"),
        "cited": row.items("cited", lists.numbers),
    }
    # Another office had an application of its own, and each publication has its own claims.
    shares = [invention | application | own]
    shares += [invention | application if number.office == home else invention for number, _ in publications[1:]]
    return [
        make_patent(str(number), published=day, **values)
        for (number, day), values in zip(publications, shares, strict=True)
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
                self._take(name, cells[place])
                if name in DATES or (name in self.cells and name not in _POOLED):
                    break  # one date does not stand in for another

    def _take(self, name: str, cell: Any) -> None:
        if type(cell) is str and not self.layout.ours:
            cell = None if cell.strip() in _PLACEHOLDERS else cell if cell.isascii() else ungarbled(cell)
        if type(cell) is Several:
            for one in cell:
                self._take(name, one)
        elif cell:
            self.cells.setdefault(name, []).append(cell)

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
        if type(cell) is time:  # all that is left of a date before Excel's calendar starts
            raise BadRecord(f"{name}: the cell holds a date before 1900, or none. Save the sheet as CSV")
        order = self.layout.orders.get(name)
        try:
            days = [read_date(part, order, latest_year) for part in date_texts(cell)]
        except BadRecord as error:
            raise BadRecord(f"{name}: {error}") from None
        if not self.layout.ours and any(day and day.year > _NEXT_YEAR for day in days):
            raise BadRecord(f"{name}: '{text(cell)}' is in the future. Is it in another calendar?")
        return days


def date_texts(cell: object) -> list[str]:
    return [" ".join(part.split()) for part in re.split(r"[;|\n]|, ?(?=\d{4}-)", text(cell)) if part.strip()]


def _numbers(row: _Row, country: str, office: str) -> list[Number]:
    """A row with no publication number is kept under the identifier that it has."""
    if written := row.items("number", _listed_numbers) or row.items("grant", _listed_numbers):
        if country and not office and written[0][:1].isdigit():
            raise BadRecord(f"'{written[0][:40]}' names no office, and '{country[:40]}' is not a code such as US or DE")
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


def _listed_numbers(cell: str) -> list[str]:
    return [cell] if _QUANTITY.fullmatch(cell) else lists.numbers(cell)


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
    if whole := _QUANTITY.fullmatch(identifier):
        return re.sub(r"\D", "", whole[1])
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


def _publications(numbers: list[Number], days: list[date | None]) -> list[Publication]:
    """Each document with its date. A search report or a correction (A3, B8) is not another document."""
    if len(numbers) == 1:
        return [(numbers[0], days[0] if days else None)]
    # The EPO gives unitary effect (C0) the date of the grant, and Espacenet lists a date only once.
    dated = numbers if len(numbers) == len(days) else [number for number in numbers if number.kind != "C0"]
    dates = dict(zip(dated, days if len(dated) == len(days) else days[:1], strict=False))
    first: dict[tuple[str, str | None], Number] = {}
    for number in numbers:
        first.setdefault((number.stem, number.stage), number)
    return [(number, dates.get(number)) for number in first.values()]


def _with_grant(row: _Row, publications: list[Publication], office: str, latest_year: int) -> list[Publication]:
    """With the columns `Patent number` and `Grant date`, which may stand beside those of the application."""
    for written in row.items("grant", _listed_numbers):
        with suppress(BadRecord):  # "pending"
            grant = _number(_as_typed(written), office or publications[0][0].office, "")
            if not any(grant.names(number) for number, _ in publications):
                publications = [*publications, (grant, None)]
    grants = [number for number, _ in publications if number.stage != "application"]
    # Only a US patent is always published on the day of its grant.
    grants = [number for number in grants if number.office == "US" or "published" not in row.layout.columns]
    granted = next(iter(row.dates("granted", latest_year)), None) if grants else None
    return [(number, granted if granted and number in grants else day) for number, day in publications]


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
