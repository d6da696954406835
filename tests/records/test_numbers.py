import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentsys.errors import BadRecord
from patentsys.records import application_number, parse_number


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("US 7,654,321 B2", "US7654321B2"),
        ("US-7654321-B2", "US7654321B2"),
        ("us07654321", "US7654321"),
        ("7654321", "US7654321"),
        ("ＵＳ７６５４３２１", "US7654321"),
        ("US2006142694", "US20060142694"),
        ("US-2006-0142694-A1", "US20060142694A1"),
        ("2006/0142694", "US20060142694"),
        ("2002/0120760", "US20020120760"),
        ("D0939807", "USD939807"),
        ("Des. 255,772", "USD255772"),
        ("RE43633", "USRE43633"),
        ("USRE043633E", "USRE43633E"),
        ("PP018398P2", "USPP18398P2"),
        ("EP 954 019 A2", "EP0954019A2"),
        ("WO 96/09888", "WO1996009888"),
        ("WO03066516A2", "WO2003066516A2"),
        ("WO 2018/230945 A1", "WO2018230945A1"),
        ("KR 10-2013-0096188 A", "KR20130096188A"),
        ("JP2004-59419A", "JP2004059419A"),
        ("JPH05130880A", "JPH05130880A"),
        ("IN3964CHENP2015A", "IN3964CHENP2015A"),
        ("065-528-931-353-44x", "065-528-931-353-44X"),
    ],
)
def test_spellings(written, normal):
    assert str(parse_number(written)) == normal


@pytest.mark.parametrize("written", ["", "US", "solar cell", "0", "EP0", "USX", "7654321; DROP TABLE", "9" * 40])
def test_what_is_no_number_is_refused(written):
    with pytest.raises(BadRecord, match="not a publication number"):
        parse_number(written)


@pytest.mark.parametrize(
    ("asked", "held", "same"),
    [
        ("7654321", "US7654321B2", True),
        ("D939807", "US939807A", False),
        ("EP1000000", "EP1000000B1", True),
        ("EP1000000A3", "EP1000000A1", True),
        ("EP1000000A1", "EP1000000B1", False),
        ("JP3192792U", "JP3192792B2", False),
    ],
)
def test_which_document_a_number_names(asked, held, same):
    assert parse_number(asked).names(parse_number(held)) is same


@given(st.text() | st.from_regex(r"(US|EP|WO|JP|KR|SG|RE|D)? ?[A-Z]?[0-9/]{1,14}[A-Z]{0,2}[0-9]{0,2}", fullmatch=True))
def test_any_text_is_refused_or_has_one_lasting_spelling(text):
    try:
        number = parse_number(text)
    except BadRecord:
        return
    assert parse_number(str(number)) == number


def test_application_numbers_agree_between_sources():
    assert {application_number(text, "US") for text in ("15/458,258", "US 201715458258 A", "15458258")} == {
        "US15458258"
    }
    assert application_number("US 12345603 A") != application_number("12/345,603", "US")
    assert application_number("N/A", "US") is None
