"""Counts by year, and growth over the years that are whole."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from patentsys.analysis.facet import Mask
from patentsys.analysis.selection import year_span
from patentsys.analysis.values import Cell, Growth, Row, Trend
from patentsys.analysis.view import View

GROWTH_YEARS = 5
STAGES = {"application": "Applications", "grant": "Grants", "utility": "Utility models", "other": "Other or unknown"}

_DELAY_MONTHS = 18


def first_hidden_year(seen_until: date, by: str) -> int:
    """The first year of which not every document had been published by that day."""
    tomorrow = seen_until + timedelta(days=1)
    return (tomorrow.year * 12 + tomorrow.month - 1 - (0 if by == "published" else _DELAY_MONTHS)) // 12


def growth(counts: Mapping[int, int], end: int) -> list[Growth]:
    """Up to the year `end`, from the first of the five years before it that has any count."""
    start = next((year for year in range(end - GROWTH_YEARS, end) if counts.get(year)), None)
    if start is None or not counts.get(end):
        return []
    return [Growth((counts[end] / counts[start]) ** (1 / (end - start)) - 1, start, end)]


def hidden_note(hidden_from: int, by: str, seen_until: date) -> str:
    cause = "the year is unfinished" if by == "published" else "applications are published 18 months after filing"
    reason = f"the data ends on {seen_until}, and {cause}"
    return f"From {hidden_from} the counts are incomplete and left out of growth: {reason}."


def hidden_from(view: View) -> int:
    return first_hidden_year(view.seen_until, view.selection.date)


def last_whole(view: View, hidden: int) -> int:
    """The last year that is neither still filling up nor filtered out."""
    return min([hidden, *(year_span(value).stop for value in view.selection.values("year"))]) - 1


def yearly(view: View, mask: Mask) -> dict[int, int]:
    counts = np.bincount(view.landscape.years[mask])
    return {year: int(counts[year]) for year in np.flatnonzero(counts).tolist() if year}


def by_year(view: View) -> Trend:
    counts, hidden = yearly(view, view.mask), hidden_from(view)
    notes = [hidden_note(hidden, view.selection.date, view.seen_until)] * (max(counts, default=0) >= hidden)
    if not view.coverage.complete:
        notes.insert(0, "No growth is given: the years of a part show how it was picked, not how the field grew.")
    return view.trend(
        "year",
        f"{view.unit.capitalize()} by year",
        [Row(*pair) for pair in counts.items()],
        notes,
        hidden_from=hidden,
        growth=growth(counts, last_whole(view, hidden)) if view.coverage.complete else [],
    )


def years_around(view: View) -> Trend:
    """For the dashboard: every year, with those of the filter picked out, so that another can be clicked."""
    whole, spans = by_year(view.all_years()), list(map(year_span, view.selection.values("year")))
    return replace(whole, chosen=[row.key for row in whole.rows if spans and all(row.key in span for span in spans)])


def by_stage(view: View) -> Trend:
    stages = view.landscape.facet("stage")
    rows = [
        Cell(year, count, stage)
        for stage in STAGES
        for year, count in yearly(view, stages.having(view.mask, stages.find(stage))).items()
    ]
    notes = ["A grant follows its application by years, so recent years have few."] * (
        view.selection.date != "published"
    )
    notes += ["A family with both is counted in both."] * (view.unit == "families")
    return view.trend("stage", "Applications and grants", rows, notes if rows else [], hidden_from=hidden_from(view))


def versus(trends: Mapping[str, Trend]) -> Trend:
    """Several yearly trends of one unit, date and basis, by their labels."""
    first, all_of = next(iter(trends.values())), trends.values()
    return replace(
        first,
        by="versus",
        title=f"{first.title}, compared",
        caption="; ".join(f"{label}: {trend.caption.removesuffix('.')}" for label, trend in trends.items()),
        complete=all(trend.complete for trend in all_of),
        total=sum(trend.total for trend in all_of),
        rows=[Cell(row.key, row.count, label) for label, trend in trends.items() for row in trend.rows],
        notes=_labelled({label: trend.notes for label, trend in trends.items()}),
        growth=[replace(rate, series=label) for label, trend in trends.items() for rate in trend.growth],
        hidden_from=min(trend.hidden_from or 0 for trend in all_of),
        fallbacks=sum(trend.fallbacks for trend in all_of),
        undated=sum(trend.undated for trend in all_of),
        sources=[outcome for trend in all_of for outcome in trend.sources],
    )


def _labelled(notes: Mapping[str, Sequence[str]]) -> list[str]:
    """What holds for all is said once."""
    common = [note for note in next(iter(notes.values())) if all(note in own for own in notes.values())]
    return common + [f"{label}: {note}" for label, own in notes.items() for note in own if note not in common]
