"""The real command, stopped on the way."""

import json
import signal
import sys
import time
from urllib.request import urlopen

import pytest

from tests.harvest.offices import weekly

ALL = ("--fetch", "all", "--details", "none", "--limit", "1")


def stop_when(process, reached, how=signal.SIGKILL):
    while not reached():
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    process.send_signal(how)
    return process.communicate()


def finish(process):
    out, err = process.communicate()
    assert process.returncode == 0, err
    return json.loads(out)


def test_killed_twice_at_a_faulty_uspto(start_uspto, monkeypatch, user):
    def pages():
        return json.load(urlopen(f"{url}/_stats")).get("/api/searches/searchWithBeFamily 200", 0)

    with start_uspto("--faults", 0.2, "--token-life", 5, "--rate", 20) as url:
        monkeypatch.setenv("PATENTSYS_USPTO_URL", url)
        monkeypatch.setenv("PATENTSYS_USPTO_RATE", "3")
        stop_when(user.start("query", '"neural network"', *ALL), lambda: pages() >= 3)
        so_far = pages()
        stop_when(user.start("query", '"neural network"', *ALL), lambda: pages() >= so_far + 2)
        answer = finish(user.start("query", '"neural network"', *ALL))
    assert [(one["reported"], one["fetched"]) for one in answer["sources"]] == [(3749, 3749)]
    assert answer["matches"] == len(user.numbers) == len(user.hits) == 3749


def test_killed_twice_past_the_epos_cap(ops, user, monkeypatch):
    site = ops(records := weekly(2600, office="EP"))
    monkeypatch.setenv("PATENTSYS_EPO_RATE", "10")
    site.pages.token_life = 5
    site.pages.before = lambda request: len(site.seen) % 5 == 0 and (503, "Service unavailable")
    command = "query", '"valve"', "--source", "epo", *ALL
    for requests in (15, 35):
        stop_when(user.start(*command), lambda requests=requests: len(site.seen) >= requests)
    assert 0 < len(user.numbers) < 2600
    assert finish(user.start(*command))["matches"] == 2600
    assert user.hits == sorted(record.number for record in records)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent there")
def test_ctrl_c_keeps_every_page_that_arrived(ppubs, user, monkeypatch):
    site = ppubs(weekly(1500))
    monkeypatch.setenv("PATENTSYS_USPTO_RATE", "1000")
    site.pages.before = lambda request: b'"start": 1000' in request.body and (429, "", {"Retry-After": "3"})
    process = user.start("query", '"valve"', *ALL)
    _, err = stop_when(process, lambda: len(site.seen) >= 5 and not time.sleep(0.5), signal.SIGINT)
    assert "Traceback" not in err and process.returncode != 0
    assert len(user.hits) == 1000
    site.pages.before = lambda request: None
    site.seen.clear()
    monkeypatch.setenv("PATENTSYS_USPTO_RATE", "inf")
    assert finish(user.start("query", '"valve"', *ALL))["matches"] == 1500
    assert [json.loads(request.body)["start"] for request in site.seen[2:]] == [1000]


def test_the_main_job_holds_all_that_is_counted_and_offline_agrees(uspto, cli, user):
    online = cli("query", "solar cell", "--fetch", "all", "--format", "json").json
    (source,) = online["sources"]
    assert source["reported"] == source["fetched"] == online["matches"] == len(user.hits)
    before = json.load(urlopen(f"{uspto}/_stats"))
    for option in ("--offline", "--fetch=all"):
        again = cli("query", "solar cell", option, "--format", "json").json
        assert (again["matches"], again["sources"][0]["status"]) == (online["matches"], "cached")
    after = json.load(urlopen(f"{uspto}/_stats"))
    assert {path: n for path, n in after.items() if "/api/" in path} == {
        p: n for p, n in before.items() if "/api/" in p
    }
    cli("query", '"photovoltaic cell" NOT "solar cell"', "--details", "none")
    only = user.sql("SELECT list(patent_id ORDER BY patent_id) FROM hits GROUP BY query ORDER BY count(*)")
    assert set() < set(only[0][0]) < set(only[1][0])
