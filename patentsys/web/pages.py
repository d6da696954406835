"""The pages that read the library."""

from contextlib import suppress

import orjson
from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from patentsys.errors import QueryError, UsageError
from patentsys.web.desk import desk
from patentsys.web.state import State

routes = Blueprint("pages", __name__)

_PAGE = 20
_SIMILAR = 6
_BEHIND = 12  # documents beside the charts


@routes.before_request
def follow_click() -> ResponseReturnValue | None:
    """A click on a chart becomes the address of the state that follows from it."""
    if "drill" in request.args:
        return redirect(State.requested().drilled(request.args["drill"]).url())
    if "click" in request.args:
        try:
            filters = dict(orjson.loads(request.args["click"]))
        except (ValueError, TypeError):
            abort(400, 'A click is a filter in JSON, such as {"year": 2020}.')
        return redirect(State.requested().clicked(filters).url())
    return None


@routes.get("/")
def first() -> str:
    library, whole = desk().library, State().selection
    return render_template("first.html", overview=library.overview(whole), listing=library.browse(whole, limit=5))


@routes.get("/search")
def search() -> str:
    library, state = desk().library, State.requested()
    return render_template(
        "search.html",
        facets=library.facets(state.selection, limit=7),
        overview=library.overview(state.selection),
        listing=library.browse(state.selection, limit=_PAGE, offset=(state.page - 1) * _PAGE),
    )


@routes.get("/dashboard")
def dashboard() -> str:
    library, state = desk().library, State.requested()
    try:
        board = library.dashboard(state.selection, state.versus)
    except QueryError as error:
        library.overview(state.selection)  # raises the error again if it is in the search bar's own query
        raise UsageError(f"The query to compare with cannot be read. {error.reason}") from None
    return render_template("dashboard.html", board=board, overview=library.overview(state.selection))


@routes.get("/dashboard/documents")
def behind() -> str:
    """Ranking takes longer than counting, so the charts do not wait for this list."""
    listing = desk().library.browse(State.requested().selection, limit=_BEHIND, matches_only=True)
    return render_template("parts/behind.html", listing=listing)


@routes.get("/classes")
def classes() -> str:
    library, selection = desk().library, State.requested().selection
    overview = library.overview(selection)
    rows = library.classes(selection, under=next(reversed(overview.classes), None))
    return render_template("classes.html", overview=overview, rows=rows)


@routes.get("/document/<path:number>")
def document(number: str) -> ResponseReturnValue:
    library = desk().library
    documents = library.documents(number, State.requested().selection)
    similar = []
    if len(documents) == 1:
        with suppress(UsageError):  # it has no text to compare
            similar = library.similar(documents[0].patent.number, limit=_SIMILAR)
    page = render_template("document.html", number=number, documents=documents, similar=similar)
    return page, 200 if documents else 404
