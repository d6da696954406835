"""The patent offices, each with its tile on a map that needs no outlines."""

from pathlib import Path
from typing import NamedTuple


class Office(NamedTuple):
    name: str
    column: int
    row: int


def _read() -> dict[str, Office]:
    lines = Path(__file__).with_name("offices.txt").read_text(encoding="utf-8").splitlines()
    grid, _, listed = "\n".join(line for line in lines if not line.startswith("#")).partition("\n\n")
    names = dict(entry.strip().split(" ", 1) for entry in listed.replace("\n", ";").split(";") if entry.strip())
    return {
        code: Office(names[code], column, row)
        for row, line in enumerate(grid.splitlines())
        for column, code in enumerate(line.split())
        if code != ".."
    }


OFFICES = _read()
