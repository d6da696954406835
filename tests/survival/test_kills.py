"""SIGKILL at seeded moments. `KILLS=40 pytest tests/survival/test_kills.py` makes 200 kills."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from datetime import date

import pytest

from patentsys import Library
from patentsys.demo import corpus
from patentsys.settings import Settings
from patentsys.store import database

KILLS = int(os.environ.get("KILLS", 3))


@pytest.fixture
def interrupt(home, tmp_path):
    """Kills a job KILLS times, each time from the library as it is now, and lets the same job then finish.

    It yields after each kill and after each finish, with whether it was a finish.
    """

    def interrupt(begin):
        home.mkdir(exist_ok=True)
        before, dice = shutil.copytree(home, tmp_path / "before"), random.Random(0)

        def finish():
            started, job = time.monotonic(), begin()
            _, errors = job.communicate()
            assert job.returncode == 0, errors
            return time.monotonic() - started

        span, kills = finish(), 0
        while kills < KILLS:
            shutil.rmtree(home)
            shutil.copytree(before, home)
            job = begin()
            try:
                job.communicate(timeout=span * dice.uniform(0.15, 1))
                span *= 0.9
                continue
            except subprocess.TimeoutExpired:
                os.killpg(job.pid, signal.SIGKILL)
                job.communicate()
            kills += 1
            yield False
            finish()
            yield True

    return interrupt


def test_import(interrupt, start, widgets, whole, library):
    library.import_files(widgets(1_000_000, 2_000))
    before, file = whole(Settings.load()), widgets(1_001_000, 25_000)
    for finished in interrupt(lambda: start("import", file)):
        held = whole(Settings.load())
        assert before <= held
        if finished:
            status = Library().status()
            assert (status.documents, status.families) == (26_000, 13_000)


def test_harvest(interrupt, start, whole):
    wanted = {patent.number for patent in corpus.patents() if patent.published.year in range(2015, 2021)}
    text = "published:2015..2020"
    for finished in interrupt(lambda: start("query", text, "--fetch", "all", "--details", "none", "--demo")):
        held = whole(Settings.load(demo=True))
        fetches = Library(demo=True).status().fetches
        assert sum(fetch.fetched for fetch in fetches) == len(held)
        complete = any(fetch.complete for fetch in fetches)  # it is entered just after the last page
        assert finished <= complete <= (held == wanted)


def test_refresh(interrupt, start, whole, cli, monkeypatch):
    cli("watch", "add", "w", "published:2024..", "--demo")
    monkeypatch.setenv("PATENTSYS_DEMO_UNTIL", "2024-12-31")
    cli("refresh", "--demo")
    monkeypatch.delenv("PATENTSYS_DEMO_UNTIL")
    before = whole(Settings.load(demo=True))
    news = sorted(patent.number for patent in corpus.patents() if patent.published > date(2024, 12, 31))
    for finished in interrupt(lambda: start("refresh", "--all", "--demo")):
        assert before <= whole(Settings.load(demo=True))
        reported = sorted(change.number for change in Library(demo=True).watch_changes())
        assert reported == news or (reported == [] and not finished)


def test_embed(interrupt, start, widgets, whole, library, model):
    library.import_files(widgets(1_000_000, 500))
    for finished in interrupt(lambda: start("embed", "--model", model)):
        assert len(whole(Settings.load())) == 500
        assert Library(offline=True).query("widget").matches == 500
        assert Library().status().vectors == 500 or not finished


MIGRATE = """import pathlib, sys
from patentsys.store import database
database.MIGRATIONS = pathlib.Path(sys.argv[1])
with database.Store(pathlib.Path(sys.argv[2])).read():
    pass
"""


def test_migration(interrupt, widgets, whole, library, home, tmp_path, monkeypatch):
    library.import_files(widgets(1_000_000, 5_000))
    before, scripts = whole(Settings.load()), shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    (scripts / "900-rewrite.sql").write_text(
        """CREATE TABLE old AS SELECT patents.*, range FROM patents, range(40); DELETE FROM patents;
           INSERT INTO patents SELECT * EXCLUDE range FROM old WHERE range = 0;
           UPDATE patents SET title = title || '!'"""
    )
    monkeypatch.setattr(database, "MIGRATIONS", scripts)
    command = [sys.executable, "-c", MIGRATE, scripts, home]
    for _ in interrupt(lambda: subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True)):
        assert whole(Settings.load()) == before
        assert Library(offline=True).show("US1000000")[0].title == "Widget w27!"
