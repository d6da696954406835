"""The dashboard as one file."""

import os
from datetime import date
from importlib.metadata import version
from pathlib import Path

from markupsafe import Markup

from patentsys.analysis.templates import content_policy, hashed, plotly_script, static_folder, templates
from patentsys.analysis.values import Dashboard


def write_report(dashboard: Dashboard, path: str | os.PathLike[str], *, demo: bool = False) -> None:
    Path(path).write_bytes(report(dashboard, demo=demo).encode())


def report(dashboard: Dashboard, *, demo: bool = False) -> str:
    """It opens anywhere with no network, and its own policy forbids it to load anything."""
    style = "".join((static_folder() / name).read_text("utf-8") for name in ("base.css", "charts.css"))
    scripts = [path.read_text("utf-8") for path in (plotly_script(), static_folder() / "charts.js")]
    template = templates().get_template("report.html")
    return template.render(
        board=dashboard,
        demo=demo,
        today=date.today(),
        version=version("patentsys"),
        style=Markup(style),
        scripts=map(Markup, scripts),
        policy=content_policy(" ".join(map(hashed, scripts)), hashed(style)),
    )
