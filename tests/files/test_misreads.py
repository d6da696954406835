"""Tables that could be read without complaint, and wrongly."""

from datetime import date

import pytest
import xlsxwriter


@pytest.fixture
def values(read, file):
    """`values(text, "field", ...)` gives each document's number and those fields, and the reasons for rejections."""

    def values(text, *fields):
        patents, rejected = read(file(text))
        rows = [(patent.number, *(getattr(patent, field) for field in fields)) for patent in patents]
        return rows, [rejection.reason for rejection in rejected]

    return values


@pytest.mark.parametrize(
    "written", ["7654321,00", "7'654'321", "76,54,321", "7.654.321", "7\u00a0654\u00a0321", '="07654321"', "'7654321"]
)
def test_a_number_as_any_locale_writes_a_quantity(values, written):
    assert values(f"Patent number;Title\n{written};Cell\n") == ([("US7654321",)], [])


def test_row_counters_are_not_the_first_us_patents(values):
    assert values("Number,Title\n1,Cell\n2,Lamp\n")[0] == []
    assert values("Number,Patent,Title\n1,EP1000000A1,Cell\n") == ([("EP1000000A1",)], [])
    assert values("Number,Publication number,Title\n8,EP1000000A1,Cell\n9,,Lamp\n")[0] == [("EP1000000A1",)]


def test_a_country_in_words_does_not_make_a_us_patent(values):
    rows, (reason,) = values("Patent no,Office\n1000000,Germany\n1000001,UK\n1000002,USA\nDE1000003,Germany\n")
    assert rows == [("GB1000001",), ("US1000002",), ("DE1000003",)] and "GERMANY" in reason


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Patent no,Country\n7654321,JP\n7654322,U.S.A.\n7654323,\n", ["US7654322", "US7654323"]),
        ("Patent no,Country code\n7654321,JP\n", []),
        ("Patent no,Country\n7654321,Japan\n", []),
        ("Patent no,Country\nD939807,JP\nRE43633,JP\n", ["USRE43633"]),
        ("Patent no,Country\nPI0812641,BR\n", []),
        ("Patent no,Country\nJP4000001B2,JP\n7654321,JP\n", ["JP4000001B2"]),
        ("Patent no,Country\nEP1000000A1; 6093011,NL\n", []),
        ("Patent no,Country\nUS7654322,EP\n7654321,JP\n", ["US7654322"]),
        ("Patent no,Kind,Country\n7654321,B2,JP\n", []),
        ("Assignee,Country,Patent no,Kind\nExample KK,JP,7654321,B2\n", []),
        ("Patent no,Office,Country\n7654321,,JP\n7654322,US,JP\n", ["US7654322"]),
        ("Patent no,Application ID,Country\n7654321,US11616001,JP\n7654322,US11616002,US\n", ["US7654322"]),
        ("Application number,Country\n11/616001,JP\nEP99203729,US\n", ["application:EP99203729"]),
        ("Patent no,Inventor,Country\n7654321,Ann Example,US\n7654321,Bo Sample,JP\n", []),
    ],
)
def test_a_country_that_may_be_an_assignees_completes_no_number(values, text, numbers):
    rows, (reason,) = values(text)
    assert [number for (number,) in rows] == numbers
    assert "assignee or inventor" in reason and "'Office'" in reason and "'Assignee country'" in reason


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Patent no,Office\n4000001,JP\n", ["JP4000001"]),
        ("Patent no,Assignee country\n7654321,JP\n", ["US7654321"]),
        ("Patent no,Country\n4000001,JP\n1000000,EP\nRE43633,US\n", ["JP4000001", "EP1000000", "USRE43633"]),
        ("Country,Number,Kind\nJP,4000001,B2\n", ["JP4000001B2"]),
        ("Country,Number,Kind,Assignee,Country\nJP,4000001,B2,Example AG,DE\n", ["JP4000001B2"]),
        ("Patent no,Application no,Country\n4000001,JP2001123456,JP\n", ["JP4000001"]),
        ("Application Id,Publication Number,Country\nJP270000001,4000001,JP\n", ["JP4000001"]),
        ("Pub no,Patent no,Country\nUS20080001234A1,7654321,JP\n", ["US20080001234A1", "US7654321"]),
    ],
)
def test_a_table_that_shows_the_office(values, text, numbers):
    assert values(text) == ([(number,) for number in numbers], [])


def test_us_rows_at_the_top_do_not_make_the_country_an_office(values):
    top = "".join(f"{7000000 + n},US{11000000 + n},US\n" for n in range(2000))
    rows, reasons = values(f"Patent no,Application no,Country\n{top}7654321,US11616001,JP\n")
    assert (len(rows), len(reasons)) == (2000, 1)


def test_a_lens_id_takes_no_office_from_a_doubtful_country(values):
    assert values("Lens ID,Country\n000-000-000-000-001,JP\n", "office") == ([("000-000-000-000-001", None)], [])


def test_inventors_of_several_countries_are_gathered(values):
    text = "Pub no,Title,Inventor,Country\nUS7654321,Cell,Ann Example,US\nUS7654321,Cell,Bo Sample,JP\n"
    assert values(text, "inventors") == ([("US7654321", ["Ann Example", "Bo Sample"])], [])


@pytest.mark.parametrize(
    ("headings", "id", "family"),
    [
        ("Pub no,Title,Family", "20240017", "file:table.csv:20240017"),
        ("Pub no,Title,Family number", "100001", "file:table.csv:100001"),
        ("Pub no,Title,Family", "1000000017", "file:table.csv:1000000017"),
        ("Pub no,Earliest publication,Family", "20240017", "file:table.csv:20240017"),
        ("Pub no,Earliest publication,Family number", "019768124", "docdb:19768124"),
        ("Pub no,Title,Family", "docdb:19768124", "docdb:19768124"),
        ("Pub no,Title,DOCDB family", "19768124", "docdb:19768124"),
        ("publication_number,title,family_id", "19768124", "docdb:19768124"),
        ("Document ID,Date Published,Family ID", "1000000017", "uspto:1000000017"),
    ],
)
def test_a_family_id_is_the_epos_only_where_the_table_says_so(values, headings, id, family):
    assert values(f"{headings}\nEP1000000A1,,{id}\n", "family") == ([("EP1000000A1", family)], [])


@pytest.mark.parametrize(
    ("headings", "scheme"),
    [
        ("Pub no,Title,Family ID", "file:table.csv"),
        ("Pub no,Title,DOCDB family ID", "docdb"),
        ("Document ID,Date Published,Family ID", "docdb"),
    ],
)
def test_family_ids_that_are_counted_off_are_the_users_own(values, headings, scheme):
    lines = "".join(f"US{row},,2024000{last}{'.0' * (row == 2)}\n" for row, last in enumerate("1213459", 1))
    rows, _ = values(f"{headings}\n{lines}", "family")
    assert [family for _, family in rows] == [f"{scheme}:2024000{last}" for last in "1213459"]


def test_a_few_neighbouring_family_ids_are_still_the_epos(values):
    rows, _ = values("Pub no,Title,Family ID\nUS1,,41234567\nUS2,,41234568\n", "family")
    assert rows == [("US1", "docdb:41234567"), ("US2", "docdb:41234568")]


def test_a_year_column_that_is_a_little_early_costs_no_century(values):
    rows, _ = values("Pub no,Publication date,Publication year\nEP1000000A4,12/30/16,2015\n", "published")
    assert str(rows[0][1]) == "2016-12-30"


def test_own_family_ids_beside_the_epos_keep_their_scheme(values):
    rows, _ = values("Pub no,Family,Family ID\nUS1,500100,19768124\nUS2,500200,\n", "family")
    assert rows == [("US1", "docdb:19768124"), ("US2", "file:table.csv:500200")]


def test_an_application_and_its_grant_have_their_own_dates(values):
    rows, reasons = values(
        "Publication number,Publication date,Patent number,Issue date\n"
        "US20080001234A1,2008-01-03,7654321,2010-02-02\n"
        ",,7654322,2010-02-09\n"
        "US20080001235A1,2008-01-03,pending,\n"
        "KR100862133B1,2008-10-09,,2008-09-30\n",
        "published",
    )
    assert reasons == []
    assert rows == [
        ("US20080001234A1", date(2008, 1, 3)),
        ("US7654321", date(2010, 2, 2)),
        ("US7654322", date(2010, 2, 9)),
        ("US20080001235A1", date(2008, 1, 3)),
        ("KR100862133B1", date(2008, 10, 9)),
    ]


def test_a_row_of_several_publications_shares_only_what_they_have_in_common(values):
    text = "Publication number,Title,Filed,Claims\nEP1000000A1; EP1000000B1; US6093011A,Press,1999-11-08,1. A press.\n"
    assert values(text, "title", "filed", "claims", "family")[0] == [
        ("EP1000000A1", "Press", date(1999, 11, 8), ["1. A press."], "file:EP1000000A1"),
        ("EP1000000B1", "Press", date(1999, 11, 8), [], "file:EP1000000A1"),
        ("US6093011A", "Press", None, [], "file:EP1000000A1"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Number,Title,Inventor 1,Inventor 2,Inventor 3\nUS7654321,Cell,Ann Example,Bo Sample,\n",
        "Number,Title,Inventor,Inventor\nUS7654321,Cell,Ann Example,Bo Sample\n",
        "Number,Title,Inventor\nUS7654321,Cell,Ann Example\nUS7654321,Cell,Bo Sample\n",
    ],
)
def test_a_list_spread_over_columns_or_rows_is_whole(values, text):
    assert values(text, "title", "inventors") == ([("US7654321", "Cell", ["Ann Example", "Bo Sample"])], [])


def test_rows_are_not_read_under_another_tables_headings(values):
    rows, (reason,) = values(
        "Pub no,Title\nEP1A1,Cell\nPUB NO,TITLE\nEP2A1,Fan\nPub no,Assignee\nEP3A1,Acme\n", "title"
    )
    assert rows == [("EP0000001A1", "Cell"), ("EP0000002A1", "Fan")] and "other headings" in reason


@pytest.mark.parametrize("by", ["\t", ",", ";", "|", ", "])
@pytest.mark.parametrize(
    "text",
    [
        'Pub no~Title~Assignee\nUS1~"Smart lamp~Acme\nUS2~Fan~Acme\nUS3~Disk 5"~Acme\nUS4~Cell~Acme\n',
        'Pub no~Title~Assignee\nUS1~"Smart lamp~Acme\nUS2~Fan~Acme 5"\nUS3~Disk~Acme\nUS4~Cell~Acme\n',
        'Pub no~Title~Assignee\nUS1~Lamp~"Acme\n\nUS2~Fan 5"~Acme\nUS3~Disk~Acme\nUS4~Cell~Acme\n',
        'Pub no~Title~Assignee\n"US1~Lamp~Acme\nUS2~Fan~Acme\nUS3~Disk~Acme\nUS4~Cell~Acme 5"',
        'Pub no~Title~Assignee\nUS1~"~Acme\nUS2~5"~Acme\nUS3~Disk~Acme\nUS4~Cell~Acme\n',
        'Title~Pub no\n"Smart lamp~US1\nFan 5"~US2\nDisk~US3\nCell~US4\n',
        'Title~Pub no\n"Smart lamp~\nFan~US2\nDisk 5"~US3\nCell~US4\n',
        'Title~Pub no~Assignee\nLamp 5"~US1~"Acme\nFan~US2~Acme\nDisk~US3~Acme\nCell~US4~Acme\n',
    ],
)
def test_a_stray_quotation_mark_swallows_no_rows(read, file, text, by):
    patents, (rejected,) = read(file(text.replace("~", by)))
    assert [patent.number for patent in patents] == ["US2", "US3", "US4"]
    assert rejected.place == "line 2" and "quotation mark" in rejected.reason


def test_short_rows_are_not_swallowed_and_keep_their_line_numbers(read, file):
    patents, rejected = read(file('Patent no\tTitle\tAssignee\n7654321\t"Lamp\n7654322\tDisk 5"\noops\tFan\n'))
    assert [(patent.number, patent.title) for patent in patents] == [("US7654322", 'Disk 5"')]
    assert [one.place for one in rejected] == ["line 2", "line 4"] and "line 3" in rejected[0].reason


def test_a_stray_quotation_mark_in_the_headings(values):
    rows = [("US1", 'Disk 5"'), ("US2", "Fan")]
    assert values('Pub no\t"Title\nUS1\tDisk 5"\nUS2\tFan\n', "title") == (rows, [])


def test_stray_quotation_marks_join_no_cells(values):
    rows, (reason,) = values('Pub no\tTitle\tAbstract\tAssignee\nUS1\t"Disk\tIt is 5"\tAcme\nUS2\tFan\n')
    assert rows == [("US2",)] and "quotation marks" in reason


@pytest.mark.parametrize(
    "text",
    [
        'Pub no,Notes,Title\nUS1,"See\nUS5000000, Smith, 1990\nUS5000001, Jones",Cell\n',
        'Pub no,Notes,Title\nUS1,"EP1000000\nEP1000001\nEP1000002",Cell\n',
        'Pub no,Notes,Title\nUS1,"Parts\n10,12,14\nare shown",Cell\n',
        'Pub no\tNotes\tTitle\nUS1\t"1.\tA cell.\n2.\tA fan."\tCell\n',
        'No\tPub no\tNotes\tFiled\tTitle\n1\tUS1\t"Two\nlines"\t2006-12-27\tCell\n',
        'Notes,Pub no,Title\n"Two\nlines",US1,Cell\n',
        'Inventors,Pub no,Title,Applicants\n"Ann Example\nBo Sample",US1,Cell,"Acme\nZenith"\n',
        'Pub no\tTitle\tNotes\nUS1\tCell\t"Table 1\n1200\t55\n1300\t61\nEnd."\n',
        'Notes,Pub no,Title\n"Parts 1,2\nand 3",US1,Cell\n',
        '"Pub\nno",Title\nUS1,Cell\n',
        'Pub no,"My\nnotes",Title\nUS1,,Cell\n',
    ],
)
def test_a_cell_of_several_lines_is_still_one_cell(values, text):
    assert values(text, "title") == ([("US1", "Cell")], [])


def test_a_failed_look_up_is_no_value(values):
    text = "Pub no,Title,Assignee,Published,Filed\nEP1A1,#REF!,(blank),#NV,1/0/1900\n"
    assert values(text, "title", "assignees", "published", "filed") == ([("EP0000001A1", None, [], None, None)], [])


@pytest.mark.parametrize("written", ["Wednesday, February 3, 2010", "Feb 3, 2010 12:00 AM", "20100203.0", "40212,5"])
def test_dates_with_trimmings(values, written):
    assert values(f"Pub no;Published\nUS1;{written}\n", "published") == ([("US1", date(2010, 2, 3))], [])


def test_a_two_digit_year_may_come_first(values):
    rows, (reason,) = values("Pub no,Published\nEP1A1,19-05-20\n")
    assert rows == [] and "2019-05-20 or 2020-05-19" in reason and "ymd" in reason
    rows, _ = values("Pub no,Published\nEP1A1,19-05-20\nEP2A1,31-05-20\n", "published")
    assert rows[0][1] == date(2020, 5, 19)


def test_a_buddhist_year_is_refused(values):
    assert "in the future" in values("Pub no,Published\nEP1A1,13/2/2553\n")[1][0]


def test_a_date_before_excels_calendar_is_not_dropped_in_silence(tmp_path, read):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["Pub no", "GB189725254A"])
        sheet.write_column(0, 1, ["Published", -483], book.add_format({"num_format": "yyyy-mm-dd"}))
    assert "before 1900" in read(tmp_path / "book.xlsx")[1][0].reason


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1251", "ООО Яндекс"), ("gbk", "华为技术有限公司"), ("cp949", "삼성전자주식회사"), ("cp932", "ソニー株式会社")],
)
def test_one_foreign_name_in_an_english_table(values, encoding, name):
    english = "".join(f"US{n},Method and apparatus for cooling a solar cell,Example Inc\n" for n in range(2, 40))
    assert values(f"Pub no,Title,Assignee\nUS1,Cell,{name}\n{english}".encode(encoding), "assignees")[0][0][1] == [name]


def test_utf_8_that_excel_opened_as_its_code_page(read, file):
    garbled = "JÉRÔME".encode().decode("cp1252")
    assert read(file(f"Pub no;Inventor\nUS1;{garbled}\n"))[0][0].inventors == ["JÉRÔME"]
    mixed = "Pub no;Title;Inventor\nUS1;Réacteur à eau;".encode("cp1252") + "MÁLEK JÉRÔME\n".encode()
    (patent,), _ = read(file(mixed), encoding="cp1252")
    assert (patent.title, patent.inventors) == ("Réacteur à eau", ["MÁLEK JÉRÔME"])
