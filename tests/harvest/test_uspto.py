"""USPTO's protocol, on made-up records and on every recorded reply."""

import json
from contextlib import closing

import pytest

from patentsys.harvest.documents import fetch_documents
from patentsys.harvest.quality import check_list
from patentsys.query.tree import Phrase
from patentsys.sources.protocol import Search
from patentsys.sources.registry import open_source
from tests.harvest.offices import weekly

HANDSHAKE, COUNT, LIST = "/api/users/me/session", "/api/searches/counts", "/api/searches/searchWithBeFamily"
FIREWALL = "<html><head><title>Request Rejected</title></head><body>The request was rejected.</body></html>"


def instead(site, path, answer):
    site.pages.before = lambda request: answer if request.path == path else None


def test_five_records_wanted_is_one_page_of_five_by_relevance(ppubs, user):
    site = ppubs(weekly(600))
    outcome = user.harvest(fetch=5)
    assert (outcome.status, outcome.reported, outcome.fetched, outcome.complete) == ("ok", 600, 5, False)
    assert [request.path for request in site.seen] == [HANDSHAKE, COUNT, LIST]
    body = json.loads(site.seen[-1].body)
    assert (body["start"], body["pageCount"], body["sort"]) == (0, 5, "score desc")
    assert (body["query"]["op"], body["query"]["plurals"]) == ("AND", True)
    assert [one["databaseName"] for one in body["query"]["databaseFilters"]] == ["USPAT", "US-PGPUB"]


def test_the_total_is_the_counts_and_all_goes_by_date(ppubs, user):
    site = ppubs(records := weekly(1001))
    outcome = user.harvest(fetch=None)
    assert (outcome.reported, outcome.fetched, outcome.complete) == (1001, 1001, True)
    assert user.hits == sorted(record.number for record in records)
    assert [json.loads(request.body)["sort"] for request in site.asked(LIST)] == ["date_publ desc"] * 3


@pytest.mark.parametrize("count", [0, 1])
def test_no_hit_and_one_hit(ppubs, user, count):
    site = ppubs(weekly(count))
    outcome = user.harvest()
    assert (outcome.status, outcome.reported, outcome.fetched, outcome.complete) == ("ok", count, count, True)
    assert len(site.asked(LIST)) == count


def test_an_expired_token_is_renewed_with_its_case(ppubs, user):
    site = ppubs(weekly(3))
    site.pages.token_life = 1
    assert user.harvest().fetched == 3
    assert len(site.asked(HANDSHAKE)) == 2


@pytest.mark.parametrize(
    "answer",
    [(401, "{}"), (403, '{"message": "no"}'), '{"userCase": {"caseId": 1}}', (200, "{}", {"x-access-token": "t"})],
)
def test_a_demand_to_sign_in_names_the_other_routes(ppubs, user, answer):
    instead(site := ppubs(), HANDSHAKE, answer)
    outcome = user.harvest()
    assert (outcome.status, outcome.reported, len(site.seen)) == ("sign-in", None, 1)
    assert all(route in outcome.message for route in ("PATENTSYS_EPO_KEY", "--feed", "import"))


def test_a_handshake_that_is_sent_to_a_login_host_is_such_a_demand(ppubs, serve_as, user):
    login = serve_as("login", {})
    instead(ppubs(), HANDSHAKE, (302, "", {"Location": f"{login.url}/sign-in"}))
    assert (user.harvest().status, login.seen) == ("sign-in", [])


def test_tokens_that_never_work_are_renewed_once(ppubs, user):
    site = ppubs()
    site.pages.token_life = 0
    assert user.harvest().status == "sign-in"
    assert len(site.asked(HANDSHAKE)) == 2


def test_the_sign_in_notice_in_a_working_reply_stops_nothing(ppubs, user):
    body = '{"userCase": {"caseId": 0}, "notice": "You must sign in with a USPTO.gov account"}'
    site = ppubs(weekly(1))
    instead(site, HANDSHAKE, (200, body, {"x-access-token": site.pages.new_token()}))
    assert user.harvest().fetched == 1


@pytest.mark.parametrize("path", [HANDSHAKE, COUNT, LIST])
@pytest.mark.parametrize("status", [200, 403, 503])
def test_a_firewall_page_is_a_block(ppubs, user, path, status):
    instead(site := ppubs(weekly(3)), path, (status, FIREWALL))
    assert user.harvest().status == "blocked"
    assert (len(site.asked(path)), user.numbers) == (1, [])


@pytest.mark.parametrize("path", [COUNT, LIST])
def test_an_error_inside_a_200_is_an_error_and_is_not_cached(ppubs, user, path):
    error = {"numFound": 0, "numResults": 0, "patents": None, "error": {"errorCode": 101, "errorMessage": "No such"}}
    instead(site := ppubs(weekly(3)), path, json.dumps(error))
    outcome = user.harvest()
    assert outcome.status == "bad-query" and "No such" in outcome.message
    instead(site, None, None)
    assert (user.harvest().status, len(user.hits)) == ("ok", 3)


def test_a_400_is_tried_again_with_the_counts_reply_as_the_query(ppubs, user):
    site = ppubs(weekly(3))
    site.pages.before = lambda asked: asked.path == LIST and b"numResults" not in asked.body and (400, "Bad request")
    assert user.harvest().fetched == 3


def test_a_429_waits_a_second_more_than_it_is_told(ppubs, user):
    site = ppubs(weekly(1))
    busy = 429, '{ "message": "Too many requests" }', {"x-rate-limit-retry-after-seconds": "0"}
    site.pages.before = lambda request: len(site.seen) == 2 and busy
    assert user.harvest().fetched == 1
    assert site.seen[2].at - site.seen[1].at >= 1


def test_a_reply_cut_short_under_a_true_length_is_asked_for_again(ppubs, user):
    site = ppubs(weekly(1))
    site.pages.before = lambda request: len(site.seen) == 3 and '{"numFound": 1, "pat'
    assert user.harvest().fetched == 1


def test_with_no_network_the_host_is_named(user):
    outcome = user.harvest()
    assert (outcome.status, outcome.reported) == ("unreachable", None)
    assert "127.0.0.1:9" in outcome.message


@pytest.mark.parametrize("written", ["8000000", "US8000000B1", "US 8,000,000 B2"])
def test_a_document_is_found_with_no_kind_code_or_the_wrong_one(ppubs, user, written):
    ppubs(weekly(2))
    assert [outcome.fetched for outcome in fetch_documents(user.workspace, [written])] == [1]
    assert user.sql("SELECT number, abstract, claims FROM patents") == [("US8000000B2", "It shuts.", ["1. A valve."])]


def test_every_recorded_count_and_list(serve_as, user, shared):
    folder = shared / "sources/ppubs"
    site = serve_as("uspto", {HANDSHAKE: (200, (folder / "session.json").read_bytes(), {"x-access-token": "made-up"})})
    files = [file for file in folder.glob("*.json") if ".request" not in file.name and "error" not in file.name]
    counts, lists = ([file for file in files if file.name.startswith(start)] for start in ("counts_", "search_"))
    assert (len(counts), len(lists)) == (8, 10)
    with closing(open_source("uspto", user.workspace.settings, user.notes)) as source:
        for file in counts:
            site.pages[COUNT] = file.read_bytes()
            assert source.count(Phrase(("a",))) == json.loads(file.read_bytes())["numResults"]
        for file in lists:
            site.pages[LIST] = file.read_bytes()
            batch, rows = source.page(Search(Phrase(("a",)))), json.loads(file.read_bytes())["patents"]
            assert (batch.total, batch.rejected) == (None, [])
            assert [(patent.number, str(patent.published)) for patent in batch.patents] == [
                (row["guid"].replace("-", ""), row["datePublished"][:10]) for row in rows
            ]
            check_list(batch, source)
    assert json.loads(site.seen[1].body)["caseId"] == 206529286
    site.pages[LIST] = (folder / "search_error_in_200.json").read_bytes()
    site.pages[COUNT] = (folder / "counts_machine_learning.json").read_bytes()
    assert "Cannot have date operators" in user.harvest().message


def test_every_recorded_text_view_passes_as_a_document(serve_as, user, shared):
    files = {file.stem.removeprefix("text_"): file for file in (shared / "sources/ppubs").glob("text_*.html")}
    pages = {f"/api/patents/html/{guid}": file.read_bytes() for guid, file in files.items()}
    site = serve_as("uspto", pages | {HANDSHAKE: (200, '{"userCase": {"caseId": 1}}', {"x-access-token": "made-up"})})
    assert [(one.status, one.fetched) for one in fetch_documents(user.workspace, files)] == [("ok", 25)]
    assert user.numbers == sorted(guid.replace("-", "") for guid in files)
    assert site.asked("/api/patents/html/US-20080198482-A1")[0].fields == {"source": "US-PGPUB"}
    assert site.asked("/api/patents/html/US-4249805-A")[0].fields == {"source": "USPAT"}
