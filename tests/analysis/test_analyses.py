from xml.etree import ElementTree

import numpy as np
import pytest

from patentsys.analysis.citations import pagerank
from patentsys.analysis.selection import Selection


def test_a_family_counts_once_for_an_assignee_however_it_is_spelt(put, patent, held, counts):
    put(
        patent(assignees=["Example Solar Co., Ltd."], family="docdb:1"),
        patent(assignees=["EXAMPLE SOLAR CO LTD [JP]", "Other Works"], family="docdb:1"),
        patent(assignees=["Example Solar Co., Ltd.", "Example Solar Inc"]),
        patent(assignees=["Individual"]),
        patent(assignees=["Unknown"]),
    )
    trend = held.trends(by="assignee")
    assert counts(trend) == {"Example Solar Co., Ltd.": 2, "Other Works": 1}
    assert trend.notes == ["With no assignee: 2 of 4 families."]
    assert counts(held.trends(by="assignee", count="documents"))["Example Solar Co., Ltd."] == 3


def test_an_inventor_is_one_in_any_order_and_case(put, patent, held, counts):
    names = ["Jane Doe", "Jane Doe", "DOE JANE [US]", "Doe; Jane", "Jane A. Doe", "王明", "明王", "请求不公布姓名"]
    put(*(patent(inventors=[name]) for name in names))
    assert counts(held.trends(by="inventor")) == {"Jane Doe": 4, "Jane A. Doe": 1, "王明": 1, "明王": 1}
    assert held.trends(where={"inventor": "doe, jane"}).total == 4


def test_classes_at_each_level(put, patent, held, counts):
    put(
        patent(cpc=["H04L9/32", "H04L9/08"]),
        patent(cpc=["H04L90/00", "H04W4/00"]),
        patent(cpc=["H04L"], ipc=["G06F3/00"]),
    )
    assert counts(held.trends(by="cpc")) == {"H04L": 3, "H04W": 1}
    assert counts(held.trends(by="cpc", level="section")) == {"H": 3}
    assert counts(held.trends(by="cpc", level="group")) == {"H04L9": 1, "H04L90": 1, "H04W4": 1}
    assert counts(held.trends(by="ipc")) == {"G06F": 1}
    assert held.trends(where={"cpc": "h04l 9"}).total == 1
    assert [(row.key, row.count) for row in held.classes(Selection(), "H04L9")] == [("H04L9/08", 1), ("H04L9/32", 1)]
    assert [row.key for row in held.classes(Selection())] == ["H"]


@pytest.mark.parametrize(("old", "new"), [("H01L31", "H10F"), ("H01L51", "H10K")])
def test_a_chart_on_a_moved_class_points_to_the_other(put, patent, held, old, new):
    put(patent(title="Old", cpc=[f"{old}/04"]), patent(title="New", cpc=[f"{new}10/00"]))
    for text in ("old", "new"):
        for by in ("cpc", "classes"):
            trend = held.trends(text, by=by)
            assert all(row.name for row in trend.rows if len(row.key) <= 4)
            assert f"{old} to {new}" in " ".join(trend.notes)
    for trend in (held.trends(f"cpc:{old}"), held.trends(f"cpc:{new}"), held.trends(where={"cpc": old})):
        assert f"{old} to {new}" in " ".join(trend.notes)


def test_risers_and_entrants(put, patent, held):
    # The data ends in March 2020, so the periods are 2012-2014 and 2015-2017.
    years = {"Riser": [2013, 2015, 2016, 2017], "Faller": [2012, 2013, 2016], "Back": [2001, 2016], "New": [2015, 2017]}
    put(*(patent(year, assignees=[name]) for name, its in (years | {"Late": [2018]}).items() for year in its))
    risers, entrants = held.trends(by="risers"), held.trends(by="entrants")
    assert risers.periods == ["2012..2014", "2015..2017"]
    assert [(row.key, row.before, row.count) for row in risers.rows] == [("Riser", 1, 3)]
    assert [(row.key, row.count) for row in entrants.rows] == [("New", 2)]


def test_nobody_rises_only_because_the_data_or_the_query_begins_late(put, patent, held):
    put(*(patent(year, assignees=["Steady"]) for year in range(2014, 2019)))
    assert held.trends(by="risers").rows == []
    put(*(patent(year, assignees=["Steady"]) for year in range(2005, 2014)))
    assert held.trends("priority:2014..", by="risers").rows == []


def test_a_term_emerges_by_its_share_and_not_by_the_growth_of_the_field(put, patent, held):
    titles = {(2013, "Silicon wafer"): 10, (2016, "Silicon wafers"): 12, (2016, "Method for perovskite layers"): 9}
    put(patent(2001), patent(2018))
    put(*(patent(year, title=title) for (year, title), many in titles.items() for _ in range(many)))
    assert [(row.key, row.before, row.count) for row in held.trends(by="terms").rows] == [("perovskite layer", 0, 9)]
    assert held.trends(where={"term": "Silicon Wafers"}).total == 22
    assert held.trends(where={"term": "wafer perovskite"}).total == 0


def test_concentration_counts_a_shared_family_once(put, patent, held):
    put(*(patent(assignees=list(owners)) for owners in ("X", "X", "XY", "Y", "Z", "")))
    assert [(r.key, r.count, r.share) for r in held.trends(by="concentration").rows] == [
        (1, 3, 0.6),
        (2, 4, 0.8),
        (3, 5, 1),
    ]


def test_co_assignees_for_pajek_and_gephi(put, patent, held, tmp_path):
    odd = 'Q "R" & <S> é'
    put(*(patent(assignees=owners) for owners in (["X", odd], [odd, "X"], ["X", "Y"], ["Z"])))
    trend = held.trends(output=tmp_path / "n.net")
    assert [(link.source, link.target, link.count) for link in trend.links] == [(odd, "X", 2), ("X", "Y", 1)]
    pajek = ["*Vertices 3", '1 "X"', "2 \"Q 'R' & <S> é\"", '3 "Y"', "*Edges", "2 1 2", "1 3 1"]
    assert (tmp_path / "n.net").read_text("utf-8").splitlines() == pajek
    held.trends(output=tmp_path / "n.gexf")
    graph = ElementTree.parse(tmp_path / "n.gexf")
    assert [node.get("label") for node in graph.iterfind(".//{*}node")] == ["X", odd, "Y"]
    assert [edge.get("weight") for edge in graph.iterfind(".//{*}edge")] == ["2", "1"]


def test_an_inventor_among_the_applicants_is_no_partner(put, patent, held):
    put(patent(assignees=["X Inc", "DOE JANE", "Y Inc"], inventors=["Jane Doe"]))
    assert [(link.source, link.target) for link in held.trends(by="network").links] == [("X Inc", "Y Inc")]


def test_citations_are_between_families_from_anywhere_in_the_library(put, patent, held, counts, tmp_path):
    put(
        patent(2001, "US6000001B1", family="docdb:1"),
        patent(2002, "EP1000001A1", title="Gadget", family="docdb:1", cited=["US6000001"]),  # of its own family
        patent(2005, "US6000002B1", family="docdb:2", cited=["US6000001", "EP1000001A1"]),
        patent(2006, "US6000003B1", family="docdb:2", cited=["US6000001B1"]),
        patent(2007, "US6000004B1", title="Gadget", cited=["EP1000001", "US6000003A", "US5999999"]),
    )
    assert counts(held.trends("widget", by="citations")) == {"US6000001B1": 2, "US6000002B1": 1}
    assert counts(held.trends("widget", by="citations", count="documents")) == {"US6000001B1": 3, "US6000003B1": 1}
    held.trends(by="citations", output=tmp_path / "c.net")
    assert (tmp_path / "c.net").read_text().splitlines()[4:] == ["*Arcs", "2 1 1", "3 1 1", "3 2 1"]


def test_a_number_that_two_documents_share_is_cited_by_its_kind(put, patent, held, counts):
    put(patent(number="JP3000001B2"), patent(number="JP3000001U"), patent(cited=["JP3000001U"]))
    assert counts(held.trends(by="citations")) == {"JP3000001U": 1}


def test_pagerank_solves_its_equations():
    citing, cited = np.array([0, 1, 2, 2, 3]), np.array([1, 2, 0, 4, 2])
    moves = np.full((5, 5), 0.2)  # 4 cites nothing
    moves[:, :4] = 0
    moves[cited, citing] = [1, 1, 0.5, 0.5, 1]
    assert pagerank(5, citing, cited) == pytest.approx(
        np.linalg.solve(np.eye(5) - 0.85 * moves, np.full(5, 0.15)), abs=1e-5
    )


def test_a_second_click_undoes_the_first_and_a_year_replaces_a_year():
    first = Selection().clicked({"year": 2020, "office": "ep"})
    assert first.filters == (("year", "2020"), ("office", "EP"))
    assert first.clicked({"office": "EP"}).filters == (("year", "2020"),)
    assert first.clicked({"year": 2021}).filters == (("office", "EP"), ("year", "2021"))


def test_facets_and_the_documents_behind_them(put, patent, held):
    ids = put(patent(2010, "EP1000000A1", family="docdb:1"), patent(2011, family="docdb:1"), patent(2012)).ids
    european = Selection(filters={"office": "EP"})
    assert held.selected_ids(european) == ids[:2]
    assert held.selected_ids(Selection(count="documents", filters={"office": "EP"})) == ids[:1]
    assert [(row.key, row.count) for row in held.facets(european)["office"]] == [("EP", 1), ("US", 1)]
    years = held.dashboard(Selection(filters={"year": "2011.."})).charts["year"]
    assert ([row.key for row in years.rows], years.chosen) == ([2010, 2012], [2012])


def test_a_filter_finds_an_assignee_by_any_spelling(put, patent, held):
    put(
        *(patent(assignees=[name]) for name in ("Example Solar Co., Ltd.", "EXAMPLE SOLAR CO LTD [JP]", "Example Wind"))
    )
    spellings = ("Example Solar Co., Ltd.", "EXAMPLE SOLAR CO LTD [JP]", "example solar", "example")
    assert [held.trends(where={"assignee": name}).total for name in spellings] == [2, 2, 2, 0]


def test_a_judgement_changes_the_counts(put, patent, held):
    put(patent(number="US6000001"), patent())
    assert held.trends("widget").total == 2
    held.mark("widget", "US6000001", relevant=False)
    assert held.trends("widget").total == 1
