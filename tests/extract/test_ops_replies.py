"""Every recorded reply of the EPO's Open Patent Services."""

from datetime import date

import pytest

from patentsys.extract.pages import read_page
from patentsys.records import parse_number
from tests.extract.plain import assert_same_citations, codes, day, distinct, every, first, samples, squeezed, words

DOCDB = r"<country>(\w+)</country>\s*<doc-number>(\w+)</doc-number>\s*<kind>(\w+)</kind>"


def read(shared, name, **options):
    return read_page((shared / f"sources/ops/{name}.xml").read_bytes(), "ops", **options)


@pytest.mark.parametrize("name", samples("sources/ops/*biblio*.xml"))
def test_bibliographic_data(shared, read_file, name):
    raw = (shared / name).read_text("utf-8")
    patents, rejected = read_file(raw.encode())
    assert rejected == []
    for patent, text in zip(patents, every(r"<exchange-document .*?</exchange-document>", raw), strict=True):
        assert patent.number == "".join(first(DOCDB, text))
        assert patent.family == "docdb:" + first(r'family-id="(\d+)', text)
        title = first(r'<invention-title lang="en">(.*?)<', text) or first(r"<invention-title[^>]*>(.*?)<", text)
        assert (patent.title or "") == words(title)
        assert (patent.abstract or "") == words(first(r'<abstract lang="en">(.*?)</abstract>', text))
        assert patent.published == day(first(r"<publication-reference>.*?<date>(\d+)", text))
        assert patent.filed == day(first(r"<application-reference.*?<date>(\d+)", text))
        assert patent.priority == day(
            min(every(r"<date>(\d+)", first("<priority-claims>(.*?)</priority-claims>", text)))
        )
        cpc = every(r"<section>.*?</subgroup>", text)
        assert patent.cpc == distinct(squeezed(words(code.replace("</main-group>", "/"))) for code in cpc)
        assert patent.ipc == codes(" ".join(every(r"<classification-ipcr?[ >].*?</classification-ipcr?>", text)))
        assert_same_citations(patent.cited, ["".join(first(DOCDB, c)) for c in every("<patcit.*?</patcit>", text)])
        assert len(patent.inventors) == len(every(r'<inventor [^>]*"epodoc"', text))
        assert len(patent.assignees) == len(every(r'<applicant [^>]*"epodoc"', text))


def test_parties_and_applications(shared):
    [brick] = read(shared, "biblio_EP1000000A1").patents
    assert brick.assignees == ["BEHEERMAATSCHAPPIJ DE BOER NIJMEGEN B.V"]
    assert brick.inventors == ["WILHELMUS JACOBUS MARIA KOSMAN"]
    assert (brick.application, brick.priorities) == ("EP99203729", ["NL1010536"])
    bluetooth = read(shared, "biblio_multiple").patents[0]
    assert (bluetooth.inventors, bluetooth.priorities) == (["Sami Herrala", "Jari Kylmänen", "Jaakko Niemi"], [])
    [browser] = read(shared, "biblio_WO2009085664A2").patents
    assert (browser.application, browser.priorities) == ("PCTUS2008086599", ["US11964952"])


@pytest.mark.parametrize("name", [*samples("sources/ops/search_t*.xml"), *samples("sources/ops/family_*.xml")])
def test_references(shared, name):
    raw = (shared / name).read_text("utf-8")
    page = read_page(raw.encode(), "ops")
    assert page.total == int(first(r'total-result-count="(\d+)', raw))
    assert [(patent.number, patent.family) for patent in page.patents] == [
        (str(parse_number("".join(number))), f"docdb:{family}")
        for family, *number in every(r'family-id="(\d+)".*?' + DOCDB, raw)
    ]


def test_family_members_have_their_dates(shared):
    grant = read(shared, "family_EP1000000A1").patents[1]
    assert (grant.number, grant.application, grant.priorities) == ("EP1000000B1", "EP99203729", ["NL1010536"])
    assert (grant.priority, grant.filed, grant.published) == (date(1998, 11, 12), date(1999, 11, 8), date(2003, 2, 12))


@pytest.mark.parametrize(("number", "count"), [("EP1000000A1", 11), ("WO2009085664A2", 20)])
def test_claims(shared, number, count):
    [patent] = read(shared, f"claims_{number}").patents
    raw = (shared / f"sources/ops/claims_{number}.xml").read_text("utf-8")
    assert patent.number == number
    assert [claim.split(".")[0].strip() for claim in patent.claims] == [str(n) for n in range(1, count + 1)]
    assert squeezed("".join(patent.claims)) == squeezed(words(first("<claims .*", raw))).removeprefix("Claims")


def test_description(shared):
    [patent] = read(shared, "description_EP1000000A1", descriptions=True).patents
    assert patent.description.splitlines()[1].startswith("[0002]    A recent demand has developed")
    assert read(shared, "description_EP1000000A1").patents[0].description is None


def test_no_hits(shared):
    page = read(shared, "fault_404_no_results")
    assert (page.total, page.patents, page.error) == (0, [], None)


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("400_token_expired", "400: invalid_access_token (Access token has expired)"),
        ("400_token_invalid", "400: invalid_access_token (Access token is invalid)"),
        ("403_anonymous", "403: This request has been rejected due to the violation of Fair Use policy"),
        ("403_quota", "403: This request has been rejected due to the violation of Fair Use policy"),
    ],
)
def test_errors(shared, name, error):
    page = read(shared, f"error_{name}")
    assert (page.total, page.error) == (None, error)
