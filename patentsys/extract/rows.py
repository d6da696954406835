"""Reads one row of any table as documents."""

import re
from contextlib import suppress
from datetime import date
from typing import Any
from unicodedata import normalize

from patentsys.errors import BadRecord
from patentsys.extract import lists
from patentsys.extract.cells import Cells, Fields, Layout, country_code, year
from patentsys.extract.claims import split_claims
from patentsys.extract.date_order import read_date
from patentsys.records import Number, Patent, application_number, make_patent, parse_number
from patentsys.records.numbers import APPLICATION_PREFIX

Publication = tuple[Number, date | None]

_NEEDS_NO_OFFICE = re.compile(r"(?!PI|MU)[A-Z]{2}|\d{3}(-\d{3}){3}-", re.IGNORECASE)  # a prefix, or a Lens ID
_TRAILING_DATE = re.compile(r"(.*\d[\s(]*[A-Z]\d?\)?)\s*(?:19|20)\d{6}")
_DATED_PRIORITY = re.compile(r"(.*\d.*?)[ ·]+((?:19|20)\d\d-?\d\d-?\d\d|\d\d\.\d\d\.\d{4})(?: ([A-Z]{2}))?")
# Digits in any locale's groups (7,654,321 or 7'654'321 or 76,54,321), perhaps with decimals that are zero
_QUANTITY = re.compile(r"'?(\d{1,3}(?:[,.'’\s]\d{3})+|\d\d?(?:,\d\d)+,\d{3}|\d+)(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"(\d)[.,]?(\d*)E\+(\d\d?)", re.IGNORECASE)
_FIRST_US_GRANT_OF_2000 = 6_009_555


def read_row(cells: Cells, layout: Layout) -> list[Patent]:
    """Usually one document, but Espacenet lists an application and its grant in one row. Raises BadRecord."""
    row = Fields(cells, layout)
    country = country_code(row.cells["office"][0]) if "office" in row.cells else ""
    if not country and "country" in row.cells:
        country = _despite_country(row)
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


def _despite_country(row: Fields) -> str:
    """The office, if any is needed, of a row whose `Country` may as well be an assignee's. Both readings must agree."""
    written = row.items("number", _listed_numbers) or row.items("grant", _listed_numbers)
    if not written and ("lens_id" in row.cells or row.text("id")[:2].isalpha() or row.text("wipo_id").startswith("WO")):
        return ""
    written = written or [row.text("application") or row.text("wipo_id")]
    if not (bare := [number for number in written if number and not _NEEDS_NO_OFFICE.match(number)]):
        return ""
    if foreign := [country for country in map(country_code, row.cells["country"]) if country != "US"]:
        raise BadRecord(
            f"'{bare[0][:40]}' names no office, and the country '{foreign[0][:40]}' may be the office or where an "
            "assignee or inventor is. If it is the office, head the column 'Office' and use codes such as DE. "
            "If these are US numbers, head it 'Assignee country'"
        )
    return "US"


def _numbers(row: Fields, country: str, office: str) -> list[Number]:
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


def _application(row: Fields, office: str, *, needed: bool) -> str | None:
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


def _with_grant(row: Fields, publications: list[Publication], office: str, latest_year: int) -> list[Publication]:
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


def _latest_year(row: Fields, number: Number) -> int:
    """Settles the century of a two-digit year."""
    if "year" in row.cells and (stated := year(row.text("year"))):
        return stated + 20  # Lens states the first publication's year beside the date of a later search report
    if number.office == "US" and number.serial.isdigit() and int(number.serial) < _FIRST_US_GRANT_OF_2000:
        return 2000
    return date.today().year


def _priority(written: str) -> tuple[str, date | None]:
    """`US 201314042670 A 20130930`, or PATENTSCOPE's `14042670 30.09.2013 US`."""
    if found := _DATED_PRIORITY.fullmatch(written.strip()):
        with suppress(BadRecord):
            return (found[3] or "") + found[1], read_date(found[2], "dmy", date.max.year)
    return written, None


def _family(row: Fields) -> str | None:
    if members := row.items("family_members", lists.numbers):
        return "lens:" + min(members)
    docdb = "docdb" in row.cells
    id = row.text("docdb" if docdb else "family")
    if (row.layout.ours and not docdb) or re.match(r"[a-z]+:", id):
        return id
    try:
        id = _as_typed(normalize("NFKC", id))
    except BadRecord:
        return None  # rounded, it would join unrelated documents
    if id.startswith(("-", "#")) or not re.search("[1-9]", id):  # some way of saying that there is none
        return None
    digits = re.sub(r"[\s,.']", "", id).lstrip("0")
    if docdb and digits.isdecimal() and len(digits) > 5:
        return f"docdb:{digits}" if len(digits) <= 9 else f"uspto:{digits}"
    return f"file:{row.layout.name}:{id}"
