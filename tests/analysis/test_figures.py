import json

import pytest

from patentsys import Library
from patentsys.analysis.dashboard import ANALYSES
from patentsys.analysis.selection import Selection
from patentsys.analysis.values import Cited
from patentsys.cli.analysing import trends
from patentsys.demo.corpus import patents
from patentsys.store.adding import add


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("varied"), offline=True) as library:
        with library._workspace.store.write() as db:
            add(db, patents()[::2], "test")
        yield library


@pytest.mark.parametrize("count", ["families", "documents"])
@pytest.mark.parametrize("filters", [{}, {"cpc": "H"}])
def test_a_click_on_any_mark_leaves_what_the_mark_counted(varied, count, filters):
    selection = Selection(count=count, filters=filters)
    for chart in varied.dashboard(selection).charts.values():
        drawn = [mark for trace in chart.plot()["data"] for mark in trace["customdata"]]
        for row in [*chart.rows[:2], *chart.rows[-1:]]:
            if (mark := chart.filter_of(row)) and mark != filters:
                assert mark in drawn
                left = varied.trends(count=count, where=selection.clicked(mark).filters).total
                assert left == (1 if isinstance(row, Cited) else row.count), (chart.by, row)


@pytest.mark.parametrize("by", ANALYSES)
def test_each_analysis_is_a_valid_figure_that_names_its_unit_and_date(varied, by):
    trend = varied.trends(by=by)
    figure = trend.figure()
    assert trend.rows and figure.data
    assert "families" in figure.layout.title.subtitle.text and "priority" in figure.layout.title.subtitle.text
    assert {trace.type for trace in figure.data} <= {"bar", "scatter", "treemap"}  # none of which needs the network


def test_an_empty_library_gives_every_chart_with_its_reason(held):
    charts = held.dashboard().charts.values()
    assert {(len(c.rows), len(c.plot()["data"]), c.notes[0]) for c in charts} == {
        (0, 0, "Nothing in the library matches.")
    }


def test_patent_text_stays_text(put, patent, held):
    name = "<a href=x>$a$ %{y}"
    fields = {"title": name, "assignees": [name, "Plain"], "inventors": [name + " Jr"], "cpc": ["H04L9/32"]}
    put(
        patent(2001),
        patent(2013, "US6000001", **fields),
        *(patent(year, cited=["US6000001"], **fields) for year in (2016, 2016, 2018)),
    )
    charts = held.dashboard().charts
    for by in ("assignee", "inventor", "assignee-year", "assignee-cpc", "risers", "network", "citations", "pagerank"):
        plot = charts[by].plot()
        text = json.dumps([plot["layout"], *(trace | {"customdata": None} for trace in plot["data"])])
        assert "&lt;a href=x&gt;&#36;a&#36; %{y}" in text
        assert "<a" not in text and "$" not in text and "template" not in text


def test_an_office_that_the_map_lacks_still_gets_a_tile(put, patent, held):
    put(patent(number="ZZ1234567A1"), patent(number="EP1000000A1"))
    (tiles,) = held.trends(by="map").plot()["data"]
    assert [text for text in tiles["text"] if text] == ["EP", "ZZ"]


def test_the_command_offers_every_analysis():
    assert set(next(option for option in trends.params if option.name == "by").type.choices) == set(ANALYSES)


def test_a_trend_shows_in_a_notebook_as_its_chart(put, patent, held, monkeypatch):
    import plotly.io

    monkeypatch.setattr(plotly.io.renderers, "default", "plotly_mimetype")
    monkeypatch.setattr(plotly.io.renderers, "render_on_display", True)
    put(patent(2010))
    assert held.trends()._repr_mimebundle_()["application/vnd.plotly.v1+json"]["data"][0]["x"] == [2010]


def test_long_names_stay_apart_on_an_axis(put, patent, held):
    names = [f"Fictional Research Institute for the Study of {subject}" for subject in ("Tides", "Winds")]
    put(patent(assignees=names))
    assert [text[-5:] for text in held.trends(by="assignee").plot()["layout"]["yaxis"]["ticktext"]] == [
        "Tides",
        "Winds",
    ]
