"""Watches, their changes, and the feed of those."""

from flask import Blueprint, Response, redirect, render_template, request
from flask.typing import ResponseReturnValue

from patentsys.errors import PatentsysError
from patentsys.harvest.run import Outcome
from patentsys.library import Library
from patentsys.web.actions import go_back, start
from patentsys.web.desk import desk
from patentsys.web.state import State

routes = Blueprint("watches", __name__, url_prefix="/watches")

_CHANGES = 200  # the latest; `watch changes` lists them all


@routes.get("")
def overview(problem: str | None = None) -> str:
    library, only = desk().library, request.args.get("watch")
    changes = library.watch_changes(only, limit=_CHANGES)
    return render_template(
        "watches.html", watches=library.watch_list(), only=only, changes=changes, most=_CHANGES, problem=problem
    )


@routes.get("/feed.atom")
def feed() -> Response:
    library = desk().library
    changes = library.watch_changes(request.args.get("watch"), limit=_CHANGES)
    atom = library.watch_atom(changes, document_url=request.host_url + "document/")
    return Response(atom, mimetype="application/atom+xml")


@routes.post("/add")
def add() -> ResponseReturnValue:
    """This sends nothing. The terms that were left out of the search stay out, unless its text was changed."""
    text, chosen = request.form["text"].strip(), State.requested().selection
    if text != chosen.text:
        chosen = State().selection
    name, every = request.form["name"].strip(), request.form.get("every") or None
    try:
        desk().library.watch_add(name, text, every=every, expand=chosen.expand, without=chosen.without)
    except PatentsysError as error:
        return overview(str(error)), 400
    return redirect("/watches", 303)


@routes.post("/remove")
def remove() -> ResponseReturnValue:
    desk().library.watch_remove(request.form["name"])
    return go_back()


@routes.post("/refresh")
def refresh() -> ResponseReturnValue:
    names = request.form.getlist("name")

    def work(library: Library) -> list[Outcome]:
        runs = library.refresh(*names, all=True).watches
        if failed := [f"{run.name}: {run.message or run.status}" for run in runs if run.status != "ok"]:
            raise PatentsysError(" ".join(failed))
        return []

    return start(f"Refreshing {', '.join(names) or 'every watch'}", work)
