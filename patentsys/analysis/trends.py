"""The `trends` command: fetch as a search does, count, and write a report or a network."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from patentsys.analysis import rankings, years
from patentsys.analysis.dashboard import ANALYSES, compared, draw_up, parts_of
from patentsys.analysis.landscape import LEVELS
from patentsys.analysis.selection import Selection, choose
from patentsys.analysis.totals import yearly_trends
from patentsys.analysis.values import Trend
from patentsys.analysis.view import View, open_view
from patentsys.errors import UsageError
from patentsys.harvest.run import Outcome
from patentsys.search.expansion import prepare
from patentsys.search.querying import collect
from patentsys.search.results import check_counts
from patentsys.workspace import Workspace

_NETWORKS = ("network", "citations", "pagerank")


def trends(
    workspace: Workspace,
    selection: Selection,
    *,
    by: str | None = None,
    versus: Sequence[str] = (),
    level: str | None = None,
    limit: int | None = None,
    fetch: int | None = 500,
    sources: Sequence[str] = (),
    refresh: bool = False,
    output: str | os.PathLike[str] | None = None,
) -> Trend:
    path = None if output is None else Path(output).expanduser()
    reporting = bool(path and path.suffix.lower() in (".html", ".htm"))
    by = by or ("network" if path and not reporting else "year")
    versus = [versus] if isinstance(versus, str) else versus
    check_counts(limit=limit, fetch=fetch)
    _check(by, versus, level, path, reporting)
    texts = [text for text in (selection.text, *versus) if text is not None]
    for text in versus:  # so that a mistake in the last costs no request
        prepare(workspace, text, expand=selection.expand, without=selection.without)
    outcomes = {text: _fetch(workspace, replace(selection, text=text), fetch, sources, refresh) for text in texts}
    first = open_view(workspace, selection, parts_of(ANALYSES if reporting else [by]), limit)
    views = {label: _after(view, outcomes) for label, view in compared(first, versus).items()}
    view = next(iter(views.values()))
    if workspace.settings.offline or not (by == "year" or reporting):
        yearly = {label: years.by_year(one) for label, one in views.items()}
    else:
        yearly = yearly_trends(views, sources, ask=True)
    if by == "year":
        trend = years.versus(yearly) if versus else next(iter(yearly.values()))
    else:
        trend = rankings.by_class(view, by, level) if level else ANALYSES[by].of(view)
    if path and not trend.stranded:
        _write(view, trend, yearly, path, reporting)
    return trend


def _check(by: str, versus: Sequence[str], level: str | None, path: Path | None, reporting: bool) -> None:
    choose("by", by, ANALYSES)
    if versus and by != "year":
        raise UsageError("Queries are compared by year only.")
    if level:
        choose("level", level, LEVELS)
        if by not in ("cpc", "ipc"):
            raise UsageError("A level is for counts by cpc or ipc.")
    if path and not reporting:
        if path.suffix.lower() not in (".net", ".gexf"):
            raise UsageError(
                f"Cannot write {path.name}: a report ends in .html, and a network in .net (Pajek) or .gexf (Gephi). "
                "For the rows, use --format csv or json."
            )
        if by not in _NETWORKS:
            raise UsageError(f"A network is written by {', '.join(_NETWORKS)}, not by {by}.")
    if path and (path.is_dir() or not path.parent.is_dir()):
        raise UsageError(f"Cannot write {path}: {'it is a folder' if path.is_dir() else 'there is no such folder'}.")


def _fetch(
    workspace: Workspace, selection: Selection, fetch: int | None, sources: Sequence[str], refresh: bool
) -> list[Outcome]:
    if workspace.settings.offline or selection.text is None:
        return []
    options = {"expand": selection.expand, "refresh": refresh, "online": True}
    query = prepare(workspace, selection.text, without=selection.without, **options)
    return collect(workspace, query, sources=sources, fetch=fetch, refresh=refresh)


def _after(view: View, outcomes: dict[str, list[Outcome]]) -> View:
    return replace(view, coverage=view.coverage.after(outcomes.get(view.selection.text or "", ())))


def _write(view: View, trend: Trend, yearly: dict[str, Trend], path: Path, reporting: bool) -> None:
    if reporting:
        from patentsys.analysis.report import write_report

        write_report(draw_up(view, yearly), path, demo=view.workspace.settings.demo)
    else:
        from patentsys.analysis.network_files import write_network
        from patentsys.analysis.networks import citation_network

        write_network(trend if trend.by == "network" else citation_network(view, trend), path)
