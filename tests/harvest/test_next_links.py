"""Harvests of a form site: next links, detail pages, and perhaps neither a total nor dates."""

import pytest

from patentsys.harvest.run import harvest
from patentsys.search.expansion import prepare

SITE = """url = "http://127.0.0.1"
[form]
page = "/"
query = "q"
[pages]
list = "list.xsl"
detail = "detail.xsl"
"""
SHEET = '<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">{}</xsl:stylesheet>'
LIST = """<xsl:template match="/html[.//ul]"><page><total><xsl:value-of select=".//b"/></total>
<next><xsl:value-of select=".//a[@rel]/@href"/></next>
<xsl:for-each select=".//li/a"><link href="{@href}" number="{.}"/></xsl:for-each></page></xsl:template>"""
DETAIL = """<xsl:template match="/html[.//h1]"><page><patent><title><xsl:value-of select=".//h1"/></title>
<abstract><xsl:value-of select=".//p"/></abstract></patent></page></xsl:template>"""


@pytest.fixture
def site(serve_as, home):
    """35 hits, ten to a page."""
    (home / "sites").mkdir(parents=True)
    for name, text in {"mine.toml": SITE, "list.xsl": SHEET.format(LIST), "detail.xsl": SHEET.format(DETAIL)}.items():
        (home / "sites" / name).write_text(text)

    def results(request):
        page = int(request.fields.get("p", 0))
        if page and request.fields["s"] != site.session:
            return "<html><body>Your session has ended.</body></html>"
        rows = "".join(f'<li><a href="/d{n}">US80000{n:02}B2</a></li>' for n in range(35)[page * 10 :][:10])
        following = f'<a rel="next" href="/find?s={site.session}&p={(page + 1) % 4}">Next</a>' * (
            page < 3 or site.circles
        )
        return f"<html><body><b>{site.total}</b><ul>{rows}</ul>{following}</body></html>"

    pages = {f"/d{n}": "<html><body><h1>A valve</h1><p>It shuts.</p></body></html>" for n in range(35)}
    site = serve_as(
        "mine", pages | {"/": '<html><form action="/find"><input name="q"></form></html>', "/find": results}
    )
    site.total, site.session, site.circles = 35, "one", False
    return site


def details(site):
    return [request.path for request in site.seen if request.path.startswith("/d")]


@pytest.mark.parametrize(("total", "circles"), [(35, False), ("", False), ("", True)])
def test_all_pages_and_their_details(site, user, total, circles):
    site.total, site.circles = total, circles
    outcome = user.harvest(source="mine", fetch=None)
    assert (outcome.status, outcome.reported, outcome.fetched, outcome.complete) == ("ok", 35, 35, True)
    assert len(user.hits) == len(details(site)) == 35
    assert len(site.asked("/find")) == 4 + circles


def test_a_cap_ends_in_the_middle_of_a_page_and_a_larger_one_carries_on(site, user):
    site.total = ""
    outcome = user.harvest(source="mine", fetch=15)
    assert (outcome.reported, outcome.fetched, outcome.complete) == (None, 15, False)
    assert (len(site.asked("/find")), len(details(site))) == (2, 15)
    assert user.harvest(source="mine", fetch=100).complete
    assert (len(site.asked("/find")), len(details(site))) == (5, 35)


def test_a_stored_link_that_has_expired_starts_the_search_again(site, user):
    user.harvest(source="mine", fetch=30)
    site.session = "two"
    assert (user.harvest(source="mine", fetch=100).fetched, len(details(site))) == (35, 35)


def test_a_failed_detail_page_is_all_that_the_next_run_asks_for(site, user):
    page, site.pages["/d7"] = site.pages["/d7"], (502, "Bad gateway")
    outcome = user.harvest(source="mine", fetch=None)
    assert (outcome.status, outcome.fetched, outcome.complete, len(user.numbers)) == ("unreachable", 34, False, 34)
    site.pages["/d7"] = page
    site.seen.clear()
    assert user.harvest(source="mine", fetch=None).complete
    assert ([request.path for request in site.seen], len(user.hits)) == (["/d7"], 35)


def test_a_listing_from_an_earlier_day_does_not_answer_for_today(site, user):
    site.total = ""
    user.harvest(source="mine", fetch=None)
    user.wait_a_day()
    user.harvest(source="mine", fetch=5)
    site.seen.clear()
    assert user.harvest(source="mine", fetch=None).complete
    assert (len(site.asked("/find")), details(site)) == (4, [])


def test_another_query_fetches_no_detail_page_again(site, user):
    user.harvest(source="mine", fetch=None)
    assert (user.harvest("tap", "mine", fetch=None).fetched, len(details(site))) == (35, 35)


def test_a_site_that_stops_short_and_takes_no_dates_says_how_many_are_missing(site, user):
    site.total = 1000
    outcome = user.harvest(source="mine", fetch=None)
    assert (outcome.fetched, outcome.missing, outcome.complete) == (35, 965, False)


def test_a_form_sites_cap_is_got_round_by_date(home, notes, monkeypatch):
    from patentsys import Library
    from patentsys.sources.forms import FormSite

    monkeypatch.setattr(FormSite, "cap", property(lambda site: 100, lambda site, cap: None))
    with Library(home, demo=True, reporter=notes) as library:
        workspace = library._online
        (outcome,) = harvest(workspace, prepare(workspace, "solar cell"), fetch=None)
        with workspace.store.read() as db:
            periods = db.execute("SELECT held FROM periods").fetchall()
    assert outcome.fetched == outcome.reported == sum(held for (held,) in periods) > 100 >= max(periods)[0]
