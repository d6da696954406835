"""Import on other processes: this machine's, and a real Dask cluster's on loopback."""

import subprocess
import sys
import time

import psutil
import pytest

from patentsys import Library
from patentsys.errors import PatentsysError
from patentsys.files import batches, importing
from patentsys.reporting import Reporter
from patentsys.workers import Workers

ROWS = 600
TABLE = "number,title,application\nbroken,,\n" + "".join(f"US{n},Solar cell {n},{n // 2}\n" for n in range(1, ROWS + 1))


def until(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture
def alone(file, tmp_path, held):
    """What one process makes of the table."""
    with Library(tmp_path / "alone") as library:
        return library.import_files(file(TABLE)), held(library)


def test_a_cluster_gives_the_same_library_though_a_worker_is_killed(alone, cluster, tmp_path, monkeypatch, held):
    address, workers = cluster
    monkeypatch.setattr(batches, "BATCH_RECORDS", 10)
    monkeypatch.setattr(importing, "WRITE_DOCUMENTS", 200)
    monkeypatch.chdir(tmp_path)  # the path means nothing to the workers

    class Killer(Reporter):
        def progress(self, task, done, total):
            if 0 < done < 50:
                workers[0].kill()

    for name, reporter in (("whole", Reporter()), ("wounded", Killer())):
        with Library(tmp_path / name, reporter=reporter) as library:
            done = library.import_files("table.csv", cluster=address)
            assert (done.added, [r.place for r in done.rejected], held(library)) == (ROWS, ["line 2"], alone[1])
    assert workers[0].wait(10) and workers[1].poll() is None


def test_an_absent_cluster_is_named(library, file, monkeypatch):
    monkeypatch.setattr(Workers, "patience", 0.2)
    with pytest.raises(PatentsysError, match=r"No Dask scheduler answers at tcp://127\.0\.0\.1:9"):
        library.import_files(file(TABLE), cluster="tcp://127.0.0.1:9")
    with pytest.raises(PatentsysError, match="not a scheduler's address"):
        library.import_files(file(TABLE), cluster="foo://127.0.0.1:9")


def test_a_small_input_starts_no_process(library, file):
    before = psutil.Process().children()
    library.import_files(file(TABLE))
    assert psutil.Process().children() == before


SCRIPT = """
import sys, time
from patentsys import Library
from patentsys.files import batches, importing
from patentsys.reporting import Reporter
from patentsys.workers import Workers

Workers.head_start, Workers.heavy = 0, float(sys.argv[2])
batches.BATCH_RECORDS, importing.WRITE_DOCUMENTS = 50, 200

class Stall(Reporter):
    def progress(self, task, done, total):
        if done and "stall" in sys.argv:
            print(done, flush=True)
            time.sleep(100)

print(Library(reporter=Stall()).import_files(sys.argv[1]).added)
"""


@pytest.mark.parametrize("heavy", ["0", "2"], ids=["read elsewhere", "on two cores read here"])
def test_a_killed_import_keeps_what_it_reported_and_needs_no_guard(alone, file, library, held, tmp_path, heavy):
    command = [sys.executable, file(SCRIPT, "script.py"), tmp_path / "table.csv", heavy]
    with subprocess.Popen([*command, "stall"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        percent = int(process.stdout.readline())
        helpers = psutil.Process(process.pid).children()
        process.kill()
    until(lambda: not any(helper.is_running() and helper.status() != psutil.STATUS_ZOMBIE for helper in helpers))
    kept = len(held(library))
    assert helpers and ROWS * (percent - 1) / 100 <= kept < ROWS
    assert subprocess.run(command, capture_output=True, check=True).stdout.split() == [b"%d" % (ROWS - kept)]
    assert held(library) == alone[1]
    assert library.export(tmp_path / "found.ris", '"solar cell"').documents == ROWS


def test_a_cluster_with_no_workers_left_is_waited_for_aloud(cluster):
    address, processes = cluster

    class Impatient(Reporter):
        def note(self, message):
            if "no workers left" in message:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), Workers(Impatient(), address) as workers:
        workers.patience = 0.2
        for process in processes:
            process.kill()
            process.wait()
        list(workers.map(abs, [1]))
