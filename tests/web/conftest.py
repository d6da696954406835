"""A made-up library whose counts can be read off this file, and clients for its server."""

import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import lxml.html
import pytest

from patentsys.records import make_patent
from patentsys.web.app import create_app
from patentsys.web.desk import Desk

MARKUP = '</script><img src=x onerror="alert(1)"><a href="/x">Tag</a> & \'Co\''


def _panel(serial, assignee, year, cpc, **rest):
    given = {"title": f"Solar cell number {serial}", "abstract": "A solar cell with a textured back contact."}
    dates = {"priority": date(year, 3, 1), "filed": date(year, 3, 1), "published": date(year + 2, 1, 1 + serial)}
    return make_patent(f"US{9_000_000 + serial}B2", assignees=[assignee], cpc=[cpc], **(given | dates | rest))


@pytest.fixture
def patents(put):
    """'solar cell' matches 26 families of 27 documents: Alder 15, Birch 10 and one whose every text is markup."""
    twin = {"family": "docdb:1", "assignees": ["Alder Solar Inc"], "published": date(2011, 6, 1)}
    put(
        _panel(1, "Alder Solar Inc", 2010, "H02S20/23", family="docdb:1", claims=["1. A solar cell with a grid."]),
        make_patent("EP2000001A1", title="Solar cell number 1", priority=date(2010, 3, 1), **twin),
        _panel(2, "Alder Solar Inc", 2011, "H02S20/23", cited=["US9000001B2", "US5000000A"]),
        *(_panel(serial, "Alder Solar Inc", 2012, "H02S40/34") for serial in range(3, 16)),
        *(_panel(serial, "Birch Energy GmbH", 2013, "C23C14/06") for serial in range(16, 25)),
        _panel(25, "Birch Energy GmbH", 2014, "C23C14/06", title="Photovoltaic cell", abstract="It is thin."),
        _panel(26, MARKUP, 2014, "G01R31/26", title=f"=Solar cell {MARKUP}", inventors=[MARKUP], claims=[MARKUP]),
        _panel(27, "Cedar Pumps Ltd", 2015, "F25B30/02", title="Heat pump", abstract="Its compressor is quiet."),
    )


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture
def office(monkeypatch):
    """Stands at every source's address, refuses all, and is the list of the paths that it was asked for."""
    asked = []

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(403)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        for name in ("USPTO", "EPO", "FPO", "GOOGLE", "DBPEDIA"):
            monkeypatch.setenv(f"PATENTSYS_{name}_URL", f"http://127.0.0.1:{server.server_port}/{name}")
        yield asked
        server.shutdown()


class Visitor:
    """Flask's test client, behaving as a browser on the server's own pages."""

    def __init__(self, desk, token=None):
        self.desk, self.client = desk, create_app(desk, token).test_client()

    def page(self, address, status=200):
        return self._read(self.client.get(address, follow_redirects=True), status)

    def press(self, address, status=200, **fields):
        """Sends a form, waits for any job that it starts, and gives the page that follows."""
        reply = self.client.post(address, data=fields, headers={"Origin": "http://localhost"})
        while self.desk.running():
            time.sleep(0.02)
        return self.page(reply.location, status) if reply.location else self._read(reply, status)

    def _read(self, reply, status):
        assert reply.status_code == status, reply.text
        return Page(lxml.html.document_fromstring(reply.text))


class Page:
    def __init__(self, tree):
        self.all = tree.xpath
        self.text = " ".join(tree.find("body").text_content().split())

    def texts(self, path):
        return [" ".join(found.text_content().split()) for found in self.all(path)]

    @property
    def heading(self):
        return self.texts("//h1")[0]

    @property
    def numbers(self):
        return self.texts("//ol/li[@class='result']/p[@class='meta']/span[1]")


@pytest.fixture
def visit(home):
    return lambda token=None, **options: Visitor(Desk(home, **options), token)


@pytest.fixture
def visitor(patents, visit):
    return visit()


@pytest.fixture(scope="session")
def serving():
    """`with serving("--demo") as link:` runs the real command on a free port."""

    @contextmanager
    def serve(*options):
        command = [sys.executable, "-m", "patentsys", "serve", "--port", "0", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield server.stdout.readline().strip()
            finally:
                server.kill()

    return serve
