import json
import subprocess
import sys

import pytest
from tantivy import Query

from patentsys.workspace import Workspace


@pytest.fixture
def start():
    """`start(*arguments)` runs a command in a process group of its own."""
    started = []

    def start(*arguments):
        command = [sys.executable, "-m", "patentsys", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command, **pipes, text=True, start_new_session=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def widgets(tmp_path):
    """`widgets(first, count)` writes a file of that many patents, each of which says "widget"."""

    def write(first, count):
        path = tmp_path / f"widgets-{first}.jsonl"
        rows = (
            {"number": f"US{serial}B2", "title": f"Widget w{serial % 97}", "application": f"US{10**7 + serial // 2}"}
            | {"abstract": f"A widget with a lever l{serial % 991} and a spring. " * 5, "published": "2020-01-07"}
            for serial in range(first, first + count)
        )
        path.write_text("\n".join(map(json.dumps, rows)))
        return path

    return write


@pytest.fixture
def whole():
    """`whole(settings)` opens a library afresh, checks that its parts agree, and gives its numbers."""

    def whole(settings):
        workspace = Workspace(settings)
        with workspace.store.read() as db:
            held = dict(db.execute("SELECT id, number FROM patents").fetchall())
            [(rows,)] = db.execute("SELECT count(*) FROM patents").fetchall()
            referred = {
                id for (id,) in db.execute("SELECT patent_id FROM hits UNION SELECT patent_id FROM seen").fetchall()
            }
        assert len(set(held.values())) == rows
        assert referred <= held.keys()
        workspace.index.catch_up()
        assert sorted(workspace.index.view().ids(Query.all_query())) == sorted(held)
        return set(held.values())

    return whole
