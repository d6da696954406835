"""How near a harvest comes to the permitted pace, and to the fewest requests. Run: python benchmarks/harvesting.py

The real command runs against the tests' offices on loopback, which note when each request arrives.
The request counts use the publication dates of real patents, from ../shared.
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from bisect import bisect_left
from pathlib import Path

import duckdb

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.crawl.conftest import Site
from tests.harvest.offices import Ops, Ppubs, Record, weekly

CORPUS = Path(__file__).resolve().parents[2] / "shared/patents/corpus/patents-*.parquet"
LATENCY = 0.2


def harvest(name, office, rate, details="none"):
    """The requests that `query --fetch all` makes, once it is known to have fetched everything."""
    with Site(office) as site, tempfile.TemporaryDirectory() as home:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        settings = {"HOME": home, f"{name}_URL": site.url, f"{name}_RATE": str(rate), "DBPEDIA_URL": "off"}
        settings |= {"EPO_KEY": Ops.KEY, "EPO_SECRET": Ops.SECRET}
        environment = os.environ | {f"PATENTSYS_{option.upper()}": value for option, value in settings.items()}
        options = ["--source", name, "--fetch", "all", "--details", details, "--format", "json"]
        command = [sys.executable, "-m", "patentsys", "query", '"valve"', *options]
        answer = json.loads(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)
        site.shutdown()
    assert answer["sources"][0]["fetched"] == len(office.records)
    return site.seen


def pace():
    print(f"Pace at {LATENCY * 1000:.0f} ms latency (requests a second, as they arrive)\n")
    print("| Requests | Permitted | Reached | Share | Most in any second |\n|---|---|---|---|---|")
    told = Ops(weekly(2000, office="EP"))
    told.searches_a_minute = 120
    runs = [
        ("USPTO lists", "uspto", Ppubs(weekly(5000)), 1, 1, "WithBeFamily"),
        ("USPTO lists", "uspto", Ppubs(weekly(10_000)), 3, 3, "WithBeFamily"),
        ("EPO lists, paced by its header", "epo", told, 100, 2, "biblio"),
        ("USPTO documents", "uspto", Ppubs(weekly(50)), 5, 5, "/html/"),
        ("USPTO documents", "uspto", Ppubs(weekly(200)), 20, 20, "/html/"),
    ]
    for label, name, office, rate, permitted, path in runs:
        office.before = lambda request: time.sleep(LATENCY)
        seen = harvest(name, office, rate, "all" if path == "/html/" else "none")
        times = sorted(request.at for request in seen if path in request.path)
        reached = (len(times) - 1) / (times[-1] - times[0])
        most = max(bisect_left(times, start + 1) - at for at, start in enumerate(times))
        print(
            f"| {len(times)} {label} | {permitted} | {reached:.2f} | {reached / permitted:.0%} | {most} |", flush=True
        )


def economy():
    print("\nRequests for a complete harvest\n")
    print(
        "| Source | Hits | Fewest lists | Lists | Ratio | Counts | Ratio with counts |\n|---|---|---|---|---|---|---|"
    )
    rows = duckdb.execute("SELECT published FROM read_parquet(?) ORDER BY number", [str(CORPUS)]).fetchall()
    for name, kind, size, hits in [
        *(("epo", Ops, 100, n) for n in (250, 2100, 3749, 12_000)),
        ("uspto", Ppubs, 500, 25_000),
    ]:
        days = random.Random(hits).sample([day for (day,) in rows if day], hits)
        seen = harvest(name, kind([Record(8_000_000 + at, day) for at, day in enumerate(days)]), "inf")
        lists = sum(request.path.endswith(("biblio", "WithBeFamily")) for request in seen)
        counts = sum(request.path.endswith(("search", "counts")) for request in seen)
        fewest = math.ceil(hits / size)
        figures = f"{lists} | {lists / fewest:.2f} | {counts} | {(lists + counts) / fewest:.2f}"
        print(f"| {name} | {hits:,} | {fewest} | {figures} |", flush=True)


if __name__ == "__main__":
    pace()
    economy()
