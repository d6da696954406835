"""`query` and `show`, as a user runs them."""

import csv
import json
from urllib.request import urlopen

from patentsys.records import make_patent
from patentsys.search.documents import relatives

RECORD = {"number", "title", "abstract", "claims", "published", "filed", "priority", "assignees", "inventors"}
RECORD |= {"cpc", "ipc", "cited", "family"}


def requests_seen(url):
    with urlopen(url + "/_stats") as reply:
        return sum(count for path, count in json.load(reply).items() if "_stats" not in path)


def test_a_repeat_within_a_day_makes_no_request(uspto, cli):
    arguments = "query", "solar cell", "--fetch", 60, "--limit", 5, "--format", "json"
    first = cli(*arguments)
    assert first.status == 0
    assert first.json.keys() == {"terms", "sources", "matches", "results"}
    assert first.json["results"][0].keys() >= RECORD | {"score", "match"}
    assert (first.json["sources"][0]["status"], first.json["sources"][0]["fetched"]) == ("ok", 60)
    assert first.json["matches"] == 60
    assert first.json["results"][0]["abstract"]
    seen = requests_seen(uspto)
    again = cli(*arguments)
    assert requests_seen(uspto) == seen
    assert again.json["sources"][0]["status"] == "cached"
    assert again.json["results"] == first.json["results"] == cli(*arguments, "--offline").json["results"]
    assert f"60 of {first.json['sources'][0]['reported']} fetched" in cli(*arguments[:-2]).out


def test_details_says_whose_text_is_fetched(uspto, cli):
    def with_text(details):
        ran = cli("query", "stent", "--fetch", 6, "--details", details, "--format", "json")
        return sum(bool(result["abstract"]) for result in ran.json["results"])

    assert (with_text("none"), with_text("all")) == (0, 6)


def test_no_network_and_nothing_held_is_a_failure_and_not_no_hits(cli):
    ran = cli("query", "solar cell")
    assert ran.status == 1
    assert all(said in ran.err for said in ("127.0.0.1", "import", "--demo"))
    assert "No matches" not in ran.out
    answer = cli("query", "solar cell", "--format", "json").json
    assert (answer["sources"][0]["status"], answer["results"]) == ("unreachable", [])


def test_a_failed_first_fetch_does_not_fix_the_expansion(cli):
    assert cli("query", "rotor blade").status == 1
    assert cli("sql", "SELECT count(*) AS fixed FROM expansions", "--format", "csv").out.split() == ["fixed", "0"]


def test_no_network_still_shows_what_is_held(shelf, cli):
    ran = cli("query", "solar cell")
    assert ran.status == 3
    assert "US1000001" in ran.out
    assert "a source failed" in ran.out


def test_no_hits_is_no_failure(shelf, cli):
    ran = cli("query", "xyzzy", "--offline")
    assert (ran.status, ran.out.strip()) == (0, "No matches.")


def test_the_table_groups_a_family_and_flags_what_is_related(shelf, put, cli):
    put(*(make_patent(number, family="docdb:1") for number in ("US1000001", "US2000001")))
    out = cli("query", "solar cell", "--offline").out
    assert "photovoltaic cell" in out
    rows = [line.split() for line in out.splitlines() if " US" in line]
    place = next(place for place, row in enumerate(rows) if row[1] == "US1000001")
    assert rows[place + 1][:2] == ["+", "US2000001"]
    assert [row[-1] == "[related]" for row in rows] == [row[1].startswith("US2") for row in rows]


def test_titles_stay_text(put, cli):
    put(make_patent("US1000001", title="=Valve [bold]x[/bold] [/nothing]"))
    assert "=Valve [bold]x[/bold] [/nothing]" in cli("query", "valve", "--offline").out
    (row,) = csv.DictReader(cli("query", "valve", "--offline", "--format", "csv").out.splitlines())
    assert (row["title"], row["match"]) == ("'=Valve [bold]x[/bold] [/nothing]", "True")


def test_show_gives_every_document_that_a_number_can_mean(put, cli):
    put(*(make_patent(f"EP1000000{kind}", abstract="Bricks.", claims=["1. A mould."]) for kind in ("A1", "B1")))
    assert [record["number"] for record in cli("show", "EP1000000", "--format", "json").json] == [
        "EP1000000A1",
        "EP1000000B1",
    ]
    assert "1. A mould." in cli("show", "ep 1000000 b1").out


def test_show_tells_missing_from_malformed(shelf, cli):
    partly = cli("show", "US1000001", "US9999999", "--offline", "--format", "json")
    assert (partly.status, len(partly.json), "US9999999" in partly.err) == (3, 1, True)
    assert cli("show", "US9999999", "--offline").status == 1
    assert cli("show", "a valve").status == 2


def test_show_fetches_what_is_not_held(uspto, cli):
    listed = cli("query", "stent", "--fetch", 1, "--details", "none", "--format", "json").json["results"][0]
    (shown,) = cli("show", listed["number"], "--format", "json").json
    assert (listed["abstract"], bool(shown["abstract"])) == (None, True)


def test_relatives_go_both_ways_whatever_the_kind_code(put, workspace, offline):
    put(
        make_patent("US7000001B2", family="docdb:1", cited=["US6000001", "US6000002", "a letter"]),
        make_patent("EP1000000A1", family="docdb:1"),
        make_patent("US6000001B1"),
        make_patent("US8000001B1", cited=["US7000001"]),
        make_patent("US8000002B1", cited=["US70000011"]),
    )
    kin = relatives(workspace, *offline.show("US7000001"))
    numbers = [[patent.number for patent in group] for group in (kin.family, kin.cites, kin.cited_by)]
    assert numbers == [["EP1000000A1"], ["US6000001B1"], ["US8000001B1"]]
    assert kin.cites_not_held == ["US6000002", "a letter"]
