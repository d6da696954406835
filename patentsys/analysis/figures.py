"""Each analysis as a Plotly figure, built of plain values: Plotly's own classes take longer than the counting."""

from __future__ import annotations

import textwrap
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING, Any, cast

from patentsys.analysis import diagrams
from patentsys.analysis.drawing import (
    BLUE,
    GREY,
    ORANGE,
    PALETTE,
    Plot,
    counting,
    hover,
    label,
    listing,
    marks,
    plot_of,
    short_names,
    tint,
)
from patentsys.analysis.values import Cell, Change, Cited, Named, Share, Trend, amount, spoken
from patentsys.analysis.years import STAGES

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_MOST_BARS = 30
_LEAST_YEARS, _TAIL = 30, 0.02
_LINE = 26  # pixels for each bar
_DASHES = ["solid", "dash", "dot", "dashdot"]


def plot(trend: Trend) -> Plot:
    if not trend.rows:
        return plot_of([], 120, {"visible": False}, {"visible": False})
    drawer = _DRAWERS[trend.by]
    return drawer(replace(trend, rows=trend.rows[:_MOST_BARS]) if drawer in (_ranking, _changes) else trend)


def figure(trend: Trend) -> Figure:
    from plotly.graph_objects import Figure

    drawn = plot(trend)
    said = [trend.caption, *map(str, trend.growth), *trend.notes]
    lines = [label(line) for sentence in said for line in textwrap.wrap(sentence, 120)]
    top = 70 + 17 * len(lines)
    title = {"text": label(trend.title), "subtitle": {"text": "<br>".join(lines)}, "x": 0.01, "y": 1, "yanchor": "top"}
    layout = drawn["layout"] | {"title": title | {"pad": {"t": 24}}, "height": drawn["layout"]["height"] + top}
    # A notebook does not tell its theme, and this grey can be read on both.
    return Figure(
        drawn["data"],
        layout | {"margin": layout["margin"] | {"t": top}, "font": {"color": "#737d88"}, "template": "none"},
    )


def _years(trend: Trend) -> Plot:
    years, counts = [int(row.key) for row in trend.rows], [row.count for row in trend.rows]
    hidden = [year >= (trend.hidden_from or 10_000) for year in years]
    colours = [
        tint(BLUE if not trend.chosen or year in trend.chosen else GREY, 0.45 if late else 1)
        for year, late in zip(years, hidden, strict=True)
    ]
    hovers = [
        hover(y, amount(n, trend.unit), late and "Incomplete") for y, n, late in zip(years, counts, hidden, strict=True)
    ]
    filters = list(map(trend.filter_of, trend.rows))
    bars = marks("bar", hovers, filters, x=years, y=counts, width=0.8, marker={"color": colours})
    return _timeline(trend, [bars], 320, counting(max(counts), trend.unit.capitalize()))


def _lines(trend: Trend) -> Plot:
    all_years = [int(row.key) for row in trend.rows]
    years, traces = list(range(min(all_years), max(all_years) + 1)), []
    for place, (series, counts) in enumerate(_series(trend).items()):
        name = STAGES[series] if trend.by == "stage" else series
        traces.append(
            marks(
                "scatter",
                [hover(name, f"{year}: {amount(counts.get(year, 0), trend.unit)}") for year in years],
                [trend.filter_of(Cell(year, 0, series)) for year in years],
                x=years,
                y=[counts.get(year, 0) for year in years],
                name=label(name, 34),
                mode="lines+markers",
                cliponaxis=False,
                line={"color": PALETTE[place % len(PALETTE)], "dash": _DASHES[place % len(_DASHES)], "width": 2},
                marker={"size": 6 if len(years) < 50 else 3},
            )
        )
    upright = counting(max(row.count for row in trend.rows), trend.unit.capitalize())
    return _timeline(trend, traces, 340, upright, showlegend=True)


def _timeline(trend: Trend, traces: list[Plot], height: int, yaxis: Plot, **rest: Any) -> Plot:
    years = [int(row.key) for row in trend.rows]
    first, last = _first_drawn(trend), max(years)
    above = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"size": 11}}
    rest["annotations"] = []
    if first > min(years):
        inside = {"x": 0, "xref": "paper", "xanchor": "left", "yanchor": "top" if rest.get("showlegend") else "bottom"}
        rest["annotations"].append(above | inside | {"text": f"a few back to {min(years)} are not drawn"})
    if trend.hidden_from and trend.hidden_from <= last:
        start = max(trend.hidden_from, first) - 0.5
        band = {"type": "rect", "x0": start, "x1": last + 0.5, "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
        rest["shapes"] = [band | {"fillcolor": tint(GREY, 0.18), "line": {"width": 0}}]
        rest["annotations"].append(above | {"x": last + 0.5, "xanchor": "right", "text": "incomplete"})
    room = 0.6 + max(0, 4 - (last - first)) / 2  # so that a lone year is not one wide slab
    xaxis = {"range": [first - room, last + room], "tickformat": "d", "showgrid": False}
    xaxis |= {"dtick": 1} if last - first < 8 else {}
    return plot_of(traces, height, xaxis, yaxis, margin={"l": 8, "r": 16, "t": 22, "b": 8}, **rest)


def _first_drawn(trend: Trend) -> int:
    """A thin tail of old documents would squeeze the years that matter into a corner."""
    rows = sorted((int(row.key), row.count) for row in trend.rows)
    sums = list(accumulate(count for _, count in rows))
    bulk = rows[bisect(sums, _TAIL * sums[-1])][0]
    return max(rows[0][0], min(bulk, rows[-1][0] - _LEAST_YEARS, *map(int, trend.chosen)))


def _ranking(trend: Trend) -> Plot:
    names, hovers, lengths = [], [], list[float]()
    for row in trend.rows:
        name = row.name if isinstance(row, Named) else row.title if isinstance(row, Cited) else None
        facts = [amount(row.count, trend.unit)]
        if isinstance(row, Cited):
            facts = [f"Cited by {facts[0]}", f"PageRank {row.pagerank:.2f}"]
        names.append(f"{row.key} {name}" if name else row.key)
        hovers.append(hover(row.key, name, *facts))
        lengths.append(round(row.pagerank, 2) if isinstance(row, Cited) and trend.by == "pagerank" else row.count)
    bars = _bars(hovers, list(map(trend.filter_of, trend.rows)), lengths, BLUE)
    return _bar_plot([bars], short_names(names, 40), max(lengths))


def _changes(trend: Trend) -> Plot:
    rows = cast(Sequence[Change], trend.rows)
    periods = zip(trend.periods, ([row.before for row in rows], [row.count for row in rows]), (GREY, BLUE), strict=True)
    traces = []
    for period, counts, colour in periods:
        if any(counts):
            name = spoken(period)
            hovers = [hover(row.key, f"{name}: {amount(n, trend.unit)}") for row, n in zip(rows, counts, strict=True)]
            filters = [trend.filter_of(row) | {"year": period} for row in rows]
            traces.append(_bars(hovers, filters, counts, colour) | {"name": name})
    drawn = _bar_plot(traces, short_names([row.key for row in rows]), max(max(r.count, r.before) for r in rows))
    drawn["layout"] |= {"showlegend": True, "height": 60 + (_LINE + 8 * (len(traces) - 1)) * len(rows)}
    return drawn


def _bars(hovers: list[str], filters: list[Plot], lengths: Sequence[float], colour: str) -> Plot:
    figures = {
        "text": [f"{n:,}" for n in lengths],
        "textposition": "outside",
        "cliponaxis": False,
        "constraintext": "none",
    }
    places = list(range(len(lengths)))
    return marks(
        "bar", hovers, filters, x=list(lengths), y=places, orientation="h", marker={"color": colour}, **figures
    )


def _bar_plot(traces: list[Plot], names: list[str], longest: float) -> Plot:
    xaxis = {"visible": False, "range": [0, longest * 1.18]}
    return plot_of(traces, 24 + _LINE * len(names), xaxis, listing(names), bargap=0.28)


def _grid(trend: Trend) -> Plot:
    """Bubbles whose areas are the counts."""
    cells, series = cast(Sequence[Cell], trend.rows), list(_series(trend))
    facet = trend.by.removeprefix("assignee-")
    columns = sorted({str(cell.key) for cell in cells})
    most, widest = max(cell.count for cell in cells), 24 if len(columns) < 30 else 16
    bubbles = marks(
        "scatter",
        [hover(c.series, f"{c.key} {trend.names.get(str(c.key), '')}", amount(c.count, trend.unit)) for c in cells],
        list(map(trend.filter_of, cells)),
        x=[cell.key if facet == "year" else columns.index(str(cell.key)) for cell in cells],
        y=[series.index(cell.series) for cell in cells],
        mode="markers",
        marker={
            "size": [max(4, widest * (c.count / most) ** 0.5) for c in cells],
            "color": tint(BLUE, 0.8),
            "opacity": 1,
            "line": {"width": 0},
        },
    )
    yaxis, height = listing(short_names(series)) | {"showgrid": True}, 70 + 30 * len(series)
    if facet == "year":
        return _timeline(trend, [bubbles], height, yaxis)
    xaxis = listing(list(map(label, columns))) | {"range": [-0.6, len(columns) - 0.4], "side": "top"}
    return plot_of([bubbles], height, xaxis, yaxis)


def _concentration(trend: Trend) -> Plot:
    rows = cast(Sequence[Share], trend.rows)
    names = [f"All {row.key:,}" if row is rows[-1] else f"Top {row.key:,}" for row in rows]
    hovers = [hover(name, amount(row.count, trend.unit)) for name, row in zip(names, rows, strict=True)]
    bars = _bars(hovers, [{} for _ in rows], [row.share for row in rows], ORANGE)
    return _bar_plot([bars | {"text": [f"{row.share:.0%}" for row in rows]}], names, 1)


def _series(trend: Trend) -> dict[str, dict[int | str, int]]:
    series: dict[str, dict[int | str, int]] = defaultdict(dict)
    for cell in cast(Sequence[Cell], trend.rows):
        series[cell.series][cell.key] = cell.count
    return series


_DRAWERS: dict[str, Callable[[Trend], Plot]] = {
    **dict.fromkeys(("year", "totals"), _years),
    **dict.fromkeys(("stage", "versus"), _lines),
    **dict.fromkeys(("assignee", "inventor", "cpc", "ipc", "office", "citations", "pagerank"), _ranking),
    **dict.fromkeys(("risers", "entrants", "terms"), _changes),
    **dict.fromkeys(("assignee-year", "assignee-cpc"), _grid),
    "concentration": _concentration,
    "classes": diagrams.treemap,
    "map": diagrams.tile_map,
    "network": diagrams.network,
}
