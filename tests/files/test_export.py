import csv
import zipfile
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from patentsys import Library
from patentsys.errors import PatentsysError
from patentsys.files import writers
from patentsys.records import make_patent

FULL = make_patent(
    "US7654321B2",
    title='=HYPERLINK("x") solar cell',
    abstract="<r>Thin, “flexible” _x000D_ 太陽</r>",
    claims=["1. A cell; and a lamp.", "5. Steps: 6. Heat."],
    published=date(2010, 2, 3),
    filed=date(2006, 12, 27),
    priority=date(1899, 1, 2),
    assignees=["Nordin; Peter"],
    inventors=["-Doe, Jane", "van Dijk, Jan Willem"],
    cpc=["H01L 31/04 (2013.01)"],
    ipc=["H02S10/00"],
    cited=["EP1000000A1", "see page 3, 4"],
    family="docdb:39582272",
    application="11/616,583",
    priorities=["EP99203729"],
    description="First\n\nsecond",
)
LONG = make_patent("EP1000000A1", title="N/A", claims=["1. " + "word 𝛼 " * 9000 + "end.", "2. More."])
OTHERS = [
    make_patent("005-634-116-685-723", title="'=quoted", office="EP"),
    make_patent("application:BRMU8901749", title="@lamp", office="BR", application="BRMU8901749"),
]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_an_export_imports_to_the_same_records(put, library, held, tmp_path, suffix):
    put(FULL, LONG, *OTHERS)
    path = tmp_path / "odd [name]" / f"it's{suffix}"
    path.parent.mkdir()
    assert library.export(path).documents == 4
    with Library(tmp_path / "other") as other:
        assert other.import_files(path).rejected == []
        expected = {p.number: replace(p, sources=[f"file:it's{suffix}"]) for p in (FULL, LONG, *OTHERS)}
        assert held(other) == expected
    assert list(path.parent.iterdir()) == [path]


TEXT = st.text("=+-@'\";,|\n []_x0Aé𝛼", max_size=8)


@given(title=TEXT, names=st.lists(TEXT, max_size=3), suffix=st.sampled_from([".csv", ".xlsx", ".jsonl"]))
def test_any_text_survives(tmp_path_factory, read, title, names, suffix):
    patent = make_patent("US1", title=title, claims=names, assignees=names, cited=names, description=title)
    path = tmp_path_factory.getbasetemp() / "survivor"
    writers.WRITERS[suffix](lambda: iter([patent]), path)
    assert read(path, encoding="utf-8-sig") == ([patent], [])


def test_only_matches_are_exported(put, cli, library, tmp_path):
    stored = put(FULL, LONG, make_patent("US5", title="Solar cells"))
    ran = cli("export", "solar cell", "-o", tmp_path / "out.CSV", "--format", "json")
    assert ran.json["documents"] == 2
    with (tmp_path / "out.CSV").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["number"] for row in rows] == ["US7654321B2", "US5"]
    assert (rows[0]["title"][:2], rows[0]["inventors"]) == ("'=", "'-Doe, Jane; van Dijk, Jan Willem")
    assert library.export(tmp_path / "some.ris", "solar cell", within=stored.ids[1:]).documents == 1


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet", ".ris"])
def test_no_matches_give_a_file_with_no_records(library, tmp_path, suffix):
    assert library.export(tmp_path / f"out{suffix}", "zebra").documents == 0
    assert (tmp_path / f"out{suffix}").exists()


def test_a_workbook_holds_no_formula_and_stays_within_excel(put, library, tmp_path, monkeypatch, read):
    monkeypatch.setattr(writers, "EXCEL_ROWS", 3)
    put(FULL, LONG, *OTHERS, make_patent("US5"))
    library.export(path := tmp_path / "out.xlsx")
    book = CalamineWorkbook.from_path(path)
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]
    assert [len(sheet) for sheet in sheets] == [3, 3, 2]
    assert sheets[0][1][1] == FULL.title
    assert max(len(str(cell).encode("utf-16-le")) // 2 for cell in sheets[0][2]) <= 32_767
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert len(read(path)[0]) == 5


def test_ris(put, library, tmp_path):
    put(make_patent("US5B1", title="Lamp", inventors=["A B", "C D"], assignees=["E"], published=date(2010, 2, 3)))
    library.export(tmp_path / "out.ris")
    lines = ["TY  - PAT", "TI  - Lamp", "AU  - A B", "AU  - C D", "PB  - E", "PY  - 2010", "DA  - 2010/02/03"]
    lines += ["SN  - US5B1", "CY  - US", "ER  - ", "", ""]
    assert (tmp_path / "out.ris").read_bytes() == "\r\n".join(lines).encode()


def test_a_failed_export_leaves_the_file_as_it_was(file, library, monkeypatch):
    def fill_the_disk(patents, path):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    path = file("precious", "out/old.csv")
    monkeypatch.setitem(writers.WRITERS, ".csv", fill_the_disk)
    with pytest.raises(PatentsysError, match="No space left"):
        library.export(path)
    assert (path.read_text(), list(path.parent.iterdir())) == ("precious", [path])


def test_bad_usage(cli, file, tmp_path):
    path = file("precious")
    assert cli("export", "(solar", "-o", path).status == 2
    assert path.read_text() == "precious"
    unknown = cli("export", "-o", tmp_path / "out.doc")
    assert unknown.status == 2 and ".parquet" in unknown.err
    assert cli("export", "-o", tmp_path / "nowhere" / "out.csv").status == 1


def test_the_export_of_a_capped_fetch_says_that_it_is_a_sample(cli, tmp_path):
    for fetch, sample in (("5", True), ("all", False)):
        cli("query", "drone", "--demo", "--fetch", fetch, "--limit", 0)
        assert ("This is a sample" in cli("export", "drone", "--demo", "-o", tmp_path / "drones.ris").err) is sample
