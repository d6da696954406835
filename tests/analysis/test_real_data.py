"""Chart values against SQL that shares nothing with the analyses, on real exports and real citations."""

import pytest

from patentsys import Library
from patentsys.analysis.selection import Selection
from patentsys.analysis.values import Cell

# Each gives the keys of a document.
KEYS = {
    "office": "SELECT id, office AS key FROM patents",
    "cpc": "SELECT id, left(code, 4) AS key FROM patents, unnest(cpc) AS codes(code)",
    "ipc": "SELECT id, left(code, 4) AS key FROM patents, unnest(ipc) AS codes(code)",
    "assignee": "SELECT id, name AS key FROM patents, unnest(assignees) AS a(raw) JOIN assignee_names USING (raw)",
    "year": "SELECT id, year(min({day}) OVER (PARTITION BY {unit})) AS key FROM patents",
}
UNITS = {"families": "coalesce(family, number)", "documents": "number"}
DAYS = {"priority": "coalesce(priority, filed, published)", "filed": "filed", "published": "published"}
TEXTS = {None: "true", "published:2015..": "published >= '2015-01-01'"}


@pytest.fixture(scope="module")
def real(shared, tmp_path_factory):
    exports = shared / "patents/exports"
    with Library(tmp_path_factory.mktemp("real"), offline=True) as library:
        library.import_files(
            [exports / "espacenet", exports / "lens-csv/Set-Metal-Textiles.csv", exports / "lens-csv/lens-export.csv"]
        )
        yield library


def ask(library, sql):
    with library._workspace.store.read() as db:
        return db.execute(sql).fetchall()


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize(
    ("count", "date"), [("families", "priority"), ("families", "published"), ("documents", "filed")]
)
def test_counts_equal_sql(real, text, count, date):
    for by, keys in KEYS.items():
        trend = real.trends(text, by=by, count=count, date=date)
        sql = f"""SELECT key, count(DISTINCT {UNITS[count]}) FROM ({keys}) JOIN patents USING (id)
                  WHERE key NOTNULL AND {TEXTS[text]} GROUP BY key"""
        expected = dict(ask(real, sql.format(day=DAYS[date], unit=UNITS[count])))
        assert len(expected) > 3 and {row.key: row.count for row in trend.rows} == expected
        (bars,) = trend.plot()["data"]
        lengths = bars["y" if by == "year" else "x"]
        assert lengths == [expected[mark[by]] for mark in bars["customdata"]]


@pytest.mark.parametrize("other", ["year", "cpc"])
def test_grids_equal_sql(real, other):
    unit = UNITS["families"]
    sides = [
        f"(SELECT DISTINCT key, {unit} AS unit FROM ({KEYS[by]}) JOIN patents USING (id))" for by in ("assignee", other)
    ]
    sql = f"SELECT b.key, count(*), a.key FROM {sides[0]} a JOIN {sides[1]} b USING (unit) GROUP BY ALL"
    rows = real.dashboard(Selection()).charts[f"assignee-{other}"].rows
    assert len(rows) > 10 and set(rows) <= {
        Cell(*row) for row in ask(real, sql.format(day=DAYS["priority"], unit=unit))
    }


def test_citations_equal_sql(shared, held, tmp_path):
    import duckdb

    file = tmp_path / "cited.parquet"
    corpus = duckdb.read_parquet(str(shared / "patents/corpus/patents-01.parquet"))
    corpus.filter("collection = 'software-ai-google'").select("number, title, published, cited").write_parquet(
        str(file)
    )
    held.import_files([file])
    stem = "regexp_extract({}, '^[A-Z]+[0-9]+')"
    expected = duckdb.sql(
        f"""SELECT {stem.format("target.number")}, count(DISTINCT citing.number)
            FROM '{file}' citing, unnest(citing.cited) AS c(written), '{file}' target
            WHERE {stem.format("written")} = {stem.format("target.number")} AND citing.number <> target.number
            GROUP BY 1"""
    ).fetchall()
    rows = held.trends(by="citations", count="documents").rows
    assert len(expected) > 10
    assert sorted(row.count for row in rows) == sorted(count for _, count in expected)
