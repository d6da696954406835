"""The form crawler on real markup, replayed on loopback. Expected values are read from the saved pages."""

from contextlib import ExitStack, closing
from datetime import date
from importlib.resources import files
from pathlib import Path

import pytest

from patentsys.crawl.archive import read_archive
from patentsys.crawl.robots import Barred
from patentsys.errors import SourceError
from patentsys.query.tree import And, Dates, Phrase
from patentsys.records import parse_number
from patentsys.settings import Service, Settings
from patentsys.sources.forms import FormSite
from patentsys.sources.protocol import Search

FPO = Path(str(files("patentsys.sources") / "sites/fpo.toml"))
PATFT = """
url = "https://patft.example"
offices = ["US"]
form = { page = "/search", query = "Query" }
pages = { list = "patft-list", detail = "patft-detail" }

[syntax]
or = "OR"
not = "ANDNOT"
title = "TTL/{words}"
number = "PN/{serial}"
cites = "REF/{serial}"
published = "ISD/{start}->{end}"
date = "{year}{mm}{dd}"
"""
PARSER = "/netacgi/nph-Parser"
TENNIS = Search(And((Phrase(("tennis",), ("title",)), Dates("published", date(2010, 1, 1), date(2010, 2, 27)))))


@pytest.fixture
def open_site(home, notes):
    with ExitStack() as stack:

        def open_site(path, site):
            settings = Settings(home, services={path.stem: Service(site.url, 1e6)})
            return stack.enter_context(closing(FormSite(path, settings, notes)))

        yield open_site


@pytest.fixture
def saved(shared):
    return lambda name: (shared / f"sources/patft/{name}.html").read_bytes()


@pytest.fixture
def patft(serve, open_site, saved, tmp_path):
    """Its search page is the saved empty list, which has the real form. The pages given are served in turn."""

    def patft(*pages):
        site = serve({"/search": saved("list_empty"), PARSER: [saved(p) if isinstance(p, str) else p for p in pages]})
        (tmp_path / "patft.toml").write_text(PATFT)
        return open_site(tmp_path / "patft.toml", site), site

    return patft


def test_freepatentsonline(serve, open_site, shared):
    page = (shared / "sources/fpo/list_video.html").read_bytes()
    site = serve({"/search.html": page, "/result.html": [page, "<html><body>Your search returned no results</html>"]})
    source = open_site(FPO, site)
    batch = source.page(Search(Phrase(("video",)), by_relevance=True))
    assert [seen.path for seen in site.seen] == ["/robots.txt", "/search.html", "/result.html"]
    assert site.seen[-1].fields == {
        "query_txt": "(TTL/video OR ABST/video OR ACLM/video)",
        **{"sort": "relevance", "srch": "xprtsrch", "date_range": "all", "submit": ""},
        **dict.fromkeys(["uspat", "usapp", "stemming"], "on"),
    }
    assert (batch.total, len(batch.patents), len(batch.details)) == (3960178, 50, 50)
    assert batch.details["US8677436"] == "/8677436.html"
    empty = source.page(Search(Phrase(("video",)), link=batch.next))
    assert site.seen[-1].target == "/result.html?p=2&sort=relevance&srch=top&query_txt=video&patents=on"
    assert (empty.total, list(empty.patents), empty.next) == (0, [], None)


def test_patft_is_filled_in_and_paged(patft, home):
    source, site = patft("list_page1", "list_page2")
    first = source.page(TENNIS)
    assert site.seen[-1].fields == {
        **{"Sect1": "PTO2", "Sect2": "HITOFF", "p": "1", "u": "/netahtml/PTO/search-adv.htm", "r": "0", "f": "S"},
        **{"l": "50", "d": "PTXT", "Query": "(TTL/tennis AND ISD/20100101->20100227)"},
    }
    second = source.page(Search(TENNIS.tree, link=first.next))
    assert (site.seen[-1].fields["p"], site.seen[-1].fields["Page"]) == ("2", "Next")
    numbers = [patent.number for patent in (*first.patents, *second.patents)]
    assert (first.total, len(set(numbers))) == (830, 100)
    assert numbers[:1] + numbers[49:51] + numbers[99:] == ["US9034805", "US8875790", "US8874376", "US8627889"]
    assert [(page.layout, page.fetched) for page in read_archive(home)] == [
        ("patft-list", first.fetched),
        ("patft-list", second.fetched),
    ]


@pytest.mark.parametrize(
    ("page", "total", "first"), [("list_tennis_wilson", 18, "USD952464"), ("appft_list", 41, "US20180023375")]
)
def test_a_last_page_has_no_next(patft, page, total, first):
    batch = patft(page)[0].page(TENNIS)
    assert (batch.total, len(batch.details), batch.patents[0].number, batch.next) == (total, total, first, None)


@pytest.mark.parametrize("page", ["list_empty", "appft_list_empty"])
def test_no_hits(patft, page):
    batch = patft(page)[0].page(TENNIS)
    assert (batch.total, list(batch.patents), batch.next) == (0, [], None)


@pytest.mark.parametrize("pages", [("single_hit_redirect", "detail_7658211"), ("detail_7658211",)])
def test_one_hit_is_one_record(patft, home, pages):
    batch = patft(*pages)[0].page(TENNIS)
    assert (batch.total, batch.details, batch.next) == (1, {}, None)
    ((patent, fetched),) = [(patent, page.fetched) for page in batch.pages() for patent in page.patents]
    assert (patent.number, patent.title) == ("US7658211", "Tennis ball recharging apparatus method")
    assert ("patft-detail", fetched) in [(page.layout, page.fetched) for page in read_archive(home)]


def test_a_document_is_fetched_by_link_or_by_number(patft):
    source, site = patft("list_tennis_wilson", "detail_7658211", "single_hit_redirect", "detail_7658211", "list_empty")
    number = parse_number("US7658211B1")
    assert source.document(number, source.page(TENNIS).details["USD952464"]).patents[0].claims
    assert (site.seen[-1].fields["f"], site.seen[-1].fields["r"]) == ("G", "1")
    assert source.document(number).patents[0].number == "US7658211"
    assert site.seen[-2].fields["Query"] == "PN/7658211"
    assert not source.document(number).patents
    asked = len(site.seen)
    assert not source.document(parse_number("EP7658211")).patents
    assert len(site.seen) == asked


def test_links_are_relative_to_the_pages_base(patft, saved):
    page = saved("list_page1").replace(b"<BASE ", b'<BASE href="/mirror/" ').replace(b"HREF=/netacgi", b"HREF=netacgi")
    assert patft(page)[0].page(TENNIS).next.startswith("/mirror/netacgi/nph-Parser?")


def test_next_links_that_go_round_in_a_circle_end(patft):
    source, site = patft("list_page1", "list_page2", "list_page1")
    batch = source.citing(parse_number("US6103599"))
    assert site.asked(PARSER)[0].fields["Query"] == "REF/6103599"
    numbers = {patent.number for page in batch.pages() for patent in page.patents}
    assert (len(numbers), batch.total, len(site.asked(PARSER))) == (100, 830, 3)


@pytest.mark.parametrize(
    ("page", "status", "words"),
    [
        ("error_page", "bad-query", "Invalid input value"),
        (b"<html><body>Welcome to our new site</body></html>", "layout-changed", "patft-list"),
        (b"<html><body>Sorry, you send automated queries</body></html>", "blocked", "automated"),
        ((503, "<html><body>Sorry, you send automated queries</body></html>"), "blocked", "automated"),
        ((404, "Gone"), "unreachable", "404"),
        ((414, "Too long"), "bad-query", "414"),
    ],
)
def test_a_failure_never_passes_for_no_hits(patft, page, status, words):
    source, site = patft(page)
    for _ in range(2):
        with pytest.raises(SourceError, match=words) as raised:
            source.page(TENNIS)
        assert raised.value.status == status
    assert len(site.asked(PARSER)) == (1 if status == "blocked" else 2)


def test_a_search_page_without_its_form(patft):
    source, site = patft("list_page1")
    site.pages["/search"] = "<html><form><input name=other></form></html>"
    with pytest.raises(SourceError, match="no form with a box 'Query'"):
        source.page(TENNIS)


def test_a_search_that_robots_txt_bars_is_not_sent(patft):
    source, site = patft("list_page1")
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /netacgi/"
    with pytest.raises(Barred):
        source.page(TENNIS)
    assert not site.asked(PARSER)
