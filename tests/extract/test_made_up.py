"""Each layout on an invented document, for the cases that the real samples lack."""

import re
from datetime import date

import pytest

from patentsys.errors import SourceError
from patentsys.extract.pages import read_page
from tests.extract import made_up


@pytest.fixture
def only(read_file):
    def only(text):
        [patent], rejected = read_file(text.encode(), descriptions=True)
        assert rejected == []
        return patent

    return only


def test_grant(only):
    patent = only(
        made_up.grant(claims=["1. A kite with<claim-text>a tail;</claim-text><claim-text>H<sub>2</sub>.</claim-text>"])
    )
    assert (patent.number, patent.application, patent.abstract) == ("US9000001B2", "US13000009", "It flies. It lands.")
    assert (patent.published, patent.filed, patent.priority) == (date(2015, 4, 7), date(2012, 3, 5), date(2012, 3, 5))
    assert (patent.claims, patent.description) == (["1. A kite with a tail; H2."], "Of kites.")


def test_spaces_between_marked_up_words_stay(only):
    words = "<i>Bacillus</i> <i>subtilis</i>"
    patent = only(made_up.grant(title=words, claims=[words], description=f"<p>{words}</p>"))
    assert {patent.title, *patent.claims, patent.description} == {"Bacillus subtilis"}


PERSON = "<addressbook><last-name>Quill</last-name><first-name>Ada</first-name></addressbook>"
COMPANY = "<addressbook><orgname>Kite Co</orgname></addressbook>"
CITED = "<country>US</country><doc-number>2002/0120760</doc-number><kind>A1</kind>"
CITATION = f"<patcit><document-id>{CITED}</document-id></patcit>"


@pytest.mark.parametrize(
    "front",
    [
        f"<references-cited><citation>{CITATION}</citation></references-cited>"
        f'<parties><applicants><applicant app-type="applicant-inventor">{PERSON}</applicant></applicants></parties>',
        f"<us-references-cited><us-citation>{CITATION}</us-citation></us-references-cited><us-parties>"
        f'<us-applicants><us-applicant app-type="applicant">{PERSON}</us-applicant></us-applicants>'
        f"<inventors><inventor>{PERSON}</inventor></inventors></us-parties>",
    ],
    ids=["before 2013", "after"],
)
def test_inventors_and_citations_under_both_names(only, front):
    patent = only(made_up.grant(front=front))
    assert (patent.inventors, patent.assignees, patent.cited) == (["Ada Quill"], [], ["US20020120760A1"])


@pytest.mark.parametrize("between", ["", "\n", "\r\n", "\n  "])
def test_every_cited_patent_is_read_and_no_literature(only, between):
    citations = """<us-references-cited>
<us-citation><patcit num="1"><document-id><country>US</country><doc-number>4209787</doc-number><kind>A</kind>
<name>Quill &amp; Co</name><date>19800600</date></document-id></patcit><category>other</category></us-citation>
<us-citation><nplcit num="2"><othercit>US 5000000, a file history</othercit></nplcit></us-citation>
<us-citation><patcit num="3"><!-- late --><document-id lang="EN"><country>EP</country><doc-number>875951</doc-number>
<date>19981100</date></document-id></patcit></us-citation>
<us-citation><patcit num="4"><document-id><country>WO</country><doc-number>WO 99/65101</doc-number><kind>00</kind>
</document-id></patcit></us-citation></us-references-cited>"""
    front = re.sub(r">\s*<", f">{between}<", citations)
    assert only(made_up.grant(front=front)).cited == ["US4209787A", "EP0875951", "WO1999065101"]


@pytest.mark.parametrize(("before", "inside"), [("", ""), ("<coma>", ""), ("", "<font>")])
def test_patft_sections_under_tags_left_open(only, before, inside):
    patent = only(
        f"""<HTML><HEAD><TITLE>United States Patent: 9000001</TITLE></HEAD><BODY>
        <TABLE><TR><TD>United States Patent</TD><TD>9,000,001</TD></TR></TABLE>{before}
        <CENTER><b><i>Claims</b></i></CENTER><BR>1. A\nkite.<BR>{inside}2. A tail.<HR>
        <CENTER><b><i>Description</b></i></CENTER><BR>Of kites.<BR>3. Of tails.<CENTER>* * * * *</CENTER>Home"""
    )
    assert (patent.claims, patent.description) == (["1. A kite.", "2. A tail."], "Of kites.\n3. Of tails.")


def test_a_company_that_applies_is_the_assignee_unless_there_is_one(only):
    applicant = f"<us-parties><us-applicants><us-applicant>{COMPANY}</us-applicant></us-applicants></us-parties>"
    assert only(made_up.grant(front=applicant)).assignees == ["Kite Co"]
    assignee = "<assignees><assignee><orgname>Tail Ltd</orgname></assignee></assignees>"
    assert only(made_up.grant(front=applicant + assignee)).assignees == ["Tail Ltd"]


def test_the_field_of_search_gives_no_codes(only):
    code = (
        "<section>A</section><class>63</class><subclass>H</subclass><main-group>27</main-group><subgroup>{}</subgroup>"
    )
    front = (
        f"<classifications-cpc><main-cpc><classification-cpc>{code.format('08')}</classification-cpc></main-cpc>"
        f"</classifications-cpc><us-field-of-classification-search><classification-cpc>{code.format('00')}"
        "</classification-cpc></us-field-of-classification-search>"
    )
    assert only(made_up.grant(front=front)).cpc == ["A63H27/08"]


@pytest.mark.parametrize(
    ("written", "priority"), [("20110304", date(2011, 3, 4)), ("20110230", None), ("01110304", None)]
)
def test_an_impossible_priority_date_dates_nothing(only, written, priority):
    claim = (
        f"<priority-claim><country>JP</country><doc-number>2011-1</doc-number><date>{written}</date></priority-claim>"
    )
    patent = only(made_up.grant(front=f"<priority-claims>{claim}</priority-claims>"))
    assert (patent.priority, patent.priorities) == (priority or patent.filed, ["JP20111"])


def test_named_entities_need_no_dtd(only):
    patent = only(made_up.grant(title="&agr;&OHgr;&sfgr; &lsqb;1&rsqb; &amp;deg; &deg; &LT; &Circlesolid;"))
    assert patent.title == "αΩς [1] &deg; ° < &Circlesolid;"


@pytest.mark.parametrize(("version", "close"), [("2.5", "/"), ("2.4", "")])
def test_sgml(only, version, close):
    patent = only(made_up.SGML.format(version=version, close=close))
    assert (patent.number, patent.title, patent.inventors) == ("US6200001B1", "α-Kite", ["Ada Quill"])
    assert (patent.priority, patent.priorities, patent.ipc) == (date(1998, 1, 3), ["DE19800001"], ["A63H27/08"])
    assert (patent.cited, patent.claims) == (["US4900001", "USD300001"], ["1. A kite with a tail."])


def test_early_application(only):
    patent = only(made_up.EARLY_APPLICATION)
    assert (patent.number, patent.assignees) == ("US20030000001A1", ["Ada Quill"])
    assert (patent.priority, patent.priorities) == (date(2000, 9, 5), ["PCTSE0000001"])


def test_aps(only):
    patent = only(made_up.aps(front="PRIR\nCNT  DT\nAPD  19850101\nAPN  3500001\nRLAP\nAPN  12345\nAPD  19860101\n"))
    assert (patent.number, patent.application, patent.inventors) == ("US4900001", "US07123456", ["Ada Quill, Jr."])
    assert (patent.priority, patent.priorities) == (date(1985, 1, 1), ["DE3500001", "US06012345"])
    assert (patent.abstract, patent.description, patent.ipc) == ("It flies and lands.", "Of kites.", ["A63H27/08"])
    assert patent.claims == ["1. A kite with a tail.", "2. The kite of claim 1. It is red."]


@pytest.mark.parametrize(
    ("wku", "number"), [("D02394561", "USD239456"), ("RE028671&", "USRE28671"), ("PP0038230", "USPP3823")]
)
def test_aps_numbers_lose_their_check_digit(only, wku, number):
    assert only(made_up.aps(wku)).number == number


def test_text_view(only):
    patent = only(made_up.TEXT_VIEW)
    assert (patent.assignees, patent.inventors, patent.family) == (["Kite & Co"], ["Ada Quill"], "uspto:1000001234567")
    assert (patent.priority, patent.priorities) == (date(2008, 1, 3), ["US12000001", "US61000001"])
    assert patent.cpc == ["A63H27/08", "A63H27/002"]
    assert patent.claims == ["1-20. (canceled)", "21. A kite with 1. a tail; 2. a line."]


def test_parents_told_in_prose(only):
    prose = (
        "This is a continuation of Ser. No. 08/042,978, filed Apr. 5, 1993, a division of one filed on May 1, 1992."
        " It is related to Ser. No. 07/000,001, filed Jan. 2, 1987."
    )
    assert only(re.sub(r"(?s)division parent-doc.*20080103", prose, made_up.TEXT_VIEW)).priority == date(1992, 5, 1)


@pytest.mark.parametrize("control", ["\x0c", "\x01", "&#1;", "&#x1B;", "&#031;"])
def test_a_control_character_in_html_is_a_space(only, control):
    assert only(made_up.TEXT_VIEW.replace("A kite with", f"A kite{control}with")) == only(made_up.TEXT_VIEW)


def test_document_json(only):
    patent = only(made_up.DOCUMENT_JSON)
    assert (patent.assignees, patent.family, patent.claims) == ([], "docdb:41000001", ["1. A kite.", "2. A red kite."])


def test_a_semicolon_does_not_turn_a_company_around(only):
    assert only(made_up.aps(front="ASSG\nNAM  Kite; Tail, Inc.\nASSG\nNAM  Reed; Bo\n")).assignees == [
        "Kite; Tail, Inc.",
        "Bo Reed",
    ]


def test_google():
    page = read_page(made_up.GOOGLE.encode(), "google")
    [patent] = page.patents
    assert (patent.assignees, patent.priority, patent.claims) == (["Kite AB"], date(2014, 1, 2), ["1. A kite."])
    assert (patent.cpc, patent.ipc) == ([], ["A63H27/08"])
    assert page.cited_by == [("/patent/US9000001B2/en", "US9000001B2", "Tail")]


def test_ops():
    page = read_page(made_up.OPS.encode(), "ops")
    [patent] = page.patents
    assert (page.total, page.withheld, page.rejected) == (2, 1, [])
    assert (patent.assignees, patent.inventors, patent.ipc) == (["KITE KK"], ["QUILL ADA"], ["A63H27/08"])


def test_ops_fault():
    page = read_page(b'<fault xmlns="http://ops.epo.org"><code>CLIENT.CQL</code><message>No</message></fault>', "ops")
    assert (page.total, page.error) == (None, "CLIENT.CQL: No")


def test_appft(only):
    patent = only(made_up.PATFT)
    assert (patent.number, patent.published) == ("US20100000001A1", date(2010, 1, 7))
    assert (patent.assignees, patent.priority, patent.priorities) == (
        ["Kite Co", "Tail Ltd"],
        date(2008, 7, 2),
        ["GB08000011"],
    )
    assert (patent.claims, patent.description) == (["1. A kite.", "2. A kite of claim 1. It is red."], "Of kites.")


def test_freepatentsonline(only):
    patent = only(made_up.FPO)
    assert (patent.number, patent.published, patent.ipc) == ("US9000001", date(2015, 4, 7), ["A63H27/08", "B64C31/06"])
    assert (patent.inventors, patent.assignees) == (["Ada Quill", "Bo Reed"], ["Kite (Holdings), Inc."])
    assert patent.claims == ["1. A kite.", "2. A red kite."]
    unnumbered = made_up.FPO.replace("United States Patent 9000001", "").encode()
    assert read_page(unnumbered, "fpo-detail", number="US9000002").patents[0].number == "US9000002"
    assert read_page(unnumbered, "fpo-detail").rejected == [("", "it has no publication number")]
    assert read_page(b"<html><body>Your search returned no results.", "fpo-list").total == 0


def test_one_bad_row_leaves_the_others():
    page = read_page(
        b'{"patents": [{"guid": "US-1-A"}, {"guid": "?"}, {"guid": "US-3-A", "datePublished": "x"}]}', "uspto-list"
    )
    assert [patent.number for patent in page.patents] == ["US1A"]
    assert [place for place, _ in page.rejected] == ["record 2", "record 3"]


LAYOUTS = ["uspto-count", "uspto-list", "uspto-text", "uspto-document", "fpo-list", "fpo-detail", "patft-list"]
LAYOUTS += ["patft-detail", "ops", "google"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("body", "statuses"),
    [
        (b"<html><title>Sorry...</title><body>Your computer may be sending automated queries.", {"blocked"}),
        (b"<h1>Access Denied</h1>", {"blocked"}),
        (b"<html><body><h1>Our new home page</h1>", {"layout-changed", "blocked"}),
        *(
            (body, {"layout-changed"})
            for body in (b"", b" ", b"{}", b"[1]", b'{"patents": [', b"<?xml version='1.0'?><a>")
        ),
        (bytes(range(256)), {"layout-changed", "blocked"}),
    ],
)
def test_another_page_is_never_no_hits(layout, body, statuses):
    with pytest.raises(SourceError) as raised:
        read_page(body, layout)
    assert raised.value.status in statuses
