"""Screening on the hand-judged rows of the six technology landscapes in ../shared/patents/labels.

    python benchmarks/screening.py [--runs N] [--vectors]

Each topic's rows make a library, and its name is the query. F1 is over the rows that were not judged; one that the
query does not bring up counts as predicted irrelevant.
"""

import argparse
import os
import random
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import duckdb

from patentsys import Library

LANDSCAPES = Path(__file__).resolve().parents[2] / "shared/patents/labels/landscapes-six-technologies.parquet"
JUDGEMENTS, ROUND = 100, 10


def judge(library, topic, numbers, truth):
    for relevant in (True, False):
        library.mark(topic, [number for number in numbers if truth[number] == relevant], relevant=relevant)
    return numbers


def offered(library, topic, truth, dice):
    """Ten at random, and then those that `screen` asks for."""
    judged = judge(library, topic, dice.sample(sorted(truth), ROUND), truth)
    while len(judged) < JUDGEMENTS:
        asked = library.screen(topic, limit=0, suggest=ROUND).next
        judged += judge(library, topic, [result.number for result in asked], truth)
    return judged


def balanced(library, topic, truth, dice):
    classes = [[number for number in truth if truth[number] == relevant] for relevant in (True, False)]
    return judge(library, topic, [number for rows in classes for number in dice.sample(rows, JUDGEMENTS // 2)], truth)


def f1(library, topic, truth, choose, seed):
    judged = choose(library, topic, truth, random.Random(seed))
    predicted = {result.number for result in library.screen(topic, limit=None).results if result.match}
    relevant = {number for number in truth if truth[number]}.difference(judged)
    library.mark(topic, judged, relevant=None)
    return 2 * len(predicted & relevant) / (len(predicted) + len(relevant))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--vectors", action="store_true")
    arguments = parser.parse_args()
    os.environ["PATENTSYS_DBPEDIA_URL"] = "off"
    rows = duckdb.sql(
        f"""SELECT 'ZZ' || (1000000 + row_number() OVER (ORDER BY topic, family_id)) || 'A1' AS number, *
            FROM '{LANDSCAPES}' WHERE source != 'ANTISEED-AF'"""
    )
    print("| Topic | Rows | F1, 100 as offered | F1, 50 at random of each class |\n|---|---|---|---|")
    figures = []
    for (topic,) in rows.select("topic").distinct().order("topic").fetchall():
        own = rows.filter(duckdb.ColumnExpression("topic") == duckdb.ConstantExpression(topic)).order("number")
        truth = dict(own.select("number, relevant = 1").fetchall())
        with TemporaryDirectory() as scratch, Library(Path(scratch, "home")) as library:
            own.select("number, title, abstract").write_parquet(file := str(Path(scratch, "rows.parquet")))
            library.import_files(file)
            if arguments.vectors:
                library.embed()
            seeds = range(arguments.runs)
            figures.append(
                [fmean(f1(library, topic, truth, way, seed) for seed in seeds) for way in (offered, balanced)]
            )
        print(f"| {topic} | {len(truth):,} | {figures[-1][0]:.3f} | {figures[-1][1]:.3f} |", flush=True)
    print("| Mean | | {:.3f} | {:.3f} |".format(*map(fmean, zip(*figures, strict=True))))


if __name__ == "__main__":
    main()
