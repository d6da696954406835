"""Builds libraries of 100,000 and 1,000,000 documents, and times every command, method and page, beside the peers.

    python benchmarks/scale.py FOLDER [--sizes N...] [--only PART...]

What is built stays in FOLDER for the next run. Times are medians over the queries, in seconds.
"""

import argparse
import os
import shutil
import sqlite3
from pathlib import Path
from statistics import median

import duckdb
import pages
import synthetic
from commands import calls, changes, fetches, upkeep
from timing import QUERIES, WIDE, each_warm, row, watched

from patentsys import Library
from patentsys.query.tree import And, Phrase, children
from patentsys.search import expansion
from patentsys.store.translate import translate


def build(file, home):
    shutil.rmtree(home, ignore_errors=True)
    watched("`import` from Parquet, index included", "import", file, "--home", home)
    watched("`names`, the first time", "names", "--home", home)
    watched("`trends`, the first dashboard", "trends", WIDE[0], "-o", home / "report.html", "--offline", "--home", home)
    sizes = {name: sum(f.stat().st_size for f in home.glob(name)) / 1e6 for name in ("patents.duckdb", "index/*")}
    print(f"| On disk, MB | | {sizes} |")


def peers(file, home):
    """The top 20 of the same expanded queries, warm."""
    import bm25s
    import Stemmer

    rows = duckdb.execute("SELECT title, abstract FROM read_parquet(?)", [str(file)]).fetchall()
    with Library(home, offline=True) as library:
        trees = [expansion.prepare(library._workspace, text).tree for text in QUERIES]
        view = library._workspace.index.view()
        ours = each_warm(lambda tree: view.best(translate(tree), 20), trees)
    row("Top 20 matches: patentsys", median(ours))

    fts = sqlite3.connect(file.with_suffix(".fts5"))
    if not fts.execute("SELECT * FROM sqlite_schema").fetchall():
        with fts:
            fts.execute("CREATE VIRTUAL TABLE texts USING fts5(title, abstract, tokenize = porter, content = '')")
            fts.executemany("INSERT INTO texts VALUES (?, ?)", rows)
            fts.execute("INSERT INTO texts(texts) VALUES ('optimize')")
    top = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT 20"
    theirs = each_warm(lambda tree: fts.execute(top, [fts5(tree)]).fetchall(), trees)
    row("Top 20 matches: SQLite FTS5", median(theirs), compared(theirs, ours))

    cut = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    if not file.with_suffix(".bm25s").exists():
        model = bm25s.BM25()
        model.index(bm25s.tokenize([" ".join(texts) for texts in rows], **cut), show_progress=False)
        model.save(file.with_suffix(".bm25s"))
    model = bm25s.BM25.load(file.with_suffix(".bm25s"))
    theirs = each_warm(lambda tree: model.retrieve(bm25s.tokenize(fts5(tree), **cut), k=20, show_progress=False), trees)
    row("Top 20 by the same words, with no phrases: bm25s", median(theirs), compared(theirs, ours))


def compared(theirs, ours):
    each = [their / our for their, our in zip(theirs, ours, strict=True)]
    medians, totals = median(theirs) / median(ours), sum(theirs) / sum(ours)
    return f"{medians:.1f}x ours; {totals:.1f}x in total; from {min(each):.1f}x to {max(each):.1f}x"


def fts5(node):
    if isinstance(node, Phrase):
        return f'"{" ".join(node.words)}"'
    return "(" + (" AND " if isinstance(node, And) else " OR ").join(map(fts5, children(node))) + ")"


def browser(_, home):
    pages.main(str(home), *WIDE)


def main():
    parts = {part.__name__: part for part in (build, peers, calls, browser, changes, fetches, upkeep)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    os.environ["PATENTSYS_DBPEDIA_URL"] = "off"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, as DuckDB does
    for size in options.sizes:
        file = options.folder / f"{size}.parquet"
        if not file.exists():
            synthetic.write_parquet(file, size)
        print(f"\n| {size:,} documents | Seconds | |\n|---|---|---|")
        for name in options.only:
            parts[name](file, options.folder / f"library-{size}")


if __name__ == "__main__":
    main()
