"""A disk that is really full, or really read-only: a small one, mounted where only this test sees it."""

import os
import subprocess
import sys

import pytest

from patentsys import Library
from patentsys.settings import Settings

SCRIPT = """mkdir disk && mount -t tmpfs -o size=64m none disk && cp -a home/. disk || exit
{prepare}
"$PYTHON" -m patentsys "$@" --home disk >out 2>err; echo $? >status
rm -rf home disk/filler; cp -a disk home
"""
FILL = "fallocate -l $(( $(df --output=avail -B1 disk | tail -1) - {spare} )) disk/filler"


@pytest.fixture
def on_disk(tmp_path, namespaces):
    def run(prepare, *arguments):
        command = [*namespaces, "bash", "-c", SCRIPT.format(prepare=prepare), "bash", *map(str, arguments)]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHON": sys.executable}, check=True)
        return int((tmp_path / "status").read_text()), (tmp_path / "err").read_text()

    return run


@pytest.mark.parametrize("spare", [0, 100_000, 2_000_000])
def test_a_full_disk_during_an_import(on_disk, widgets, whole, library, spare):
    library.import_files(widgets(1_000_000, 500))
    before, file = whole(Settings.load()), widgets(2_000_000, 15_000)
    status, errors = on_disk(FILL.format(spare=spare), "import", file)
    assert (status, "Traceback" in errors, "space" in errors or "full" in errors) == (1, False, True), errors
    assert before <= whole(Settings.load())
    Library().import_files(file)
    assert len(whole(Settings.load())) == 15_500


@pytest.mark.parametrize("spare", [0, 200_000])
def test_a_full_disk_during_a_harvest(on_disk, whole, cli, spare):
    cli("query", "drone", "--demo")
    before = whole(Settings.load(demo=True))
    status, errors = on_disk(FILL.format(spare=spare), "query", "published:2000..", "--fetch", "all", "--demo")
    assert (status, "Traceback" in errors, "space" in errors or "full" in errors) == (1, False, True), errors
    assert before <= whole(Settings.load(demo=True))
    [source] = cli("query", "published:2000..", "--fetch", "all", "--demo", "--format", "json").json["sources"]
    assert source["fetched"] == source["reported"] == len(whole(Settings.load(demo=True)))


def test_a_read_only_home(on_disk, widgets, whole, library):
    library.import_files(widgets(1_000_000, 10))
    status, errors = on_disk("mount -o remount,ro disk", "import", widgets(2_000_000, 10))
    assert (status, "Traceback" in errors, "read-only" in errors.lower()) == (1, False, True), errors
    assert len(whole(Settings.load())) == 10
