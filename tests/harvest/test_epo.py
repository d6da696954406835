"""The EPO's protocol, on made-up records and on every recording."""

import gzip
import json
import re
from contextlib import closing

import pytest

from patentsys.harvest.documents import fetch_documents
from patentsys.harvest.quality import check_list
from patentsys.harvest.run import harvest
from patentsys.query.tree import Phrase
from patentsys.sources.protocol import Search
from patentsys.sources.registry import open_source
from tests.harvest.offices import Record, weekly

TOKEN, LIST = "/3.2/auth/accesstoken", "/3.2/rest-services/published-data/search/biblio"


@pytest.fixture
def recording(shared):
    def read(name):
        about = json.loads((shared / f"sources/ops/{name}.request.json").read_text())
        headers = {name: value for name, value in about["response_headers"].items() if "throttling" not in name}
        return about["status"], (shared / f"sources/ops/{name}.xml").read_bytes(), headers

    return read


def instead(site, *answers):
    """The next requests for data get these answers."""
    left = list(answers)
    site.pages.before = lambda request: request.path != TOKEN and left and left.pop(0)


def test_five_records_wanted_is_one_request(ops, user):
    site = ops(weekly(300, office="EP"))
    outcome = user.harvest(source="epo", fetch=5)
    assert (outcome.reported, outcome.fetched) == (300, 5)
    assert [(request.path, request.fields.get("Range")) for request in site.seen] == [(TOKEN, None), (LIST, "1-5")]
    assert any("no index of claims" in note for note in user.notes)


def test_no_hits_is_a_404(ops, user):
    ops()
    outcome = user.harvest(source="epo")
    assert (outcome.status, outcome.reported, outcome.complete) == ("ok", 0, True)


def test_any_other_404_is_not_no_hits(ops, user):
    instead(ops(), *[(404, "<html><body>Nothing here</body></html>")] * 2)
    assert user.harvest(source="epo").status == "unreachable"


def test_tokens_are_renewed_and_reach_no_file(ops, user, home):
    site = ops(weekly(450, office="EP"))
    site.pages.token_life = 2
    assert user.harvest(source="epo", fetch=None).fetched == 450
    files = [file for file in home.rglob("*") if file.is_file()]
    kept = b"".join(gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files)
    assert b"EP8000000" in kept
    assert not re.search(b"made-up-(token|consumer)", kept + " ".join(user.notes).encode())


def test_a_missing_or_wrong_key_says_where_to_put_one(ops, user, monkeypatch):
    site = ops()
    for key, requests in (("", 0), ("another-key", 1)):
        monkeypatch.setenv("PATENTSYS_EPO_KEY", key)
        outcome = user.harvest(source="epo")
        assert (outcome.status, len(site.seen)) == ("sign-in", requests)
        assert "PATENTSYS_EPO_KEY" in outcome.message


@pytest.mark.parametrize(
    ("status", "code", "headers", "expected"),
    [
        (400, "CLIENT.CQL", {}, "bad-query"),
        (413, "CLIENT.AmbiguousRequest", {}, "bad-query"),
        (403, "CLIENT.RobotDetected", {}, "blocked"),
        (403, "CLIENT.Quota", {"X-Rejection-Reason": "RegisteredQuotaPerWeek"}, "quota"),
        (403, "CLIENT.Busy", {"X-Throttling-Control": "overloaded (search=black:0)", "Retry-After": "900000"}, "quota"),
        (408, "CLIENT.RequestTimeout", {}, "ok"),
        (500, "SERVER.DomainAccess", {}, "ok"),
    ],
)
def test_faults(ops, user, status, code, headers, expected):
    site = ops(weekly(3, office="EP"))
    instead(site, (*site.pages.fault(status, code), headers))
    assert user.harvest(source="epo").status == expected
    assert len(site.asked(LIST)) == 1 + (expected == "ok")


def test_short_of_resources_it_is_asked_for_less(ops, user):
    site = ops(weekly(100, office="EP"))
    instead(site, site.pages.fault(503, "SERVER.LimitedServerResources"))
    assert user.harvest(source="epo", fetch=None).fetched == 100
    assert [request.fields["Range"] for request in site.asked(LIST)] == ["1-100", "1-50", "51-100"]


def test_the_throttling_header_sets_the_pace(ops, user):
    site = ops(weekly(300, office="EP"))
    site.pages.searches_a_minute = 300
    user.harvest(source="epo", fetch=None)
    _, second, third = site.asked(LIST)
    assert third.at - second.at > 0.1


def test_a_short_suspension_is_waited_out(ops, user):
    site = ops(weekly(3, office="EP"))
    instead(site, (403, "", {"X-Throttling-Control": "overloaded (search=black:0)", "Retry-After": "1000"}))
    assert user.harvest(source="epo").fetched == 3
    refused, answered = site.asked(LIST)
    assert answered.at - refused.at > 0.5 and any("suspended" in note for note in user.notes)


def test_withheld_records_are_accounted_for(ops, user):
    site = ops(weekly(10, office="EP"))
    site.pages.withheld = {"EP8000003B2"}
    outcome = user.harvest(source="epo", fetch=None)
    assert (outcome.reported, outcome.fetched, outcome.rejected, len(site.asked(LIST))) == (10, 9, 1, 1)
    assert "1 were withheld" in outcome.message


def test_two_publications_of_one_document_leave_none_missing(ops, user):
    day = weekly(1)[0].published
    ops([Record(1234567, day, office="EP", kind=kind) for kind in ("A2", "A3")])
    outcome = user.harvest(source="epo", fetch=None)
    assert (outcome.fetched, outcome.complete, len(user.hits)) == (2, True, 1)


def test_sources_run_side_by_side_and_one_failing_stops_no_other(ops, ppubs, user):
    ops(weekly(3) + weekly(2, office="EP"))
    outcomes = harvest(user.workspace, user.query("valve"))
    assert [(one.name, one.status, one.fetched) for one in outcomes] == [("uspto", "unreachable", 0), ("epo", "ok", 5)]
    ppubs(weekly(4))
    outcomes = harvest(user.workspace, user.query("valve"))
    assert [(one.status, one.fetched) for one in outcomes] == [("ok", 4), ("cached", 5)]
    assert len(user.numbers) == 6


@pytest.mark.parametrize(
    ("name", "status", "fetched"),
    [
        ("error_400_token_expired", "ok", 3),
        ("error_400_token_invalid", "ok", 3),
        ("error_403_anonymous", "sign-in", 0),
        ("error_403_quota", "quota", 0),
        ("fault_404_no_results", "ok", 0),
    ],
)
def test_recorded_errors(ops, user, recording, name, status, fetched):
    instead(ops(weekly(3, office="EP")), recording(name))
    outcome = user.harvest(source="epo")
    assert (outcome.status, outcome.fetched) == (status, fetched)


def test_recorded_searches(ops, user, recording, shared):
    site = ops()
    names = [file.stem for file in (shared / "sources/ops").glob("search_*.xml")]
    assert len(names) == 5
    with closing(open_source("epo", user.workspace.settings, user.notes)) as source:
        for name in names:
            instead(site, answer := recording(name))
            assert source.count(Phrase(("a",))) == int(re.search(rb'total-result-count="(\d+)"', answer[1])[1])
        instead(site, recording("search_biblio_pa_siemens"))
        batch = source.page(Search(Phrase(("a",)), size=3))
        check_list(batch, source)
        assert (batch.total, len(batch.patents), batch.patents[0].number) == (10000, 3, "AU2024270787A1")


@pytest.mark.parametrize(
    ("number", "biblio", "claims"),
    [
        ("EP1000000A1", "biblio_EP1000000A1", "claims_EP1000000A1"),
        ("WO2009085664A2", "biblio_WO2009085664A2", "claims_WO2009085664A2"),
        ("CA3237996A1", "biblio_CA3237996A1", None),
        ("JP2005533465A", "biblio_JP2005533465A", None),
        ("WO2020081771", "biblio_WO2020081771", None),
        ("EP2400812A1", "biblio_multiple", None),
    ],
)
def test_recorded_documents(ops, user, recording, number, biblio, claims):
    instead(ops(), recording(biblio), *([recording(claims)] if claims else []))
    assert [(one.name, one.fetched) for one in fetch_documents(user.workspace, [number])] == [("epo", 1)]
    ((published, count),) = user.sql(
        "SELECT published, len(claims) FROM patents WHERE starts_with(number, ?)", number[:-1] if claims else number
    )[:1]
    assert published and bool(count) == bool(claims)


def test_a_recorded_description_is_fetched_when_those_are_kept(ops, user, recording, home):
    home.mkdir()
    (home / "config.toml").write_text("descriptions = true")
    instead(site := ops(), *(recording(f"{part}_EP1000000A1") for part in ("biblio", "claims", "description")))
    fetch_documents(user.workspace, ["EP1000000A1"])
    assert site.seen[-1].path.endswith("/publication/docdb/EP1000000A1/description")
    assert "green bricks" in user.sql("SELECT description FROM patents WHERE number = 'EP1000000A1'")[0][0]
