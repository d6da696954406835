from collections import Counter

import pytest

from patentsys import Library
from patentsys.demo.corpus import patents


@pytest.fixture
def demo(cli):
    return lambda *arguments: cli("trends", *arguments, "--demo", "--format", "json")


def filed(word):
    return Counter(one.filed.year for one in patents() if word in one.title.lower())


def pairs(trend):
    return {row["key"]: row["count"] for row in trend["rows"]}


def test_the_years_of_a_sample_are_the_offices_own(demo):
    ran = demo("title:drone", "--no-expand", "--fetch", 10)
    trend = ran.json
    assert (ran.status, trend["basis"], trend["unit"], trend["complete"]) == (0, "demo", "documents", True)
    assert trend["date"] == "filed" and "filing year" in trend["caption"]
    assert pairs(trend) == filed("drone")


def test_what_rests_on_a_sample_says_so_and_shows_no_growth(demo):
    held = f"10 of {filed('drone').total()}"
    top = demo("title:drone", "--no-expand", "--fetch", 10, "--by", "assignee").json
    assert not top["complete"] and held in top["caption"]
    for text in (["title:drone", "--no-expand"], ["drone"], []):  # another query's sample is a sample too
        trend = demo(*text, "--offline").json
        assert (trend["basis"], trend["complete"], trend["growth"]) == ("library", False, [])
        assert held in trend["caption"]
        assert demo(*text, "--offline", "--by", "risers").json["rows"] == []
    filtered = demo("title:drone", "--no-expand", "--fetch", 10, "--where", "office=ZZ").json
    assert (filtered["basis"], filtered["complete"]) == ("library", False)


def test_a_whole_fetch_is_counted_in_the_library(demo):
    trend = demo("title:drone", "--no-expand", "--fetch", "all", "--count", "documents", "--date", "filed").json
    assert (trend["basis"], trend["complete"], pairs(trend)) == ("library", True, filed("drone"))
    assert trend["growth"]


def test_compared_queries_share_one_basis(demo):
    demo("title:drone", "--no-expand", "--fetch", "all")
    trend = demo("title:drone", "--versus", "title:qubit", "--no-expand", "--fetch", 5).json
    assert (trend["basis"], trend["unit"]) == ("demo", "documents")
    found = {(row["series"], row["key"]): row["count"] for row in trend["rows"]}
    assert found == {(f"title:{word}", year): n for word in ("drone", "qubit") for year, n in filed(word).items()}


def test_a_failed_source_is_not_no_hits(cli, put, patent, tmp_path):
    ran = cli("trends", "widget", "-o", tmp_path / "r.html", "--format", "json")
    assert (ran.status, ran.json["complete"], ran.json["sources"][0]["status"]) == (1, False, "unreachable")
    assert not (tmp_path / "r.html").exists()
    put(patent())
    ran = cli("trends", "widget")
    assert ran.status == 3 and "uspto failed (unreachable)" in ran.out
    later = cli("trends", "widget", "--offline")
    assert later.status == 0 and "uspto failed (unreachable)" in later.out


def test_counts_stay_incomplete_while_one_of_two_sources_has_not_answered(uspto, cli, monkeypatch):
    for name in ("KEY", "SECRET"):
        monkeypatch.setenv(f"PATENTSYS_EPO_{name}", "made up")
    assert cli("trends", "title:turbine", "--fetch", "all", "--by", "office").status == 3
    later = cli("trends", "title:turbine", "--offline", "--format", "json").json
    assert later["rows"] and not later["complete"] and "epo failed" in later["caption"]


def test_json_csv_table_and_report(cli, put, patent, tmp_path):
    put(patent(2010, assignees=["=Example"]), patent(2010), patent(2012))
    trend = cli("trends", "--format", "json").json
    assert {key: trend[key] for key in ("unit", "date", "basis", "complete", "rows")} == {
        "unit": "families",
        "date": "priority",
        "basis": "library",
        "complete": True,
        "rows": [{"key": 2010, "count": 2}, {"key": 2012, "count": 1}],
    }
    assert cli("trends", "--by", "assignee", "--format", "csv").out == "key,count\n'=Example,1\n"
    assert "3 families, by earliest priority year" in cli("trends").out
    assert cli("trends", "widget", "--offline", "-o", tmp_path / "r.html").status == 0
    assert "=Example" in (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--where", "colour=red"], "no choice for a filter"),
        (["--where", "office"], "FACET=VALUE"),
        (["--where", "year=2020..2010"], "not a year"),
        (["--where", "cpc=solar"], "not a class code"),
        (["--level", "group"], "by cpc or ipc"),
        (["--versus", "gadget", "--by", "office"], "by year only"),
        (["--versus", "(gadget"], "^"),
        (["-o", "chart.png"], "a report ends in .html"),
        (["-o", "n.net", "--by", "year"], "not by year"),
        (["-o", "no/such/r.html"], "no such folder"),
    ],
)
def test_bad_usage_is_refused_before_any_request(cli, arguments, message):
    ran = cli("trends", "widget", *arguments)
    assert ran.status == 2 and message in ran.err and "Contacting" not in ran.err


def test_the_dashboard_shows_an_offices_totals_once_they_are_fetched(home):
    with Library(home, demo=True) as library:
        library.trends("title:qubit", by="office", fetch=5)
        assert "totals" not in library.dashboard("title:qubit").charts
        totals = library.trends("title:qubit", fetch=5)
        board = library.dashboard("title:qubit")
    assert totals.basis == "demo" and board.charts["totals"].rows == totals.rows
    assert not board.complete and not board.charts["year"].growth
    assert not any(map(totals.filter_of, totals.rows))


def test_usptos_totals_are_what_a_whole_fetch_then_holds(uspto, cli):
    arguments = "trends", "title:turbine", "--count", "documents", "--date", "published", "--format", "json"
    sampled, whole = cli(*arguments, "--fetch", 5).json, cli(*arguments, "--fetch", "all").json
    assert (sampled["basis"], whole["basis"], whole["complete"]) == ("uspto", "library", True)
    assert len(whole["rows"]) > 3 and sampled["rows"] == whole["rows"]
