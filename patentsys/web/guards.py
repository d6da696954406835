"""Who may ask, how often, and what a page may load."""

import hmac
import time
from collections import Counter
from threading import Lock
from urllib.parse import urlencode

from flask import Flask, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import TooManyRequests
from werkzeug.wrappers import Response

from patentsys.analysis.templates import content_policy

LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    "Content-Security-Policy": content_policy("'self'", "'self'")
    + "; img-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under no-referrer a browser sends "Origin: null" with our own forms
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, token: str | None) -> None:
    """With no token the app answers only to this machine's names. With one it answers to whoever has the token."""
    if token:
        app.before_request(RateLimit().check)
    else:
        app.before_request(_check_host)
    app.before_request(_check_origin)
    if token:
        gate = Gate(token)
        app.before_request(gate.check)
        app.add_url_rule("/sign-in", "sign_in", gate.sign_in, methods=["POST"])
    app.after_request(_add_headers)


def own_address(address: str | None) -> str:
    """Where to go after a form: the path that it names, if that is on this server."""
    path, mark, query = (address or "").partition("?")
    plain = path.startswith("/") and not path.startswith("//") and "\\" not in path and (path + query).isprintable()
    return path + mark + query if plain else "/"


def _check_host() -> None:
    """Another site can point its own name at 127.0.0.1, and its scripts could then read our pages."""
    if request.host.lower().rsplit(":", 1)[0] not in ("127.0.0.1", "localhost", "[::1]") and request.host != "[::1]":
        abort(403, "This server answers only to localhost, 127.0.0.1 and [::1].")


def _check_origin() -> None:
    """Another site may link to a page. It may not send a form, nor load a page in the background."""
    origin = request.headers.get("Origin")
    if origin is None and request.method in ("GET", "HEAD"):
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        allowed = not foreign or request.headers.get("Sec-Fetch-Mode") == "navigate"
    else:
        allowed = (origin or "").partition("://")[2] == request.headers.get("Host")
    if not allowed:
        abort(403, "This request did not come from one of this server's own pages.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")  # searches can be confidential
    return response


class RateLimit:
    """Each client has so many requests in each window. Forgetting all at its end keeps the memory bounded."""

    requests = 100
    seconds = 10

    def __init__(self) -> None:
        self._lock = Lock()
        self._began = -float(self.seconds)
        self._asked: Counter[str | None] = Counter()

    def check(self) -> None:
        with self._lock:
            if time.monotonic() - self._began >= self.seconds:
                self._began, self._asked = time.monotonic(), Counter()
            self._asked[request.remote_addr] += 1
            if self._asked[request.remote_addr] > self.requests:
                raise TooManyRequests(f"Too many requests. Wait {self.seconds} seconds.", retry_after=self.seconds)


class Gate:
    """Admits the token as a bearer token, a password or `?token=`, and from then on a cookie derived from it."""

    def __init__(self, token: str) -> None:
        self._token = token
        self._pass = hmac.new(token.encode(), b"browser", "sha256").hexdigest()
        # Cookies are shared between ports, so two servers on one machine need two names.
        self._cookie = "patentsys-" + hmac.new(token.encode(), b"name", "sha256").hexdigest()[:8]

    def check(self) -> ResponseReturnValue | None:
        if request.endpoint in ("static", "sign_in"):
            return None
        rest = urlencode([(name, value) for name, value in request.args.items(multi=True) if name != "token"])
        address = request.path + (rest and "?" + rest)
        if _same(request.args.get("token"), self._token):
            # A feed reader keeps no cookie. A browser should not keep the token in its address bar.
            return None if request.endpoint == "watches.feed" else self._admit(address)
        stated = request.authorization
        if _same(stated and (stated.token or stated.password), self._token):
            return None
        if _same(request.cookies.get(self._cookie), self._pass):
            return None
        return self._refuse(address, wrong="token" in request.args)

    def sign_in(self) -> ResponseReturnValue:
        address = request.form.get("back", "/")
        if _same(request.form.get("token", "").strip(), self._token):
            return self._admit(address)
        return self._refuse(address, wrong=True)

    def _admit(self, address: str) -> Response:
        response = redirect(own_address(address), 303)
        response.set_cookie(self._cookie, self._pass, httponly=True, samesite="Lax")
        return response

    def _refuse(self, address: str, *, wrong: bool) -> ResponseReturnValue:
        return render_template("sign-in.html", back=address, wrong=wrong), 401, {"WWW-Authenticate": "Bearer"}


def _same(given: object, secret: str) -> bool:
    return isinstance(given, str) and hmac.compare_digest(given.encode(errors="replace"), secret.encode())
