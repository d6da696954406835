"""The Flask app: its pages, its files and its errors."""

from contextlib import suppress
from functools import cache
from importlib.metadata import version
from typing import Any
from zlib import crc32

from flask import Flask, render_template, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from patentsys.analysis.templates import plotly_script, static_folder, templates
from patentsys.errors import PatentsysError, QueryError, UsageError
from patentsys.web import actions, downloads, pages, watches
from patentsys.web.desk import FAULT, Desk, desk
from patentsys.web.guards import guard, own_address
from patentsys.web.state import State

_YEAR = 365 * 24 * 3600  # a file's address changes with its content, so a browser may keep it


def create_app(desk: Desk, token: str | None = None) -> Flask:
    app = Flask(__name__, static_folder=static_folder())
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _YEAR
    app.extensions["desk"] = desk
    app.jinja_env = templates()  # type: ignore[assignment]  # the report's own, so that both render alike
    guard(app, token)
    for area in (pages, actions, downloads, watches):
        app.register_blueprint(area.routes)
    app.add_url_rule("/static/plotly.min.js", "plotly", lambda: send_file(plotly_script()))
    app.context_processor(_shared)
    app.register_error_handler(PatentsysError, _explain)
    app.register_error_handler(HTTPException, _refuse)
    return app


def _shared() -> dict[str, Any]:
    state = State()
    with suppress(UsageError):  # the page that says so needs a search bar too
        state = State.requested()
    job = desk().running() or desk().jobs.get(request.args.get("job", ""))
    return {"state": state, "job": job, "demo": desk().demo, "offline": desk().offline, "asset": _asset}


@cache
def _asset(name: str) -> str:
    edition = version("plotly") if name == "plotly.min.js" else crc32((static_folder() / name).read_bytes())
    return f"/static/{name}?{edition}"


def _explain(error: PatentsysError) -> ResponseReturnValue:
    if isinstance(error, QueryError) and request.method == "GET":
        return _error("This search cannot be read", error.reason, position=error.position), 400
    return _error("That cannot be done", str(error)), 400 if isinstance(error, UsageError) else 409


def _refuse(error: HTTPException) -> ResponseReturnValue:
    response = error.get_response()
    if error.code in (403, 429):  # whoever is turned away gets nothing of the library's, not even its frame
        response.data, response.mimetype = f"{error.description}\n", "text/plain"
    else:
        message = {404: "There is no page at this address.", 500: FAULT}.get(response.status_code, error.description)
        response.data = _error(error.name.capitalize(), str(message))
    return response


def _error(heading: str, message: str, **more: Any) -> str:
    back = own_address(request.form.get("back") if request.form else None)
    return render_template("error.html", heading=heading, message=message, back=back, **more)
