"""Reads the rows of a CSV file, so that one broken row costs no other."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from patentsys.errors import BadRecord
from patentsys.extract.headings import HEADING_ROWS, columns, identifier_column
from patentsys.records.cells import FORMULA_STARTS

MAX_ROW = 16 * 2**20  # characters

_MEND = "Remove the mark, or put its cell in quotation marks and write the mark twice"
_AS_TEXT = re.compile(r'="([^"]*)"')
_UNDECODED = re.compile("[\udc80-\udcff]")
# Any publication or application number, or several, but not the words and small figures of running text
_IDENTIFIER = re.compile(r"(?:[A-Z]{2}[A-Z /-]{0,5}\d|[a-z]{2}\d{4}\w*|[A-Z]?\d[\d,./ -]{2,}\d)[A-Z\d ,;|./()+-]*")


class _Shape(NamedTuple):
    """What the headings lead one to expect of a row."""

    fields: int = 0
    width: int = 0
    identifier: int = 0  # its column
    spaced: bool = False  # a space follows each delimiter


def delimiter(head: str) -> str | None:
    """The one under which most headings are recognised."""

    def recognised(candidate: str) -> int:
        rows = islice(read_rows(io.StringIO(head, newline=None), candidate), HEADING_ROWS)
        return max((len(columns(cells)) for _, cells in rows if isinstance(cells, list)), default=0)

    score, _, best = max((recognised(candidate), -rank, candidate) for rank, candidate in enumerate(",;\t|"))
    return best if score else None


def read_rows(stream: io.TextIOBase, delimiter: str) -> Iterator[tuple[int, list[str] | BadRecord]]:
    """Each row with the line on which it starts."""
    csv.field_size_limit(max(MAX_ROW, csv.field_size_limit()))
    again: deque[str] = deque()
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while line := again.popleft() if again else stream.readline(MAX_ROW):
            if len(line) == MAX_ROW:
                raise BadRecord(f"a line is longer than the limit of {MAX_ROW >> 20} million characters")
            taken.append(line)
            yield line.replace("\0", "")

    def reader(source: Iterable[str], strict: bool) -> Iterator[list[str]]:
        return csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=strict)

    def give_back() -> None:
        """An open quote has swallowed the lines after it. They get a reading of their own."""
        again.extendleft(reversed(taken[1:]))
        del taken[1:]

    start, width, rows = 1, 0, reader(lines(), strict=True)
    shape = _Shape()
    while True:
        cells: list[str] | BadRecord
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error:
            give_back()
            rows, cells = reader(lines(), strict=True), next(reader(taken, strict=False))
            if taken[0].count('"') % 2 or cells[-1].endswith("\n"):
                cells = BadRecord(f"a quotation mark is not closed. {_MEND}")
        if isinstance(cells, list) and shape.fields < 2 and start <= HEADING_ROWS:
            if len(taken) > 1:
                plain = taken[0].rstrip("\n").split(delimiter)
                if (own := _shape(plain, taken[0], delimiter)).fields and _holds_rows(taken, own, delimiter):
                    give_back()  # a stray mark among the headings, which ignore it
                    cells = plain
            shape = max(shape, _shape(cells, taken[0], delimiter), key=lambda one: one.fields)
        if isinstance(cells, list) and shape.fields:
            if len(taken) > 1:
                # Where the first line lacks the row's identifier, a later one rightly holds it.
                own_line = (
                    0 if _starts_row(taken[0], shape, delimiter) else "".join(cells[: shape.identifier]).count("\n")
                )
                others = [line for place, line in enumerate(taken) if not place or place != own_line]
                if _holds_rows(others, shape, delimiter):
                    # A stray mark that another happens to close, such as an inch mark, is well-formed CSV.
                    cells = BadRecord(f"a quotation mark runs on to the row on line {start + len(taken) - 1}. {_MEND}")
                    give_back()
            elif len(cells) < shape.width and taken[0].count("\t") + 1 == shape.width and delimiter == "\t":
                cells = BadRecord(f"quotation marks join several of its cells. {_MEND}")
        if isinstance(cells, list):
            written = "".join(taken)
            if not written.isascii() and _UNDECODED.search(written):
                cells = BadRecord("it is not in the encoding of the rest of the file. Name one with --encoding")
            elif not written.endswith("\n") and 1 < len(cells) < width:
                cells = BadRecord("the file ends in the middle of this row")
            else:
                width = len(cells) or width
                cells = [_unguarded(cell) for cell in cells] if "'" in written or '="' in written else cells
        yield start, cells
        start += len(taken)
        taken.clear()


def _shape(headings: list[str], line: str, delimiter: str) -> _Shape:
    if not (found := columns(headings)):
        return _Shape()
    identifier = identifier_column(found)
    return _Shape(len(found), len(headings), identifier, line.count(f"{delimiter} ") >= len(headings) - 1)


def _starts_row(line: str, shape: _Shape, delimiter: str) -> bool:
    """Whether a line has an identifier in its place, with its open quotation mark taken as text."""
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    cells[-1:] = cells[-1].split(delimiter)
    return len(cells) > shape.identifier and bool(_IDENTIFIER.fullmatch(cells[shape.identifier].strip()))


def _holds_rows(lines: list[str], shape: _Shape, delimiter: str) -> bool:
    """Whether any line after the first is a row in its own right, and not more of one cell's text."""
    place = shape.identifier
    for line in lines[1:]:
        cells = line.split(delimiter, place + 1)
        if len(cells) <= place or not _IDENTIFIER.fullmatch(cells[place].strip()):
            continue
        if delimiter == "\t":
            # A row that leaves out its last cells counts too, if its number is too long for a figure in a table.
            if len(cells) > 1 and '"' not in "".join(cells[:place]) and sum(map(str.isdigit, cells[place])) >= 6:
                return True
        elif cells[-1].startswith(" ") and not shape.spaced:
            continue  # a list such as "US5000000, Smith, 1990"
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        if len(cells) >= shape.width > 1 and not "".join(cells[shape.width :]).strip():
            return True
    return False


def _unguarded(cell: str) -> str:
    """Undo what keeps a spreadsheet from running text as a formula, or taking `="0123"` for a quantity."""
    if quoted := _AS_TEXT.fullmatch(cell):
        return quoted[1]
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(FORMULA_STARTS) else cell
