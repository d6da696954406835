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
        ("WO 2005/1234", "WO2005001234"),
        ("WO 99/1234 A1", "WO1999001234A1"),
        ("WO 2005 012 345", "WO2005012345"),
        ("JP2005-123A", "JP2005000123A"),
        ("JP20074875", "JP2007004875"),
        ("JP H5-1234 A", "JPH051234A"),
        ("JPH05–001234A", "JPH051234A"),
        ("JPS60012345U", "JPS6012345U"),
        ("KR10-2005-12345A", "KR20050012345A"),
        ("US-2006-42694-A1", "US20060042694A1"),
        ("US 2,006,426", "US2006426"),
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
        ("JPS6012345U", "JPS6012345Y2", False),
        ("JPS6012345Y1", "JPS6012345Y2", True),
        ("CN2512345U", "CN2512345Y", True),
    ],
)
def test_which_document_a_number_names(asked, held, same):
    assert parse_number(asked).names(parse_number(held)) is same


@given(
    st.text() | st.from_regex(r"(US|EP|WO|JP|KR|SG|RE|D)? ?[A-Z]?[0-9/.-]{1,14}[A-Z]{0,2}[0-9]{0,2}", fullmatch=True)
)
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


@pytest.mark.parametrize(
    ("normal", "spellings"),
    [
        ("EP05012345", ["EP05012345.6", "EP 05012345 A", "EP05012345.6A", "EP20050012345"]),
        ("CN200510012345", ["CN200510012345.6", "CN200510012345A", "CN 200510012345.X", "CN200510012345.XA"]),
        ("DE102005012345", ["DE 10 2005 012 345.6", "DE102005012345A"]),
    ],
)
def test_a_check_digit_is_no_part_of_an_application_number(normal, spellings):
    assert set(map(application_number, spellings)) == {normal}
