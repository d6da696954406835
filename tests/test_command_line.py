"""What all commands share: JSON whatever the outcome, tables in pipes and terminals, and Ctrl-C."""

import os
import signal
import subprocess
import sys
import time

import click
import psutil
import pytest

from patentsys.cli.output import Output
from patentsys.records import make_patent

COMMAND = [sys.executable, "-m", "patentsys"]


@pytest.mark.parametrize(
    ("arguments", "status", "keys"),
    [
        (["query", "a AND ("], 2, {"terms", "sources", "matches", "results"}),
        (["query", "cell", "--fetch", "some"], 2, {"terms", "sources", "matches", "results"}),
        (["expand"], 2, {"terms", "queries"}),
        (["import", "absent.csv"], 1, {"read", "added", "updated", "rejected"}),
        (["trends", "("], 2, {"unit", "date", "basis", "complete", "rows"}),
        (["refresh", "absent"], 2, {"watches"}),
        (["status", "--nonsense"], 2, {"documents"}),
        (["watch", "add"], 2, set()),
        (["nonsense"], 2, set()),
    ],
)
def test_a_failure_prints_the_commands_keys(cli, arguments, status, keys):
    ran = cli(*arguments, "--format", "json")
    assert (ran.status, set(ran.json)) == (status, keys | {"error"})
    assert ran.json["error"] in ran.err


def test_a_command_that_gives_a_list_gives_one_after_a_failure(cli):
    assert [cli(*line, "--format=json").json for line in (["show", "junk"], ["names", "merge", "a", "b"])] == [[], []]


def test_csv_is_data_even_where_a_table_is_a_sentence(cli, put, tmp_path):
    put(make_patent("US1"))
    assert cli("export", "-o", tmp_path / "a.ris", "--format", "csv").out == f"file,documents\n{tmp_path / 'a.ris'},1\n"
    assert cli("status", "--format", "csv").out.splitlines()[1].startswith("1,1,0,")


def test_in_a_pipe_a_row_is_a_line_with_nothing_after_it(cli):
    ran = cli("sql", "SELECT * FROM (VALUES (1, E'two\\nlines', '日本'), (22, 'x', NULL)) AS t(n, text, land)")
    assert ran.out == " n  text       land\n──  ─────────  ────\n 1  two lines  日本\n22  x\n"


@pytest.mark.parametrize("columns", [80, 50, 30])
def test_a_narrow_terminal_loses_nothing(capsys, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    row = ["US20110176283A1", "2011-07-21", "Example Solar Corporation", "Battery pack and its mounting method"]
    out = Output("table")
    out.table(["Number", "Date", "Assignee", "Title"], [row])
    out.line("A sentence that is longer than any of these terminals is wide, so that it must be folded.")
    printed = click.unstyle(capsys.readouterr().out)
    assert {*" ".join(row).split(), "folded."} <= set(printed.split())
    assert max(map(len, printed.splitlines())) <= columns


def test_a_closed_pipe_is_no_error_to_report():
    command = [*COMMAND, "sql", "FROM range(100000)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_stops_a_long_statement(cli):
    cli("status")
    command = [*COMMAND, "sql", "SELECT sum(hash(range)) FROM range(1000000000000)"]
    heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (a background job starts deaf)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        try:
            while psutil.Process(process.pid).cpu_times().user < 1.5 and process.poll() is None:
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read()) == (130, "Stopped. What was stored is kept.\n")
        finally:
            process.kill()
