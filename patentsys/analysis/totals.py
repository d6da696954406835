"""Yearly totals from one office's own counts, for queries of which the library holds only a sample."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from patentsys.analysis import years
from patentsys.analysis.coverage import unconnected
from patentsys.analysis.selection import year_span
from patentsys.analysis.values import DATE_NAMES, Row, Trend
from patentsys.analysis.view import View, move_notes
from patentsys.errors import Failure
from patentsys.harvest.run import Outcome
from patentsys.harvest.years import YearlyCounts, yearly_counts


def yearly_trends(views: Mapping[str, View], sources: Sequence[str] = (), *, ask: bool) -> dict[str, Trend]:
    """One for each view, and all on one basis: the library's if it is complete, else an office's if one can count.

    Without `ask`, only the counts that an office has already given will do.
    """
    held = {label: years.by_year(view) for label, view in views.items()}
    if all(trend.complete for trend in held.values()):
        return held
    totals: dict[str, Trend] = {}
    for label, view in views.items():
        able = [one.name for one in view.coverage.sources if not one.failed and one.name in (sources or [one.name])]
        asked = [trend.basis for trend in totals.values()][:1] or able
        if not view.query or not asked or asked[0] not in able:
            return held
        if any(facet != "year" for facet, _ in view.selection.filters):
            return _with_cause(held, "An office cannot count by these filters.")
        workspace = view.workspace if ask else unconnected(view.workspace)
        counted = yearly_counts(workspace, view.query, view.selection.date, sources=asked)
        if not counted.source:
            failure = Outcome(asked[0], cast(Failure, counted.failure), None, 0, counted.cause)
            return _with_cause(held, counted.cause, failure if counted.failure else None) if ask else held
        totals[label] = _trend(view, counted.source, counted)
    return totals


def _with_cause(held: dict[str, Trend], cause: str | None, failure: Outcome | None = None) -> dict[str, Trend]:
    note, failed = f"No office's own totals can be given. {cause}", [failure] if failure else []
    return {label: replace(t, notes=[*t.notes, note], sources=[*t.sources, *failed]) for label, t in held.items()}


def _trend(view: View, source: str, counted: YearlyCounts) -> Trend:
    spans = list(map(year_span, view.selection.values("year")))
    counts = {year: n for year, n in counted.counts.items() if n and all(year in span for span in spans)}
    total, seen = sum(counts.values()), years.horizon(view, counted.date)
    rates, notes = years.over_time(view, counts, seen)
    basis = f"These are {source}'s own counts, since the library holds only a part. {view.coverage.sentence}"
    notes = [basis, *notes, *move_notes(view.codes())]
    if counted.earlier and not spans:
        notes.append(f"Left out, as older or undated: {counted.earlier:,} documents.")
    return Trend(
        by="year",
        title=f"Documents at {source} by year",
        caption=f"{total:,} documents as counted by {source}, by {DATE_NAMES[counted.date]} year",
        unit="documents",
        date=counted.date,
        basis=source,
        complete=True,
        total=total,
        rows=[Row(*pair) for pair in counts.items()],
        notes=notes,
        growth=rates,
        hidden_from=seen.hidden_from,
        undated=counted.earlier,
        sources=view.coverage.sources,
    )
