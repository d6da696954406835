"""Reads the rows of a CSV file, so that one broken row costs no other."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from patentsys.errors import BadRecord
from patentsys.extract.headings import HEADING_ROWS, columns
from patentsys.records.cells import FORMULA_STARTS

MAX_ROW = 16 * 2**20  # characters

_AS_TEXT = re.compile(r'="([^"]*)"')
_UNDECODED = re.compile("[\udc80-\udcff]")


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

    start, width, rows = 1, 0, reader(lines(), strict=True)
    while True:
        cells: list[str] | BadRecord
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error:
            # An open quote has swallowed the lines after it. They get a reading of their own.
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            rows, cells = reader(lines(), strict=True), next(reader(taken, strict=False))
            if taken[0].count('"') % 2:
                cells = BadRecord("a quotation mark is not closed")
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


def _unguarded(cell: str) -> str:
    """Undo what keeps a spreadsheet from running text as a formula, or taking `="0123"` for a quantity."""
    if quoted := _AS_TEXT.fullmatch(cell):
        return quoted[1]
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(FORMULA_STARTS) else cell
