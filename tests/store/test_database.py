import shutil
import subprocess
import sys

import duckdb
import pytest

from patentsys.errors import PatentsysError
from patentsys.records import make_patent
from patentsys.store import database
from patentsys.store.adding import add
from patentsys.store.database import Store
from patentsys.workspace import Workspace


def count(store):
    with store.read() as db:
        return db.execute("SELECT count(*) FROM patents").fetchone()[0]


def test_a_failed_write_stores_nothing(workspace, put):
    put(make_patent("US1"))
    with pytest.raises(ZeroDivisionError), workspace.store.write() as db:
        db.execute("DELETE FROM patents")
        raise ZeroDivisionError
    assert count(workspace.store) == 1


def test_a_library_from_a_newer_version_is_left_alone(workspace, home):
    with workspace.store.write() as db:
        db.execute("UPDATE library SET format = 999")
    before = workspace.store.path.read_bytes()
    with pytest.raises(PatentsysError, match=r"format 999.*Upgrade patentsys"):
        count(Store(home))
    assert workspace.store.path.read_bytes() == before


def test_a_migration_runs_once_and_whole_or_not_at_all(home, put, tmp_path, monkeypatch):
    put(make_patent("US1"))
    scripts = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(database, "MIGRATIONS", scripts)
    (scripts / "900-broken.sql").write_text("DELETE FROM patents; SELECT error('stop');")
    with pytest.raises(duckdb.Error, match="stop"):
        count(Store(home))
    (scripts / "900-broken.sql").write_text("INSERT INTO patents FROM patents;")
    assert [count(Store(home)), count(Store(home))] == [2, 2]


def test_a_notebook_that_holds_the_file_is_named(workspace, put, monkeypatch):
    put(make_patent("US1"))
    monkeypatch.setattr(Store, "patience", 0.2)
    holding = "import duckdb, sys; db = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    command = [sys.executable, "-c", holding, workspace.store.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as notebook:
        notebook.stdout.readline()
        with pytest.raises(PatentsysError, match=rf"\(PID {notebook.pid}\) has .* open"):
            count(workspace.store)
    with duckdb.connect(workspace.store.path), pytest.raises(PatentsysError, match=r"This program has .* open"):
        count(workspace.store)
    assert count(workspace.store) == 1


@pytest.mark.parametrize("read_only", [True, False])
def test_nothing_is_written_while_this_program_holds_the_file(workspace, put, monkeypatch, read_only):
    put(make_patent("US1"))
    monkeypatch.setattr(Store, "patience", 0.2)
    with duckdb.connect(workspace.store.path, read_only), pytest.raises(PatentsysError, match="This program has"):
        put(make_patent("US2"))
    assert count(workspace.store) == 1


def test_a_home_may_have_an_odd_name(tmp_path):
    store = Store(tmp_path / "Ann's; DETACH *[é] x.db")
    with store.write() as db:
        db.execute("UPDATE library SET last_id = 7")
    with store.read() as db:
        assert db.execute("SELECT last_id FROM library").fetchall() == [(7,)]


@pytest.mark.parametrize("sign", "?\\")
def test_a_sign_that_duckdb_cannot_take_is_named(tmp_path, sign):
    with pytest.raises(PatentsysError, match=rf"'\{sign}' in it. Rename"):
        count(Store(tmp_path / f"a{sign}b"))


def test_row_groups_of_any_size_can_be_changed(workspace):
    """A library of DuckDB's default size, as a notebook's checkpoint also leaves it."""
    count(workspace.store)
    with duckdb.connect(workspace.store.path) as db:
        db.execute("INSERT INTO tombstones SELECT range, range FROM range(200_000)")
    for change in (
        "DELETE FROM tombstones WHERE id % 1000 = 999",
        "UPDATE tombstones SET seq = -1 WHERE id % 1000 = 0",
        "INSERT INTO tombstones SELECT range, range FROM range(200_000, 230_000)",
        "DELETE FROM tombstones WHERE id BETWEEN 10_000 AND 119_999",
    ):
        with workspace.store.write() as db:
            db.execute(change)
    old = [(id, id if id % 1000 else -1) for id in (*range(10_000), *range(120_000, 200_000)) if id % 1000 != 999]
    with workspace.store.read() as db:
        assert db.execute("FROM tombstones ORDER BY id").fetchall() == old + [(n, n) for n in range(200_000, 230_000)]


@pytest.mark.parametrize("content", [b"", b"not a database" * 1000])
def test_a_damaged_database_is_reported_and_not_replaced(tmp_path, content):
    home = tmp_path / "blockchain"  # which is no lock
    home.mkdir()
    (home / "patents.duckdb").write_bytes(content)
    with pytest.raises(PatentsysError, match="Cannot open the library"):
        count(Store(home))
    assert (home / "patents.duckdb").read_bytes() == content


def test_a_search_leaves_the_indexing_to_a_running_import(workspace, put):
    put(make_patent("US1"))
    reader = Workspace(workspace.settings)
    with workspace.index.adding():
        with workspace.store.write() as db:
            add(db, [make_patent("US2")], "test")
        assert reader.index.view().size == 1
    assert reader.index.view().size == 2
