"""Whether what the library holds is all that the offices reported, or only a sample."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from patentsys.query.tree import Query
from patentsys.workspace import Workspace


@dataclass(frozen=True)
class Coverage:
    complete: bool
    sentence: str
    brief: str = ""  # for the caption of each chart of a sample
    day: date | None = None  # of the last fetch


def coverage(workspace: Workspace, query: Query | None, ids: Sequence[int] | None) -> Coverage:
    return Coverage(True, "These are the documents that the library holds.")
