"""Every recorded reply of Patent Public Search."""

import json
import re
import runpy
from datetime import date

import pytest

from patentsys.errors import SourceError
from patentsys.extract.pages import read_page
from tests.extract.plain import (
    assert_same_citations,
    codes,
    day,
    digits,
    distinct,
    every,
    first,
    given_name_first,
    samples,
    words,
)


def family(id):
    return f"{'uspto' if len(str(id)) > 9 else 'docdb'}:{id}" if id else None


def twice_unescaped(text):
    return text.replace("&lt;", "<").replace("&gt;", ">")


@pytest.mark.parametrize("name", samples("sources/ppubs/text_*.html"))
def test_text_view(shared, name):
    raw = (shared / name).read_text("utf-8")
    [patent] = read_page(raw.encode(), "uspto-text").patents

    def value(label):
        return first(rf">{label}\s*</p>\s*<p[^>]*>(.*?)</p>", raw)

    def bold(label):
        return [words(name) for name in every(r"<strong>(.*?)</strong>", value(label))]

    assert patent.number == first(r"text_(.*)\.html", name).replace("-", "")
    assert patent.title == words(first(r"<h2[^>]*>(.*?)</h2>", raw))
    assert patent.abstract == twice_unescaped(words(first(r"<h3>Abstract</h3>(.*?)</article>", raw)))
    claims = re.split(
        r"<br />(?=\s*(?:<b>)?\d+(?:</b>)?(?:-(?:<b>)?\d+(?:</b>)?)?\. )", raw.split("<h3>Claims</h3>")[1]
    )
    assert patent.claims == [twice_unescaped(words(claim)) for claim in claims]
    assert patent.published == day(first(r"(?:Date of Patent|Publication Date)</span>\s*<span[^>]*>(.*?)<", raw))
    assert patent.filed == day(value("Filed:"))
    assert patent.application == "US" + digits(words(value(r"Appl\. No\.:")))
    assert patent.family == family(words(value("Family ID:")))
    assert patent.inventors == [given_name_first(name) for name in bold("Inventors:")]
    assert patent.assignees == distinct(bold("Assignee:") or [name for name in bold("Applicant:") if ";" not in name])
    assert patent.cpc == codes(value("CPC"))
    assert patent.ipc == codes(value(r"Int\. Cl\.:") + value(r"LOC Cl\.:"))
    assert patent.description is None

    foreign = every(
        r"<div[^>]*>(.*?)</div>" + r"\s*<div[^>]*>(.*?)</div>" * 2, first("Priority Data(.*?)</article", raw)
    )
    related = every(
        r"(\S*\d{5}) (?:00 )?((?:19|20)\d{6}) ", words(first(r"Related U.S. Application Data(.*?)</article", raw)) + " "
    )
    assert patent.priority == min([patent.filed, *(day(filing[-1]) for filing in foreign + related)])
    assert set(patent.priorities) == {
        *(office + digits(number)[: 12 if office == "CN" else None] for office, number, _ in foreign),  # no check digit
        *(number.replace("/", "") if "PCT" in number else "US" + number for number, _ in related),
    }

    domestic, abroad = (
        every(r"<span[^>]*>(.*?)</span>", first(rf"{heading} PATENT DOCUMENTS</h4>(.*?)(?:<h4|</section)", raw))
        for heading in ("U.S.", "FOREIGN")
    )
    abroad = [n if n.startswith(office) else office + n for n, office in zip(abroad[4::4], abroad[6::4], strict=True)]
    assert_same_citations(patent.cited, domestic[5::5] + abroad)


def test_text_view_by_eye(shared):
    body = (shared / "sources/ppubs/text_US-20080198482-A1.html").read_bytes()
    [patent] = read_page(body, "uspto-text", descriptions=True).patents
    assert (patent.priority, patent.filed) == (date(2004, 8, 16), date(2008, 4, 28))
    assert patent.priorities == ["PCTIL0500868", "US10974943", "US11707271", "US60601938"]
    assert "BRIEF DESCRIPTION OF THE DRAWINGS" in patent.description
    assert patent.claims[0] not in patent.description
    [old] = read_page((shared / "sources/ppubs/text_US-4249805-A.html").read_bytes(), "uspto-text").patents
    assert (len(old.claims), old.ipc, old.assignees) == (54, ["G03B21/32"], ["Magicam, Inc."])
    assert old.cited == ["US2380210", "US2600805", "US3401233", "US3902798", "US4083057"]


@pytest.mark.parametrize("name", samples("sources/ppubs/counts_*.json"))
def test_count(shared, name):
    body = (shared / name).read_bytes()
    page = read_page(body, "uspto-count")
    assert (page.total, page.error) == (json.loads(body)["numResults"], None)


def assert_row(patent, row):
    def listed(key):
        return row.get(key) or []

    assert patent.number == row["guid"].replace("-", "")
    assert patent.title == words(row["inventionTitle"])
    assert (patent.published, patent.filed) == (day(row["datePublished"]), day(row["applicationFilingDate"][0]))
    dates = [*listed("priorityClaimsDate"), *listed("relatedApplFilingDate"), *row["applicationFilingDate"]]
    assert patent.priority == day(min(dates))
    assert patent.application == "US" + digits(row["applicationNumber"].replace("D", "29"))
    assert patent.family == family(row["familyIdentifierCur"])
    companies = [name for name in map(words, listed("applicantName")) if ";" not in name]
    assert patent.assignees == distinct(map(given_name_first, listed("assigneeName") or companies))
    assert patent.inventors[0] == given_name_first(row["inventorsShort"].removesuffix(" et al."))
    assert patent.cpc == codes(f"{row['cpcInventiveFlattened']};{row['cpcAdditionalFlattened']}")


@pytest.mark.parametrize("name", samples("sources/ppubs/search_*.json"))
def test_list(shared, name):
    body = (shared / name).read_bytes()
    page, reply = read_page(body, "uspto-list"), json.loads(body)
    assert (page.total, page.rejected) == (None, [])
    assert page.error == (reply["error"] and reply["error"]["errorMessage"].strip())
    for patent, row in zip(page.patents, reply["patents"] or [], strict=True):
        assert_row(patent, row)
        assert patent.ipc == codes(row["ipcCodeFlattened"] or "")
        assert_same_citations(patent.cited, map(words, row["urpn"] or []))


@pytest.mark.parametrize("name", samples("sources/ppubs/doc_*.json"))
def test_document(shared, read_file, name):
    body = (shared / name).read_bytes()
    ([patent], rejected), document = read_file(body, descriptions=True), json.loads(body)
    assert_row(patent, document)
    assert rejected == []
    assert patent.inventors == [given_name_first(name) for name in document["inventorsName"]]
    assert (patent.abstract or "") == twice_unescaped(words(document["abstractHtml"] or ""))
    assert " ".join(patent.claims) == twice_unescaped(words(document["claimsHtml"]))
    if document["numberOfClaims"] and "RE" not in patent.number:  # a reissue prints its deleted claims too
        assert len(patent.claims) == int(document["numberOfClaims"])
    assert words(document["descriptionHtml"])[-60:] in " ".join(patent.description.split())
    foreign = zip(document["foreignRefCountryCode"] or [], document["foreignRefPatentNumber"] or [], strict=True)
    foreign = [number if number.startswith(office) else office + number for office, number in foreign]
    assert_same_citations(patent.cited, (document["urpn"] or []) + foreign)


@pytest.mark.parametrize(
    ("guid", "priorities"),
    [
        ("11554698-B2", ["JP2018146147", "US16523162"]),
        ("5439055-A", ["US08042978"]),  # listed as 42978; its text says 08/042,978
        ("6460631-B2", ["US09383228"]),
        ("RE43633-E", ["US08197157", "US08676890", "US11064519"]),  # and not the patent that it reissues
    ],
)
def test_priorities_of_a_document(shared, guid, priorities):
    body = (shared / f"sources/ppubs/doc_US-{guid}.json").read_bytes()
    assert read_page(body, "uspto-document").patents[0].priorities == priorities


def test_claims_after_cancelled_ones_are_read(shared):
    [patent] = read_page((shared / "sources/ppubs/doc_US-20170370151-A1.json").read_bytes(), "uspto-document").patents
    assert patent.claims[0] == "1-6. (canceled)"
    assert [claim.split(".")[0] for claim in patent.claims[1:]] == [str(number) for number in range(7, 21)]


@pytest.mark.parametrize("layout", ["uspto-count", "uspto-list", "uspto-document"])
def test_other_replies_are_never_no_hits(shared, layout):
    folder = shared / "sources/ppubs"
    page = read_page((folder / "search_error_in_200.json").read_bytes(), layout)
    assert page.total is None
    assert page.error.startswith("Cannot have date operators")
    for name, status in (
        ("landing.html", "blocked"),
        ("session.json", "layout-changed"),
        ("error_429.json", "layout-changed"),
    ):
        with pytest.raises(SourceError) as raised:
            read_page((folder / name).read_bytes(), layout)
        assert raised.value.status == status


def test_a_row_and_the_text_view_of_the_stand_in_agree(shared):
    standin = runpy.run_path(str(shared / "tools/uspto_standin.py"))
    for number, (serial, kind, database) in enumerate([("7000001", "B2", "USPAT"), ("20200000002", "A1", "US-PGPUB")]):
        record = standin["Record"](
            *(
                serial,
                kind,
                database,
                50000001 + number,
                "Cells where a<b & c",
                "An abstract.",
                "1. A cell. 2. A roof.",
            ),
            *(date(2020, 3, 4), date(2018, 5, 6), ["AT&T Corp."], ["Ada Quill"], ["H02S20/23"], ["H01L31/04"], []),
        )
        [row] = read_page(
            json.dumps({"patents": [standin["list_row"](record, {"cells"})]}).encode(), "uspto-list"
        ).patents
        [view] = read_page(standin["text_view"](record).encode(), "uspto-text").patents
        for patent in (row, view):
            assert (patent.number, patent.title) == (f"US{serial}{kind}", "Cells where a<b & c")
            assert (patent.published, patent.filed) == (record.published, record.filed)
            assert patent.priority == (record.priority or record.filed)
            assert (patent.assignees, patent.inventors, patent.cpc) == (["AT&T Corp."], ["Ada Quill"], ["H02S20/23"])
        assert (row.family, row.application) == (view.family, view.application)
        assert view.claims == ["1. A cell.", "2. A roof."]
