"""Data to stdout as a table, JSON or CSV; notes and progress to stderr."""

from __future__ import annotations

import csv
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from threading import RLock
from typing import TYPE_CHECKING, Any, Self, TextIO

from patentsys.records.cells import cell_text, spreadsheet_text
from patentsys.reporting import Reporter

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_BLANK_ANSWERS: dict[str, dict[str, Any] | list[Any]] = {
    "query": {"terms": [], "sources": [], "matches": None, "results": []},
    "expand": {"terms": [], "queries": {}},
    "import": {"read": None, "added": None, "updated": None, "rejected": []},
    "trends": {"unit": None, "date": None, "basis": None, "complete": False, "rows": []},
    "refresh": {"watches": []},
    "status": {"documents": None},
    "show": [],
    "names": [],
}


def plain(text: str) -> str:
    """Text that cannot give a terminal orders."""
    return _CONTROLS.sub(" ", text)


def _say(text: str, stream: TextIO) -> None:
    """In a terminal, a sentence is folded between words. Several lines, such as a crontab entry, stay fit to copy."""
    text = plain(text)
    if "\n" not in text and stream.isatty():
        text = textwrap.fill(text, shutil.get_terminal_size().columns, break_long_words=False, break_on_hyphens=False)
    print(text, file=stream)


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
        elif self.format == "csv":
            from dataclasses import asdict, is_dataclass

            listed = value if isinstance(value, list) else [value]
            records = [asdict(one) if is_dataclass(one) and not isinstance(one, type) else one for one in listed if one]
            if records:
                self.csv(list(records[0]), (list(record.values()) for record in records))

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
        from patentsys.cli.tables import print_table

        self._begin()
        print_table(headings, list(rows))

    def line(self, text: str = "") -> None:
        """A sentence that is part of the answer. Beside JSON or CSV it goes to stderr."""
        if self.format == "table":
            self._begin()
            _say(text, sys.stdout)
        elif text:
            self.note(text.strip("\n"))

    def failure(self, command: str | None, message: str) -> None:
        """JSON has the command's shape whatever the outcome, so that a script can always read it."""
        if self.format == "json" and not self.printed:
            blank = _BLANK_ANSWERS.get(command or "", {})
            self.json(blank | {"error": message} if isinstance(blank, dict) else blank)

    def note(self, message: str) -> None:
        with self._lock:
            if message not in self._notes:
                self._notes.add(message)
                _say(message, sys.stderr)
                sys.stderr.flush()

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
