"""`all` means all, or says how many are missing; and no request is made that is not needed."""

import json
import math
from dataclasses import replace
from datetime import date

import pytest

from patentsys.harvest.ledger import coverage, samples
from patentsys.harvest.run import harvest
from patentsys.search.matching import match_ids
from patentsys.sources.epo import Epo
from patentsys.sources.uspto import Uspto
from tests.harvest.offices import Ppubs, Record, weekly


def lists(site):
    return [request for request in site.seen if request.path.endswith(("WithBeFamily", "search/biblio"))]


def starts(site):
    return sorted(json.loads(request.body)["start"] for request in lists(site))


@pytest.fixture
def small_pages(monkeypatch):
    """The offices' limits at a tenth or less, so that few records reach them."""
    for office, limits in ((Uspto, (10, 100, None)), (Epo, (10, 100, 300))):
        for name, value in zip(("page_size", "cap", "count_limit"), limits, strict=True):
            monkeypatch.setattr(office, name, value)


def test_past_the_epos_cap_the_parts_add_up_in_few_requests(ops, user):
    site = ops(records := weekly(4300, office="EP"))
    outcome = user.harvest(source="epo", fetch=None)
    assert (outcome.reported, outcome.fetched, outcome.missing, outcome.complete) == (4300, 4300, 0, True)
    assert user.hits == sorted(record.number for record in records)
    periods = user.sql("SELECT reported, held FROM periods")
    assert sum(held for _, held in periods) == 4300 and all(held == reported <= 2000 for reported, held in periods)
    assert len([request for request in site.seen if "search" in request.path]) <= 1.2 * 43
    assert any(note.startswith("epo: 4,") and "requests and" in note for note in user.notes)


def test_a_total_at_which_the_source_stops_counting_is_made_exact(ops, user, small_pages):
    ops(weekly(350, a_week=1, office="EP")).pages.count_limit = Epo.count_limit
    capped = user.harvest(source="epo", fetch=5)
    assert (capped.reported, capped.complete) == (300, False) and "may be more" in capped.message
    outcome = user.harvest(source="epo", fetch=None)
    assert (outcome.reported, outcome.fetched, outcome.complete, outcome.message) == (350, 350, True, None)


def test_one_day_over_the_cap_says_how_many_are_missing(ops, user, small_pages):
    site = ops(weekly(130, a_week=130, office="EP") + weekly(20, last=date(2010, 1, 5), start=7_000_000, office="EP"))
    outcome = user.harvest(source="epo", fetch=None)
    assert (outcome.status, outcome.reported, outcome.fetched, outcome.missing) == ("ok", 150, 120, 30)
    assert "30 are missing" in outcome.message and not outcome.complete
    assert len(lists(site)) == 1 + 12
    assert user.harvest(source="epo", fetch=None).missing == 30


def test_documents_that_no_period_finds_are_missing_too(ops, user, small_pages):
    ops([*weekly(150, office="EP"), Record(7_000_000, None, office="EP")])
    outcome = user.harvest(source="epo", fetch=None)
    assert (outcome.reported, outcome.fetched, outcome.missing) == (151, 150, 1)


def test_a_cap_that_nobody_knew_of_is_found_and_got_round_by_date(ppubs, user, small_pages):
    site = ppubs(weekly(90))
    site.pages.depth = 30
    outcome = user.harvest(fetch=None)
    assert (outcome.fetched, outcome.complete) == (90, True)


def test_results_that_shift_during_a_harvest_are_listed_again(ppubs, user, small_pages):
    site = ppubs(records := weekly(25))
    newer = weekly(4, last=date(2025, 1, 7), start=9_000_000)

    def publish(request):
        if b'"start": 20' in request.body:
            site.pages.records = records + newer
        elif b'"start"' in request.body and len(lists(site)) <= 3:
            return Ppubs.answer(old, request)
        return None

    old = Ppubs(records)
    old.tokens = site.pages.tokens

    site.pages.before = publish
    outcome = user.harvest(fetch=None)
    assert (outcome.reported, outcome.fetched, len(user.hits)) == (29, 29, 29)


def test_more_than_the_cap_but_not_all_takes_the_newest(ppubs, user, small_pages):
    site = ppubs(records := weekly(2000, a_week=10))
    assert user.harvest(fetch=150).fetched == 150
    assert user.hits == sorted(record.number for record in records[:150])
    assert len(lists(site)) <= 1.2 * 15


def test_asked_again_within_a_day_no_request_is_made(ppubs, user):
    site = ppubs(weekly(30))
    user.harvest(fetch=20)
    site.seen.clear()
    assert [(one.status, one.reported, one.fetched) for one in (user.harvest(fetch=20), user.harvest(fetch=5))] == [
        ("cached", 30, 20)
    ] * 2
    assert site.seen == []


def test_a_larger_fetch_asks_only_for_the_rest(ppubs, user):
    site = ppubs(weekly(30))
    user.harvest(fetch=5)
    assert user.harvest(fetch=20).fetched == 20
    assert [(body["start"], body["pageCount"]) for body in (json.loads(one.body) for one in lists(site))] == [
        (0, 5),
        (5, 15),
    ]


def test_a_cap_that_was_not_reached_answers_all(ppubs, user):
    ppubs(weekly(30))
    assert user.harvest(fetch=500).complete
    assert user.harvest(fetch=None).status == "cached"


def test_a_day_later_only_the_periods_that_changed_are_listed(ppubs, user, small_pages):
    site = ppubs(weekly(300, a_week=1))
    user.harvest(fetch=None)
    user.wait_a_day()
    site.seen.clear()
    assert (user.harvest(fetch=None).status, len(site.seen)) == ("ok", 2)
    user.wait_a_day()
    site.pages.records += [Record(7_000_000, date(2020, 6, 2))]
    outcome = user.harvest(fetch=None)
    assert (outcome.fetched, outcome.complete) == (301, True)
    assert len(lists(site)) <= math.ceil(101 / 10) + 1


def test_refresh_lists_again_and_drops_what_is_no_longer_a_hit(ppubs, user):
    site = ppubs(records := weekly(3))
    user.harvest()
    site.pages.records = [*records[1:], Record(9_000_000, date(2025, 1, 7))]
    assert user.harvest(refresh=True).fetched == 3
    assert (user.hits, len(user.numbers)) == (["US8000001B2", "US8000002B2", "US9000000B2"], 4)


def test_a_failed_refresh_loses_nothing_and_offline_tells_what_is_held(ppubs, user):
    site = ppubs(weekly(30))
    user.harvest(fetch=20)
    site.pages.token_life = 0
    outcome = user.harvest(refresh=True)
    assert (outcome.status, outcome.reported, outcome.fetched, len(user.hits)) == ("sign-in", 30, 20, 20)
    site.seen.clear()
    user.offline = True
    assert [(one.status, one.fetched) for one in harvest(user.workspace, user.query("valve"), refresh=True)] == [
        ("cached", 20)
    ]
    assert (harvest(user.workspace, user.query("pump")), site.seen) == ([], [])


def test_a_new_expansion_replaces_the_old_ones_hits_once_it_is_answered(ppubs, user):
    ppubs(weekly(2) + weekly(1, start=7_000_000, title="A tap"))
    user.harvest()
    anew = replace(user.query("valve"), tree=user.query("tap").tree)
    assert [account.complete for account in coverage(user.workspace, anew)] == [False]
    assert [(one.status, one.fetched, one.complete) for one in harvest(user.workspace, anew)] == [("ok", 1, True)]
    assert user.hits == ["US7000000B2"]


def test_documents_that_a_source_has_dropped_do_not_make_a_sample_look_whole(ppubs, user):
    site = ppubs(records := weekly(10))
    user.harvest()
    user.wait_a_day()
    site.pages.records = records[3:] + weekly(2, last=date(2001, 1, 2), start=7_000_000)
    assert not user.harvest(fetch=5).complete
    assert user.harvest(fetch=None).complete
    assert user.hits == sorted(record.number for record in site.pages.records)


def test_a_sample_is_known_as_one(ppubs, user):
    ppubs(weekly(30) + weekly(2, start=7_000_000, title="A pump"))
    user.harvest(fetch=20)
    user.harvest("pump")
    (account,) = coverage(user.workspace, user.query("valve"))
    assert (account.reported, account.held, account.complete, account.fresh) == (30, 20, False, True)
    with user.workspace.store.read() as db:
        assert samples(db) == [account]


def test_what_a_source_was_not_sent_is_checked_here(ops, user):
    ops(
        weekly(2, office="EP", title="Ball and socket valve")
        + weekly(3, office="WO", start=2020000001, title="Ball valve")
    )
    text = '"ball" NEAR/1 ("valve" OR "tap")'
    assert user.harvest(text, "epo").fetched == 5
    assert len(match_ids(user.workspace, user.query(text))) == 3
    assert any("epo cannot search by" in note and "NEAR/1" in note for note in user.notes)


def test_a_source_that_can_hold_no_match_is_not_asked(user):
    outcome = user.harvest("valve office:EP")
    assert (outcome.status, outcome.reported, outcome.complete) == ("ok", 0, True)


def test_a_page_that_keeps_failing_holds_up_no_other_and_is_all_that_is_asked_again(ppubs, user, small_pages):
    site = ppubs(weekly(50))
    site.pages.before = lambda request: b'"start": 20' in request.body and (502, "Bad gateway")
    outcome = user.harvest(fetch=None)
    assert (outcome.status, outcome.reported, outcome.fetched, outcome.complete) == ("unreachable", 50, 40, False)
    site.pages.before = lambda request: None
    site.seen.clear()
    assert (user.harvest(fetch=None).fetched, starts(site)) == (50, [20])


@pytest.mark.parametrize(
    ("gone", "fetch"), [("inventionTitle", 1), ("datePublished", 5), ("applicationFilingDate", 30)]
)
def test_a_field_that_vanishes_is_a_changed_layout_and_stores_nothing(ppubs, user, gone, fetch):
    site = ppubs(weekly(30))
    site.pages.without = [gone]
    outcome = user.harvest(fetch=fetch)
    assert (outcome.status, outcome.fetched, user.numbers) == ("layout-changed", 0, [])
    site.pages.without = []
    assert user.harvest(fetch=fetch).fetched == fetch


def test_a_fill_rate_that_collapses_is_one_too_but_old_documents_may_be_bare(ppubs, user):
    site = ppubs(weekly(30))
    row = site.pages.row
    site.pages.row = lambda record: row(record) | ({"inventionTitle": None} if record.serial % 10 else {})
    assert "27 of 30 records lack the field 'title'" in user.harvest().message
    site.pages.records = weekly(30, last=date(1950, 1, 3))
    assert user.harvest().fetched == 30


def test_hits_that_are_counted_but_never_listed_are_not_no_hits(ppubs, user):
    site = ppubs(weekly(3))
    site.pages.depth = 0
    assert user.harvest().status == "layout-changed"
    site.pages.depth = 10
    assert user.harvest().fetched == 3
