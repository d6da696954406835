from datetime import date

import pytest

from patentsys.analysis.growth import growth, whole_years
from patentsys.analysis.values import Growth


@pytest.fixture
def filings(put, patent):
    """After one old document, so that the data begins long before."""
    return lambda counts, **how: put(
        patent(1990), *(patent(year) for year, many in counts.items() for _ in range(many)), **how
    )


def test_a_family_is_dated_by_its_earliest_member_even_one_that_does_not_match(put, patent, held, counts):
    put(patent(2010, title="Gadget", family="docdb:1"), patent(2013, family="docdb:1"), patent(2013))
    assert counts(held.trends("widget")) == {2010: 1, 2013: 1}
    assert counts(held.trends("widget", count="documents")) == {2013: 2}
    assert counts(held.trends("widget", date="published")) == {2012: 1, 2015: 1}


def test_fallbacks_and_undated_documents_are_counted_and_stated(put, patent, held, counts):
    put(patent(2010), patent(2011, priority=None), patent(2012, priority=None, filed=None), patent(None))
    trend = held.trends()
    assert counts(trend) == {2010: 1, 2011: 1, 2014: 1}
    assert (trend.total, trend.fallbacks, trend.undated) == (4, 2, 1)
    assert "priority date: 2 families" in " ".join(trend.notes)
    assert "no priority date: 1 family" in " ".join(trend.notes)
    filed = held.trends(date="filed")
    assert (counts(filed), filed.fallbacks, filed.undated) == ({2010: 1, 2011: 1}, 0, 2)


def test_documents_with_no_known_family_are_stated(put, patent, held):
    put(patent(family="docdb:1"), patent(family="docdb:1"), patent(), patent())
    assert "may repeat an invention: 2." in " ".join(held.trends().notes)
    assert "invention" not in " ".join(held.trends(count="documents").notes)


def test_judgements_and_predictions_that_shape_a_count_are_stated(put, patent, held):
    put(*(patent(number=f"US800000{serial}B2") for serial in (1, 2, 3, 4)))
    held.mark("widget", ["US8000001B2"], relevant=False)
    with held._workspace.store.write() as db:
        db.execute(
            """INSERT INTO predictions BY NAME SELECT topic, id AS patent_id, number = 'US8000004B2' AS relevant
               FROM patents, judgements"""
        )
    trend = held.trends("widget", by="office")
    assert trend.total == 1
    assert "By judgement: 0 documents counted, and 1 left out." in trend.notes
    assert "By screening's prediction: 1 document counted, and 2 left out." in trend.notes


def test_a_family_falls_back_only_if_that_gives_its_date(put, patent, held):
    put(patent(2010, family="docdb:1"), patent(2012, priority=None, family="docdb:1"))
    put(patent(2012, family="docdb:2"), patent(2010, priority=None, family="docdb:2"))
    assert held.trends().fallbacks == 1


@pytest.mark.parametrize(
    ("day", "by", "year"),
    [
        (date(2027, 1, 2), "priority", 2025),
        (date(2026, 6, 29), "filed", 2024),
        (date(2026, 6, 30), "filed", 2025),
        (date(2026, 6, 30), "published", 2026),
        (date(2026, 12, 31), "published", 2027),
    ],
)
def test_the_years_that_are_still_filling_up(day, by, year):
    assert whole_years("published", date.min, day, by).stop == year


def test_hidden_years_are_shaded_and_left_out_of_growth(filings, held):
    # The newest publication is of March 2020, so what was filed after September 2018 is not yet seen.
    filings({2015: 10, 2016: 20, 2017: 40, 2018: 1})
    trend = held.trends()
    assert trend.hidden_from == 2018
    assert trend.growth == [Growth(1.0, 2015, 2017, 70)]
    (band,) = trend.plot()["layout"]["shapes"]
    assert (band["x0"], band["x1"]) == (2017.5, 2018.5)


def test_growth_is_fitted_to_the_last_six_whole_years():
    doubling = {2000: 9000} | {2014 + step: 100 * 2**step for step in range(7)}
    assert growth(doubling, range(2020)) == [Growth(1.0, 2014, 2019, 6300)]
    # The two ends alone would say that it doubles.
    (rate,) = growth({2014: 1, 2015: 200, 2016: 200, 2017: 200, 2018: 200, 2019: 32}, range(2020))
    assert 0 < rate.rate < 0.04
    assert growth({2015: 30, 2017: 30, 2019: 30}, range(2020)) == [Growth(0.0, 2015, 2019, 90)]


@pytest.mark.parametrize(
    "counts", [{2017: 7, 2018: 14, 2019: 28}, {2018: 100, 2019: 200}, {2016: 100, 2017: 100, 2018: 100}, {}]
)
def test_no_growth_rests_on_few_documents_or_years(counts):
    assert growth(counts, range(2020)) == []


@pytest.mark.parametrize(
    ("text", "by", "start", "end"),
    [
        ("published:..2016", "priority", 2009, 2014),  # all is published two years on, so 2015 and 2016 have none
        ("published:2013-06-01..2018-02-28", "published", 2014, 2017),
        ("filed:2010..2015", "priority", 2010, 2014),
        ("priority:2010..2016", "published", 2012, 2016),
    ],
)
def test_years_that_the_querys_dates_cut_into_are_left_out_of_growth(filings, held, text, by, start, end):
    filings(dict.fromkeys(range(2008, 2020), 20))
    (rate,) = held.trends(text, date=by).growth
    assert (rate.rate, rate.start, rate.end) == (0, start, end)


def test_the_grants_of_one_week_show_no_growth(put, patent, held):
    put(*(patent(year, published=date(2024, 1, 2)) for year in range(2016, 2023) for _ in range(3 * (year - 2015))))
    trend = held.trends()
    assert trend.growth == [] and "Before 2023 the counts are incomplete" in " ".join(trend.notes)


def test_applications_against_grants(put, patent, held):
    put(patent(2010, "EP1000000A1"), patent(2010, "EP1000000B1"), patent(2010, "US20120000001A1"))
    rows = held.trends(by="stage", count="documents").rows
    assert [(row.series, row.key, row.count) for row in rows] == [("application", 2010, 2), ("grant", 2010, 1)]


def test_queries_on_one_chart(put, patent, held):
    put(patent(2010), patent(2011), patent(2011, title="Gadget"), patent(2011, title="Gadget"))
    trend = held.trends("widget", versus=["gadget"])
    assert [(r.series, r.key, r.count) for r in trend.rows] == [
        ("widget", 2010, 1),
        ("widget", 2011, 1),
        ("gadget", 2011, 2),
    ]
    assert "no office has been asked" in " ".join(trend.notes)
    assert [(line["name"], line["y"]) for line in trend.plot()["data"]] == [("widget", [1, 1]), ("gadget", [0, 2])]


def test_counts_follow_the_library_as_it_changes(put, patent, held, counts):
    assert held.trends().rows == []
    put(patent(2010))
    assert counts(held.trends()) == {2010: 1}
    put(patent(2010))
    assert counts(held.trends()) == {2010: 2}


def test_an_old_export_ends_where_it_ends_whatever_else_the_library_has(filings, put, patent, held):
    filings({2013: 10, 2014: 20, 2015: 40, 2016: 80, 2017: 10}, source="export")
    put(patent(2022, title="Gadget"), source="office")
    assert [(g.rate, g.start, g.end) for g in held.trends("widget").growth] == [(1.0, 2013, 2016)]
    assert [(g.rate, g.end) for g in held.trends("widget", where={"year": "..2015"}).growth] == [(1.0, 2015)]


def test_a_thin_tail_of_old_years_is_off_the_chart_and_in_the_rows(put, patent, held, counts):
    put(patent(1900), *(patent(2010) for _ in range(60)))
    trend = held.trends()
    layout = trend.plot()["layout"]
    assert counts(trend) == {1900: 1, 2010: 60}
    assert layout["xaxis"]["range"][0] > 1979 and "1900" in layout["annotations"][0]["text"]
