"""What the buttons do. Only a POST changes the library or reaches a source."""

from typing import Literal

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from patentsys.errors import UsageError
from patentsys.harvest.run import Outcome
from patentsys.library import Library
from patentsys.web.desk import Work, desk
from patentsys.web.guards import own_address
from patentsys.web.state import State

routes = Blueprint("actions", __name__)

_VERDICTS = {"relevant": True, "irrelevant": False, "none": None}
_AMOUNTS: dict[str, int | Literal["all"]] = {"500": 500, "2000": 2000, "all": "all"}


@routes.post("/mark")
def mark() -> ResponseReturnValue:
    verdict = request.form["verdict"]
    if verdict not in _VERDICTS:
        abort(400, f"A verdict is one of {', '.join(_VERDICTS)}.")
    # A member that is judged relevant becomes a match, which only the one on show is known to deserve.
    members = [] if verdict == "relevant" else request.form.getlist("member")
    desk().library.mark(_query_text(), [request.form["document"], *members], relevant=_VERDICTS[verdict])
    return go_back()


@routes.post("/fetch")
def fetch() -> ResponseReturnValue:
    chosen, text, refresh = State.requested().selection, _query_text(), "refresh" in request.form
    amount = _AMOUNTS.get(request.form.get("fetch", "500")) or abort(400, f"Fetch {', '.join(_AMOUNTS)} records.")

    def work(library: Library) -> list[Outcome]:
        answer = library.query(text, fetch=amount, expand=chosen.expand, without=chosen.without, refresh=refresh)
        if not answer.failures:  # of a sample, this asks the office for its own yearly totals
            library.trends(text, date=chosen.date, expand=chosen.expand, without=chosen.without)
        return answer.sources

    return start(f"Fetching “{text}”", work)


@routes.post("/fetch/document")
def fetch_document() -> ResponseReturnValue:
    number = request.form["document"]

    def work(library: Library) -> list[Outcome]:
        library.show(number)
        return []

    return start(f"Fetching {number}", work)


@routes.get("/jobs/<id>")
def progress(id: str) -> ResponseReturnValue:
    """No content once it is over."""
    job = desk().jobs.get(id)
    return render_template("parts/job.html", job=job) if job and job.running else ("", 204)


@routes.post("/jobs/<id>/stop")
def stop(id: str) -> ResponseReturnValue:
    (desk().jobs.get(id) or abort(404)).stopping = True
    return go_back(f"job={id}")


def start(title: str, work: Work) -> ResponseReturnValue:
    """Return to the page at once. It shows the progress, and then the outcome."""
    return go_back(f"job={desk().start(title, work).id}")


def go_back(parameter: str = "") -> ResponseReturnValue:
    address = own_address(request.form.get("back"))
    return redirect(address + (parameter and ("&" if "?" in address else "?") + parameter), 303)


def _query_text() -> str:
    if not (text := State.requested().selection.text):
        raise UsageError("This needs a search. Type one first.")
    return text
