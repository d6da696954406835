"""The real pages of PatFT, AppFT and FreePatentsOnline."""

import re
from datetime import date

import pytest

from patentsys.extract.pages import read_page
from tests.extract.plain import codes, day, digits, every, first, given_name_first, samples, words


def test_freepatentsonline_list(shared):
    raw = (shared / "sources/fpo/list_video.html").read_text("utf-8")
    page = read_page(raw.encode(), "fpo-list")
    rows = every(r'width="15%" +valign="top">\s*(?:US)?(\d+).*?<a href="(.*?)">(.*?)</a>', raw)
    assert (page.total, len(rows)) == (3960178, 50)
    assert page.next == "result.html?p=2&sort=relevance&srch=top&query_txt=video&patents=on"
    assert page.links == [(href, "US" + number, words(title)) for number, href, title in rows]
    assert [(p.number, p.title, p.abstract) for p in page.patents] == [(n, title, None) for _, n, title in page.links]


@pytest.mark.parametrize("name", samples("sources/patft/*list*.html"))
def test_list(shared, read_file, name):
    raw = (shared / name).read_text("utf-8")
    page = read_page(raw.encode(), "patft-list")
    assert page.total == int(first(r"(?i)</b>: (\d+) (?:patents|applications)", raw))
    anchors = every(r'(?i)<a\s+href="?(/netacgi[^>"]*f=G[^>"]*)"?>(.*?)</a>', raw)
    rows = list(zip(anchors[::2], anchors[1::2], strict=True))
    start, end = first(r"(?i)Hits <strong>(\d+)</strong> through <strong>(\d+)", raw) or (1, 0)
    assert len(rows) == int(end) - int(start) + 1
    assert page.links == [
        (href.replace("&gt;", ">").replace("&amp;", "&"), "US" + number.replace(",", ""), words(title))
        for (href, number), (_, title) in rows
    ]
    assert [(patent.number, patent.title) for patent in page.patents] == [link[1:] for link in page.links]
    assert bool(page.next) == (int(end) < page.total)
    assert not page.next or f"&p={int(end) // 50 + 1}&" in page.next
    assert read_file(raw.encode()) == (page.patents, [])


def test_one_hit_is_one_link(shared):
    page = read_page((shared / "sources/patft/single_hit_redirect.html").read_bytes(), "patft-list")
    [link] = page.links
    assert (page.total, page.patents, link.number) == (1, [], None)
    assert link.href.startswith("/netacgi/nph-Parser?Sect1=PTO2&Sect2=HITOFF&")
    assert link.href.endswith("ISD/20100101->20100227)")


def test_an_error_is_not_no_hits(shared):
    page = read_page((shared / "sources/patft/error_page.html").read_bytes(), "patft-list")
    assert (page.total, page.error) == (None, "The Query ( ) was unparseable (Invalid input value ).")


@pytest.mark.parametrize("name", samples("sources/patft/*detail_*.html"))
def test_document(shared, read_file, name):
    raw = (shared / name).read_text("utf-8")
    [patent], rejected = read_file(raw.encode())

    def value(label):
        return first(rf"(?i)>{label}\s*(?:</b>)?</t[dh]>\s*<td[^>]*>(.*?)</td>", raw)

    assert rejected == []
    assert patent.number.removesuffix("A1") == "US" + first(r"detail_(.*)\.html", name)
    assert (patent.title or "") == words(first(r'(?i)<font size="\+1">(.*?)</font>', raw))
    assert (patent.abstract or "") == words(first(r"(?i)<b>Abstract</b></center>(.*?)</p>", raw))
    assert patent.published == day(first(r"[A-Z][a-z]+ \d+, \d{4}", raw))
    assert patent.filed == day(value("Filed:"))
    assert digits(patent.application or "") == digits(words(value(r"Appl\. No\.:")).replace("D", "29"))
    assert (patent.family or "").removeprefix("docdb:") == words(value("Family ID:"))
    assert patent.inventors == [given_name_first(n) for n in every(r"<B>(?:, )?([^<]*;[^<]*)</B>", value("Inventors:"))]
    assert patent.assignees == [words(name) for name in every(r"<B>(.*?)</B>", value("Assignee:"))[:1]]
    assert patent.cpc == codes(value("Current CPC Class:"))
    assert patent.ipc == codes(value("(?:Current )?International Class:"))
    if claims := words(first(r"(?i)<i>Claims</b></i></center>(.*?)<center><b><i>Description", raw)):
        assert " ".join(patent.claims) == claims[re.search(r"(\.\[\.)?1\. ", claims).start() :]
        assert all(re.match(rf"\D*{number}\b", claim) for number, claim in enumerate(patent.claims, 1))


@pytest.mark.parametrize(
    "number",
    ["5439055-A", "6103599-A", "7658211-B1", "7752445-B2", "8645300-B1", "9140110-B2", "D645062-S", "RE43633-E"],
)
def test_agrees_with_patent_public_search(shared, read_file, number):
    [old], _ = read_file((shared / f"sources/patft/detail_{number.split('-')[0]}.html").read_bytes())
    [new], _ = read_file((shared / f"sources/ppubs/doc_US-{number}.json").read_bytes())
    for field in ("title", "published", "filed", "priority", "priorities", "application", "family", "inventors"):
        assert getattr(old, field) == getattr(new, field)
    assert (len(old.claims), len(old.cited)) == (len(new.claims), len(new.cited))


def test_documents_by_eye(shared, read_file):
    [grant], _ = read_file((shared / "sources/patft/detail_7752445.html").read_bytes(), descriptions=True)
    assert (grant.priority, grant.priorities) == (date(2004, 2, 27), ["JP2004052835"])
    assert (grant.cited[0], grant.cited[11], grant.cited[-1]) == ("US5307411", "US20030037264", "WO2002056155")
    assert "BACKGROUND" in grant.description
    [application], _ = read_file((shared / "sources/patft/appft_detail_20160009839.html").read_bytes())
    assert (application.priority, application.claims[-1]) == (date(2013, 3, 15), "21.-25. (canceled)")
    [design], _ = read_file((shared / "sources/patft/detail_D645062.html").read_bytes())
    assert design.claims == ["The ornamental design for a gripping arm, as shown and described."]
