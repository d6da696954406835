"""Works out from a table's headings and contents how its rows are to be read."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import fields, replace
from itertools import groupby, islice

import orjson

from patentsys.errors import BadRecord
from patentsys.extract import lists
from patentsys.extract.date_order import NUMERIC, settle
from patentsys.extract.headings import DATES, Columns, columns, key
from patentsys.extract.rows import Cells, Layout, date_texts, text, year
from patentsys.extract.tables import Row, Table
from patentsys.records import Patent

_OURS = {key(field.name) for field in fields(Patent) if field.name != "sources"}
_SAMPLE = 2000  # rows that show what separates names
_TOTALS = ("Total", "TOTAL", "Totals", "Grand Total", "Sum")
_ONE_A_ROW = {"cited", "cpc", "ipc", "assignees", "inventors"}


def lay_out(table: Table, name: str, date_order: str | None, descriptions: bool) -> tuple[Layout, Iterator[Row]]:
    """The layout, and the rows to read with it: none empty, and each as wide as the headings."""
    found = columns(table.headings)
    keys = {key(heading) for heading in table.headings}
    sample = [cells for _, cells in islice(_tidy(table), _SAMPLE) if not isinstance(cells, BadRecord)]
    layout = Layout(found, name, _separators(keys, found, sample), ours=keys >= _OURS)
    if not descriptions and not layout.ours:
        found.pop("description", None)
    dated = {field: found[field][0] for field in DATES if field in found}
    if not table.typed_dates:
        layout = replace(layout, orders=settle(_numeric_dates(table, dated, found.get("year")), date_order))
    rows = _tidy(table)
    if "number" in found and found.keys() - {"number"} <= _ONE_A_ROW and len(found) > 1:
        rows = _gathered(rows, found)
    return layout, rows


def _tidy(table: Table) -> Iterator[Row]:
    headings = list(table.headings)
    width = len(headings)
    continued = _continuations(headings)
    for number, cells in table.rows():
        if isinstance(cells, BadRecord):
            yield number, cells
        elif cells and cells[0] in _TOTALS:
            yield number, BadRecord("it is a row of totals, not a document")
        elif cells != headings and any(map(_filled, cells)):  # exports that were joined repeat their headings
            if len(cells) != width:
                if any(map(_filled, cells[width:])):
                    yield number, BadRecord(f"it has {len(cells)} cells under {width} headings")
                    continue
                cells = [*cells[:width], *[None] * (width - len(cells))]
            if continued:
                cells = list(cells)
                for place, first in continued:
                    cells[first] = f"{cells[first]}{cells[place]}" if cells[place] else cells[first]
            yield number, cells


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
    if {key("document id"), key("date published")} <= keys:  # Patent Public Search writes "Ford; Esther"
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
    """Tables such as PatentsView's give one citation or code a row, in any order. They are sorted on disk."""
    at = found["number"][0]
    listed = [place for field in found.keys() - {"number"} for place in found[field]]
    with closing(sqlite3.connect("")) as db:
        db.execute("CREATE TABLE rows (number, place, cells)")
        for place, cells in rows:
            if isinstance(cells, BadRecord):
                yield place, cells
            else:
                packed = orjson.dumps(cells, default=str)
                db.execute("INSERT INTO rows VALUES (?, ?, ?)", (str(cells[at]), place, packed))
        for _, group in groupby(db.execute("SELECT * FROM rows ORDER BY number, place"), lambda row: row[0]):
            (first, joined), *others = ((place, orjson.loads(packed)) for _, place, packed in group)
            try:
                for place in listed if others else ():
                    joined[place] = "\n".join(map(text, [joined[place], *(cells[place] for _, cells in others)]))
            except BadRecord as error:
                joined = error
            yield first, joined
