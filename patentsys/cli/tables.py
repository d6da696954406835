"""Lays a table out for a pipe, a terminal, or a terminal too narrow for its columns."""

import shutil
import sys
from collections.abc import Sequence
from typing import Any

from patentsys.cli.output import plain
from patentsys.records.cells import cell_text

_GAP = 2
_LONGEST_CODE = 26  # a number, date or code stays on one line; prose is folded
_NARROWEST_PROSE = 14


class Styled:
    """A cell in pieces, each with its style in a terminal."""

    def __init__(self, pieces: Sequence[tuple[str, str]]) -> None:
        self.pieces = [(plain(text), style) for text, style in pieces]

    def __str__(self) -> str:
        return "".join(text for text, _ in self.pieces)


def print_table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """No text is read as markup."""
    numeric = [any(type(row[place]) in (int, float) for row in rows) for place in range(len(headings))]
    if not sys.stdout.isatty():
        _print_lines([headings, *rows], numeric)
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    titles, *cells = (
        [Text.assemble(*cell.pieces) if isinstance(cell, Styled) else Text(plain(cell_text(cell))) for cell in row]
        for row in (headings, *rows)
    )
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    needed = -_GAP
    for place, title in enumerate(titles):
        width = max(row[place].cell_len for row in [titles, *cells])
        prose = any(isinstance(row[place], str | list | Styled) and " " in cell_text(row[place]) for row in rows)
        whole = width <= (_NARROWEST_PROSE if prose else _LONGEST_CODE)
        needed += _GAP + (width if whole else _NARROWEST_PROSE)
        table.add_column(title, justify="right" if numeric[place] else "left", overflow="fold", no_wrap=whole)
    if needed <= shutil.get_terminal_size().columns or not cells:
        for row in cells:
            table.add_row(*row)
    else:  # one below another, since columns squeezed further would be cut off
        table = Table.grid(padding=(0, _GAP))
        table.add_column(style="bold", overflow="fold")
        table.add_column(overflow="fold")
        for row in cells:
            if table.rows:
                table.add_row()
            for title, cell in zip(titles, row, strict=True):
                if cell:
                    table.add_row(title, cell)
    Console().print(table)


def _print_lines(rows: list[Sequence[Any]], numeric: list[bool]) -> None:
    """For grep and the like, a row is a line."""
    from rich.cells import cell_len

    texts = [[" ".join(plain(cell_text(cell)).split()) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    texts.insert(1, ["─" * width for width in widths])
    for row in texts:
        room = (" " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True))
        padded = (pad + text if right else text + pad for text, pad, right in zip(row, room, numeric, strict=True))
        print((" " * _GAP).join(padded).rstrip())
