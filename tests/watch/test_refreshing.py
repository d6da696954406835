import json
import subprocess
import sys
import time
from datetime import date, datetime, timedelta
from urllib.request import urlopen
from xml.etree import ElementTree

import duckdb
import pytest
from filelock import FileLock

from patentsys.demo import corpus
from patentsys.records import make_patent
from patentsys.watch import intervals

JULY = date(2018, 7, 3)


def refreshed(cli, *options):
    [run] = cli("refresh", "--all", "--format", "json", *options).json["watches"]
    return run


def test_what_was_published_between_two_runs_is_reported_once(cli, shared, start_uspto, uspto, monkeypatch):
    rows = duckdb.execute(
        r"""SELECT regexp_extract(number, '^US[A-Z]*\d+') FROM read_parquet(?)
            WHERE number LIKE 'US%' AND published > '2018-07-10'
              AND regexp_matches(lower(concat_ws(' . x . ', title, abstract, claims)), '\bneural\W+networks?\b')""",
        [str(shared / "patents/corpus/patents-*.parquet")],
    )
    between = {number for (number,) in rows.fetchall()}
    cli("watch", "add", "nets", '"neural network"')
    with start_uspto("--until", "2018-07-10") as earlier, monkeypatch.context() as patch:
        patch.setenv("PATENTSYS_USPTO_URL", earlier)
        assert refreshed(cli).items() >= {"name": "nets", "status": "ok", "new": [], "changed": []}.items()
    new = refreshed(cli)["new"]
    assert len(between) > 100
    assert sorted(number[:-2] for number in new) == sorted(between)

    def requests():
        with urlopen(f"{uspto}/_stats") as reply:
            return sum(count for call, count in json.load(reply).items() if "_stats" not in call)

    before = requests()
    assert refreshed(cli)["new"] == []
    assert requests() - before <= 4


@pytest.fixture
def watched(office, cli):
    office.weekly(1900)
    cli("watch", "add", "widgets", "widget", "--no-expand")
    assert refreshed(cli)["new"] == []
    office.requests()
    return office


def test_a_late_addition_with_an_old_date_is_found_by_halving(watched, cli):
    watched.publish(watched.record(5_000_000, date(2003, 5, 6)))
    assert refreshed(cli)["new"] == ["US5000000B2"]
    assert watched.handler.seen["/api/searches/searchWithBeFamily 200"] == 2  # the overlap and one period, of four
    watched.requests()
    assert refreshed(cli)["new"] == []
    assert watched.requests() <= 4


def test_a_failed_run_says_so_and_the_next_makes_up_for_it(watched, cli):
    watched.publish(watched.record(9_000_000, JULY))
    watched.options.sign_in = True
    ran = cli("refresh", "--all", "--format", "json")
    assert (ran.status, ran.json["watches"][0]["status"]) == (3, "sign-in")
    assert "sign-in" in cli("status").out
    assert "may be missing" in cli("watch", "changes").err
    watched.options.sign_in = False
    assert cli("refresh", "--format", "json").json["watches"][0]["new"] == ["US9000000B2"]
    assert cli("refresh", "--format", "json").json == {"watches": []}


def test_a_killed_run_loses_no_news(watched, cli):
    watched.publish(*(watched.record(9_000_000 + n, JULY) for n in range(1600)))
    watched.options.latency = 500
    with subprocess.Popen([sys.executable, "-m", "patentsys", "refresh", "--all"]) as run:
        while run.poll() is None and cli("status", "--format", "json").json["documents"] == 1900:
            time.sleep(0.02)
        run.kill()
    watched.options.latency = 0
    assert cli("watch", "list", "--format", "json").json[0]["status"] == "unfinished"
    assert refreshed(cli)["new"] == [f"US{9_000_000 + n}B2" for n in range(1600)]
    assert refreshed(cli)["new"] == []


def test_each_kind_of_change(office, cli):
    application = office.record(20180123456, JULY, kind="A1", family=7)
    office.publish(application, office.record(9_000_001, JULY), office.record(9_000_002, JULY))
    cli("watch", "add", "w", "widget", "--no-expand")
    refreshed(cli)
    later = JULY + timedelta(weeks=1)
    office.publish(
        office.record(87_123_456, later, family=7),  # the stand-in gives it the same application number
        office.record(9_000_003, later, family=7),
        office.record(9_000_004, later),
        office.record(9_000_001, JULY, assignees=["Omega GmbH"]),
        office.record(9_000_002, JULY, assignees=["ALPHA INC"]),
    )
    assert refreshed(cli)["changed"] == ["US9000001B2"]
    assert {c["number"]: (c["kind"], c["detail"]) for c in cli("watch", "changes", "--format", "json").json} == {
        "US87123456B2": ("grant", "of US20180123456A1"),
        "US9000003B2": ("new member", "in the family of US20180123456A1"),
        "US9000004B2": ("new family", None),
        "US9000001B2": ("assignee", "was Alpha Inc."),
    }


def test_neither_a_new_synonym_nor_an_old_export_is_news(office, cli, put, tmp_path):
    office.publish(office.record(9_000_001, JULY, "Frobnitz"), office.record(9_000_002, JULY, "Gizmotron"))
    cli("watch", "add", "w", "frobnitz")
    refreshed(cli)
    thesaurus = tmp_path / "mine.ttl"
    thesaurus.write_text(
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
        '<urn:x> a skos:Concept; skos:prefLabel "frobnitz"@en; skos:altLabel "gizmotron"@en .'
    )
    cli("knowledge", "add", thesaurus)
    assert cli("query", "frobnitz", "--refresh", "--format", "json").json["matches"] == 2
    put(make_patent("EP1A1", title="Frobnitz", published=date(1990, 1, 1)))
    put(make_patent("EP2A1", title="Frobnitz", published=date.today()))
    assert refreshed(cli)["new"] == ["EP0000002A1"]


def test_an_old_export_is_no_news_to_a_topic_that_has_long_been_quiet(office, cli, put):
    office.publish(office.record(6_000_000, date(2001, 1, 2)))
    cli("watch", "add", "w", "widget")
    refreshed(cli)
    put(make_patent("EP1A1", title="Widget", published=date(2010, 1, 6)))
    assert refreshed(cli)["new"] == []


def test_a_late_addition_that_came_another_way_during_a_failure_is_still_reported(office, cli):
    office.publish(office.record(9_000_000, JULY))
    cli("watch", "add", "w", "widget")
    refreshed(cli)
    office.publish(office.record(5_000_000, date(2003, 5, 6)))
    cli("query", "title:widget")
    office.options.sign_in = True
    assert refreshed(cli)["new"] == []
    office.options.sign_in = False
    assert refreshed(cli)["new"] == ["US5000000B2"]


def test_a_watch_that_cannot_be_searched_does_not_stop_the_next(office, cli, put):
    put(make_patent("EP1A1", title="Widget"))
    cli("watch", "add", "a", "x" * 2000 + "*")
    cli("watch", "add", "b", "widget")
    runs = cli("refresh", "--format", "json").json["watches"]
    assert [(run["name"], run["status"]) for run in runs] == [("a", "bad-query"), ("b", "ok")]


def test_sigterm_stops_the_loop_as_ctrl_c_does(office, cli):
    cli("watch", "add", "w", "widget")
    command = [sys.executable, "-m", "patentsys", "refresh", "--loop"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as loop:
        loop.stdout.readline()
        loop.terminate()
        assert "Stopped." in loop.communicate()[1]


def test_the_demo_has_news_and_a_feed_of_it(cli, monkeypatch, tmp_path):
    cli("watch", "add", "<all>", "office:ZZ published:2026-10-01..", "--every", "7d", "--demo")
    monkeypatch.setenv("PATENTSYS_DEMO_UNTIL", "2026-11-15")
    refreshed(cli, "--demo")
    monkeypatch.setenv("PATENTSYS_DEMO_UNTIL", "2026-12-31")
    later = sorted(patent.number for patent in corpus.patents() if patent.published > date(2026, 11, 15))
    assert refreshed(cli, "--demo")["new"] == later != []
    cli("watch", "changes", "--demo", "--atom", tmp_path / "feed.xml")
    titles = ElementTree.parse(tmp_path / "feed.xml").findall("{*}entry/{*}title")
    assert sorted(title.text.split()[0] for title in titles) == later
    assert "No watch is due" in cli("refresh", "--demo").out
    cli("watch", "remove", "<all>", "--demo")
    assert cli("watch", "changes", "--demo", "--format", "json").json == []


def test_the_loop_runs_a_watch_whenever_it_is_due(library, monkeypatch):
    library.watch_add("w", "widget")
    naps = []
    monkeypatch.setattr("patentsys.watch.refreshing.sleep", naps.append)
    rounds = library.refresh_loop()
    assert [next(rounds).watches[0].status for _ in range(2)] == ["unreachable"] * 2
    assert naps == [3600]


def test_runs_never_overlap(cli, home):
    cli("watch", "add", "w", "widget")
    with FileLock(home / "refresh.lock"):
        ran = cli("refresh")
    assert (ran.status, "Another refresh" in ran.err) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "w", "gadget"], "already"),
        (["add", "x"], "either query text or --feed"),
        (["add", "x", "gadget", "--every", "often"], "not an interval"),
        (["add", "x", "gadget", "--since", "2020-01-01"], "--since is for a feed"),
        (["add", "x", "--feed", "uspto-grants", "--source", "epo"], "takes every publication"),
        (["remove", "x"], "The watches are: w"),
        (["changes", "x"], "no watch 'x'"),
    ],
)
def test_bad_usage_is_named(cli, arguments, cause):
    cli("watch", "add", "w", "widget")
    ran = cli("watch", *arguments)
    assert (ran.status, cause in ran.err) == (2, True)


def test_the_interval_follows_the_rate_within_bounds():
    days = [
        intervals.expected_wait(past, found, timedelta(watched)) / timedelta(1)
        for past, found, watched in [(0, 0, 0), (73, 0, 0), (73, 0, 90), (73, 51, 90), (10**5, 0, 0)]
    ]
    assert days == pytest.approx([28, 10, 20, 3, 1])
    assert intervals.on_publication_day(datetime(2026, 1, 2)) == datetime(2026, 1, 6, 14)  # a Friday waits for Tuesday
