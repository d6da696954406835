"""Who files most, where, and in which classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from patentsys.analysis.landscape import LEVELS, at_level, level_of
from patentsys.analysis.offices import OFFICES
from patentsys.analysis.values import Cell, Named, Row, Share, Trend
from patentsys.analysis.view import View, move_notes
from patentsys.analysis.years import horizon, yearly
from patentsys.query.classes import class_names

_MOVED = 30  # the largest groups, whose moves could bend a chart
_CROSSED = 12  # rows and columns of a grid, unless a limit is asked for
_BRANCHES = {"section": 9, "class": 40, "subclass": 100, "group": 250}  # the largest of each level that the tree keeps


def top(view: View, facet: str, level: str | None = None) -> list[Row]:
    values = view.landscape.facet(facet, level)
    return [Row(values.labels[value], count) for value, count in values.top(view.mask, view.limit)]


def by_assignee(view: View) -> Trend:
    return view.trend("assignee", "Top assignees", top(view, "assignee"), view.lacking("assignee", "assignee"))


def by_inventor(view: View) -> Trend:
    rows, notes = top(view, "inventor"), view.lacking("inventor", "inventor")
    return view.trend(
        "inventor", "Top inventors", rows, notes + ["People of one name are counted as one."] * bool(rows)
    )


def by_office(view: View) -> Trend:
    rows = top(view, "office")
    named = [Named(row.key, row.count, OFFICES[str(row.key)].name if row.key in OFFICES else None) for row in rows]
    notes = ["A family is counted at each office where it has a matching document."] * (view.unit == "families")
    return view.trend("office", "Offices", named, view.lacking("office", "office") + notes)


def office_map(view: View) -> Trend:
    offices = by_office(view.limited(None))
    scale = [f"The strongest colour is {view.amount(row.count)}." for row in offices.rows[:1]]
    return replace(offices, by="map", title="Offices of the world", notes=[*offices.notes, *scale])


def by_class(view: View, scheme: str = "cpc", level: str = "subclass") -> Trend:
    rows = named_classes(view, top(view, scheme, level))
    notes = view.lacking(scheme, f"{scheme.upper()} code")
    notes += _moves_among(view, rows) if scheme == "cpc" else []
    return view.trend(scheme, f"Top {scheme.upper()} classes", rows, notes)


def _moves_among(view: View, rows: Sequence[Row]) -> list[str]:
    """Only of the groups that are in use here, the largest first: a subclass may have a score of moves."""
    shown = {str(row.key).partition("/")[0] for row in rows}
    groups = [str(row.key) for row in top(view.limited(_MOVED), "cpc", "group")]
    return move_notes([code for code in groups if shown & {code[:1], code[:3], code[:4], code}] or sorted(shown))


def named_classes(view: View, rows: list[Row]) -> list[Named]:
    names = class_names(view.workspace.settings.home, [str(row.key) for row in rows])
    return [Named(row.key, row.count, names.get(str(row.key))) for row in rows]


def class_children(view: View, parent: str | None) -> list[Named]:
    """The CPC classes one level below `parent`, or the sections."""
    below = LEVELS[LEVELS.index(level_of(parent)) + 1 :] if parent else LEVELS
    rows = top(view.limited(None), "cpc", below[0]) if below else []
    return named_classes(view, [r for r in rows if not parent or at_level(str(r.key), level_of(parent)) == parent])


def class_tree(view: View) -> Trend:
    """Parents come before their children."""
    rows: list[Row] = []
    kept: set[object] = {None}
    for above, (level, most) in zip(("", *_BRANCHES), _BRANCHES.items(), strict=False):
        found = top(view.limited(None), "cpc", level)
        rows += [row for row in found if (at_level(str(row.key), above) if above else None) in kept][:most]
        kept.update(row.key for row in rows)
    notes = view.lacking("cpc", "CPC code")
    if rows:
        notes.append("One with several codes is counted in each class. The smallest classes are not drawn.")
    notes += _moves_among(view, rows)
    return view.trend(
        "classes",
        "Classes, from section to group",
        named_classes(view, rows),
        notes,
        chosen=view.selection.values("cpc"),
    )


def assignee_by_year(view: View) -> Trend:
    assignees = view.landscape.facet("assignee")
    rows = [
        Cell(year, count, assignees.labels[value])
        for value, _ in assignees.top(view.mask, view.limit or _CROSSED)
        for year, count in yearly(view, assignees.having(view.mask, [value])).items()
    ]
    notes = view.lacking("assignee", "assignee") + _scale(view, rows)
    return view.trend("assignee-year", "Top assignees by year", rows, notes, hidden_from=horizon(view).hidden_from)


def assignee_by_class(view: View) -> Trend:
    assignees, classes = view.landscape.facet("assignee"), view.landscape.facet("cpc", "subclass")
    leaders = [value for value, _ in assignees.top(classes.having(view.mask), view.limit or _CROSSED)]
    columns = [value for value, _ in classes.top(assignees.having(view.mask, leaders), _CROSSED)]
    rows = []
    for leader in leaders:
        counts = classes.counts(assignees.having(view.mask, [leader]))
        rows += [Cell(classes.labels[c], int(counts[c]), assignees.labels[leader]) for c in columns if counts[c]]
    names = class_names(view.workspace.settings.home, {str(row.key) for row in rows})
    notes = view.lacking("assignee", "assignee") + view.lacking("cpc", "CPC code") + _scale(view, rows)
    notes += _moves_among(view, rows)
    return view.trend("assignee-cpc", "Top assignees by class", rows, notes, names=names)


def _scale(view: View, cells: Sequence[Cell]) -> list[str]:
    return [f"The largest circle is {view.amount(max(cell.count for cell in cells))}."] if cells else []


def concentration(view: View) -> Trend:
    """A unit that several assignees share is counted once, with the largest of them."""
    assignees = view.landscape.facet("assignee")
    counts = assignees.counts(view.mask)
    active = int(np.count_nonzero(counts))
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    best = np.full(len(view.mask), len(counts))
    np.minimum.at(best, assignees.units, ranks[assignees.values])
    held = np.cumsum(np.bincount(best[view.mask], minlength=len(counts))[:active])
    steps = [step * 10**power for power in range(7) for step in (1, 2, 5) if step * 10**power < active]
    rows = [
        Share(size, int(held[size - 1]), round(float(held[size - 1] / held[-1]), 4))
        for size in [*steps, active]
        if size
    ]
    notes = view.lacking("assignee", "assignee")
    if rows:
        index = float(np.square(100 * counts / counts.sum()).sum())
        notes.append(f"Assignees: {active:,}. Herfindahl-Hirschman index: {index:,.0f} of 10,000.")
    return view.trend("concentration", "Share held by the largest assignees", rows, notes)
