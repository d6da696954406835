"""Counts by year, and growth over the years that are whole."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple, get_args

import numpy as np

from patentsys.analysis.coverage import NEGLIGIBLE
from patentsys.analysis.facet import Mask
from patentsys.analysis.growth import GROWTH_YEARS, LEAST_COUNT, LEAST_YEARS, growth, overlap, whole_years
from patentsys.analysis.selection import year_span
from patentsys.analysis.values import Cell, Growth, Row, Trend
from patentsys.analysis.view import View
from patentsys.harvest.periods import span
from patentsys.query.tree import DateField

STAGES = {"application": "Applications", "grant": "Grants", "utility": "Utility models", "other": "Other or unknown"}


class Horizon(NamedTuple):
    """The years whose counts are whole, and why they end where they do."""

    whole: range
    reason: str

    @property
    def hidden_from(self) -> int:
        return self.whole.stop


def horizon(view: View, office_date: DateField | None = None) -> Horizon:
    """Of the library's counts, or of those that an office gives by `office_date`."""
    by = office_date or view.selection.date
    first, last = (date.min, date.today()) if office_date else view.seen
    seen = whole_years("published", first, last, by)
    fields = get_args(DateField)
    whole = overlap(seen, *(whole_years(f, *span(view.query.tree, f), by) for f in fields if view.query))
    cause = "the year is unfinished" if by == "published" else "applications are published 18 months after filing"
    cut = whole.stop < seen.stop
    return Horizon(whole, "the query's dates cut them short" if cut else f"the data ends on {last}, and {cause}")


def over_time(view: View, counts: Mapping[int, int], seen: Horizon) -> tuple[list[Growth], list[str]]:
    """The growth within any filter on years, and notes of what it leaves out."""
    rates = growth(counts, overlap(seen.whole, *map(year_span, view.selection.values("year"))))
    notes = []
    if max(counts, default=0) >= seen.hidden_from:
        notes.append(f"From {seen.hidden_from} the counts are incomplete and left out of growth: {seen.reason}.")
    if sum(count for year, count in counts.items() if year < seen.whole.start) > NEGLIGIBLE * sum(counts.values()):
        notes.append(f"Before {seen.whole.start} the counts are incomplete: the query or the data begins too late.")
    if counts and not rates:
        needs = f"{LEAST_COUNT} or more in the last {GROWTH_YEARS} whole years"
        notes.append(f"No growth is given: it needs {needs}, with some in the last and in {LEAST_YEARS - 1} others.")
    return rates, notes


def yearly(view: View, mask: Mask) -> dict[int, int]:
    counts = np.bincount(view.landscape.years[mask])
    return {year: int(counts[year]) for year in np.flatnonzero(counts).tolist() if year}


def by_year(view: View) -> Trend:
    counts, seen = yearly(view, view.mask), horizon(view)
    if view.coverage.complete:
        rates, notes = over_time(view, counts, seen)
        notes += [view.coverage.sentence] * bool(view.query and not view.coverage.sources)
    else:
        rates, notes = [], ["No growth is given: the years of a part show how it was picked, not how the field grew."]
    if view.unit == "families" and (lone := np.count_nonzero(view.landscape.unlinked & view.documents)):
        notes.append(f"Single documents with no known family, which may repeat an invention: {lone:,}.")
    rows = [Row(*pair) for pair in counts.items()]
    title = f"{view.unit.capitalize()} by year"
    return view.trend("year", title, rows, notes, hidden_from=seen.hidden_from, growth=rates)


def years_around(view: View) -> Trend:
    """For the dashboard: every year, with those of the filter picked out, so that another can be clicked."""
    whole, spans = by_year(view.all_years()), list(map(year_span, view.selection.values("year")))
    return replace(whole, chosen=[row.key for row in whole.rows if spans and row.key in overlap(*spans)])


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
    hidden = horizon(view).hidden_from
    return view.trend("stage", "Applications and grants", rows, notes if rows else [], hidden_from=hidden)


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
    rest = {label: " ".join(note for note in own if note not in common) for label, own in notes.items()}
    return common + [f"{label}: {said}" for label, said in rest.items() if said]
