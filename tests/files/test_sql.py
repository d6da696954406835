from datetime import date

import pytest

from patentsys.errors import UsageError
from patentsys.records import make_patent


@pytest.fixture(autouse=True)
def documents(put):
    put(
        make_patent("EP1000000A1", filed=date(1999, 11, 8), assignees=["Example Solar Co., Ltd."], cpc=["H01L31/04"]),
        make_patent("EP1000000B1", published=date(2003, 2, 12), assignees=["EXAMPLE SOLAR CO LTD [JP]"]),
        make_patent("US5", inventors=["Jane Doe"], cited=["EP1000000A1"], ipc=["A01B1/00"]),
    )


@pytest.mark.parametrize(
    ("statement", "rows"),
    [
        ("SELECT count(*), count(DISTINCT family) FROM documents", [(3, 2)]),
        (
            "SELECT earliest, numbers FROM families WHERE documents = 2",
            [(date(1999, 11, 8), ["EP1000000A1", "EP1000000B1"])],
        ),
        ("SELECT count(DISTINCT raw), count(DISTINCT name) FROM assignees", [(2, 1)]),
        ("SELECT number, family, name FROM inventors", [("US5", "US5", "Jane Doe")]),
        (
            "SELECT scheme, subclass, main_group FROM classes ORDER BY 1",
            [("cpc", "H01L", "H01L31"), ("ipc", "A01B", "A01B1")],
        ),
        ("SELECT number, cited FROM citations;", [("US5", "EP1000000A1")]),
        ("PIVOT (SELECT office FROM documents) ON office", [(2, 1)]),
    ],
)
def test_views(library, statement, rows):
    assert library.sql(statement).rows == rows


def test_formats(cli):
    statement = "SELECT 1.5 a, '=1' a, 1::HUGEINT << 64 big, now() IS NOT NULL known"
    assert cli("sql", statement, "--format", "json").json == [{"a": 1.5, "a_1": "=1", "big": str(2**64), "known": True}]
    assert cli("sql", statement, "--format", "csv").out.splitlines()[1].startswith("1.5,'=1,")
    assert cli("sql", "SELECT now()").status == 0


def test_it_changes_nothing_and_reaches_no_file(library, file, tmp_path):
    private, new = file("a\n1\n"), tmp_path / "new.csv"
    for statement in (
        "DELETE FROM patents",
        "SELECT 1; DELETE FROM patents",
        "EXPLAIN ANALYZE DELETE FROM patents",
        "SET enable_external_access = true",
        f"FROM read_csv('{private}')",
        f"COPY documents TO '{new}'",
        f"EXPLAIN ANALYZE COPY documents TO '{new}'",
        f"ATTACH '{new}'",
    ):
        with pytest.raises(UsageError):
            library.sql(statement)
    assert library.sql("SELECT count(*) FROM documents").rows == [(3,)]
    assert not new.exists()


def test_a_wrong_name_gets_the_right_ones(cli):
    ran = cli("sql", "FROM nothing")
    assert ran.status == 2 and "documents, families" in ran.err
