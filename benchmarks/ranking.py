"""Ranking quality beside bm25s, on the test collection that ../shared/patents/README.md defines.

    python benchmarks/ranking.py [--development] [--no-vectors] [--home DIR]

The weights were chosen on the development topics, whose queries and choice of classes are model-written. A home
that is given is kept, which spares a second run the embedding.
"""

import argparse
import csv
import os
import time
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import bm25s
import duckdb
import Stemmer

from patentsys import Library
from patentsys.records import parse_number

PATENTS = Path(__file__).resolve().parents[2] / "shared/patents"
DEPTH = 1000
STAGES = {
    "Matches by BM25, not expanded": {"ranking": "words", "expand": False},
    "+ synonyms": {"ranking": "words"},
    "+ stems and feedback": {"ranking": "feedback"},
    "+ neighbours: **the default**": {"ranking": "neighbours"},
}


def collection():
    return duckdb.sql(
        f"""SELECT number, title, abstract, published, cpc FROM '{PATENTS}/corpus/patents-*.parquet'
            WHERE collection IN ('us-grants-weeks-2018-07', 'random-us-grants-2005-2018') AND len(cpc) > 0
            ORDER BY number"""
    )


def read_topics(path, documents):
    """For each query, the numbers of the documents in its classes."""
    with path.open(encoding="utf-8") as file:
        topics = {row["query"]: tuple(row["cpc_prefixes"].split()) for row in csv.DictReader(file, delimiter="\t")}
    codes = [(str(parse_number(number)), cpc) for number, *_, cpc in documents]
    return {
        query: {number for number, cpc in codes if any(code.startswith(prefixes) for code in cpc)}
        for query, prefixes in topics.items()
    }


def baseline(documents):
    def tokens(texts):
        return bm25s.tokenize(texts, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False)

    index = bm25s.BM25()
    index.index(tokens([f"{title or ''} {abstract}" for _, title, abstract, *_ in documents]), show_progress=False)

    def search(query):
        places, scores = index.retrieve(tokens([query]), k=DEPTH, show_progress=False)
        return [str(parse_number(documents[place][0])) for place in places[0][scores[0] > 0]]

    return search


def ours(library, limit=DEPTH, **options):
    return lambda query: [result.number for result in library.query(query, limit=limit, **options).results]


def measure(search, topics):
    """MAP, precision at 10, recall and the median seconds."""
    rows, times = [], []
    for query, relevant in topics.items():
        started = time.perf_counter()
        numbers = search(query)
        times.append(time.perf_counter() - started)
        ranks = [rank for rank, number in enumerate(numbers, 1) if number in relevant]
        precisions = [found / rank for found, rank in enumerate(ranks, 1)]
        rows.append(
            (sum(precisions) / len(relevant), sum(rank <= 10 for rank in ranks) / 10, len(ranks) / len(relevant))
        )
    return *map(fmean, zip(*rows, strict=True)), median(times)


def as_set(search, topics):
    found = [(set(search(query)), relevant) for query, relevant in topics.items()]
    precision = fmean(len(numbers & relevant) / max(len(numbers), 1) for numbers, relevant in found)
    return precision, fmean(len(numbers & relevant) / len(relevant) for numbers, relevant in found)


def report(library, documents, topics, vectors):
    print(f"{len(topics)} topics, {len(documents):,} documents\n")
    print("| Method | MAP | x bm25s | P@10 | Recall at 1,000 | ms for 1,000 |\n|---|---|---|---|---|---|")
    base = measure(baseline(documents), topics)

    def row(name, figures):
        mean, early, recall, seconds = figures
        print(f"| {name} | {mean:.3f} | {mean / base[0]:.2f} | {early:.2f} | {recall:.2f} | {seconds * 1000:.0f} |")

    row("bm25s", base)
    for name, options in STAGES.items():
        row(name, measure(ours(library, **options), topics))
    if vectors:
        with Library(library.home) as online:  # only the model may need the network
            online.embed()
        row("+ vectors", measure(ours(library), topics))

    print("\n| Boolean set | Precision | Recall | x the phrase's recall |\n|---|---|---|---|")
    matches = ours(library, limit=len(documents), ranking="words")
    phrase = as_set(lambda query: matches(f'"{query}"'), topics)
    for name, (precision, recall) in {"The exact phrase": phrase, "The matches": as_set(matches, topics)}.items():
        print(f"| {name} | {precision:.3f} | {recall:.3f} | {recall / phrase[1]:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--development", action="store_true", help="use the development topics")
    parser.add_argument("--vectors", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--home", type=Path)
    arguments = parser.parse_args()
    os.environ["PATENTSYS_DBPEDIA_URL"] = "off"
    documents = collection().fetchall()
    own = Path(__file__).with_name("development-topics.tsv")
    topics = read_topics(own if arguments.development else PATENTS / "labels/topics.tsv", documents)
    with TemporaryDirectory() as scratch:
        home, file = arguments.home or Path(scratch, "home"), Path(scratch, "collection.parquet")
        with Library(home, offline=True) as library:
            collection().select("number, title, abstract, published").write_parquet(
                str(file)
            )  # the codes are the answers
            library.import_files(file)
            report(library, documents, topics, arguments.vectors)


if __name__ == "__main__":
    main()
