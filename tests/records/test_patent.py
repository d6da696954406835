from datetime import date

import pytest

from patentsys.errors import BadRecord
from patentsys.records import class_code, make_patent, parse_date
from patentsys.records.cells import spreadsheet_text


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("H01L 31/04", "H01L31/04"),
        ("h01l031/04", "H01L31/04"),
        ("H04B7/0417 20130101", "H04B7/0417"),
        ("H01L 31/04 (2006.01)", "H01L31/04"),
        ("H01L0031040000", "H01L31/04"),
        ("B64C2201/027", "B64C2201/027"),
        ("H01L31", "H01L31"),
        ("H04L", "H04L"),
        ("136/256", None),
        ("solar", None),
    ],
)
def test_class_codes(written, normal):
    assert class_code(written) == normal


@pytest.mark.parametrize(
    "written", ["20240402", "2024-04-02T00:00:00Z", "April 02, 2024", "Apr. 2, 2024", "2-Apr-2024"]
)
def test_dates(written):
    assert parse_date(written) == date(2024, 4, 2)


@pytest.mark.parametrize("written", ["04/02/2024", "2024-02-30", "Smarch 2, 2024"])
def test_a_date_is_never_guessed(written):
    with pytest.raises(BadRecord, match="not a date"):
        parse_date(written)


def test_cleaning_keeps_what_it_cannot_read():
    patent = make_patent(
        "7654321",
        title=" A\n\x00ce\u0301ll ",
        assignees=["Individual"],
        cpc=["H01L 31/04", "odd"],
        cited=["2002/0120760", "?1?"],
    )
    assert (patent.number, patent.office, patent.title, patent.assignees) == ("US7654321", "US", "A céll", [])
    assert (patent.cpc, patent.raw_codes) == (["H01L31/04"], ["H01L 31/04", "odd"])
    assert patent.cited == ["US20020120760", "?1?"]


def test_text_is_no_formula_but_a_negative_number_is_a_number():
    assert [spreadsheet_text(value) for value in ("=1+1", ["@a", "b"], -1, None)] == ["'=1+1", "'@a; b", "-1", ""]
