"""Files of many documents: a broken one costs only itself."""

import io
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentsys.extract import markup, trees
from tests.extract import made_up

GRANTS = [made_up.grant(f"0900000{n}").encode() for n in range(1, 4)]
APS = [made_up.aps(f"0490000{n}5").encode() for n in range(1, 4)]
SEQUENCES = b'<?xml version="1.0"?>\n<!DOCTYPE sequence-cwu SYSTEM "s.dtd" [ ]>\n<sequence-cwu id="S"></sequence-cwu>\n'
TAPE_LABEL = b"HHHHHT    APS1      ISSUE - 900206\n"


def last_digits(patents):
    return [int(patent.number.removesuffix("B2")[-1]) for patent in patents]


class Trickle(io.BytesIO):
    def __init__(self, content, size):
        super().__init__(content)
        self.size = size

    def read(self, _):
        return super().read(self.size)


@pytest.mark.parametrize(
    "content",
    [
        b"".join(GRANTS),
        GRANTS[0] + SEQUENCES + GRANTS[1] + GRANTS[2] + SEQUENCES,
        b"".join(grant.strip() for grant in GRANTS),
        b"".join(b"\xef\xbb\xbf" + grant for grant in GRANTS),
        b"".join(b"".join(line for line in grant.splitlines(True) if b"DOCTYPE" not in line) for grant in GRANTS),
        GRANTS[0] + GRANTS[1].split(b"]>")[1] + GRANTS[2],
        b"<week>\n" + b"".join(grant.split(b"]>")[1] for grant in GRANTS) + b"</week>\n",
        b"".join(APS),
        TAPE_LABEL + b"".join(APS) + b"\x1a",
        b"".join(line.ljust(80) + b"\r\n" for line in b"".join(APS).splitlines()),
    ],
    ids=[
        "xml",
        "sequence listings",
        "no line ends",
        "BOMs",
        "no DOCTYPEs",
        "one DOCTYPE lost",
        "wrapped",
        "aps",
        "tape",
        "cards",
    ],
)
def test_whole_files(read_file, content):
    patents, rejected = read_file(content)
    assert (last_digits(patents), rejected) == ([1, 2, 3], [])


def test_a_file_that_ends_inside_a_sequence_listing_is_cut_short(read_file):
    patents, rejected = read_file(GRANTS[0] + SEQUENCES[:-10])
    assert (last_digits(patents), len(rejected)) == ([1], 1)
    assert "cut short" in str(rejected[0])


def test_eras_may_be_mixed(read_file):
    patents, _ = read_file(
        GRANTS[0] + (made_up.SGML.format(version="2.5", close="/") + made_up.EARLY_APPLICATION).encode()
    )
    assert [patent.number for patent in patents] == ["US9000001B2", "US6200001B1", "US20030000001A1"]


@pytest.mark.parametrize(
    ("documents", "broken", "reason"),
    [
        (GRANTS, GRANTS[1].replace(b"</invention-title>", b""), "not well-formed"),
        (GRANTS, GRANTS[1][:400], "cut short"),
        (GRANTS, GRANTS[1].replace(b"<us-patent-grant ", b"<garbled "), "no patent document"),
        (GRANTS, GRANTS[1].replace(b"09000002", b""), "not a publication number"),
        (GRANTS, GRANTS[1].replace(b"20150407", b"20151307"), "not a date"),
        (GRANTS, GRANTS[1].replace(b"Kite", b"<i>" * 300 + b"</i>" * 300), "depth"),
        (APS, APS[1].split(b"CLMS")[0], "cut short"),
        (APS, APS[1].split(b"PA1 ")[0], "cut short"),
        (APS, APS[1].replace(b"WKU  049000025", b"WKU  0490"), "WKU"),
    ],
)
def test_a_broken_document_is_reported_with_its_place(read_file, documents, broken, reason):
    patents, [(place, said)] = read_file(documents[0] + broken + documents[2])
    assert last_digits(patents) == [1, 3]
    assert place == f"line {len(documents[0].splitlines()) + (2 if documents is GRANTS else 1)}"
    assert reason in said


def test_two_aps_documents_never_become_one(read_file):
    patents, [(_, reason)] = read_file(APS[0] + APS[1].replace(b"PATN", b"PA?N") + APS[2])
    assert (last_digits(patents), "WKU" in reason) == ([3], True)


def test_wherever_a_file_is_cut_short_it_is_said(read_file):
    for length in range(1, len(GRANTS[1].strip())):
        patents, rejected = read_file(GRANTS[0] + GRANTS[1][:length])
        assert last_digits(patents) == [1]
        assert rejected or GRANTS[1][:length].strip().endswith(b"?>")


def test_a_document_past_the_limit_is_refused_and_not_held(read_file, monkeypatch):
    monkeypatch.setattr(trees, "MAX_BYTES", 2000)
    large = made_up.grant("09000002", description="<p>Long.</p>\n" * 50_000).encode()
    content = GRANTS[0] + large + GRANTS[2][:400]
    patents, [too_large, cut] = read_file(content)
    assert last_digits(patents) == [1]
    assert "the limit for one document" in too_large[1]
    assert cut[0] == f"line {len((GRANTS[0] + large).splitlines()) + 2}"
    assert max(len(piece) for _, piece in markup.split(Trickle(content, 100), markup.recognise(content))) < 2200


def test_reading_can_move_to_another_process():
    format = pickle.loads(pickle.dumps(markup.recognise(APS[0])))
    assert last_digits(pickle.loads(pickle.dumps(markup.read(APS[0], format))).patents) == [1]


@given(st.sampled_from([GRANTS, APS]), st.sampled_from(["utf-8", "utf-16"]), st.integers(1, 700))
def test_the_size_of_blocks_does_not_matter(documents, encoding, size):
    content = b"".join(documents).decode().encode(encoding)
    format = markup.recognise(content)
    pieces = list(markup.split(Trickle(content, size), format))
    assert pieces == list(markup.split(io.BytesIO(content), format))
    assert len(pieces) == 3
    assert b"".join(documents).endswith(b"".join(piece for _, piece in pieces))


DEBRIS = st.binary(max_size=20) | st.sampled_from(
    [
        b"\nPATN\n",
        b"\nWKU  ",
        b"\nCLMS\n",
        b"<!DOCTYPE",
        b"<!--",
        b"<![CDATA[",
        b"</us-patent-grant>",
        b"<description>",
        b"&x;",
    ]
)


@given(st.sampled_from([GRANTS, APS]), st.data())
def test_damage_to_one_document_spares_its_neighbours(read_file, documents, data):
    middle = documents[1]
    start = data.draw(st.integers(50, len(middle) - 1))
    end = data.draw(st.integers(start, len(middle) - 1))
    patents, rejected = read_file(documents[0] + middle[:start] + data.draw(DEBRIS) + middle[end:] + documents[2])
    assert [patents[0], patents[-1]] == read_file(documents[0] + documents[2])[0]
    assert len(patents) + len(rejected) >= 3


APS_LINES = st.builds(
    "{:5}{}\n".format,
    st.sampled_from(
        ["PATN", "WKU", "APD", "APN", "SRC", "NCL", "RLAP", "PRIR", "CNT", "CLAS", "ICL", "CLMS", "NUM", "PAR", ""]
    ),
    st.text(max_size=12) | st.sampled_from(["", "19800101", "1.", "049000012"]),
)


@given(st.lists(APS_LINES, max_size=25))
def test_any_aps_text_gives_a_patent_or_a_reason(read_file, lines):
    patents, rejected = read_file(("PATN\nWKU  049000012\n" + "".join(lines)).encode())
    assert patents or rejected


LAYOUTS = [made_up.SGML.format(version="2.4", close=""), made_up.EARLY_APPLICATION, made_up.TEXT_VIEW, made_up.GOOGLE]
LAYOUTS += [made_up.DOCUMENT_JSON, made_up.OPS, made_up.PATFT, made_up.FPO]


@given(st.sampled_from(LAYOUTS), st.integers(0, 1500), DEBRIS | st.sampled_from([b"<a:b>", b'<x"y>', b"&#xFFFF;"]))
def test_damage_to_any_layout_gives_a_patent_or_a_reason(text, place, debris):
    content = text.encode()
    page = markup.read(content[:place] + debris + content[place:], markup.recognise(content), descriptions=True)
    assert page.patents or page.rejected or page.total
