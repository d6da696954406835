"""What all figures share. Backgrounds are transparent and text has no colour, so that the page decides both."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

Plot = dict[str, Any]

# After Okabe and Ito, with the blue and the grey at a lightness that stands out on white and on black.
BLUE, ORANGE, GREY = "#2a78c2", "#e69f00", "#8d99a6"
PALETTE = [BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b5a912", "#8c6bb1", GREY]
CLEAR = "rgba(0,0,0,0)"

_TITLES = re.compile(r"^(the )?((board of )?(regents|trustees) of (the )?)?", re.I)


def tint(colour: str, opacity: float) -> str:
    return f"rgba({','.join(map(str, bytes.fromhex(colour[1:])))},{opacity:.2f})"


def label(text: object, width: int | None = None) -> str:
    """Plotly reads tags in all its text, and in a notebook TeX between dollar signs."""
    whole = str(text)
    short = whole if width is None or len(whole) <= width else whole[: width - 1].rstrip() + "…"
    return html.escape(short, quote=False).replace("$", "&#36;")


def short_names(names: Sequence[object], width: int = 34) -> list[str]:
    """Cut at the end, or in the middle where that would make two alike."""
    whole = [_TITLES.sub("", str(name)) if len(str(name)) > width else str(name) for name in names]
    starts = Counter(name[: width - 1] for name in whole)
    half = width // 2
    return [
        label(
            f"{name[: half - 1]}…{name[-half:]}" if len(name) > width and starts[name[: width - 1]] > 1 else name, width
        )
        for name in whole
    ]


def hover(heading: object, *lines: object) -> str:
    return "<br>".join([f"<b>{label(heading, 90)}</b>", *(label(line, 90) for line in lines if line)])


def marks(kind: str, hovers: list[str], filters: list[dict[str, Any]], **rest: Any) -> Plot:
    """A trace. Hover text is given whole, since a template would read `%{` in a name."""
    return {"type": kind, "hovertext": hovers, "hoverinfo": "text", "customdata": filters, **rest}


def plot_of(traces: list[Plot], height: int, xaxis: Plot, yaxis: Plot, **rest: Any) -> Plot:
    axis = {
        "automargin": True,
        "ticklabelstandoff": 4,
        "fixedrange": True,
        "zeroline": False,
        "gridcolor": tint(GREY, 0.2),
    }
    layout = {
        "height": height,
        "margin": {"l": 8, "r": 16, "t": 8, "b": 8},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "colorway": PALETTE,
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "xaxis": axis | xaxis,
        "yaxis": axis | yaxis,
    }
    return {"data": traces, "layout": layout | rest}


def listing(labels: list[str]) -> Plot:
    """An axis with one line for each label, from the top. Places are numbers, so that equal labels stay apart."""
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels, "ticklabelstandoff": 6}
    return ticks | {"range": [len(labels) - 0.4, -0.6], "showgrid": False}


def counting(highest: float, title: str) -> Plot:
    """An axis of whole numbers."""
    return {"title": {"text": title, "standoff": 10}, "rangemode": "tozero", "tickformat": ",d"} | (
        {"dtick": 1} if highest < 6 else {}
    )
