"""A USPTO whose holdings a test can change: the stand-in's own server code over a few of its records."""

import argparse
import collections
import importlib.util
import random
import sys
import threading
from datetime import date, timedelta
from http.server import ThreadingHTTPServer

import pytest


class Office:
    def __init__(self, standin):
        self._standin = standin
        options = argparse.Namespace(latency=0, faults=0, rate=10**6, token_life=10**9, sign_in=False)
        own = {"options": options, "dice": random.Random(0), "seen": collections.Counter()}
        self.handler = type("Handler", (standin.Handler,), own)
        self.options, self.records = options, []
        self.publish()

    def record(self, serial, published, title="Widget", *, family=None, kind="B2", assignees=("Alpha Inc.",), cited=()):
        database = "US-PGPUB" if len(str(serial)) == 11 else "USPAT"
        dates = published, published - timedelta(days=600)
        lists = list(assignees), ["Doe; Jo"], ["H01L31/04"], [], list(cited)
        family = family or int(serial) % 10**6 * 20 + 1
        return self._standin.Record(str(serial), kind, database, family, title, f"A {title}.", "", *dates, *lists)

    def publish(self, *records):
        replaced = {record.serial for record in records}
        kept = [record for record in self.records if record.serial not in replaced]
        self.records = sorted([*kept, *records], key=lambda record: record.published, reverse=True)
        self.handler.office = self._standin.Office(self.records)

    def weekly(self, count, first=date(2000, 1, 4)):
        self.publish(*(self.record(6_000_000 + n, first + timedelta(weeks=n // 2)) for n in range(count)))

    def requests(self):
        """Since the last call."""
        count = self.handler.seen.total()
        self.handler.seen.clear()
        return count


@pytest.fixture(scope="session")
def standin(shared):
    spec = importlib.util.spec_from_file_location("uspto_standin", shared / "tools/uspto_standin.py")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def office(standin, monkeypatch):
    office = Office(standin)
    with ThreadingHTTPServer(("127.0.0.1", 0), office.handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("PATENTSYS_USPTO_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("PATENTSYS_USPTO_RATE", "1000")
        yield office
        server.shutdown()
