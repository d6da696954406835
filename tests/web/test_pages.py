import csv
import io
import json
import re
from threading import Event
from urllib.parse import quote

import pytest

from patentsys.records import make_patent

SOLAR = "?q=solar+cell"
PAGES = ["/", "/search", "/dashboard", "/classes", "/watches", "/document/US9000026B2"]


def rows(reply):
    return list(csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig"))))


def test_pages_list_each_family_once(visitor):
    first = visitor.page("/search" + SOLAR)
    second = visitor.page(first.all("//a[@rel='next']/@href")[0])
    listed = first.numbers + second.numbers
    assert (first.heading, len(first.numbers), len(set(listed)), len(listed)) == ("26 families", 20, 26, 26)
    assert len({"US9000001B2", "EP2000001A1"} & set(listed)) == 1
    assert "Same family" in first.text + second.text
    assert not second.all("//a[@rel='next']")
    assert visitor.page(f"/search{SOLAR}&count=documents").heading == "27 documents"
    assert "The list ends before page 9" in visitor.page(f"/search{SOLAR}&page=9").text


def test_with_no_query_the_newest_come_first(visitor):
    assert visitor.page("/search").numbers[:3] == ["US9000027B2", "US9000026B2", "US9000025B2"]


def test_a_chip_leaves_its_term_out_and_puts_it_back(visitor):
    (remove,) = visitor.page("/search" + SOLAR).all("//a[@aria-label='Leave out photovoltaic cell']/@href")
    without = visitor.page(remove)
    assert without.heading == "25 families"
    assert visitor.page(without.all("//a[@aria-label='Put back photovoltaic cell']/@href")[0]).heading == "26 families"


def test_a_facet_leaves_what_it_counts(visitor):
    (facet,) = visitor.page("/search" + SOLAR).all("//aside//a[contains(., 'Birch')]")
    assert facet[1].text == "10"
    assert sorted(visitor.page(facet.get("href")).numbers) == [f"US90000{serial}B2" for serial in range(16, 26)]


def test_synonyms_are_highlighted(visitor):
    assert "Photovoltaic cell" in visitor.page(f"/search{SOLAR}&year=2014").texts("//h2//mark")


def test_an_excerpt_reaches_a_hit_far_into_the_text(put, visit):
    from patentsys.records import make_patent

    put(make_patent("US9100000B2", abstract="Some filler. " * 60 + "It has a flywheel. " + "More filler. " * 60))
    page = visit().page("/search?q=flywheel")
    (excerpt,) = page.texts("//p[@class='excerpt']")
    assert page.texts("//mark") == ["flywheel"]
    assert (excerpt[0], excerpt[-1], len(excerpt) < 300) == ("…", "…", True)


def test_a_document_shows_its_claims_and_relatives(visitor):
    page = visitor.page("/document/US 9,000,001" + SOLAR)
    beside = "//section[starts-with(h2, '{}')]//p[@class='meta']/span[1]".format
    assert page.texts("//ul[contains(@class, 'claims')]/li") == ["1. A solar cell with a grid."]
    assert page.texts(beside("Family")) == ["EP2000001A1"]
    assert page.texts(beside("Cited by")) == ["US9000002B2"]
    similar = page.texts("//section[starts-with(h2, 'Similar')]//li/a")
    assert [title[:17] for title in similar] == ["Solar cell number"] * 6
    assert "Not in your library US5000000A" in visitor.page("/document/US9000002B2").text


def test_a_judgement_counts_and_can_be_taken_back(visitor):
    judged = {"document": "US9000002B2", "back": "/search" + SOLAR}
    page = visitor.press("/mark" + SOLAR, verdict="irrelevant", **judged)
    assert page.heading == "25 families"
    assert page.all("//details[@id='set-aside']//button[@aria-pressed='true']/@value") == ["none"]
    assert visitor.press("/mark" + SOLAR, verdict="none", **judged).heading == "26 families"


def test_a_family_is_set_aside_and_brought_back_whole(visitor):
    def press(page, verdict):
        (form,) = page.all("//form[@class='judge'][input/@value='US9000001B2']")
        return visitor.press(form.action, **dict(form.form_values()), verdict=verdict)

    page = press(visitor.page(f"/search{SOLAR}&assignee=Alder+Solar+Inc"), "irrelevant")
    assert page.heading == "14 families"
    assert "15 families 16 documents" in press(page, "none").text


def test_classes_drill_down_and_up(visitor):
    page = visitor.page("/classes")
    assert dict(zip(page.texts("//b"), page.texts("//td/a"), strict=True)) == {"H": "15", "C": "10", "F": "1", "G": "1"}
    for code in ("H", "H02", "H02S"):
        page = visitor.page(page.all(f"//a[b='{code}']/@href")[0])
    assert dict(zip(page.texts("//b"), page.texts("//td/a"), strict=True)) == {"H02S40": "13", "H02S20": "2"}
    assert page.all("//ol[contains(@class, 'crumbs')]//@href") == ["/classes", "/classes?cpc=H", "/classes?cpc=H02"]
    assert "H10F" in visitor.page("/classes?cpc=H01L31").text


def test_a_click_becomes_an_address_and_a_second_undoes_it(visitor):
    click = "&click=" + quote(json.dumps({"year": 2013}))
    assert visitor.client.get(f"/dashboard{SOLAR}{click}").location == f"/dashboard{SOLAR}&year=2013"
    assert visitor.client.get(f"/dashboard{SOLAR}&year=2013{click}").location == "/dashboard" + SOLAR


def test_every_chart_of_the_library_is_on_the_dashboard(visitor, library):
    from patentsys.analysis.selection import Selection

    page = visitor.page(f"/dashboard{SOLAR}&versus=heat+pump")
    for chart in library.dashboard(Selection("solar cell"), ["heat pump"]).charts.values():
        assert chart.title in page.text
    assert page.texts("//dd[@class='value']")[:2] == ["26", "27"]


def test_a_document_with_no_text_has_a_page(visitor, put):
    put(make_patent("US8000001B2"))
    assert "US8000001B2" in visitor.page("/document/US8000001").text


def test_a_few_families_give_no_growth(visitor):
    assert "Growth a year–too few" in visitor.page("/dashboard" + SOLAR).text


def test_a_source_that_failed_is_named_on_later_pages(visitor, cli):
    cli("query", "solar cell"), cli("query", "windmill")
    for address in ("/dashboard" + SOLAR, "/search" + SOLAR, "/search?q=windmill"):
        assert "The source uspto could not be reached" in visitor.page(address).text


def test_a_sample_is_marked_and_takes_its_years_from_the_office(visit, cli):
    cli("trends", "fuel cell", "--demo", "--fetch", 10)
    page = visit(demo=True).page("/dashboard?q=fuel+cell")
    assert "These counts are incomplete. Sample: 10 of" in page.text
    assert page.all("//section[@id='chart-totals']")
    assert not page.all("//*[@id='rows-totals']//a")
    assert page.texts("//section[@id='chart-year']/header/span") == ["Incomplete"]


def test_exports_follow_the_filters(visitor):
    documents = rows(visitor.client.get(f"/export/patents.csv{SOLAR}&year=2010"))
    assert sorted(row["number"] for row in documents) == ["EP2000001A1", "US9000001B2"]
    years = rows(visitor.client.get(f"/export/charts/year.csv{SOLAR}&cpc=C23C"))
    assert [tuple(row.values()) for row in years] == [("2013", "9"), ("2014", "1")]
    assert visitor.client.get("/export/charts/none.csv").status_code == 404


@pytest.mark.parametrize("suffix", ["xlsx", "jsonl", "parquet"])
def test_each_format_can_be_read_back(visitor, suffix, tmp_path, cli):
    file = tmp_path / f"got.{suffix}"
    file.write_bytes(visitor.client.get(f"/export/patents.{suffix}{SOLAR}&year=2013").data)
    assert cli("import", file, "--home", tmp_path / "other", "--format", "json").json["added"] == 9


def test_markup_in_patents_and_queries_stays_text(visitor, markup):
    for address in [
        *PAGES,
        "/dashboard/documents",
        "/search?year=2014",
        "/search?q=" + quote('"<img src=x>"'),
        "/search?assignee=<img>",
    ]:
        page = visitor.page(address)
        assert not page.all("//img | //a[@href='/x'] | //script[not(@src)]"), address
    assert markup in visitor.page("/document/US9000026B2").heading


def test_reading_sends_nothing(office, visitor):
    for path in [*PAGES, "/export/report.html", "/export/patents.csv", "/watches/feed.atom"]:
        assert visitor.client.get(f"{path}?q=solar+cell+zeolite+membrane&versus=heat+pump").status_code == 200
    assert "is not in your library" in visitor.page("/document/US5000000A", 404).heading
    assert office == []


def test_a_failed_source_is_never_no_hits(office, visit):
    page = visit().press("/fetch" + SOLAR, back="/search" + SOLAR)
    assert "not completed" in page.text
    assert "The source uspto" in page.texts("//*[@role='alert']")[0]
    assert any(path.startswith("/USPTO") for path in office)


def test_an_office_that_has_nothing_is_told_from_one_that_was_not_asked(visit):
    visitor = visit(demo=True)
    assert "the offices may well have more" in visitor.page("/search?q=zeppelin").text
    assert "demo reported no match" in visitor.press("/fetch?q=zeppelin", back="/search?q=zeppelin").text


def test_offline_there_is_no_fetching(office, visit):
    visitor = visit(offline=True)
    assert "Fetch from offices" not in visitor.page("/search" + SOLAR).text
    assert "--offline" in visitor.press("/fetch" + SOLAR, 409).text
    assert office == []


def test_a_running_job_shows_its_progress_and_bars_another(visit):
    visitor, finish = visit(), Event()
    job = visitor.desk.start("Fetching “wind”", lambda _: finish.wait() and [])
    job.progress("uspto", 1200, 4000)
    try:
        assert "uspto1,200 of 4,000" in visitor.page("/").text
        assert "1,200 of 4,000" in visitor.client.get(f"/jobs/{job.id}").text
        assert visitor.client.post("/fetch" + SOLAR, headers={"Origin": "http://localhost"}).status_code == 409
    finally:
        finish.set()


def test_a_stopped_fetch_says_so_and_carries_on(visit):
    visitor, go = visit(demo=True), Event()
    job = visitor.desk.start("Fetching", lambda library: go.wait() and library.query("fuel cell").sources)
    visitor.client.post(f"/jobs/{job.id}/stop", headers={"Origin": "http://localhost"})
    go.set()
    assert "Stopped. What was stored is kept" in visitor.press(f"/jobs/{job.id}/stop").text
    page = visitor.press("/fetch?q=fuel+cell", back="/search?q=fuel+cell")
    assert re.search(r"demo reports (\d+), of which \1 are held", page.text)


def test_a_syntax_error_points_at_its_place(visitor):
    page = visitor.page("/search?q=" + quote("solar) cell"), 400)
    assert page.texts("//pre/mark") == [")"]
    assert page.all("//input[@id='q']/@value") == ["solar) cell"]
    assert "to compare with" in visitor.page(f"/dashboard{SOLAR}&versus=a)", 400).text


@pytest.mark.parametrize(
    "asked",
    [
        "page=0",
        "page=x",
        "count=things",
        "date=soon",
        "year=MMXX",
        "cpc=!",
        "click=[1]",
        "click={",
        'click={"term":"\\ud800"}',
        "drill=?",
    ],
)
def test_a_wrong_address_is_explained(visitor, asked):
    assert visitor.page(f"/dashboard?{asked}", 400).texts("//*[@role='alert']")


@pytest.mark.parametrize("path", ["/search", "/dashboard", "/classes"])
def test_nothing_to_show_says_why(visitor, path):
    assert visitor.page(path + "?q=zeppelin").texts("//h1")[-1] == "Nothing in your library matches"
    assert visitor.page(f"{path}{SOLAR}&year=1999").texts("//h1")[-1] == "Nothing passes all these filters"


@pytest.mark.parametrize("path", ["/", "/search", "/dashboard", "/classes"])
def test_an_empty_library_says_how_to_fill_it(visit, path):
    assert "patentsys import FILE" in visit().page(path).text


def test_the_demo_is_marked_on_every_page(visit):
    client = visit(demo=True).client
    for path in [*PAGES, "/nowhere", "/search?q=(", "/export/report.html"]:
        assert "names here are fictional" in client.get(path).text, path
