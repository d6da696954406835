"""Only lower bounds on time are asserted, which a slow machine cannot break. The benchmark has the upper ones."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from patentsys.crawl.halt import Halt
from patentsys.crawl.pace import Pace
from patentsys.errors import SourceError

TAKE_TURNS = """
import pathlib, sys, time
from patentsys.crawl.halt import Halt
from patentsys.crawl.pace import Pace
pace = Pace("host", 50, pathlib.Path(sys.argv[1]), Halt())
print(flush=True)
input()
for _ in range(10):
    pace.wait()
"""


def test_processes_share_one_pace(tmp_path):
    command = [sys.executable, "-c", TAKE_TURNS, tmp_path / "pace"]
    processes = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    start = time.time()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda process: process.communicate(b"\n"), processes))
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert time.time() - start >= 29 / 50


def test_several_requests_are_in_flight_at_once(serve, connect):
    together = threading.Barrier(4, timeout=20)
    client = connect(serve({"/": lambda _: str(together.wait())}), rate=20)
    start = time.time()
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda _: client.get("/").body, range(4))) == [b"0", b"1", b"2", b"3"]
    assert time.time() - start >= 3 / 20


@pytest.fixture
def pace(tmp_path):
    return Pace("host", 10, tmp_path / "pace", Halt())


def test_slow_replies_slow_the_pace_and_quick_errors_do_not_restore_it(pace):
    usual = pace.gap()
    for _ in range(20):
        pace.observe(200, 0.2)
    assert pace.gap() == usual
    for _ in range(20):
        pace.observe(200, 4)
    for _ in range(20):
        pace.observe(503, 0.001)
    assert pace.gap() == pytest.approx(4 * usual, rel=0.01)
    for _ in range(20):
        pace.observe(200, 0.2)
    assert pace.gap() == usual


def test_too_many_requests_slows_the_pace_for_a_while(pace):
    usual = pace.gap()
    pace.observe(429, 0.01)
    assert pace.gap() > usual
    for _ in range(50):
        pace.observe(200, 0.01)
    assert pace.gap() == usual


def test_a_told_rate_slows_its_lane_in_every_client_and_never_speeds_it(serve, connect):
    site = serve({})
    told, other = connect(site, rate=10), connect(site, rate=10)
    told.tell_rate(0.25, "search")
    told.tell_rate(1000, "retrieval")
    assert other.seconds_each("search") == pytest.approx(4, rel=0.05)
    assert other.seconds_each("retrieval") == other.seconds_each() == pytest.approx(0.1, rel=0.05)


@pytest.mark.parametrize("damage", [b"", b'{"sent": {', b"[]", b'{"sent": {"": 99999999999}}'])
def test_a_damaged_file_or_a_clock_set_back_does_no_harm(pace, tmp_path, damage):
    (tmp_path / "pace").write_bytes(damage)
    pace.wait()
    assert pace.gap() == pytest.approx(0.1, rel=0.05)


def test_the_sources_own_wait_header_is_honoured(serve, connect):
    site = serve({"/": [(429, "", {"X-Wait-Ms": 300}), "text"]})
    assert connect(site, wait=lambda reply: int(reply.headers["x-wait-ms"]) / 1000).get("/").body == b"text"
    assert site.seen[1].at - site.seen[0].at >= 0.3


@pytest.mark.parametrize("value", [lambda: 3590, lambda: formatdate(time.time() + 3590, usegmt=True)])
def test_a_long_wait_stops_the_source_and_later_runs_too(serve, connect, value):
    site = serve({"/": (503, "", {"Retry-After": value()})})
    for _ in range(2):
        with pytest.raises(SourceError, match=r"(59|60) minutes") as raised:
            connect(site, rate=100).get("/")
        assert raised.value.status == "quota"
    assert len(site.seen) == 1


@pytest.mark.parametrize("value", ["soon", "nan", "inf", "-5", "Mon, 99 Jan 99999 00:00:00 GMT"])
def test_a_wait_header_that_makes_no_sense_is_passed_over(serve, connect, value):
    assert connect(serve({"/": [(503, "", {"Retry-After": value}), "text"]})).get("/").body == b"text"
