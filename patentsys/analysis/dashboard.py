"""Every analysis by its name, and all of them at once. Nothing here makes a request."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from patentsys.analysis import changes, networks, rankings, years
from patentsys.analysis.facet import distinct
from patentsys.analysis.selection import Selection, read_filters
from patentsys.analysis.totals import yearly_trends
from patentsys.analysis.values import LIBRARY, Dashboard, Named, Row, Summary, Trend
from patentsys.analysis.view import View, open_view
from patentsys.workspace import Workspace


class Analysis(NamedTuple):
    of: Callable[[View], Trend]
    parts: tuple[str, ...]  # of the landscape
    shown: int | None = None  # rows on the dashboard


ANALYSES = {
    "year": Analysis(years.by_year, ()),
    "stage": Analysis(years.by_stage, ("stage",)),
    "assignee": Analysis(rankings.by_assignee, ("assignee",), 12),
    "inventor": Analysis(rankings.by_inventor, ("inventor",), 12),
    "assignee-year": Analysis(rankings.assignee_by_year, ("assignee",), 10),
    "assignee-cpc": Analysis(rankings.assignee_by_class, ("assignee", "cpc"), 10),
    "risers": Analysis(changes.risers, ("assignee",), 8),
    "entrants": Analysis(changes.entrants, ("assignee",), 10),
    "cpc": Analysis(rankings.by_class, ("cpc",), 12),
    "ipc": Analysis(partial(rankings.by_class, scheme="ipc"), ("ipc",), 12),
    "terms": Analysis(changes.emerging_terms, ("term",), 10),
    "classes": Analysis(rankings.class_tree, ("cpc",)),
    "office": Analysis(rankings.by_office, ("office",), 12),
    "map": Analysis(rankings.office_map, ("office",)),
    "concentration": Analysis(rankings.concentration, ("assignee",)),
    "network": Analysis(networks.co_assignees, ("assignee", "inventor"), 20),
    "citations": Analysis(networks.most_cited, ("citations", "number"), 10),
    "pagerank": Analysis(networks.by_pagerank, ("citations", "number"), 10),
}


def parts_of(analyses: Iterable[str]) -> set[str]:
    return {part for by in analyses for part in ANALYSES[by].parts}


def dashboard(workspace: Workspace, selection: Selection, versus: Sequence[str] = ()) -> Dashboard:
    view = open_view(workspace, selection, parts_of(ANALYSES))
    return draw_up(view, yearly_trends(compared(view, versus), ask=False))


def draw_up(view: View, yearly: dict[str, Trend]) -> Dashboard:
    """`yearly` has the view's own trend, and then those of the queries that it is compared with."""
    own = next(iter(yearly.values()))
    charts = {} if own.basis == LIBRARY else {"totals": replace(own, by="totals")}
    charts |= {"versus": years.versus(yearly)} if len(yearly) > 1 else {}
    charts["year"] = years.years_around(view)
    charts |= {by: one.of(view.limited(one.shown)) for by, one in ANALYSES.items() if by != "year"}
    # One scheme is enough, but many offices give only the IPC.
    coded = [np.count_nonzero(view.landscape.facet(scheme).having(view.mask)) for scheme in ("cpc", "ipc")]
    if coded[1] <= coded[0]:
        del charts["ipc"]
    terms, held = view.query.terms if view.query else (), view.coverage
    return Dashboard(view.selection, terms, held.asked, held.complete, held.sentence, _summary(view), charts)


def compared(view: View, others: Iterable[str]) -> dict[str, View]:
    """The view, and the same for each other query, by their texts."""
    rest = {text: open_view(view.workspace, replace(view.selection, text=text), ()) for text in others}
    return {view.selection.text or "The whole library": view} | rest


def facets(workspace: Workspace, selection: Selection, limit: int | None = 10) -> dict[str, Sequence[Row]]:
    """The counts beside a list of results."""
    names = ("assignee", "inventor", "cpc", "office")
    view = open_view(workspace, selection, (*names, "stage"), limit)
    found = {"year": years.years_around(view).rows} | {name: ANALYSES[name].of(view).rows for name in names}
    return found | {"stage": rankings.top(view, "stage")}


def classes_under(workspace: Workspace, selection: Selection, code: str | None = None) -> list[Named]:
    parent = read_filters({"cpc": code})[0][1] if code else None
    return rankings.class_children(open_view(workspace, selection, ("cpc",)), parent)


def selected_ids(workspace: Workspace, selection: Selection) -> list[int]:
    """The matching documents of the units that pass the filters."""
    view = open_view(workspace, selection, ())
    ids: list[int] = view.landscape.ids[view.documents].tolist()
    return ids


def _summary(view: View) -> Summary:
    landscape, yearly = view.landscape, years.by_year(view)
    documents = view.documents
    return Summary(
        documents=int(np.count_nonzero(documents)),
        families=len(distinct(landscape.families[documents])),
        assignees=int(np.count_nonzero(landscape.facet("assignee").counts(view.mask))),
        offices=int(np.count_nonzero(landscape.facet("office").counts(view.mask))),
        first_year=int(yearly.rows[0].key) if yearly.rows else None,
        last_year=int(yearly.rows[-1].key) if yearly.rows else None,
        growth=yearly.growth[0] if yearly.growth else None,
    )
