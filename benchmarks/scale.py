"""Builds libraries of 100,000 and 1,000,000 documents, and times every command, method and page, beside the peers.

    python benchmarks/scale.py FOLDER [--sizes N...] [--only PART...]

What is built stays in FOLDER for the next run. Times are medians over the queries, in seconds.
"""

import argparse
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import duckdb
import numpy as np
import pages
import psutil
import synthetic

from patentsys import Library, Reporter
from patentsys.analysis import names
from patentsys.query.tree import And, Phrase, children
from patentsys.search import expansion, vectors
from patentsys.search.model import from_hub
from patentsys.store import gist
from patentsys.store.translate import translate

# None of these was used to choose a weight or to profile.
QUERIES = ["heat exchanger", "touch screen", "catheter", "power amplifier", "gas turbine", "image sensor", "bearing"]
WIDE = "semiconductor"  # some 45,000 matches in a million
PATENTSYS = [sys.executable, "-m", "patentsys"]


def clock(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def row(what, seconds, remark=""):
    print(f"| {what} | {seconds:.4f} | {remark} |", flush=True)


def run(*command):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def watched(what, *command):
    """One long command, with the most memory that its processes held together."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([*PATENTSYS, *map(str, command)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.1)
    assert process.returncode == 0
    row(what, time.perf_counter() - started, f"{peak / 1e9:.2f} GB")


def build(file, home):
    shutil.rmtree(home, ignore_errors=True)
    watched("`import` from Parquet, index included", "import", file, "--home", home)
    watched("`names`, the first time", "names", "--home", home)
    watched("`trends`, the first dashboard", "trends", WIDE, "-o", home / "report.html", "--offline", "--home", home)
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
        ours = warm(lambda tree: view.best(translate(tree), 20), trees)
    row("Top 20 matches: patentsys", ours)

    fts = sqlite3.connect(file.with_suffix(".fts5"))
    if not fts.execute("SELECT * FROM sqlite_schema").fetchall():
        with fts:
            fts.execute("CREATE VIRTUAL TABLE texts USING fts5(title, abstract, tokenize = porter, content = '')")
            fts.executemany("INSERT INTO texts VALUES (?, ?)", rows)
            fts.execute("INSERT INTO texts(texts) VALUES ('optimize')")
    top = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT 20"
    theirs = warm(lambda tree: fts.execute(top, [fts5(tree)]).fetchall(), trees)
    row("Top 20 matches: SQLite FTS5", theirs, f"{theirs / ours:.1f}x ours")

    cut = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    if not file.with_suffix(".bm25s").exists():
        model = bm25s.BM25()
        model.index(bm25s.tokenize([" ".join(texts) for texts in rows], **cut), show_progress=False)
        model.save(file.with_suffix(".bm25s"))
    model = bm25s.BM25.load(file.with_suffix(".bm25s"))
    theirs = warm(lambda tree: model.retrieve(bm25s.tokenize(fts5(tree), **cut), k=20, show_progress=False), trees)
    row("Top 20 by the same words, with no phrases: bm25s", theirs, f"{theirs / ours:.1f}x ours")


def fts5(node):
    if isinstance(node, Phrase):
        return f'"{" ".join(node.words)}"'
    return "(" + (" AND " if isinstance(node, And) else " OR ").join(map(fts5, children(node))) + ")"


def warm(work, cases):
    for case in cases:
        work(case)
    return median(median(clock(work, case) for _ in range(3)) for case in cases)


def calls(file, home):
    """Each is timed as a method of an open library, and as a whole process."""
    unit = warm(lambda _: run(sys.executable, "-c", "import duckdb"), range(3))
    row('`python -c "import duckdb"`', unit)
    helped = warm(lambda _: run(*PATENTSYS, "--help"), range(3))
    row("`--help`", helped, f"{helped / unit:.1f}x that")
    with Library(home, offline=True, reporter=Reporter()) as library:
        numbers = [library.query(text).results[0].number for text in QUERIES]
        out, count = file.with_name("out.csv"), "SELECT office, count(*) FROM documents GROUP BY ALL"
        for command, method, cases in [
            (["query"], library.query, QUERIES),
            (["query", "--ranking", "words"], lambda text: library.query(text, ranking="words"), QUERIES),
            (["expand"], library.expand, QUERIES),
            (["show"], library.show, numbers),
            (["similar"], library.similar, numbers),
            (["trends"], library.trends, QUERIES),
            (["export", "-o", out], lambda text: library.export(out, text), QUERIES),
            (["follow"], library.follow, QUERIES[:1]),
            (["sql"], library.sql, [count]),
            (["names"], library.names, ["motors"]),
            (["status"], lambda _: library.status(), [None]),
            (["watch", "list"], lambda _: library.watch_list(), [None]),
            (["knowledge", "list"], lambda _: library.knowledge_list(), [None]),
        ]:
            name, inside = " ".join(map(str, command[:1] if out in command else command)), warm(method, cases)
            ends = [[*filter(None, [case]), "--offline", "--home", home] for case in cases]
            whole = median(clock(run, *PATENTSYS, *command, *end) for end in ends)
            row(f"`{name}`", inside, f"whole process {whole:.3f}, {whole / unit:.1f}x")
        row("`dashboard` of a query", median(clock(library.dashboard, text) for text in QUERIES))
        row(f"`dashboard` of {library.query(WIDE).matches:,} matches", clock(library.dashboard, WIDE))
        found = [result.number for result in library.query(WIDE, limit=200).results]
        row(
            "`mark`",
            median(clock(library.mark, WIDE, one, relevant=one in found[:5]) for one in found[:5] + found[-5:]),
        )
        row("`screen`", clock(library.screen, WIDE))
        library.mark(WIDE, found, relevant=None)


def changes(file, home):
    copy = shutil.copytree(home, home.with_name("copy"))
    try:
        with Library(copy, offline=True) as library:

            def add(path):
                library.import_files(path)
                names.catch_up(library._workspace)

            files = [copy / f"{seed}.parquet" for seed in range(1, 6)]
            for seed, path in enumerate(files, 1):
                synthetic.write_parquet(path, 500, seed)
            row("Adding 500, searchable, with families and names", median(clock(add, path) for path in files))
            give_vectors(library._workspace)
            row("`query` with vectors", warm(library.query, QUERIES))
        watched("`export` of all to Parquet", "export", "-o", copy / "all.parquet", "--home", copy)
        watched("`export` of all to CSV", "export", "-o", copy / "all.csv", "--home", copy)
        watched("`trends -o` of all", "trends", "-o", copy / "report.html", "--home", copy)
        watched("`backup`", "backup", copy / "backup.zip", "--home", copy)
        watched("`restore`, which does a `rebuild`", "restore", copy / "backup.zip", "--home", copy / "restored")
    finally:
        shutil.rmtree(copy)


def give_vectors(workspace):
    """Random ones: the real ones would take hours, and cost the same to search."""
    home, model, dice = workspace.settings.home, from_hub(Reporter(), offline=False), np.random.default_rng(0)
    with workspace.store.read() as db:
        rows = db.execute("SELECT id, title, abstract, claims FROM patents").fetchall()
    state = vectors.State(model.name, model.embed([""]).shape[1], workspace.index.view().seq)
    kept = vectors.Vectors(home, state)
    kept.keep_model(model)
    for start in range(0, len(rows), 50_000):
        part = rows[start : start + 50_000]
        digests = [gist.digest(gist.summary(*texts)) for _, *texts in part]
        kept.append([id for id, *_ in part], digests, dice.standard_normal((len(part), state.dimensions), np.float32))
    state.write(home)


def browser(_, home):
    pages.main(str(home), WIDE)


def main():
    parts = {part.__name__: part for part in (build, peers, calls, changes, browser)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    os.environ["PATENTSYS_DBPEDIA_URL"] = "off"
    for size in options.sizes:
        file = options.folder / f"{size}.parquet"
        if not file.exists():
            synthetic.write_parquet(file, size)
        print(f"\n| {size:,} documents | Seconds | |\n|---|---|---|")
        for name in options.only:
            parts[name](file, options.folder / f"library-{size}")


if __name__ == "__main__":
    main()
