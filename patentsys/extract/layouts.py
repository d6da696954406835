"""Works out from a table's headings and contents how its rows are to be read."""

import pickle
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import fields, replace
from itertools import groupby, islice

from patentsys.errors import BadRecord
from patentsys.extract import lists
from patentsys.extract.cells import Cells, Layout, Several, country_code, date_texts, year
from patentsys.extract.date_order import NUMERIC, settle
from patentsys.extract.headings import DATES, LISTS, Columns, columns, identifier_column, key, twins
from patentsys.extract.tables import Row, Table
from patentsys.records import Patent

_OURS = {key(field.name) for field in fields(Patent) if field.name != "sources"}
_PUBLIC_SEARCH = {key("document id"), key("date published")}
_SAMPLE = 2000  # rows that show what the headings leave open
_TOTALS = ("Total", "TOTAL", "Totals", "Grand Total", "Sum")
_REGIONAL = {"EP", "WO", "EA", "AP", "OA"}  # offices that are nobody's country
_OFFICE_PREFIX = re.compile(r"(?!RE|PP|PI|MU|ZL)[A-Z]{2}\W?\d")  # those are series within an office
_DIGIT = re.compile(r"\d")


def lay_out(table: Table, name: str, date_order: str | None, descriptions: bool) -> tuple[Layout, Iterator[Row]]:
    """The layout, and the rows to read with it: none empty, and each as wide as the headings."""
    found = columns(table.headings)
    keys = {key(heading) for heading in table.headings}
    sample = [cells for _, cells in islice(_tidy(table), _SAMPLE) if not isinstance(cells, BadRecord)]
    if _counts_rows(table.headings, found, sample):
        del found["number"]
    if offices := [place for place in found.get("country", []) if _is_office(place, found, sample)]:
        found.setdefault("office", []).extend(offices)
        del found["country"]
    for place in [place for place in found.get("family", []) if _is_docdb(table.headings, place, sample)]:
        found["family"].remove(place)
        found.setdefault("docdb", []).append(place)
    layout = Layout(found, name, _separators(keys, found, sample), ours=keys >= _OURS)
    if not descriptions and not layout.ours:
        found.pop("description", None)
    dated = {field: found[field][0] for field in DATES if field in found}
    if not table.typed_dates:
        layout = replace(layout, orders=settle(_numeric_dates(table, dated, found.get("year")), date_order))
    rows = _tidy(table)
    return layout, _gathered(rows, found) if _one_item_a_row(found, sample) else rows


def _counts_rows(headings: Sequence[object], found: Columns, sample: list[Cells]) -> bool:
    """Whether the column `Number` runs 1, 2, 3, which would pass for the first US patents."""
    if "number" not in found or key(headings[place := found["number"][0]]) != "number":
        return False
    return all(str(cells[place]).strip().removesuffix(".0") == str(row) for row, cells in enumerate(sample[:3], 1))


def _is_office(place: int, found: Columns, sample: list[Cells]) -> bool:
    """Whether the table shows that a column headed `Country` is the office, and not an assignee's or inventor's."""
    rows = [(country, cells) for cells in sample if (country := country_code(str(cells[place] or "")))]
    countries = {country for country, _ in rows}

    def beside(field: str) -> list[tuple[str, str]]:
        return [(country, str(cells[at]).strip().upper()) for at in found.get(field, [])[:1] for country, cells in rows]

    def repeated_by(field: str) -> bool:
        return field in found and bool(rows) and all(id.startswith(country) for country, id in beside(field))

    # The first is PATENTSCOPE. Elsewhere a run of US rows proves nothing about the rows below the sample.
    if repeated_by("wipo_id") or (countries != {"US"} and (repeated_by("application") or repeated_by("id"))):
        return True
    if any(_OFFICE_PREFIX.match(number) and number[:2] != country for country, number in beside("number")):
        return False
    after_name = place - 1 in (*found.get("assignees", []), *found.get("inventors", []))
    spells_number = found.get("number") == [place + 1] and found.get("kind") == [place + 2]  # DE, 19600001, A1
    return bool(countries & _REGIONAL) or (spells_number and not after_name)


def _is_docdb(headings: Sequence[object], place: int, sample: list[Cells]) -> bool:
    """Whether a column of family ids holds the EPO's, which join documents from any source, or the user's own."""
    heading, keys = key(headings[place]), set(map(key, headings))
    if heading == key("family number"):
        return key("earliest publication") in keys  # Espacenet
    if heading == key("family"):
        return False
    if heading == key("family id") and keys >= _PUBLIC_SEARCH:
        return True
    # The offices and Google call theirs `Family ID`, but so may anyone. Ids of one's own are counted off: 1, 2, 3.
    ids = {int(digits) for cells in sample if (digits := _family_digits(cells[place]))}
    in_runs = sum(id - 1 in ids or id + 1 in ids for id in ids)
    return 2 * in_runs <= len(ids) or in_runs < 5  # a few sister filings have neighbouring ids at the EPO too


def _family_digits(cell: object) -> str:
    digits = re.sub(r"[.,]00?$|[\s,.'’]", "", str(cell))
    return digits if digits.isdecimal() and len(digits) < 20 else ""


def _one_item_a_row(found: Columns, sample: list[Cells]) -> bool:
    """Whether rows repeat a document to give each of its citations, codes or names, as a database's join does."""
    listed, single = _places(found)
    if "number" not in found or not listed:
        return False
    if single == found["number"]:
        return True
    items: dict[str, str] = {}
    for cells in sample:
        own = str([cells[place] for place in listed])
        if items.setdefault(str([cells[place] for place in single]), own) != own:
            return True
    return False


def _places(found: Columns) -> tuple[list[int], list[int]]:
    """The columns that hold lists, and the others."""
    listed = [place for field in found if field in LISTS for place in found[field]]
    if listed:  # each inventor's row may have a country of its own
        listed += found.get("country", [])
    return listed, [place for places in found.values() for place in places if place not in listed]


def _tidy(table: Table) -> Iterator[Row]:
    headings = list(table.headings)
    width = len(headings)
    continued, shared, found = _continuations(headings), twins(headings), columns(headings)
    identifier = identifier_column(found)
    for number, cells in table.rows():
        if isinstance(cells, BadRecord):
            yield number, cells
        elif cells and cells[0] in _TOTALS:
            yield number, BadRecord("it is a row of totals, not a document")
        elif _lacks_digits(cells, identifier) and len(again := columns(cells)) >= min(2, len(found)):
            if again != found:  # exports that were joined repeat their headings
                yield number, BadRecord("other headings start here, so nothing below was read. Save each table apart")
                return
        elif any(map(_filled, cells)):
            if len(cells) != width:
                if any(map(_filled, cells[width:])):
                    yield number, BadRecord(f"it has {len(cells)} cells under {width} headings")
                    continue
                cells = [*cells[:width], *[None] * (width - len(cells))]
            if continued or shared:
                cells = list(cells)
                for place, first in continued:
                    cells[first] = f"{cells[first]}{cells[place]}" if cells[place] else cells[first]
                for places in shared:
                    cells[places[0]] = Several(cells[place] for place in places if cells[place])
                    for place in places[1:]:
                        cells[place] = None
            yield number, cells


def _lacks_digits(cells: Cells, place: int) -> bool:
    return place >= len(cells) or (type(cells[place]) is str and not _DIGIT.search(cells[place]))


def _filled(cell: object) -> bool:
    return bool(cell.strip() if isinstance(cell, str) else cell)


def _continuations(headings: list[object]) -> list[tuple[int, int]]:
    """Text too long for one Excel cell goes on under `claims (continued)`."""
    firsts = [str(heading).partition(" (continued")[0] for heading in headings]
    return [(place, firsts.index(first)) for place, first in enumerate(firsts) if first != str(headings[place])]


def _separators(keys: set[str], found: Columns, sample: list[Cells]) -> Sequence[str]:
    """A comma separates names only in a table that shows no better way. Elsewhere it is `Ford, Esther`."""
    if key("inventor/author") in keys:  # Google Patents
        return (",",)
    if keys >= _PUBLIC_SEARCH:  # Patent Public Search writes "Ford; Esther"
        return ("|", "\n")
    places = [*found.get("assignees", []), *found.get("inventors", [])]
    names = [cells[place] for cells in sample for place in places if cells[place]]
    if "lens_id" in found or "wipo_id" in found or any(re.search(r"[;|\n]|\[\w\w]", str(cell)) for cell in names):
        return lists.SEPARATORS
    return (*lists.SEPARATORS, ",")


def _numeric_dates(
    table: Table, dated: dict[str, int], years: list[int] | None
) -> Iterator[tuple[dict[str, str], int | None]]:
    for _, cells in _tidy(table) if dated else ():
        if not isinstance(cells, BadRecord):
            written = {field: cells[place] for field, place in dated.items() if cells[place]}
            if any(isinstance(cell, str) and NUMERIC.match(cell.strip()) for cell in written.values()):
                with suppress(BadRecord):
                    firsts = {field: first for field, cell in written.items() for first in date_texts(cell)[:1]}
                    yield firsts, year(cells[years[0]]) if years else None


def _gathered(rows: Iterable[Row], found: Columns) -> Iterator[Row]:
    """A document's rows may come in any order, so they are sorted on disk."""
    listed, single = _places(found)
    with closing(sqlite3.connect("")) as db:
        db.execute("CREATE TABLE rows (document, place, cells)")
        for place, cells in rows:
            if isinstance(cells, BadRecord):
                yield place, cells
            else:
                document = repr([cells[at] for at in single])
                db.execute("INSERT INTO rows VALUES (?, ?, ?)", (document, place, pickle.dumps(cells)))
        for _, group in groupby(db.execute("SELECT * FROM rows ORDER BY document, place"), lambda row: row[0]):
            places, same = zip(*((place, pickle.loads(packed)) for _, place, packed in group), strict=True)
            joined = list(same[0])
            for at in listed:
                joined[at] = Several(cells[at] for cells in same if cells[at])
            yield places[0], joined
