"""What the cells of a table say, whatever types their file gave them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any
from unicodedata import normalize

from patentsys.errors import BadRecord
from patentsys.extract import lists
from patentsys.extract.date_order import Orders, read_date
from patentsys.extract.headings import DATES, Columns
from patentsys.extract.text import ungarbled

Cells = Sequence[Any]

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
_POOLED = ("cpc", "ipc", "cited")  # these take all their columns; any other, the first that is filled
_COUNTED = ("claims", "cited", "assignees", "inventors")  # under these headings some tables say only how many
_TEXT_KEYS = ("text", "name", "code", "publication_number", "number")  # in a nested JSON or Parquet value
_OFFICES = {"USA": "US", "UNITED STATES": "US", "UK": "GB", "EPO": "EP", "WIPO": "WO", "PCT": "WO"}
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


def country_code(cell: object) -> str:
    """A country that we know no code for stays in words."""
    written = normalize("NFKC", text(cell)).upper().replace(".", "")
    return _OFFICES.get(written, written)


class Fields:
    """One row's cells, by field."""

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
