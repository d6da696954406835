"""Every document of the real weekly files."""

import re
from datetime import date

import pytest

from tests.extract.plain import (
    assert_same_citations,
    codes,
    day,
    distinct,
    every,
    first,
    given_name_first,
    samples,
    squeezed,
    words,
)

COUNTS = {"pg020507hundred.xml": 100, "ipg050104.small.xml": 25, "ipg130416.small.xml": 25, "ipg120327.18.xml": 18}
GREEK = {"agr": "α", "bgr": "β", "Dgr": "Δ", "lgr": "λ", "mgr": "μ", "ohgr": "ω", "PHgr": "Φ", "phgr": "φ", "tgr": "τ"}


@pytest.fixture
def documents(shared, read_file, name):
    """Each patent that was read, with the text that it came from."""
    content = (shared / name).read_bytes()
    patents, rejected = read_file(content)
    assert (len(patents), rejected) == (COUNTS.get(name.split("/")[-1], 1), [])
    text = re.sub(r"&(\w+gr);", lambda entity: GREEK[entity[1]], content.decode())
    texts = every(
        r"<(?:us-patent-|PATDOC|patent-application-pub).*?</(?:us-patent-|PATDOC|patent-application-pub)", text
    )
    return zip(patents, texts or [text], strict=True)


def inner(name, text):
    return every(rf"<{name}(?: [^>]*)?>(.*?)</{name}>", text)


def one(name, text):
    return first(rf"<{name}(?: [^>]*)?>(.*?)</{name}>", text)


def joined(text, *names):
    return " ".join(filter(None, (words(one(name, text)) for name in names)))


def unpadded(number):
    return "US" + re.sub(r"^([A-Z]*)0+", r"\1", number)


def in_columns(written):
    """`G06F  728` is G06F7/28."""
    return codes(" ".join(code if "/" in code else f"{code[:7]}/{code[7:]}" for code in written))


def assert_texts(patent, title, abstract, claims):
    assert patent.title == words(title)
    assert squeezed(patent.abstract) == squeezed(words(abstract))
    assert [squeezed(claim) for claim in patent.claims] == [squeezed(words(claim)) for claim in claims]
    assert patent.description is None


@pytest.mark.parametrize("name", samples("patents/bulk/xml4-*/*"))
def test_xml(documents):
    for patent, text in documents:
        publication, application = one("publication-reference", text), one("application-reference", text)
        assert patent.number == unpadded(one("doc-number", publication)) + one("kind", publication)
        assert patent.application == "US" + one("doc-number", application)
        assert (patent.published, patent.filed) == (day(one("date", publication)), day(one("date", application)))
        assert_texts(patent, one("invention-title", text), one("abstract", text), inner("claim", text))
        filings = [
            application,
            *(part for tag in ("priority-claim", "us-provisional-application") for part in inner(tag, text)),
            *(
                one("document-id", part)
                for tag in ("parent-doc", "pct-or-regional-filing-data")
                for part in inner(tag, text)
            ),
        ]
        assert patent.priority == min(filter(None, (day(one("date", filing)) for filing in filings)))
        assert len(patent.priorities) == len({one("doc-number", filing) for filing in filings[1:]} - {""})
        inventors = inner("inventor", text) or every(r'"applicant-inventor".*?</applicant>', text)
        assert patent.inventors == [joined(name, "first-name", "last-name") for name in inventors]
        owners = [joined(name, "orgname", "first-name", "last-name") for name in inner("assignee", text)]
        assert patent.assignees == distinct(owners or map(words, inner("orgname", one("us-applicants", text))))
        for found, holder in ((patent.cpc, "classifications-cpc"), (patent.ipc, "classifications-ipcr")):
            parts = every("<section>.*?</subgroup>", one(holder, text))
            expected = codes(" ".join(squeezed(words(code.replace("</main-group>", "/"))) for code in parts))
            if found is patent.ipc and not expected:
                front = text[: text.index("<invention-title")]
                expected = in_columns(every(r"-classification>([A-H][^<]+)", one("classification-ipc", front)))
            assert found == expected
        cited = [
            [one(part, citation) for part in ("country", "doc-number", "kind")] for citation in inner("patcit", text)
        ]
        assert_same_citations(patent.cited, [(o if not n.startswith(o) else "") + n + k for o, n, k in cited])


@pytest.mark.parametrize("name", samples("patents/bulk/sgml-2.5/*"))
def test_sgml(documents):
    for patent, text in documents:
        assert patent.number == unpadded(joined(text, "B110")) + joined(text, "B130")
        assert patent.application == "US" + joined(text, "B210")
        assert (patent.published, patent.filed) == (day(one("B140", text)), day(one("B220", text)))
        assert_texts(patent, one("B540", text), one("SDOAB", text), inner("CLM", text))
        dates = [one("DATE", part) for tag in ("B220", "B320", "PDOC", "B680US", "B861") for part in inner(tag, text)]
        assert patent.priority == min(filter(None, map(day, dates)))
        assert patent.inventors == [joined(name, "FNM", "SNM") for name in inner("B721", text)]
        assert patent.assignees == [joined(name, "ONM", "FNM", "SNM") for name in inner("B731", text)]
        assert patent.ipc == in_columns(every(r"<B51[12]><PDAT>([A-H][^<]+)", text))
        cited = [[joined(citation, part) for part in ("CTRY", "DNUM", "KIND")] for citation in inner("PCIT", text)]
        assert_same_citations(patent.cited, [(o if not n.startswith(o) else "") + n + k for o, n, k in cited])


@pytest.mark.parametrize("name", samples("patents/bulk/pap-1.x/*"))
def test_early_applications(documents):
    for patent, text in documents:
        assert patent.number == "US" + one("doc-number", text) + one("kind-code", text)
        assert patent.application == "US" + joined(text, "application-number")
        assert (patent.published, patent.filed) == (day(one("document-date", text)), day(one("filing-date", text)))
        abstract = " ".join(inner("paragraph", one("subdoc-abstract", text)))
        assert_texts(patent, one("title-of-invention", text), abstract, inner("claim", text))
        dates = inner("filing-date", text) + inner("document-date", one("continuity-data", text))
        assert patent.priority == day(min(dates))
        parts = ("given-name", "middle-name", "family-name", "name-suffix")
        assert patent.inventors == [joined(name, *parts) for name in inner("name", one("inventors", text))]
        assert patent.assignees == [words(name) for name in inner("organization-name", one("assignee", text))]
        assert patent.ipc == codes(" ".join(inner("ipc", text)))


@pytest.mark.parametrize("name", samples("patents/bulk/aps/*"))
def test_aps(documents):
    for patent, text in documents:

        def lines(tag, text=text):
            return re.findall(rf"(?m)^{tag}  (.*)", text)

        def untagged(part):
            return re.sub(r"(?m)^\w+", "", part)

        assert patent.number == unpadded(lines("WKU")[0][:-1])
        assert patent.application == f"US0{lines('SRC')[0]}{lines('APN')[0][:-1]}"
        assert (patent.published, patent.filed) == (day(lines("ISD")[0]), day(lines("APD")[0]))
        assert patent.priority == day(min(lines("APD")))
        claims = [untagged(claim) for claim in re.split(r"\nNUM .*", text.split("\nCLMS")[1])[1:]]
        assert len(claims) == int(lines("NCL")[0])
        assert_texts(patent, lines("TTL")[0], untagged(first(r"\nABST(.*?)\n[A-Z]{4}\n", text)), claims)
        assert patent.inventors == [given_name_first(name) for name in lines("INVT\nNAM")]
        assert patent.assignees == lines("ASSG\nNAM")
        assert patent.ipc == in_columns(lines("ICL"))
        assert patent.cited[: len(lines("UREF\nPNO"))] == ["US" + number for number in lines("UREF\nPNO")]


def test_the_right_fields_by_eye(shared, read_file):
    [battery], _ = read_file((shared / "patents/bulk/xml4-grant/grant_us11646472b2_17248024.xml").read_bytes())
    assert (battery.number, battery.application) == ("US11646472B2", "US17248024")
    assert battery.cpc[:2] == ["H01M50/46", "H01G11/06"]
    [sip], _ = read_file((shared / "patents/bulk/xml4-grant/US08930553.xml").read_bytes())
    assert (sip.cpc, sip.ipc) == ([], ["G06F15/16"])
    [dye], _ = read_file((shared / "patents/bulk/aps/pftaps057006474.txt").read_bytes())
    assert dye.priorities == ["JP3150428", "JP3281645", "JP4150665", "US07900302"]
    assert (dye.priority, dye.cited[-1], dye.ipc) == (date(1991, 6, 21), "JP2191674", ["C12Q1/68"])


@pytest.mark.parametrize(
    "name",
    ["aps/US04347903.greenbook", "sgml-2.5/US06336130.xml", "pap-1.x/pa20010031492.xml", "xml4-grant/US08930553.xml"],
)
def test_a_description_changes_nothing_else(shared, read_file, name):
    content = (shared / "patents/bulk" / name).read_bytes()
    ([short], _), ([full], _) = read_file(content), read_file(content, descriptions=True)
    assert len(full.description.splitlines()) > 10
    assert "invention" in full.description
    full.description = None
    assert full == short


def test_one_bad_record_in_a_weekly_file(shared, read_file):
    content = (shared / "patents/bulk/xml4-grant/ipg130416.small.xml").read_bytes()
    whole, _ = read_file(content)
    starts = [found.start() for found in re.finditer(rb"<!DOCTYPE us-patent-grant", content)]
    broken = content[: starts[9]] + content[starts[9] :].replace(b"</invention-title>", b"", 1)
    patents, [(place, reason)] = read_file(broken)
    assert patents == whole[:9] + whole[10:]
    assert place == f"line {len(content[: starts[9]].splitlines()) + 1}"
    assert "invention-title" in reason
