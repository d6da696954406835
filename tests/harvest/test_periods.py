"""Counts by year for charts, and counts and lists by period for watches."""

from collections import Counter
from datetime import date

from patentsys.harvest.collector import collecting
from patentsys.harvest.years import yearly_counts
from patentsys.sources.epo import Epo
from tests.harvest.offices import Ppubs, Record, weekly


def test_yearly_counts_are_the_offices_own_and_are_kept(ppubs, ops, user):
    site = ppubs(records := weekly(300, a_week=2) + weekly(3, last=date(2019, 6, 4), start=7_000_000))
    other = ops(weekly(5, office="EP"))
    counts = yearly_counts(user.workspace, user.query("valve"), "published")
    assert (counts.source, counts.date, counts.earlier) == ("uspto", "published", 0)
    assert counts.counts == {2020: 0, 2021: 0} | Counter(record.published.year for record in records)
    assert [request.path[-6:] for request in site.seen[1:]] == ["counts"] * (1 + date.today().year - 2018)
    site.seen.clear()
    assert yearly_counts(user.workspace, user.query("valve"), "published") == counts
    assert (site.seen, other.seen, user.numbers) == ([], [], [])


def test_filing_stands_in_for_priority_and_a_period_bounds_the_years(ppubs, user):
    site = ppubs(records := weekly(300, a_week=1))
    counts = yearly_counts(user.workspace, user.query("valve filed:2019..2020"), "priority")
    filed = Counter(Ppubs.filed(record).year for record in records)
    assert (counts.date, counts.counts, len(site.seen)) == ("filed", {2019: filed[2019], 2020: filed[2020]}, 4)


def test_a_widened_query_is_never_counted(ppubs, user):
    site = ppubs(weekly(3))
    counts = yearly_counts(user.workspace, user.query("valve priority:2020"), "filed")
    assert (counts.source, counts.counts, counts.failure, site.seen) == (None, {}, None, [])
    assert "priority:2020-01-01..2020-12-31" in counts.cause


def test_a_failure_gives_no_curve_and_the_next_try_carries_on(ppubs, user):
    site = ppubs(weekly(300, a_week=1))
    site.pages.before = lambda request: b">=20220101" in request.body and (403, "<html>No</html>")
    counts = yearly_counts(user.workspace, user.query("valve"), "published")
    assert (counts.source, counts.counts, counts.failure) == (None, {}, "blocked")
    user.offline = True
    assert yearly_counts(user.workspace, user.query("valve"), "published").source is None
    user.offline, site.pages.before = False, lambda request: None
    site.seen.clear()
    assert sum(yearly_counts(user.workspace, user.query("valve"), "published").counts.values()) == 300
    assert len(site.seen) == 1 + len([2022, 2021, 2020, 2019])


def test_a_year_at_which_the_epo_stops_counting_is_counted_in_halves(ops, user):
    ops(weekly(Epo.count_limit + 400, a_week=200, office="EP"))
    counts = yearly_counts(user.workspace, user.query("valve published:2023..2024"), "filed", sources=["epo"])
    assert (counts.source, counts.date, counts.counts) == ("epo", "published", {2024: 10_400})


def test_a_watch_finds_what_is_new_by_period(ppubs, user):
    site = ppubs(weekly(40))
    recent = date(2024, 12, 20)
    user.harvest(fetch=None)
    site.pages.records += [Record(9_000_000, date(2025, 1, 7)), Record(7_000_000, date(2001, 1, 2))]
    with collecting(user.workspace, user.query("valve"), "uspto") as collector:
        assert (collector.count(), collector.held(), collector.coverage.complete) == (42, 40, False)
        assert collector.fetch_period(recent, None) == 0
        assert (collector.count(recent), collector.held(recent)) == (11, 11)
        assert (collector.count(None, date(2010, 1, 1)), collector.held(None, date(2010, 1, 1))) == (1, 0)
        collector.fetch_period(None, date(2010, 1, 1), 1)
    assert (user.harvest(fetch=None).status, len(user.hits)) == ("cached", 42)
    site.seen.clear()
    with collecting(user.workspace, user.query("valve"), "uspto") as collector:
        collector.fetch_period(recent, None)
        assert collector.count() == collector.held() == 42
    assert len(site.seen) == 4
