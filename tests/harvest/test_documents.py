"""Documents by number, citations, the archive and probes."""

from datetime import date

import pytest

from patentsys.harvest.citations import citations
from patentsys.harvest.documents import fetch_documents
from patentsys.harvest.probe import check
from patentsys.harvest.replay import reextract
from patentsys.records import parse_number
from tests.harvest.offices import Record, weekly

ROBOTS = "User-agent: *\nDisallow: /*\nAllow: /$\nAllow: /advanced$\nAllow: /patent/\nAllow: /sitemap/\n"
SORRY = "<html><head><title>Sorry...</title></head><body>Your computer may be sending automated queries.</body></html>"


def texts(site):
    return [request.path.rpartition("/")[2] for request in site.seen if "/html/" in request.path]


def fetch(user, numbers, **options):
    return [(one.name, one.status, one.fetched) for one in fetch_documents(user.workspace, numbers, **options)]


@pytest.fixture
def google(serve_as, shared):
    page = (shared / "sources/google/detail_US7654321B2.html").read_bytes()
    return serve_as("google", {"/robots.txt": ROBOTS, "/patent/US7654321B2/en": page, "/patent/US7654321/en": page})


def test_no_document_is_asked_for_twice_even_if_it_has_no_claims(ppubs, user):
    site = ppubs(weekly(3))
    site.pages.without = ["Claims"]
    assert fetch(user, ["8000000", "US8000001B2"]) == [("uspto", "ok", 2)]
    site.seen.clear()
    user.wait_a_day()
    assert (fetch(user, ["US8000000B2", "8000001"]), site.seen) == ([], [])


def test_one_that_is_not_there_is_asked_for_again_a_day_later(ppubs, user):
    site = ppubs()
    assert [fetch(user, ["US8000000B2"], sources=["uspto"]) for _ in range(2)] == [[("uspto", "ok", 0)], []]
    site.pages.records = weekly(1)
    user.wait_a_day()
    assert fetch(user, ["US8000000B2"], sources=["uspto"]) == [("uspto", "ok", 1)]


def test_a_failing_document_waits_in_the_queue_behind_the_others(ppubs, user, monkeypatch):
    site = ppubs(records := weekly(6))
    numbers = [record.number for record in records]
    site.pages.before = lambda request: request.path.endswith("US-8000000-B2") and (502, "Bad gateway")
    assert fetch(user, numbers[:4], sources=["uspto"]) == [("uspto", "unreachable", 3)]
    assert user.sql("SELECT number, failures FROM texts WHERE state = 'waiting'") == [("US8000000B2", 1)]
    assert "US8000000B2" in user.notes[-1]
    site.pages.before = lambda request: None
    site.seen.clear()
    monkeypatch.setattr("patentsys.harvest.texts.threads_for", lambda source: 1)
    assert fetch(user, numbers, sources=["uspto"]) == [("uspto", "ok", 3)]
    assert texts(site) == ["US-8000004-B2", "US-8000005-B2", "US-8000000-B2"]


def test_text_that_vanishes_stops_the_source_and_stores_nothing_hollow(ppubs, user, monkeypatch):
    site = ppubs(records := weekly(200))
    monkeypatch.setenv("PATENTSYS_USPTO_RATE", "40")
    site.pages.without = ["Abstract", "Claims"]
    assert fetch(user, [record.number for record in records], sources=["uspto"]) == [("uspto", "layout-changed", 0)]
    assert user.numbers == [] and len(texts(site)) < 200


def test_google_gives_by_number_what_the_offices_do_not(google, user):
    assert fetch(user, ["US7654321B2"]) == [("uspto", "unreachable", 0), ("google", "ok", 1)]
    assert user.sql("SELECT number, priority, published FROM patents") == [
        ("US7654321B2", date(2006, 12, 27), date(2010, 2, 2))
    ]
    assert fetch(user, ["EP0000001A1", "application:12345"]) == [("google", "ok", 0)]
    assert [request.path for request in google.seen] == [
        "/robots.txt",
        "/patent/US7654321B2/en",
        "/patent/EP0000001A1/en",
    ]


@pytest.mark.parametrize("status", [200, 503])
def test_googles_sorry_page_stops_it(serve_as, user, status, monkeypatch):
    site = serve_as(
        "google", {"/robots.txt": ROBOTS} | {f"/patent/EP100000{n}A1/en": (status, SORRY) for n in range(3)}
    )
    monkeypatch.setattr("patentsys.harvest.texts.threads_for", lambda source: 1)
    assert fetch(user, [f"EP100000{n}A1" for n in range(3)]) == [("google", "blocked", 0)]
    assert (len(site.seen), user.numbers) == (2, [])


def test_citing_documents_come_from_the_first_source_that_can_say(ppubs, ops, user):
    day = date(2020, 1, 7)
    ppubs([Record(9_000_000, day, cited=("US8000000",)), *weekly(2)])
    ops([Record(2_000_000, day, office="EP", cited=("EP1000000",))])
    with citations(user.workspace) as ask:
        found = [ask.citing(parse_number(number)) for number in ("US8000000B2", "EP1000000A1", "US8000001B2")]
        assert ask.document(parse_number("9000000")).cited == ["US8000000"]
    assert [(one.source, [patent.number for patent in one.patents]) for one in found] == [
        ("uspto", ["US9000000B2"]),
        ("epo", ["EP2000000B2"]),
        ("uspto", []),
    ]
    assert user.numbers == ["EP2000000B2", "US9000000B2"]


def test_googles_citing_documents_are_named_but_not_stored(google, user):
    with citations(user.workspace) as ask:
        found = ask.citing(parse_number("US7654321"))
        assert list(ask.failures) == ["uspto"]
    assert found.source == "google" and found.patents and all(patent.title for patent in found.patents)
    assert user.numbers == ["US7654321B2"]


def test_the_archive_is_read_again_with_no_request(ppubs, user):
    site = ppubs(weekly(3))
    site.pages.without = ["inventionTitle"]
    user.harvest("ball")
    site.pages.without, site.pages.records = [], weekly(2)
    user.harvest()
    fetch(user, ["US8000000B2"])
    before = user.sql("SELECT number, title, abstract FROM patents ORDER BY ALL")
    user.sql("UPDATE patents SET title = 'As a faulty stylesheet had read it, at length' WHERE number = 'US8000001B2'")
    site.seen.clear()
    reread = reextract(user.workspace)
    assert (reread.pages, reread.unreadable, reread.added, reread.updated) == (5, 1, 0, 1)
    assert (user.sql("SELECT number, title, abstract FROM patents ORDER BY ALL"), site.seen) == (before, [])


def test_a_check_says_what_works_and_leaves_nothing_in_the_library(ppubs, ops, user):
    site = ppubs([Record(20030220860, date(2003, 11, 27), kind="A1")])
    ops([Record(1_000_000, date(2000, 5, 17), office="EP", kind="A1")])
    assert [(one.name, one.status) for one in check(user.workspace)] == [
        ("uspto", "ok"),
        ("epo", "ok"),
        ("google", "unreachable"),
    ]
    site.pages.without = ["Claims"]
    (probe,) = check(user.workspace, ["uspto"])
    assert (probe.status, probe.message) == (
        "layout-changed",
        "Search works. US20030220860A1 is read without its field 'claims'.",
    )
    reextract(user.workspace)
    assert user.numbers == []


def test_a_check_does_not_wait_for_a_host_that_stalls(ppubs, user, monkeypatch):
    monkeypatch.setattr("patentsys.harvest.probe.PATIENCE", 0.2)
    ppubs().pages.before = lambda request: (503, "", {"Retry-After": "100"})
    assert [probe.status for probe in check(user.workspace, ["uspto"])] == ["unreachable"]
