"""Exports of what a page shows."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, Response, abort

from patentsys.analysis.report import report
from patentsys.analysis.templates import chart_csv
from patentsys.analysis.values import Dashboard
from patentsys.web.desk import desk
from patentsys.web.state import State

routes = Blueprint("downloads", __name__, url_prefix="/export")


@routes.get("/patents.<any(csv, xlsx, ris, jsonl, parquet):suffix>")
def patents(suffix: str) -> Response:
    library, chosen = desk().library, State.requested().selection
    within = library.selected_ids(chosen) if chosen.filters else None
    folder = TemporaryDirectory(prefix="patentsys-")  # it goes with the last reference, which is the stream's

    def stream(folder: TemporaryDirectory[str]) -> Iterator[bytes]:
        with folder, path.open("rb") as file:
            yield from iter(lambda: file.read(2**16), b"")

    path = Path(folder.name, f"patents.{suffix}")
    library.export(path, chosen.text, expand=chosen.expand, without=chosen.without, within=within)
    return _download(stream(folder), path.name)


@routes.get("/charts/<by>.csv")
def chart(by: str) -> Response:
    return _download(chart_csv(_dashboard().charts.get(by) or abort(404)), f"{by}.csv")


@routes.get("/report.html")
def report_file() -> Response:
    return _download(report(_dashboard(), demo=desk().demo), "report.html")


def _dashboard() -> Dashboard:
    state = State.requested()
    return desk().library.dashboard(state.selection, state.versus)


def _download(body: str | Iterator[bytes], name: str) -> Response:
    disposition = f'attachment; filename="{"fictional-" * desk().demo}{name}"'
    return Response(body, mimetype="application/octet-stream", headers={"Content-Disposition": disposition})
