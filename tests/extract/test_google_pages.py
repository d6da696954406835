import re
from datetime import date

import pytest

from patentsys.extract.pages import read_page
from tests.extract.plain import assert_same_citations, day, distinct, every, first, samples, squeezed, words


def in_english(markup):
    return squeezed(words(re.sub(r'(?s)<span class="google-src-text">.*?</span>', "", markup)))


@pytest.mark.parametrize("name", samples("sources/google/detail_*.html"))
def test_page(shared, read_file, name):
    raw = (shared / name).read_text("utf-8")
    page = read_page(raw.encode(), "google")
    [patent] = page.patents
    assert read_file(raw.encode()) == ([patent], [])
    front = raw[: raw.index("<h2>Links</h2>")]

    def section(name):
        return first(rf'<section itemprop="{name}".*?<div itemprop="content" html>(.*?)</section>', raw)

    def rows(name):
        return every(rf'<tr itemprop="{name}".*?"publicationNumber">(.*?)<.*?itemprop="title">(.*?)</td>', raw)

    assert patent.number == first(r"detail_(.*)\.html", name)
    assert patent.title == words(first(r'<meta name="DC.title" content="(.*?)">', raw))
    assert squeezed(patent.abstract) == in_english(section("abstract"))
    for field, itemprop in (("published", "publicationDate"), ("filed", "filingDate"), ("priority", "priorityDate")):
        assert getattr(patent, field) == day(first(rf'<time itemprop="{itemprop}" datetime="(.*?)"', front))
    assert patent.inventors == distinct(map(words, every(r'<dd itemprop="inventor" repeat>(.*?)<', front)))
    assert patent.assignees == [words(name) for name in every(r'<dd itemprop="assigneeOriginal" repeat>(.*?)<', front)]
    leaves = [
        item for item in raw.split('<li itemprop="classifications"') if 'itemprop="Leaf"' in item.split("</li>")[0]
    ]
    assert patent.cpc == distinct(first(r'"Code">(.*?)<', item) for item in leaves)
    assert patent.family == "docdb:" + first(r"<h2>ID=(\d+)", raw)
    assert patent.application == re.sub(
        r"\.[\dX]A$|\W|A$", "", first(r'<dd itemprop="applicationNumber">(.*?)<', front)
    )
    assert patent.application not in patent.priorities

    assert len(patent.claims) == int(first(r'Claims \(<span itemprop="count">(\d+)', raw) or 20)
    for claim in patent.claims:
        assert re.match(r"\d+\s?[.-]", claim)
        assert squeezed(claim.split(".", 1)[1]) in in_english(section("claims"))

    assert_same_citations(patent.cited, [number for number, _ in rows("backwardReferencesOrig")])
    for links, itemprop in ((page.cites, "backwardReferencesOrig"), (page.cited_by, "forwardReferencesOrig")):
        assert [link.text for link in links] == [words(title) for _, title in rows(itemprop)]
        assert_same_citations([link.number for link in links], [number for number, _ in rows(itemprop)])


def test_no_value_comes_from_a_citation_row(shared):
    page = read_page((shared / "sources/google/detail_US7654321B2.html").read_bytes(), "google")
    [patent] = page.patents
    assert (patent.priority, patent.published) == (date(2006, 12, 27), date(2010, 2, 2))
    assert (patent.assignees, patent.cpc) == (["Schlumberger Technology Corp"], ["E21B49/08", "E21B49/10"])
    assert (len(page.cites), len(page.cited_by)) == (30, 42)
    assert page.cites[0] == ("/patent/US2441894A/en", "US2441894A", "Flexible packer tester")


def test_claims_after_cancelled_ones_are_read(shared):
    [patent] = read_page((shared / "sources/google/detail_US20230418018A1.html").read_bytes(), "google").patents
    assert patent.claims[0] == "1-20. (canceled)"
    assert patent.claims[1].startswith("21. A method o")


def test_a_translation_comes_without_its_original(shared):
    body = (shared / "sources/google/detail_CN110249251B.html").read_bytes()
    [patent] = read_page(body, "google", descriptions=True).patents
    assert patent.claims[0].startswith("1. An imaging lens assembly having a positive total refractive power, the")
    assert "comprising: a first lens element" in patent.claims[0]
    assert "examples 1-36" in patent.description
    assert "透镜" not in patent.description
    assert patent.priorities == ["PCTUS2018017252", "US62455983"]


def test_an_unknown_number(shared):
    page = read_page((shared / "sources/google/error_404.html").read_bytes(), "google")
    assert (page.patents, page.error) == ([], "Google Patents has no such document")
