"""The templates, files and content policy that the report and the browser share."""

import base64
import csv
import hashlib
import io
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import orjson

from patentsys.analysis.values import DATE_NAMES, Trend, amount
from patentsys.harvest.run import Outcome
from patentsys.records.cells import spreadsheet_text

_LABELS = {"cpc": "Class", "ipc": "IPC class", "number": "Document", "pagerank": "PageRank"}
_FAILURES = {
    "unreachable": "could not be reached",
    "blocked": "blocked the request",
    "sign-in": "asks for a sign-in",
    "quota": "says that the quota is used up",
    "bad-query": "cannot take this query",
    "layout-changed": "sent a page that cannot be read",
}


def content_policy(scripts: str, styles: str) -> str:
    """Plotly makes empty style sheets, which it fills by script, and one style attribute, for bold text."""
    styles += f" {hashed('')} 'unsafe-hashes' {hashed('font-weight:bold')}"
    return f"default-src 'none'; script-src {scripts}; style-src {styles}; base-uri 'none'"


def static_folder() -> Path:
    return Path(str(files("patentsys.dashboards"))) / "static"


def plotly_script() -> Path:
    return Path(str(files("plotly"))) / "package_data" / "plotly.min.js"


@cache
def map_style_ids() -> list[str]:
    """Plotly adds a style sheet for maps, which the policy would refuse, unless an element has its id already."""
    return re.findall(r'getElementById\("([0-9a-f]{64})"\)', plotly_script().read_text("utf-8"))


def chart_csv(chart: Trend) -> str:
    """With the mark that tells Excel it is UTF-8."""
    headings, rows = chart.table()
    text = io.StringIO()
    csv.writer(text).writerows(map(spreadsheet_text, row) for row in (headings, *rows))
    return "\ufeff" + text.getvalue()


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(static_folder().parent),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"map_style_ids": map_style_ids, "DATES": DATE_NAMES}
    environment.filters |= {
        "amount": amount,
        "csv": chart_csv,
        "day": lambda day: f"{day.day} {day:%b %Y}",
        "figure": lambda count: f"{count:,}",
        "json": _json,
        "label": lambda name: _LABELS.get(name, name.capitalize()),
        "told": _told,
    }
    return environment


def _json(value: Any) -> str:
    """Plain text, which the template escapes as any other."""
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def _told(outcome: Outcome) -> str:
    """What a source answered, in a sentence that never passes a failure off as no hits."""
    if outcome.failed:
        return f"The source {outcome.name} {_FAILURES[outcome.status]}. {outcome.message or ''}".strip()
    reported = "an unknown number" if outcome.reported is None else f"{outcome.reported:,}"
    return f"The source {outcome.name} reports {reported}, of which {outcome.fetched:,} are held."


def hashed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
