from datetime import date

import pytest

from patentsys.analysis.years import first_hidden_year, growth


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
    assert first_hidden_year(day, by) == year


def test_hidden_years_are_shaded_and_left_out_of_growth(put, patent, held):
    # The newest publication is of March 2020, so what was filed after September 2018 is not yet seen.
    put(*(patent(year) for year, many in {2015: 2, 2016: 4, 2017: 8, 2018: 1}.items() for _ in range(many)))
    trend = held.trends()
    assert trend.hidden_from == 2018
    assert [(g.rate, g.start, g.end) for g in trend.growth] == [(1.0, 2015, 2017)]
    (band,) = trend.plot()["layout"]["shapes"]
    assert (band["x0"], band["x1"]) == (2017.5, 2018.5)


def test_growth_needs_two_whole_years_and_spans_five_at_most():
    assert growth({2019: 5, 2020: 9}, 2019) == []
    assert growth({2015: 5, 2018: 9}, 2019) == []
    (rate,) = growth({2000: 1, 2014: 100, 2019: 3200}, 2019)
    assert (rate.rate, rate.start, rate.end) == (pytest.approx(1.0), 2014, 2019)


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
    assert [(line["name"], line["y"]) for line in trend.plot()["data"]] == [("widget", [1, 1]), ("gadget", [0, 2])]


def test_counts_follow_the_library_as_it_changes(put, patent, held, counts):
    assert held.trends().rows == []
    put(patent(2010))
    assert counts(held.trends()) == {2010: 1}
    put(patent(2010))
    assert counts(held.trends()) == {2010: 2}


def test_an_old_export_ends_where_it_ends_whatever_else_the_library_has(put, patent, held):
    put(*(patent(year) for year in (2014, 2015, 2015, 2016, 2016, 2016, 2016, 2017)), source="export")
    put(patent(2022, title="Gadget"), source="office")
    assert [(g.rate, g.start, g.end) for g in held.trends("widget").growth] == [(1.0, 2014, 2016)]
    assert [(g.rate, g.end) for g in held.trends("widget", where={"year": "..2015"}).growth] == [(1.0, 2015)]


def test_a_thin_tail_of_old_years_is_off_the_chart_and_in_the_rows(put, patent, held, counts):
    put(patent(1900), *(patent(2010) for _ in range(60)))
    trend = held.trends()
    layout = trend.plot()["layout"]
    assert counts(trend) == {1900: 1, 2010: 60}
    assert layout["xaxis"]["range"][0] > 1979 and "1900" in layout["annotations"][0]["text"]
