"""Fixtures for all tests. None can reach a real office: every address starts as a closed port on loopback."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from patentsys import Library, PatentsysError
from patentsys.cli import patentsys
from patentsys.reporting import Reporter
from patentsys.settings import Settings
from patentsys.store.adding import add
from patentsys.workspace import Workspace

SHARED = Path(__file__).resolve().parents[2] / "shared"
NOWHERE = "http://127.0.0.1:9"

settings.register_profile("quick", deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
settings.register_profile("long", deadline=None, max_examples=100_000, suppress_health_check=list(HealthCheck))
settings.load_profile("quick")


def pytest_configure():
    for name in [name for name in os.environ if name.startswith("PATENTSYS_")]:
        del os.environ[name]
    os.environ.update({f"PATENTSYS_{name}_URL": NOWHERE for name in ("USPTO", "EPO", "FPO", "GOOGLE", "ODP")})
    os.environ["PATENTSYS_DBPEDIA_URL"] = "off"


def _require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture(scope="session")
def require():
    """`require(found, what)` gives `found`; without it the test skips, or in CI fails."""
    return _require


@pytest.fixture(scope="session")
def shared():
    return _require(SHARED.is_dir() and SHARED, "the real data in ../shared")


@pytest.fixture(scope="session")
def chromium():
    return _require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium on PATH")


@pytest.fixture(scope="session")
def namespaces():
    """The start of a command whose mounts nothing else sees."""
    allowed = shutil.which("unshare") and not subprocess.run(["unshare", "-m", "true"], capture_output=True).returncode
    return _require(allowed and ["unshare", "-m"], "the right to make a mount namespace")


@pytest.fixture(scope="session")
def model():
    """The folder of the real embedding model."""
    from patentsys.search.model import HUB_MODEL, from_hub, is_installed

    _require(is_installed(), "the semantic extra")
    from huggingface_hub import try_to_load_from_cache

    try:
        from_hub(Reporter(), offline=False)
    except PatentsysError:
        _require(False, f"the model {HUB_MODEL}")
    return Path(try_to_load_from_cache(HUB_MODEL, "tokenizer.json")).parent


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PATENTSYS_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


class Notes(Reporter, list):
    def note(self, message):
        self.append(message)


@pytest.fixture
def notes():
    """The notes that `workspace` and `library` have given."""
    return Notes()


@pytest.fixture
def workspace(home, notes):
    """Reads the environment when it is made, so a fixture that sets addresses must come before it."""
    return Workspace(Settings.load(home), notes)


@pytest.fixture
def library(home, notes):
    with Library(home, reporter=notes) as library:
        yield library


@pytest.fixture
def put(workspace):
    """`put(patent, ...)` stores patents in the test's home."""

    def put(*patents, source="test", fetched=None):
        with workspace.store.write() as db:
            stored = add(db, patents, source, fetched)
        workspace.index.catch_up()
        return stored

    return put


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli():
    """`cli("query", "solar cell")` runs a command in this process."""

    def run(*arguments):
        result = CliRunner().invoke(patentsys, list(map(str, arguments)), catch_exceptions=False)
        return Ran(result.exit_code, result.stdout, result.stderr)

    return run


@pytest.fixture(scope="session")
def start_uspto(shared):
    """`with start_uspto("--faults", 0.2) as url:` runs the USPTO stand-in. It takes some seconds to start."""

    @contextmanager
    def start(*options):
        command = [sys.executable, shared / "tools/uspto_standin.py", *map(str, options)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield server.stdout.readline().strip()
            finally:
                server.kill()

    return start


@pytest.fixture(scope="session")
def _uspto(start_uspto):
    with start_uspto() as url:
        yield url


@pytest.fixture
def uspto(_uspto, monkeypatch):
    """The address of a faultless stand-in, set as USPTO's, with pacing off."""
    monkeypatch.setenv("PATENTSYS_USPTO_URL", _uspto)
    monkeypatch.setenv("PATENTSYS_USPTO_RATE", "1000")
    return _uspto


@pytest.fixture
def cluster(tmp_path):
    """A Dask scheduler's address and its two worker processes, which run in a folder of their own."""
    from distributed import Client

    (folder := tmp_path / "elsewhere").mkdir()
    with ExitStack() as running:

        def start(role, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--scheduler-file", "address.json"]
            command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", *options]
            process = running.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with Client(scheduler_file=str(folder / "address.json"), timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
            address = client.scheduler.address
        yield address, workers
