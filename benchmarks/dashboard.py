"""Times the analyses on a copy of a large library: python benchmarks/dashboard.py HOME [QUERY...]

Make the library with `synthetic.write_parquet` and `patentsys import`. Times are medians, in seconds.
"""

import resource
import shutil
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import synthetic

from patentsys import Library
from patentsys.analysis import citations, names
from patentsys.analysis.selection import Selection
from patentsys.records.patent import make_patent
from patentsys.store.adding import add

QUERIES = ["sensor", "memory", "semiconductor", "wireless", "housing"]


def timed(work, *arguments):
    """By the clock, and of the processor."""
    clock, processor = time.perf_counter(), time.process_time()
    work(*arguments)
    return time.perf_counter() - clock, time.process_time() - processor


def show(what, *times):
    print(f"{what:64}{median(t[0] for t in times):8.2f}{median(t[1] for t in times):11.2f}", flush=True)


def peak():
    return f"peak memory so far {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB"


def draw(library, selection):
    board = library.dashboard(selection)
    return board, [chart.plot() for chart in board.charts.values()]


def main(home, *queries):
    with TemporaryDirectory() as folder, Library(shutil.copytree(home, Path(folder, "home")), offline=True) as library:
        workspace = library._workspace
        with workspace.store.write() as db:
            db.execute("UPDATE analysed SET citations = 0, rules = 0")
        print(f"{'':64}{'clock':>8}{'processor':>11}")
        show("group all names", timed(names.catch_up, workspace))
        with workspace.store.read() as db:
            print(f"  {db.execute('SELECT count(*) FROM assignee_names').fetchone()[0]:,} spellings, {peak()}")
        show("read all citations", timed(citations.catch_up, workspace.store))
        draw(library, Selection("umbrella"))  # loads the modules
        for text in queries or QUERIES:
            cold = timed(draw, library, Selection(text))
            board, _ = draw(library, Selection(text))
            show(f"dashboard of '{text}', {board.summary.documents:,} matches", cold)
            charts = [board.charts[by] for by in ("year", "assignee", "cpc", "office", "inventor")]
            clicks = [Selection(text).clicked(chart.filter_of(chart.rows[0])) for chart in charts if chart.rows]
            show("  a click", *(timed(draw, library, clicked) for clicked in clicks))
        new, times = [make_patent(**patent) for patent in synthetic.patents(1500, seed=7)], []
        for start in range(0, len(new), 500):
            with workspace.store.write() as db:
                add(db, new[start : start + 500], "benchmark")
            times.append(timed(names.catch_up, workspace))
        show("group the names of 500 more documents", *times)
        show("list all names", timed(library.names))
        show("the whole library by year", timed(library.trends))
        show("dashboard of the whole library", timed(draw, library, Selection()))
        print(f"  {peak()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
