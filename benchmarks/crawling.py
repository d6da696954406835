"""Fetch, extract and store a form site on loopback, beside a Scrapy spider; then the pace reached at 200 ms latency.

    python benchmarks/crawling.py [--scrapy-python PATH]

Each crawl is a new process with an empty library, timed from start to exit. There are two sites: the demo's small
pages, and the real PatFT documents of ../shared, repeated under new numbers.
"""

import argparse
import asyncio
import bisect
import multiprocessing
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import duckdb

from patentsys.crawl.client import Client, Rules
from patentsys.demo import corpus, pages
from patentsys.reporting import Reporter
from patentsys.settings import Settings

HERE = Path(__file__).resolve().parent
SITE_FILE = """
url = "{url}"
rate = inf
form = {{ page = "/", query = "q" }}
pages = {{ list = "demo-list", detail = "{name}-detail" }}
"""
HARVEST = """
import sys
from patentsys.harvest.run import harvest
from patentsys.search.expansion import prepare
from patentsys.settings import Settings
from patentsys.workspace import Workspace
workspace = Workspace(Settings.load(sys.argv[1]))
(outcome,) = harvest(workspace, prepare(workspace, "device", expand=False), sources=["site"], fetch=None)
sys.exit(outcome.failed and outcome.message)
"""


def demo_documents():
    return {patent.number: (patent.title, pages.document_page(patent).encode()) for patent in corpus.patents()}


def patft_documents(count=1000):
    saved = sorted((HERE.parents[1] / "shared/sources/patft").glob("detail_[0-9]*.html"))
    real = [(f"{int(path.stem[7:]):,}", path.read_bytes()) for path in saved if b"Abstract" in path.read_bytes()]
    documents = {}
    for place in range(count):
        (old, body), serial = real[place % len(real)], 11_000_000 + place
        body = re.sub(rb"(Family ID:.*?<b>\s*)\d+", rb"\g<1>%d" % serial, body, count=1, flags=re.S | re.I)
        body = re.sub(rb"\b(\d\d)/\d{3},?\d{3}\b", rb"\1/%06d" % place, body)  # or all would be one family
        documents[f"US{serial}"] = ("Device", body.replace(old.encode(), f"{serial:,}".encode()))
    return documents


def site_of(documents):
    """The search page, result lists of 50 bare rows, and each document's page."""
    site = {"/": pages.search_page().encode(), "/robots.txt": b"User-agent: *\nAllow: /"}
    site |= {f"/patent/{number}": body for number, (_, body) in documents.items()}
    rows = [f'<article><a href="/patent/{n}">{n}</a><h2>{title}</h2></article>' for n, (title, _) in documents.items()]
    for start in range(0, len(rows), 50):
        link = f'<a rel="next" href="/results{start + 50}">Next</a>' if start + 50 < len(rows) else ""
        main = f'<p><b id="total">{len(rows)}</b></p>{"".join(rows[start : start + 50])}{link}'
        site[f"/results{start or ''}"] = f'<html><body><main id="results">{main}</main></body></html>'.encode()
    return site


def serve(listener, site, latency):
    """As light as a server can be, since it shares the cores. /arrivals gives the time of each request."""
    arrivals = []

    class Connection(asyncio.Protocol):
        def connection_made(self, transport):
            self.transport = transport

        def data_received(self, data):
            path = data.split(b" ", 2)[1].partition(b"?")[0].decode()
            body = " ".join(map(str, arrivals)).encode() if path == "/arrivals" else site[path]
            arrivals.append(time.monotonic())
            head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: %d\r\n\r\n"
            asyncio.get_running_loop().call_later(latency, self.transport.write, head % len(body) + body)

    async def run():
        await (await asyncio.get_running_loop().create_server(Connection, sock=listener)).serve_forever()

    asyncio.run(run())


@contextmanager
def serving(site, latency=0):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = multiprocessing.Process(target=serve, args=(listener, site, latency))
        server.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.kill()


def timed(command, database, expected):
    """Seconds on the clock and of CPU. The run counts only if every document was stored with its abstract."""
    start, before = time.perf_counter(), os.times()
    ran = subprocess.run(command, capture_output=True, text=True)
    seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
    assert ran.returncode == 0, ran.stderr
    with duckdb.connect(database, read_only=True) as db:
        ((stored,),) = db.execute("SELECT count(DISTINCT number) FROM patents WHERE abstract != ''").fetchall()
    assert stored == expected, f"{stored} of {expected} were stored\n{ran.stderr}"
    return seconds, cpu


def race(name, documents, scrapy_python, runs):
    times = {"patentsys": [], "Scrapy, same job": [], "Scrapy, bare": []}
    with serving(site_of(documents)) as url:
        spider = [scrapy_python, HERE / "scrapy_spider.py", url, name]
        commands = [sys.executable, "-c", HARVEST], [*spider, "same"], [*spider, "bare"]
        for _ in range(runs):
            for who, command in zip(times, commands, strict=True):
                with tempfile.TemporaryDirectory() as folder:
                    Path(folder, "sites").mkdir()
                    Path(folder, "sites/site.toml").write_text(SITE_FILE.format(url=url, name=name))
                    times[who].append(timed([*command, folder], Path(folder, "patents.duckdb"), len(documents)))
    medians = {who: [statistics.median(column) for column in zip(*rows, strict=True)] for who, rows in times.items()}
    size = statistics.mean(len(body) for _, body in documents.values()) / 1000
    print(f"{name}: {len(documents):,} documents of {size:.0f} kB, median of {runs}")
    for who, (seconds, cpu) in medians.items():
        speed, ratio = len(documents) / seconds, seconds / medians["patentsys"][0]
        print(f"  {who:17}{seconds:6.2f} s {speed:6.0f} pages/s {cpu:6.2f} s of CPU {ratio:6.2f} x our time")


def pace(rate, seconds=8):
    with (
        serving({"/": b"page"}, latency=0.2) as url,
        tempfile.TemporaryDirectory() as home,
        Client(Rules("site", url, rate, robots=False), Settings(Path(home)), Reporter()) as client,
        ThreadPoolExecutor(8) as pool,
    ):
        list(pool.map(client.get, ["/"] * (rate * seconds)))
        arrivals = list(map(float, client.get("/arrivals").body.split()))
    reached = (len(arrivals) - 1) / (arrivals[-1] - arrivals[0])
    busiest = max(bisect.bisect_left(arrivals, at + 1) - place for place, at in enumerate(arrivals))
    print(f"{rate} a second permitted: {reached / rate:.0%} reached, {busiest} in the busiest second")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scrapy-python", default=sys.executable, help="a Python that has scrapy and patentsys")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    race("demo", demo_documents(), options.scrapy_python, options.runs)
    race("patft", patft_documents(), options.scrapy_python, options.runs)
    for rate in (5, 20):
        pace(rate)
