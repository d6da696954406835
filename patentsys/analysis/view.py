"""A selection made ready to count: its landscape, the units that pass its filters, and how complete they are."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Any

import numpy as np

from patentsys.analysis import citations, names
from patentsys.analysis.coverage import Coverage, coverage
from patentsys.analysis.facet import Mask
from patentsys.analysis.landscape import Landscape
from patentsys.analysis.selection import Selection, Unit
from patentsys.analysis.values import LIBRARY, Row, Trend
from patentsys.query.classes import class_moves
from patentsys.query.tree import Code, DateField, Query, walk
from patentsys.search.expansion import prepare
from patentsys.search.matching import match_ids
from patentsys.store.database import Store
from patentsys.workspace import Workspace

DATE_NAMES = {"priority": "priority", "filed": "filing", "published": "publication"}

_KEPT = 6  # the queries last counted

Ids = tuple[int, ...] | None  # None for the whole library


@dataclass(frozen=True)
class View:
    workspace: Workspace
    selection: Selection
    query: Query | None
    landscape: Landscape
    coverage: Coverage
    mask: Mask
    limit: int | None = None  # of rows, in the analyses that rank

    @property
    def total(self) -> int:
        return int(np.count_nonzero(self.mask))

    @property
    def unit(self) -> str:
        return self.selection.count

    @property
    def dating(self) -> str:
        earliest = "earliest " if self.unit == "families" else ""
        return f"{earliest}{DATE_NAMES[self.selection.date]} year"

    @property
    def seen_until(self) -> date:
        """The day of this query's last fetch, or else of the newest publication from the sources of its matches."""
        return min(date.today(), self.coverage.day or self.landscape.newest or date.max)

    def trend(self, by: str, title: str, rows: Sequence[Row], notes: Iterable[str] = (), **rest: Any) -> Trend:
        """An analysis's rows, with all that must be said of them."""
        timed = "hidden_from" in rest or bool(self.selection.values("year"))
        caption = f"{self.amount(self.total)}, {'by' if 'hidden_from' in rest else 'dated by'} {self.dating}"
        fallbacks = int(np.count_nonzero(self.landscape.fell_back & self.mask))
        undated = int(np.count_nonzero(self.mask & (self.landscape.years == 0)))
        nothing = f"Nothing in the library matches. {' '.join(self.coverage.gaps)}".strip()
        said = list(notes) if self.total else [nothing]
        if timed and fallbacks:
            said.append(f"Dated by filing or else publication, for want of a priority date: {self.amount(fallbacks)}.")
        if timed and undated:
            said.append(f"Left out, with no {DATE_NAMES[self.selection.date]} date: {self.amount(undated)}.")
        return Trend(
            by=by,
            title=title,
            caption=caption if self.coverage.complete else f"{caption}. {self.coverage.sentence}",
            unit=self.unit,
            date=self.selection.date,
            basis=LIBRARY,
            complete=self.coverage.complete,
            total=self.total,
            rows=rows,
            notes=list(dict.fromkeys([*said, *move_notes(self.codes())])),
            fallbacks=fallbacks,
            undated=undated,
            sources=self.coverage.sources,
            **rest,
        )

    def amount(self, count: int) -> str:
        return f"{count:,} {self.unit if count != 1 else 'family' if self.unit == 'families' else 'document'}"

    def lacking(self, facet: str, what: str) -> list[str]:
        """A note of how many have no value in a facet."""
        missing = self.total - int(np.count_nonzero(self.landscape.facet(facet).having(self.mask)))
        return [f"With no {what}: {missing:,} of {self.amount(self.total)}."] if missing else []

    def all_years(self) -> View:
        selection = self.selection.all_years()
        return replace(self, selection=selection, mask=self.landscape.mask(selection.filters))

    def limited(self, limit: int | None) -> View:
        return replace(self, limit=limit)

    def codes(self) -> list[str]:
        asked = [node for node in walk(self.query.tree) if isinstance(node, Code)] if self.query else []
        return [code.value for code in asked if code.field == "cpc"] + self.selection.values("cpc")


def move_notes(codes: Iterable[str]) -> list[str]:
    """So that a change of the scheme does not pass for a trend."""
    targets: dict[str, list[str]] = {}
    for move in dict.fromkeys(move for code in codes for move in class_moves(code)):
        targets.setdefault(move.old, []).append(f"{move.new} ({move.year})")
    moves = "; ".join(f"{old} to {', '.join(new)}" for old, new in targets.items())
    return [f"Count old and new classes together, since the CPC moved {moves}."] if moves else []


def open_view(workspace: Workspace, selection: Selection, parts: Iterable[str], limit: int | None = None) -> View:
    """`parts` are the facets that will be counted. No request is made, and nothing is read twice."""
    query = None
    if selection.text is not None:
        query = prepare(workspace, selection.text, expand=selection.expand, without=selection.without)
    needed = {*parts, *(facet for facet, _ in selection.filters)}
    contents, ids, held = _standing(workspace, tuple(workspace.store.stamp()), query)
    landscape = _landscape(workspace.store, contents, ids, selection.count, selection.date)
    if "assignee" in needed - landscape.parts:
        names.catch_up(workspace)
    if "citations" in needed - landscape.parts:
        citations.catch_up(workspace.store)
    landscape.read(needed)
    return View(workspace, selection, query, landscape, held, landscape.mask(selection.filters), limit)


@lru_cache(maxsize=_KEPT)
def _standing(workspace: Workspace, _stamp: object, query: Query | None) -> tuple[object, Ids, Coverage]:
    """What the documents and their names are at, the matches, and their coverage. Kept until the next write."""
    with workspace.store.read() as db:
        choices = "SELECT bit_xor(hash(raw || chr(9) || name)) FROM name_choices"
        contents = db.execute(f"SELECT identity, last_seq, ({choices}) FROM library").fetchone()
    ids = tuple(match_ids(workspace, query)) if query else None
    return contents, ids, coverage(workspace, query, ids)


@lru_cache(maxsize=_KEPT)
def _landscape(store: Store, _contents: object, ids: Ids, count: Unit, date: DateField) -> Landscape:
    """Kept through the writes that change no document, such as a judgement or a watch."""
    return Landscape(store, ids, count, date)
