"""Data to stdout as a table, JSON or CSV; notes and progress to stderr."""

from __future__ import annotations

import csv
import re
import sys
from collections.abc import Iterable, Sequence
from threading import RLock
from typing import TYPE_CHECKING, Any, Self

from patentsys.records.cells import cell_text, spreadsheet_text
from patentsys.reporting import Reporter

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, TaskID

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """Text that cannot give a terminal orders."""
    return _CONTROLS.sub(" ", text)


class Output(Reporter):
    def __init__(self, format: str) -> None:
        self.format = format
        self.printed = False
        self._lock = RLock()
        self._notes: set[str] = set()
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def data(self, value: Any, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Print `value` as JSON, or else the rows, as the user chose."""
        if self.format == "json":
            self.json(value)
        elif self.format == "csv":
            self.csv(headings, rows)
        else:
            self.table(headings, rows)

    def done(self, value: Any, sentence: str) -> None:
        """For a command whose answer is that it has been done."""
        self.line(sentence)
        if self.format == "json":
            self.json(value)

    def flush(self) -> None:
        """End one round of a command that goes on: its notes may be given again."""
        sys.stdout.flush()
        self._notes.clear()
        self._clear()

    def json(self, value: Any) -> None:
        import orjson

        self._begin()
        print(orjson.dumps(value, default=cell_text, option=orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS).decode())

    def csv(self, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        self._begin()
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(headings)
        writer.writerows(map(spreadsheet_text, row) for row in rows)

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """A cell may be a `rich.text.Text`. Any other is shown as it is, never read as markup."""
        from rich import box
        from rich.table import Table
        from rich.text import Text

        listed = list(rows)
        cells = [[cell if isinstance(cell, Text) else Text(plain(cell_text(cell))) for cell in row] for row in listed]
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for place, heading in enumerate(headings):
            numeric = any(type(row[place]) in (int, float) for row in listed)
            # Numbers, dates and codes stay whole; prose gives way in a narrow terminal.
            whole = all(" " not in row[place].plain and len(row[place]) < 24 for row in cells)
            table.add_column(
                Text(plain(heading)), justify="right" if numeric else "left", overflow="fold", no_wrap=whole
            )
        for row in cells:
            table.add_row(*row)
        self.console().print(table)

    def line(self, text: str = "") -> None:
        """A sentence that is part of the answer. Beside JSON or CSV it goes to stderr."""
        if self.format == "table":
            self._begin()
            print(plain(text))
        elif text:
            self.note(text)

    def console(self) -> Console:
        from rich.console import Console

        self._begin()
        width = None if sys.stdout.isatty() else 10_000  # for grep and the like, a row is a line
        return Console(width=width, markup=False, emoji=False, highlight=False)

    def note(self, message: str) -> None:
        with self._lock:
            if message not in self._notes:
                self._notes.add(message)
                print(plain(message), file=sys.stderr, flush=True)

    def progress(self, task: str, done: int, total: int | None) -> None:
        if not sys.stderr.isatty():
            return
        from rich import progress as bars
        from rich.console import Console

        with self._lock:
            if not self._bars:
                name = bars.TextColumn("{task.description}", markup=False)
                columns = name, bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn()
                self._bars = bars.Progress(
                    *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
                )
                self._bars.start()
            if task not in self._tasks:
                self._tasks[task] = self._bars.add_task(plain(task))
            self._bars.update(self._tasks[task], completed=done, total=total, visible=total is None or done < total)

    def _begin(self) -> None:
        self.printed = True
        self._clear()

    def _clear(self) -> None:
        with self._lock:
            if self._bars:
                self._bars.stop()
                self._bars, self._tasks = None, {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()
