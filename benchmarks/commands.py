"""Times each command and method on a library that scale.py has built. What changes a library runs on a copy."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from statistics import median
from unittest.mock import patch

import numpy as np
import synthetic
from timing import PATENTSYS, QUERIES, WIDE, clock, row, run, warm, watched

from patentsys import Library, Reporter
from patentsys.analysis import names
from patentsys.search import vectors
from patentsys.search.model import from_hub
from patentsys.store import gist

STANDIN = synthetic.CORPUS.parents[2] / "tools/uspto_standin.py"
THESAURUS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:cell> skos:prefLabel "solar cell"@en ; skos:altLabel "sun tile"@en ."""


def whole(commands):
    """As processes, each beside one that only imports DuckDB, so that the machine's changing speed cancels out."""
    pairs = [
        (clock(run, *PATENTSYS, *command), clock(run, sys.executable, "-c", "import duckdb")) for command in commands
    ]
    ours, unit = map(median, zip(*pairs, strict=True))
    return f"whole process {ours:.3f}, {ours / unit:.1f}x `import duckdb`"


@contextmanager
def copied(home):
    try:
        yield shutil.copytree(home, home.with_name("copy"))
    finally:
        shutil.rmtree(home.with_name("copy"))


def calls(file, home):
    """Each is timed as a method of an open library, and as a whole process."""
    print(f"| `--help` | | {whole([['--help']] * 15)} |")
    with Library(home, offline=True, reporter=Reporter()) as library:
        numbers = [library.query(text).results[0].number for text in QUERIES]
        out, count = file.with_name("out.csv"), "SELECT office, count(*) FROM documents GROUP BY ALL"
        for command, method, cases in [
            (["query"], partial(library.query, brief=True), QUERIES),
            (["query", "--format", "json"], library.query, QUERIES),
            (["query", "--ranking", "words"], partial(library.query, ranking="words", brief=True), QUERIES),
            (["query"], partial(library.query, brief=True), WIDE),
            (["expand"], library.expand, QUERIES),
            (["show"], library.show, numbers),
            (["similar"], library.similar, numbers),
            (["trends"], library.trends, QUERIES),
            (["export", "-o", out], partial(library.export, out), QUERIES),
            (["sql"], library.sql, [count]),
            (["names"], library.names, ["motors"]),
            (["status"], lambda _: library.status(), [None]),
            (["watch", "list"], lambda _: library.watch_list(), [None]),
            (["knowledge", "list"], lambda _: library.knowledge_list(), [None]),
        ]:
            name, inside = " ".join(command[:1] if out in command else command), warm(method, cases)
            lines = [[*command, *filter(None, [case]), "--offline", "--home", home] for case in cases]
            row(f"`{name}`{', wide' * (cases is WIDE)}", inside, whole(lines * 3))
        for label, texts in (("", QUERIES), (", wide", WIDE)):
            seconds = median(clock(library.dashboard, text) for text in texts)
            matches = median(library.query(text, limit=0).matches for text in texts)
            row(f"`dashboard`{label}", seconds, f"{matches:,} matches")


def changes(_, home):
    with copied(home) as copy, Library(copy, offline=True, reporter=Reporter()) as library:

        def add(path):
            library.import_files(path)
            names.catch_up(library._workspace)

        files = [copy / f"{seed}.parquet" for seed in range(1, 6)]
        for seed, path in enumerate(files, 1):
            synthetic.write_parquet(path, 500, seed)
        row("Adding 500, searchable, with families and names", median(clock(add, path) for path in files))
        for label, text in (("", QUERIES[0]), (", wide", WIDE[0])):
            found = [result.number for result in library.query(text, limit=200).results]
            marks = [clock(library.mark, text, one, relevant=one in found[:5]) for one in found[:5] + found[-5:]]
            row(f"`mark`{label}", median(marks))
            row(f"`screen`{label}", clock(library.screen, text, accept=True))
            row(f"`withdraw_predictions`{label}", clock(library.withdraw_predictions, text))
            library.mark(text, found, relevant=None)
        row("`follow`", median(clock(library.follow, text) for text in QUERIES[:3]))
        one, other = library.names(limit=2)
        row("`names merge`", clock(library.merge_names, one.name, other.name))
        row("`names split`", clock(library.split_names, other.variants[0]))
        (copy / "ours.ttl").write_text(THESAURUS)
        row("`knowledge add`", clock(library.knowledge_add, copy / "ours.ttl"))
        row("`knowledge remove`", clock(library.knowledge_remove, "ours"))
        row("`schedule show`", clock(library.schedule_show, "cron"))
        give_vectors(library._workspace)
        row("`query` with vectors", warm(library.query, QUERIES))
        row("`embed`, with none lacking", clock(library.embed))


def fetches(_, home):
    """From the USPTO stand-in on loopback, with pacing off, so that what is left is the work on the library."""
    with subprocess.Popen([sys.executable, STANDIN, "--port", "0"], stdout=subprocess.PIPE, text=True) as office:
        try:
            address = office.stdout.readline().strip()
            settings = {"PATENTSYS_USPTO_URL": address, "PATENTSYS_USPTO_RATE": "10000"}
            with patch.dict(os.environ, settings), copied(home) as copy, Library(copy, reporter=Reporter()) as library:
                query = partial(library.query, sources=["uspto"])
                row("`query`, fetching", median(clock(query, text) for text in QUERIES))
                assert all(query(text).sources[0].status == "cached" for text in QUERIES)
                lines = [["query", text, "--source", "uspto", "--home", copy] for text in QUERIES]
                row("`query`, fetched today", warm(query, QUERIES), whole(lines))
                row("`watch add`", clock(library.watch_add, "one", QUERIES[0], sources=["uspto"]))
                row("`refresh`", clock(library.refresh, all=True))
                row("`watch changes`", clock(library.watch_changes))
                row("`watch remove`", clock(library.watch_remove, "one"))
                row("`status --check`", clock(library.status, check=True, sources=["uspto"]))
        finally:
            office.kill()


def upkeep(_, home):
    with copied(home) as copy:
        watched("`export` of all to Parquet", "export", "-o", copy / "all.parquet", "--home", copy)
        watched("`export` of all to CSV", "export", "-o", copy / "all.csv", "--home", copy)
        watched("`trends -o` of all", "trends", "-o", copy / "report.html", "--home", copy)
        watched("`backup`", "backup", copy / "backup.zip", "--home", copy)
        watched("`restore`, which does a `rebuild`", "restore", copy / "backup.zip", "--home", copy / "restored")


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
