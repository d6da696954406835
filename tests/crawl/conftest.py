"""Small scripted sites on loopback."""

import math
import socketserver
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

import pytest

from patentsys.crawl import retries
from patentsys.crawl.client import Client, Rules
from patentsys.settings import Settings


@dataclass
class Seen:
    method: str
    target: str
    headers: dict
    body: bytes
    at: float

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def fields(self):
        return dict(parse_qsl(self.body.decode("latin-1") or urlsplit(self.target).query, keep_blank_values=True))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = Seen(self.command, self.path, dict(self.headers), body, time.time())
        self.server.seen.append(seen)
        answer = self.server.pages.get(seen.path, (404, "Not found"))
        if isinstance(answer, list):
            answer = answer.pop(0) if answer[1:] else answer[0]
        if callable(answer):
            answer = answer(seen)
        status, body, headers = (*answer, {})[:3] if isinstance(answer, tuple) else (200, answer, {})
        body = body.encode() if isinstance(body, str) else body
        self.close_connection = not isinstance(body, bytes) or "Content-Length" in headers
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers if isinstance(body, bytes) else headers).items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Site(socketserver.ThreadingTCPServer):
    """A page is a body, (status, body[, headers]), a function that gives one of those, or a list to give in turn."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.seen = pages, []
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"http://{self.host}"

    def asked(self, path):
        return [seen for seen in self.seen if seen.path == path]

    def handle_error(self, *_):
        pass


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def serve(pages):
            site = stack.enter_context(Site(pages))
            threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(site.shutdown)
            return site

        yield serve


@pytest.fixture
def connect(home, notes, monkeypatch):
    """`connect(site, rate=5)` gives a client, which retries without a backoff."""
    monkeypatch.setattr(retries, "backoff", lambda failures: 0)
    with ExitStack() as stack:

        def connect(site, settings=None, **rules):
            rules = {"rate": math.inf, "robots": False} | rules
            return stack.enter_context(Client(Rules("office", site.url, **rules), settings or Settings(home), notes))

        yield connect
