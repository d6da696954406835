"""`follow` against a breadth-first crawl: relevant documents gained for each request, on a synthetic citation graph.

The texts are real US grants from ../shared, served without their classes by the USPTO stand-in. Their citations are
drawn from a seed: each cites earlier documents, a given share of them in its own CPC subclass. That subclass is also
what counts as relevant. Both crawls start from the same ten documents and fetch nothing that they already hold.
"""

import argparse
import os
import random
import sys
import threading
from collections import defaultdict, deque
from http.server import ThreadingHTTPServer
from statistics import mean
from tempfile import TemporaryDirectory

import duckdb
from synthetic import CORPUS

from patentsys import Reporter
from patentsys.harvest.citations import citations
from patentsys.records import parse_number
from patentsys.search.querying import run_query
from patentsys.settings import Settings
from patentsys.watch.following import follow
from patentsys.workspace import Workspace

sys.path.append(str(CORPUS.parents[2] / "tools"))
import uspto_standin as standin

CITATIONS, SEEDS = 8, 10


class Quiet(Reporter):
    def note(self, message):
        pass


class Office(standin.Office):
    """Answers who cites a number from a table, so that the benchmark does not wait for the stand-in."""

    def __init__(self, records):
        super().__init__(records)
        self.citers = defaultdict(set)
        for row, record in enumerate(records):
            for cited in standin.us_citations(record):
                self.citers[cited].add(row)

    def coded(self, code, node):
        return self.citers[node[1]] if code == "urpn" else super().coded(code, node)


def graph(share):
    rows = duckdb.execute(
        """SELECT title, abstract, published, cpc[1][:4] FROM read_parquet(?)
           WHERE collection = 'us-grants-weeks-2018-07' AND len(cpc) > 0 ORDER BY md5(number)""",
        [str(CORPUS)],
    ).fetchall()
    dice, records, numbers, clusters = random.Random(0), [], [], defaultdict(list)
    for serial, (title, abstract, day, subclass) in enumerate(rows, 7_000_000):
        pools = [clusters[subclass] if dice.random() < share else numbers for _ in range(CITATIONS)]
        cited = sorted({dice.choice(pool) for pool in pools if pool})
        lists = ["Example Inc."], ["Doe; Jo"], ["Y02A10/00"], [], cited
        records.append(standin.Record(str(serial), "B2", "USPAT", serial, title, abstract, "", day, day, *lists))
        numbers.append(f"US{serial}B2")
        clusters[subclass].append(numbers[-1])
    return records, clusters


def held(workspace):
    with workspace.store.read() as db:
        return dict(db.execute("SELECT stem, cited FROM patents ORDER BY id").fetchall())


def focused(workspace, text, budget):
    follow(workspace, text, budget=budget, sources=["uspto"], expand=False, without=())


def breadth_first(workspace, text, budget):
    cites = held(workspace)
    queue, seen = deque(cites), set(cites)
    with citations(workspace, ["uspto"]) as offices:
        while queue and offices.asked < budget:
            number = parse_number(queue.popleft())
            if number.stem not in cites:
                cites[number.stem] = offices.document(number).cited
            citers = {parse_number(patent.number).stem: patent.cited for patent in offices.citing(number).patents}
            cites |= citers
            linked = [stem for stem in dict.fromkeys([*cites[number.stem], *citers]) if stem not in seen]
            queue += linked
            seen.update(linked)


def gained(crawl, cluster, budget):
    with TemporaryDirectory() as home:
        workspace = Workspace(Settings.load(home), Quiet())
        text = " OR ".join(f"number:{number}" for number in random.Random(0).sample(cluster, SEEDS))
        run_query(workspace, text, expand=False, details="all", sources=["uspto"])
        crawl(workspace, text, budget)
        return (sum(f"{stem}B2" in cluster for stem in held(workspace)) - SEEDS) / budget


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shares", type=float, nargs="+", default=[0.25, 0.5, 0.75])
    parser.add_argument("--topics", type=int, default=4)
    parser.add_argument("--budget", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1, help="chooses the topics")
    options = parser.parse_args()
    standin.Handler.options = argparse.Namespace(latency=0, faults=0, rate=10**6, token_life=10**9, sign_in=False)
    standin.Handler.dice = random.Random(0)
    server = ThreadingHTTPServer(("127.0.0.1", 0), standin.Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    os.environ.update(PATENTSYS_USPTO_URL=address, PATENTSYS_USPTO_RATE="1000")
    os.environ.update(PATENTSYS_DBPEDIA_URL="off", PATENTSYS_GOOGLE_URL="off", PATENTSYS_EPO_URL="off")
    print("| Citations within the cluster | Breadth-first | follow | Ratio |\n|---|---|---|---|")
    for share in options.shares:
        records, clusters = graph(share)
        standin.Handler.office = Office(records)
        large = [cluster for cluster in clusters.values() if len(cluster) >= 200]
        topics = random.Random(options.seed).sample(large, options.topics)
        blind, ours = (mean(gained(way, topic, options.budget) for topic in topics) for way in (breadth_first, focused))
        print(f"| {share:.0%} | {blind:.2f} | {ours:.2f} | {ours / blind:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
