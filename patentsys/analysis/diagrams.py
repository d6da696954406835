"""The figures that have no axes: the class treemap, the map of offices and the network."""

from __future__ import annotations

import math
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import cast

from patentsys.analysis.drawing import (
    BLUE,
    GREY,
    PALETTE,
    Plot,
    hover,
    label,
    listing,
    marks,
    plot_of,
    short_names,
    tint,
)
from patentsys.analysis.offices import OFFICES, Office
from patentsys.analysis.values import Named, Trend, amount

_ROOT = "All"
_MOST_NODES = 50
_SECTIONS = "HGBACFEDY"  # each keeps its colour from chart to chart


def treemap(trend: Trend) -> Plot:
    """Children overlap, so they share their parent's area in proportion. The figures written are the true counts."""
    rows = cast(Sequence[Named], trend.rows)
    codes = [str(row.key) for row in rows]
    parents = [{1: _ROOT, 3: code[:1], 4: code[:3]}.get(len(code), code[:4]) for code in codes]
    siblings = Counter[str]()
    for row, parent in zip(rows, parents, strict=True):
        siblings[parent] += row.count
    areas = {_ROOT: 1000.0}
    for row, code, parent in zip(rows, codes, parents, strict=True):
        areas[code] = areas[parent] * row.count / siblings[parent]
    level = max((code for code in codes if code in trend.chosen), key=len, default=_ROOT)
    # A tile whose text does not fit shows none, so a small one is given less. Groups are seen only close up.
    shares = [1 if len(code) > 4 else areas[code] / areas[level] for code in codes]
    headings, texts = zip(*map(_tile_text, rows, shares), strict=True)
    tiles = marks(
        "treemap",
        ["", *(hover(row.key, row.name, amount(row.count, trend.unit)) for row in rows)],
        [{}, *({"cpc": code} for code in codes)],
        ids=[_ROOT, *codes],
        parents=["", *parents],
        labels=[_ROOT, *headings],
        text=["", *texts],
        values=[0, *(0 if code in siblings else areas[code] for code in codes)],
        level=level,
        maxdepth=4,
        textinfo="label+text",
        marker={
            "colors": [tint(GREY, 0.08), *(tint(PALETTE[_SECTIONS.index(code[0])], 0.16) for code in codes)],
            "line": {"width": 1, "color": tint(GREY, 0.35)},
            "pad": {"t": 24, "l": 3, "r": 3, "b": 3},
        },
    )
    legible = {"minsize": 10, "mode": "hide"}
    return plot_of(
        [tiles],
        460,
        {"visible": False},
        {"visible": False},
        margin={"l": 0, "r": 0, "t": 24, "b": 0},
        uniformtext=legible,
    )


def _tile_text(row: Named, share: float) -> tuple[str, str]:
    """A tile's heading, and what follows while its children are not drawn."""
    if len(str(row.key)) <= 3:
        return label(f"{row.key} {row.name or ''}", 34) if share >= 0.07 else label(row.key), f"{row.count:,}"
    lines = textwrap.wrap(row.name or "", 14, max_lines=4, placeholder="…") if share >= 0.025 else []
    return label(row.key), "<br>".join([*map(label, lines), f"{row.count:,}"])


def tile_map(trend: Trend) -> Plot:
    """One tile for each office, darker for more. An office that has no place gets one in a row below."""
    counts = {str(row.key): row.count for row in trend.rows}
    width, depth = (max(getattr(office, side) for office in OFFICES.values()) + 1 for side in ("column", "row"))
    unplaced = enumerate(code for code in counts if code not in OFFICES)
    offices = OFFICES | {code: Office("", place % width, depth + 1 + place // width) for place, code in unplaced}
    depth, most = max(office.row for office in offices.values()) + 1, max(counts.values())
    # Bars stretch with the plot, as markers would not. Shades go by the square root, or a giant would blank the rest.
    shades = [
        tint(BLUE, 0.3 + 0.7 * math.sqrt(counts[code] / most)) if code in counts else tint(GREY, 0.1)
        for code in offices
    ]
    tiles = marks(
        "bar",
        [hover(code, office.name, amount(counts.get(code, 0), trend.unit)) for code, office in offices.items()],
        [{"office": code} if code in counts else {} for code in offices],
        x=[office.column for office in offices.values()],
        base=[-office.row - 0.46 for office in offices.values()],
        y=[0.92] * len(offices),
        width=0.92,
        text=[label(code) if code in counts else "" for code in offices],
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        marker={"color": shades, "cornerradius": 3, "line": {"width": 0}},
    )
    xaxis, yaxis = {"visible": False, "range": [-0.5, width - 0.5]}, {"visible": False, "range": [0.5 - depth, 0.5]}
    return plot_of([tiles], 16 + 28 * depth, xaxis, yaxis, barmode="overlay")


def network(trend: Trend) -> Plot:
    """An arc diagram: names stand in a column, where none can cover another, and partners stand together."""
    links = trend.links if len(trend.rows) <= _MOST_NODES else trend.links[: _MOST_NODES // 2]
    linked = {name for link in links for name in (link.source, link.target)}
    counts = {str(row.key): row.count for row in trend.rows if row.key in linked}
    partners: dict[str, list[str]] = {name: [] for name in counts}
    for link in links:
        partners[link.source].append(link.target)
        partners[link.target].append(link.source)
    places: dict[str, int] = {}
    waiting = list(counts)[::-1]
    while waiting:
        if (name := waiting.pop()) not in places:
            places[name] = len(places)
            waiting += partners[name][::-1]
    strongest, most = max(link.count for link in links), max(counts.values())
    longest = max(abs(places[link.source] - places[link.target]) for link in links)
    turns = [math.pi * step / 16 for step in range(17)]
    arcs = []
    for link in links:
        one, two = places[link.source], places[link.target]
        reach = math.sqrt(abs(one - two) / longest)
        arcs.append(
            marks(
                "scatter",
                [hover(link.source, f"and {link.target}", f"{amount(link.count, trend.unit)} together")] * len(turns),
                [{"assignee": [link.source, link.target]}] * len(turns),
                x=[round(reach * math.sin(turn), 3) for turn in turns],
                y=[round((one + two + (one - two) * math.cos(turn)) / 2, 3) for turn in turns],
                mode="lines",
                line={"color": tint(BLUE, 0.45), "width": 1 + 5 * link.count / strongest, "shape": "spline"},
            )
        )
    nodes = marks(
        "scatter",
        [hover(name, amount(counts[name], trend.unit)) for name in places],
        [{"assignee": name} for name in places],
        x=[0] * len(places),
        y=list(places.values()),
        mode="markers",
        marker={
            "size": [6 + 13 * math.sqrt(counts[name] / most) for name in places],
            "color": BLUE,
            "opacity": 1,
            "line": {"width": 0},
        },
    )
    yaxis = listing(short_names(list(places)))
    return plot_of([*arcs, nodes], 24 + 22 * len(places), {"visible": False, "range": [-0.08, 1.05]}, yaxis)
