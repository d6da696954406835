"""The names of CPC classes, and where classes have moved."""

import csv
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

from patentsys.query.tables import open_table, user_tables


@dataclass(frozen=True)
class Move:
    """The scheme moved what was under `old` to `new` in `year`."""

    old: str
    new: str
    year: int

    def __str__(self) -> str:
        return f"CPC {self.old} moved to {self.new} in {self.year}"


def class_names(home: Path, codes: Iterable[str]) -> dict[str, str]:
    """The name of each code that has one. `H01L31` and `H01L31/` both mean the main group.

    Subclasses have short shipped names. Groups are named by a title list that `knowledge add` has loaded.
    """
    shipped = _shipped_names()
    names = {code: shipped.get(_bare(code), "") for code in codes}
    for path in user_tables(home, "classes"):
        with closing(open_table(path)) as table:
            names = {code: name or _title(table, code.removesuffix("/")) for code, name in names.items()}
    return {code: name for code, name in names.items() if name}


@lru_cache(maxsize=4096)
def class_moves(code: str) -> list[Move]:
    """The moves into or out of a subclass, main group or subgroup, or any part of it."""
    return [move for move in _moves() if any(overlap(code, end) for end in (move.old, move.new))]


def overlap(code: str, other: str) -> bool:
    """Whether one of two codes lies under the other. A whole section or class is too wide to count."""
    shorter, longer = sorted((_bare(code), _bare(other)), key=len)
    return len(shorter) >= 4 and shorter in (longer[:4], longer.partition("/")[0], longer)


def _bare(code: str) -> str:
    return code.removesuffix("/00").removesuffix("/")


def _title(table: sqlite3.Connection, code: str) -> str:
    row = table.execute("SELECT title FROM titles WHERE code IN (?, ?)", (code, code + "/00")).fetchone()
    return str(row[0]) if row else ""


@cache
def _shipped_names() -> dict[str, str]:
    return {row[0]: row[1] for row in _rows("classes.tsv")}


@cache
def _moves() -> list[Move]:
    return [Move(row[0], row[1], int(row[2])) for row in _rows("class-moves.tsv")]


def _rows(name: str) -> Iterator[list[str]]:
    lines = (files("patentsys.knowledge") / name).read_text(encoding="utf-8").splitlines()
    # Comments and the heading do not begin with a section's capital.
    return csv.reader((line for line in lines if line[:1].isupper()), delimiter="\t", quoting=csv.QUOTE_NONE)
