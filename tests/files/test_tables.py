"""Tables as people save them."""

import json
from datetime import date, datetime

import duckdb
import pytest
import xlsxwriter

from patentsys.extract import lists
from patentsys.records import make_patent

CLEAN = (
    "Publication Number,Title,Applicants,Filing Date,Publication Date,Family ID\n"
    'US7654321B2,"Café’s solar cell, flexible",Société Müller,2006-12-27,2010-02-03,39582272\n'
    "EP1000000A1,Brick press,Boer BV,1999-11-08,2000-05-17,19768124\n"
)
EXPECTED = [
    make_patent(
        "US7654321B2",
        title="Café’s solar cell, flexible",
        assignees=["Société Müller"],
        filed=date(2006, 12, 27),
        published=date(2010, 2, 3),
        family="docdb:39582272",
    ),
    make_patent(
        "EP1000000A1",
        title="Brick press",
        assignees=["Boer BV"],
        filed=date(1999, 11, 8),
        published=date(2000, 5, 17),
        family="docdb:19768124",
    ),
]


def respelled(spell):
    text = CLEAN
    for day in (day for patent in EXPECTED for day in (patent.filed, patent.published)):
        text = text.replace(str(day), spell(day))
    return text


def separated(by):
    return CLEAN.replace(",", by).replace(f"cell{by}", "cell,")


SAVED = {
    **{name: CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    **{f"separated by {by!r}": separated(by) for by in (";", "\t", "|", ", ")},
    **{f"lines end in {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", "\n,,,,,\n", ",\n")},
    "no last line end": CLEAN.rstrip(),
    "title rows": 'sep=,\n"My search\nDate:,2024-01-01\nPublication number,any\n\n' + CLEAN,
    "headings": CLEAN.replace("Publication Number", " PUBLICATION_NUMBER ").replace("Applicants", "Applicant(s)"),
    "joined exports": CLEAN.replace("EP1", CLEAN.splitlines()[0] + "\nEP1"),
    "line break in a cell": CLEAN.replace("solar cell", "solar\r\ncell"),
    "accents apart": CLEAN.replace("é", "e\u0301"),
    "numbers as quantities": CLEAN.replace("US7654321B2", "US 7654321 B2").replace("39582272", "39582272.0"),
    "thousands": CLEAN.replace("39582272", '"39,582,272"').replace("19768124", "1.9768124E+07"),
    **{
        spelling: respelled(lambda day, spelling=spelling: day.strftime(spelling))
        for spelling in (
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%m/%d/%y",
            "%d.%m.%y",
            "%Y/%m/%d",
            "%d-%b-%y",
            '"%B %d, %Y"',
            "%Y%m%d",
        )
    },
    "with a time": respelled(lambda day: f"{day.month}/{day.day}/{day.year} 0:00"),
    "Japanese dates": respelled(lambda day: f"{day.year}年{day.month}月{day.day}日"),
    "serial dates": respelled(lambda day: str((day - date(1899, 12, 30)).days)),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_saved_reads_like_the_clean_one(file, read, way):
    assert read(file(SAVED[way], "any name.txt")) == (EXPECTED, [])


def test_an_encoding_can_be_named(file, read):
    path = file("number,title\nRU2541202C2,Ёж\n".encode("koi8-r"))
    assert read(path, encoding="koi8-r")[0][0].title == "Ёж"
    patents, (rejected,) = read(path, encoding="utf-8")
    assert (patents, rejected.place) == ([], "line 2") and "--encoding" in rejected.reason


def test_a_workbook_gives_every_sheet_with_headings(tmp_path, read):
    with xlsxwriter.Workbook(tmp_path / "book", {"default_date_format": "d/m/yy"}) as book:
        book.add_worksheet("Empty")
        book.add_worksheet("Notes").write(0, 0, "Searched on Monday")
        sheet = book.add_worksheet("Hits")
        sheet.write_row(2, 1, ["Patent No.", "Title", "Published"])
        sheet.write_row(3, 1, [7654321, "Cell", datetime(2010, 2, 3)])
        sheet.write_row(4, 1, ["none", "Lamp"])
    patents, (rejected,) = read(tmp_path / "book")
    assert patents == [make_patent("US7654321", title="Cell", published=date(2010, 2, 3))]
    assert rejected.place == "sheet 'Hits', row 5"


def test_a_sheet_too_large_for_memory_is_refused(tmp_path, read):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Publication number")
        sheet.write("XFD1048576", "stray")
    assert "limit of 30,000,000 cells" in read(tmp_path / "book.xlsx")[1][0].reason


OBJECTS = [
    {"publication_number": "US-7654321-B2", "title": "Cell", "publication_date": 20100203},
    {"publication_number": "EP-1000000-A1", "cpc": [{"code": "B28B5/022"}], "inventor": ["Kosman, W."]},
    {"publication_number": "EP-1000000-B1", "title": None},
]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(map(json.dumps, OBJECTS)),
        json.dumps(OBJECTS),
        json.dumps(OBJECTS, indent=2),
        json.dumps({"matches": 3, "results": OBJECTS}, indent=2),
        "[\n" + ",\n".join(map(json.dumps, OBJECTS)) + "\n]",
    ],
)
def test_json(file, read, text):
    assert read(file(text)) == (
        [
            make_patent("US7654321B2", title="Cell", published=date(2010, 2, 3)),
            make_patent("EP1000000A1", cpc=["B28B5/022"], inventors=["Kosman, W."]),
            make_patent("EP1000000B1"),
        ],
        [],
    )


def test_broken_json_lines_are_reported_and_the_rest_load(file, read):
    patents, rejected = read(file('{"number": "US1", "tit\n{"number": "US2", "title": "Cell"}\n[3]\n'))
    assert ([p.number for p in patents], [r.place for r in rejected]) == (["US2"], ["line 1", "line 3"])


def test_parquet_of_other_types_under_a_name_like_a_pattern(tmp_path, read):
    for name, number in (("a[1]*.parquet", 7654321), ("a1.parquet", 5)):
        duckdb.sql(
            f"SELECT {number} patent_number, TIMESTAMPTZ '2010-02-03 12:00:00+00' pub_date, '27/12/2006' filed"
        ).write_parquet(str(tmp_path / name))
    expected = make_patent("US7654321", published=date(2010, 2, 3), filed=date(2006, 12, 27))
    assert read(tmp_path / "a[1]*.parquet") == ([expected], [])


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("oops,Lamp,2020-01-01", "not a publication number"),
        (",Lamp,2020-01-01", "no publication number"),
        ("US2,Lamp,2020-13-45", "not a date"),
        ("US2,Lamp,2020", "not a date"),
        ("US2,Lamp, bright,2020-01-01", "4 cells under 3 headings"),
        ('US2,"Lamp,2020-01-01', "quotation mark"),
        ("2.01901E+10,Lamp,2020-01-01", "rounded"),
        ("Total,2,", "totals"),
    ],
)
def test_a_broken_row_costs_no_other(file, read, row, reason):
    patents, (rejected,) = read(file(f'number,title,published\nUS1,"A\nB",\n{row}\nUS3,Cell,\nUS4,"Fan, big",\n'))
    assert [patent.number for patent in patents] == ["US1", "US3", "US4"]
    assert rejected.place == "line 4" and reason in rejected.reason


def test_a_file_cut_short_loses_only_its_last_row(file, read):
    patents, (rejected,) = read(file("number,title,published\nUS1,Cell,2020-01-01\nUS2,Half a ti"))
    assert ([patent.number for patent in patents], rejected.place) == (["US1"], "line 3")


def test_row_ids_are_not_us_numbers(file, read):
    patents, rejected = read(file("id,title\n1,Cell\n2,Lamp\n"))
    assert (patents, len(rejected)) == ([], 2)


def dates(read, file, rows, headings="number,published", **options):
    patents, rejected = read(file("\n".join([headings, *rows, ""])), **options)
    return [str(patent.published) for patent in patents], [rejection.reason for rejection in rejected]


def test_an_ambiguous_date_imports_nothing_wrong_and_names_the_option(file, read):
    rows = ["EP1,01/02/2024", "EP2,03/03/2024"]
    found, (reason,) = dates(read, file, rows)
    assert found == ["2024-03-03"]
    assert "'01/02/2024' may be 2024-01-02 or 2024-02-01" in reason and "--date-order" in reason
    assert dates(read, file, rows, date_order="dmy") == (["2024-02-01", "2024-03-03"], [])
    assert dates(read, file, rows, date_order="mdy") == (["2024-01-02", "2024-03-03"], [])


@pytest.mark.parametrize(
    ("headings", "rows", "first"),
    [
        ("number,published", ["EP1,01/02/2024", *["EP2,2020-01-01"] * 2500, "EP3,13/02/2024"], "2024-02-01"),
        ("number,published,filed", ["EP1,01/02/2024,12/31/2020"], "2024-01-02"),
        ("number,published,filed", ["EP1,01/09/2024,02/03/2024"], "2024-09-01"),  # filed before it was published
        ("number,published,publication year", ["EP1,15/04/02,2015"], "2015-04-02"),
        ("number,published,publication year", ["GB1,6/17/25,1925"], "1925-06-17"),
        ("number,published", ["US1500000,7/15/24"], "1924-07-15"),
        ("number,published", ["US12000000,7/15/24"], "2024-07-15"),
        ("number,published", ["EP1,01.02.2024"], "2024-02-01"),
    ],
)
def test_the_file_itself_settles_dates(file, read, headings, rows, first):
    found, reasons = dates(read, file, rows, headings)
    assert (found[0], reasons) == (first, [])


def test_a_column_of_both_orders_gives_only_its_certain_dates(file, read):
    found, reasons = dates(read, file, ["EP1,13/02/2024", "EP2,02/14/2024", "EP3,01/02/2024"])
    assert (found, len(reasons)) == (["2024-02-13", "2024-02-14"], 1)


@pytest.mark.parametrize(
    "names",
    [
        ["Example Services, Inc."],
        ["Example Services, Inc.", "Example Solar Co., Ltd.", "Jane Doe"],
        ["Example Bank, N.A.", "Sample Holdings II, L.L.C."],
        ["Ann Example, III", "Bo Sample, Jr.", "An Nguyen"],
        ["Example, Jane A."],
        ["Müller, Hans Peter"],
        ["van der Example, Jan"],
        ["Example AG", "Samplex"],
        ["Exampel", "Sample GmbH"],
        ["Board Of Regents, The University Of Example System", "At&T Example I, Lp"],
        ["Example Llc, A Limited Liability Corporation Of The State Of Delaware"],
        ["例子大学", "样本公司"],
    ],
)
def test_comma_joined_names(names):
    assert lists.names(", ".join(names), ",") == names


def test_commas_stay_in_names_where_the_table_has_a_better_separator(file, read):
    patents, _ = read(file('number,inventors\nUS1,"van Dijk, Jan Willem"\nUS2,"Doe, J.; Roe, R."\n'))
    assert [patent.inventors for patent in patents] == [["van Dijk, Jan Willem"], ["Doe, J.", "Roe, R."]]


def test_cells_that_hold_several_values(file, read):
    (patent,), _ = read(
        file(
            "number,cpc,ipc,cited,assignees,claims,abstract\n"
            """US1,"H01L31/04 (EP,US), H02S 10/00",A01B1/00 A01B3/00,"US 7,654,321 B2, EP1000000","['A, B', 'C']","""
            '"1-20. (canceled) 21. A cell. 22. The cell of claim 21.",N/A\n'
        )
    )
    assert (patent.cpc, patent.ipc) == (["H01L31/04", "H02S10/00"], ["A01B1/00", "A01B3/00"])
    assert (patent.cited, patent.assignees, patent.abstract) == (["US7654321B2", "EP1000000"], ["A, B", "C"], None)
    assert patent.claims == ["1-20. (canceled)", "21. A cell.", "22. The cell of claim 21."]


def test_a_count_is_no_claim_or_citation(file, read):
    assert read(file("number,title,claims,cited\nUS1,Cell,20,12\n"))[0] == [make_patent("US1", title="Cell")]


def test_one_citation_a_row_is_gathered(file, read):
    patents, _ = read(file("patent_id\tcitation_id\tdate\n9\tD1\t1990-01-01\n8\tD2\t1990-01-01\n9\tD3\t1990-01-01\n"))
    assert patents == [make_patent("US8", cited=["USD2"]), make_patent("US9", cited=["USD1", "USD3"])]


@pytest.mark.parametrize(
    ("id", "family"), [("7", "file:table.csv:7"), ("-1", None), ("Unknown", None), ("#REF!", None), ("4.4E+07", None)]
)
def test_only_a_real_family_id_joins_documents(file, read, id, family):
    assert read(file(f"number,family\nUS1,{id}\n"))[0][0].family == family


def test_descriptions_are_kept_only_with_the_setting(file, read):
    path = file("number,description\nUS1,Long text\n")
    assert [read(path, descriptions=kept)[0][0].description for kept in (False, True)] == [None, "Long text"]
