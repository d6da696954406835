"""A selection made ready to count: its landscape, the units that pass its filters, and how complete they are."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from patentsys.analysis import names
from patentsys.analysis.coverage import Coverage, coverage
from patentsys.analysis.facet import Mask
from patentsys.analysis.landscape import Landscape
from patentsys.analysis.selection import Selection, Unit
from patentsys.analysis.values import DATE_NAMES, LIBRARY, Row, Trend, amount
from patentsys.query.classes import class_moves
from patentsys.query.tree import Code, DateField, Query, walk
from patentsys.search.expansion import prepare
from patentsys.search.matching import match_ids, standing
from patentsys.store.database import Store
from patentsys.workspace import Workspace

_KEPT = 6  # the queries last counted
_LARGE = 200_000  # documents. One such is kept, since a million take most of a gigabyte

Ids = tuple[int, ...] | None  # None for the whole library


@dataclass(frozen=True)
class View:
    workspace: Workspace
    selection: Selection
    query: Query | None
    landscape: Landscape
    coverage: Coverage
    verdicts: Sequence[str]  # notes of the judgements and predictions that overrule the query's words
    mask: Mask
    limit: int | None = None  # of rows, in the analyses that rank

    @property
    def total(self) -> int:
        return int(np.count_nonzero(self.mask))

    @property
    def documents(self) -> Mask:
        """For each matching document, whether its unit passes the filters."""
        return self.mask[self.landscape.units]

    @property
    def unit(self) -> str:
        return self.selection.count

    @property
    def dating(self) -> str:
        earliest = "earliest " if self.unit == "families" else ""
        return f"{earliest}{DATE_NAMES[self.selection.date]} year"

    @property
    def seen(self) -> tuple[date, date]:
        """The period of publication that was searched: up to the query's last fetch, or else that of the sources."""
        first, last = (None, self.coverage.day) if self.coverage.day else self.landscape.published
        return first or date.min, min(date.today(), last or date.max)

    def trend(self, by: str, title: str, rows: Sequence[Row], notes: Iterable[str] = (), **rest: Any) -> Trend:
        """An analysis's rows, with all that must be said of them."""
        timed = "hidden_from" in rest or bool(self.selection.values("year"))
        caption = f"{self.amount(self.total)}, {'by' if 'hidden_from' in rest else 'dated by'} {self.dating}"
        fallbacks = int(np.count_nonzero(self.landscape.fell_back & self.mask))
        undated = int(np.count_nonzero(self.mask & (self.landscape.years == 0)))
        nothing = " ".join(["Nothing in the library matches.", *self.coverage.doubts])
        said = list(notes) if self.total else [nothing]
        said += self.coverage.doubts if self.total and self.coverage.complete else []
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
            notes=list(dict.fromkeys([*said, *self.verdicts, *move_notes(self.codes())])),
            fallbacks=fallbacks,
            undated=undated,
            sources=self.coverage.sources,
            **rest,
        )

    def amount(self, count: int) -> str:
        return amount(count, self.unit)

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
    alike: dict[str, list[str]] = {}
    for old, new in targets.items():
        alike.setdefault(", ".join(new), []).append(old)
    moves = "; ".join(f"{', '.join(olds)} to {new}" for new, olds in alike.items())
    return [f"Count old and new classes together, since the CPC moved {moves}."] if moves else []


def open_view(workspace: Workspace, selection: Selection, parts: Iterable[str], limit: int | None = None) -> View:
    """`parts` are the facets that will be counted. No request is made, and nothing is read twice."""
    query = None
    if selection.text is not None:
        query = prepare(workspace, selection.text, expand=selection.expand, without=selection.without)
    needed = {*parts, *(facet for facet, _ in selection.filters)}
    state = _standing(workspace, (*workspace.store.stamp(), query and workspace.index.view().seq), query)
    kept = _large_landscape if state.ids is None or len(state.ids) > _LARGE else _small_landscape
    landscape = kept(workspace.store, state.contents, state.ids, selection.count, selection.date)
    if "assignee" in needed - landscape.parts and not state.names_current:
        names.catch_up(workspace)
    landscape.read(needed)
    return View(
        workspace, selection, query, landscape, state.coverage, state.verdicts, landscape.mask(selection.filters), limit
    )


class _Standing(NamedTuple):
    contents: object  # differs once a document or a choice of names has changed
    names_current: bool
    ids: Ids
    coverage: Coverage
    verdicts: list[str]


@lru_cache(maxsize=_KEPT)
def _standing(workspace: Workspace, _stamp: object, query: Query | None) -> _Standing:
    """Kept until the next write, or until the index has caught up with the last."""
    with workspace.reading() if query else workspace.store.read() as db:
        *contents, names_current = db.execute(
            """SELECT identity, last_seq, (SELECT bit_xor(hash(raw || chr(9) || name)) FROM name_choices),
                      names = last_seq AND rules = ? FROM library, analysed""",
            [names.RULES],
        ).fetchall()[0]
        ids = tuple(match_ids(workspace, query)) if query else None
        verdicts = _verdicts(workspace, query) if query else []
        return _Standing(tuple(contents), names_current, ids, coverage(workspace, query, ids), verdicts)


def _verdicts(workspace: Workspace, query: Query) -> list[str]:
    known = standing(workspace, query)
    predicted = [verdict for id, verdict in known.predicted.items() if id not in known.judged]
    return [
        f"{how}: {amount(sum(verdicts), 'documents')} counted, and {verdicts.count(False):,} left out."
        for how, verdicts in (("By judgement", list(known.judged.values())), ("By screening's prediction", predicted))
        if verdicts
    ]


def _landscape(store: Store, _contents: object, ids: Ids, count: Unit, date: DateField) -> Landscape:
    """Kept through the writes that change no document, such as a judgement or a watch."""
    return Landscape(store, ids, count, date)


_small_landscape, _large_landscape = lru_cache(_KEPT)(_landscape), lru_cache(1)(_landscape)
