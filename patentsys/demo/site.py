"""Serves the demo's patents as a form site, on loopback, for as long as a library needs it."""

import os
import socket
import socketserver
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from functools import cached_property
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from patentsys.demo import corpus, pages
from patentsys.demo.engine import Engine
from patentsys.errors import UsageError
from patentsys.settings import Service, Settings

PAGE_SIZE = 100


class Office:
    """What the site answers. It has published nothing after `until`."""

    def __init__(self, until: date) -> None:
        self._until = until

    def answer(self, address: str) -> tuple[int, str]:
        parts = urlsplit(address)
        if parts.path == "/":
            return 200, pages.search_page()
        if parts.path == "/robots.txt":
            return 200, "User-agent: *\nAllow: /\n"
        try:
            if parts.path == "/results":
                return 200, self._results(dict(parse_qsl(parts.query)))
            if parts.path.startswith("/patent/"):
                for patent in self._engine.search(f"number[{parts.path.removeprefix('/patent/')}]", False):
                    return 200, pages.document_page(patent)
        except ValueError as error:
            return 400, pages.error_page(str(error))
        return 404, pages.error_page("There is no such page")

    @cached_property
    def _engine(self) -> Engine:
        """Made at the first search, since a question that the library can answer needs none."""
        return Engine([patent for patent in corpus.patents() if patent.published and patent.published <= self._until])

    def _results(self, fields: dict[str, str]) -> str:
        hits = self._engine.search(fields.get("q", ""), fields.get("order") == "relevance")
        end = int(fields.get("start", 0)) + PAGE_SIZE
        following = "/results?" + urlencode(fields | {"start": end}) if end < len(hits) else None
        return pages.results_page(hits[end - PAGE_SIZE : end], len(hits), following)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "_Server"

    def do_GET(self) -> None:
        status, text = self.server.office.answer(self.path)
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"text/{'plain' if self.path == '/robots.txt' else 'html'}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(socketserver.ThreadingTCPServer):  # not HTTPServer, which asks the name server what it is called
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, office: Office) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.office = office

    def handle_error(self, request: socket.socket | tuple[bytes, socket.socket], client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a client may hang up, as on Ctrl-C
            super().handle_error(request, client_address)


@contextmanager
def running(settings: Settings) -> Iterator[Settings]:
    """Serve the site, and give the settings that point at it."""
    with _Server(Office(_until())) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            address = Service(url=f"http://127.0.0.1:{server.server_address[1]}")
            yield replace(settings, services=settings.services | {"demo": address})
        finally:
            server.shutdown()


def _until() -> date:
    written = os.environ.get("PATENTSYS_DEMO_UNTIL")
    try:
        return date.fromisoformat(written) if written else date.today()
    except ValueError:
        raise UsageError(f"PATENTSYS_DEMO_UNTIL must be a date such as 2020-12-31, not '{written}'.") from None
