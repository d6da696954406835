import os
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

from patentsys.crawl import retries
from patentsys.harvest import threads
from patentsys.harvest.run import harvest
from patentsys.search.expansion import prepare
from patentsys.settings import Settings
from patentsys.workspace import Workspace
from tests.crawl.conftest import Site
from tests.harvest.offices import Ops, Ppubs


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(retries, "backoff", lambda failures: 0)
    monkeypatch.setattr(threads, "GATHER_SECONDS", 0.05)


@pytest.fixture
def serve_as(monkeypatch):
    """`serve_as("uspto", pages)` serves pages on loopback as that source, with pacing off."""
    with ExitStack() as stack:

        def serve(name, pages):
            site = stack.enter_context(Site(pages))
            threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(site.shutdown)
            monkeypatch.setenv(f"PATENTSYS_{name.upper()}_URL", site.url)
            monkeypatch.setenv(f"PATENTSYS_{name.upper()}_RATE", "inf")
            return site

        yield serve


@pytest.fixture
def ppubs(serve_as):
    return lambda records=(): serve_as("uspto", Ppubs(records))


@pytest.fixture
def ops(serve_as, monkeypatch):
    def serve(records=()):
        monkeypatch.setenv("PATENTSYS_EPO_KEY", Ops.KEY)
        monkeypatch.setenv("PATENTSYS_EPO_SECRET", Ops.SECRET)
        return serve_as("epo", Ops(records))

    return serve


class User:
    """Works in the test's home, with the addresses that are set at the time."""

    def __init__(self, home, notes):
        self.home, self.notes, self.offline = home, notes, False

    @property
    def workspace(self):
        return Workspace(Settings.load(self.home, offline=self.offline), self.notes)

    def query(self, text):
        return prepare(self.workspace, text, expand=False)

    def harvest(self, text="valve", source="uspto", **options):
        (outcome,) = harvest(self.workspace, self.query(text), sources=[source], **options)
        return outcome

    def sql(self, text, *values):
        with self.workspace.store.write() as db:
            return db.execute(text, values).fetchall()

    @property
    def numbers(self):
        return sorted(number for (number,) in self.sql("SELECT number FROM patents"))

    @property
    def hits(self):
        return sorted(number for (number,) in self.sql("SELECT number FROM hits JOIN patents ON id = patent_id"))

    def wait_a_day(self):
        self.sql("UPDATE harvests SET checked = checked - INTERVAL 25 HOURS")
        self.sql("UPDATE texts SET asked = asked - INTERVAL 25 HOURS")

    def start(self, *arguments):
        command = [sys.executable, "-m", "patentsys", *arguments, "--format", "json"]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=os.environ)


@pytest.fixture
def user(home, notes):
    return User(home, notes)
