"""Times each page of `patentsys serve`, and the dashboard in Chromium: python benchmarks/pages.py HOME QUERY...

The first request for a query reads the library; later ones find its counts in memory. Both are given.
"""

import shutil
import subprocess
import sys
import time
from statistics import median
from urllib.parse import urlencode

import lxml.html
import requests
from playwright.sync_api import sync_playwright

# From the click until the new page is in place and the charts in view are drawn, and until all are.
_CLICK = """async (place) => {
    const until = async (done) => { while (!done()) await new Promise((go) => setTimeout(go, 2)); };
    const [page, start] = [document.getElementById("page"), performance.now()];
    document.querySelectorAll("#rows-assignee a")[place].click();
    await until(() => !page.isConnected);
    const shown = performance.now() - start;
    await until(() => !document.documentElement.classList.contains("drawing"));
    return [shown / 1000, (performance.now() - start) / 1000];
}"""


def timed(address):
    start = time.perf_counter()
    reply = requests.get(address, timeout=600)
    reply.raise_for_status()
    return time.perf_counter() - start, reply


def time_pages(link, query):
    def row(name, address):
        first, reply = timed(link + address.lstrip("/"))
        print(f"  {name:26}{first:7.3f}{median(timed(reply.url)[0] for _ in range(3)):7.3f}")
        return lxml.html.fromstring(reply.content)

    asked = urlencode({"q": query})
    print(f"{query:28}  first  again (seconds)")
    board = row("dashboard", f"dashboard?{asked}")
    print(f"  ({board.xpath('//dd[@class=$c]/text()', c='value')[1]} matches)")
    row("dashboard, filtered", board.xpath("//*[@id='rows-assignee']//a/@href")[0])
    row("dashboard's documents", f"dashboard/documents?{asked}")
    results = row("search", f"search?{asked}")
    row("search, second page", f"search?{asked}&page=2")
    row("document", results.xpath("//li[@class='result']/h2/a/@href")[0])
    row("classes", f"classes?{asked}")
    row("first page", "/")
    row("watches", "watches")
    row("feed", "watches/feed.atom")
    row("a chart as CSV", f"export/charts/assignee.csv?{asked}")
    row("report", f"export/report.html?{asked}")
    print(f"  {'the matches as CSV':26}{timed(f'{link}export/patents.csv?{asked}')[0]:7.3f}")


def time_clicks(page, link, query):
    loads, clicks = [], []
    for place in range(5):
        page.goto(f"{link}dashboard?{urlencode({'q': query})}")
        page.wait_for_selector("html:not(.drawing)")
        loads.append(page.evaluate("performance.now()") / 1000)
        clicks.append(page.evaluate(_CLICK, place))
    shown, whole = map(median, zip(*clicks, strict=True))
    print(f"  loading it again in Chromium: {median(loads):.3f} to the last chart")
    print(f"  a click in Chromium: {shown:.3f} to the charts in view, {whole:.3f} to the last chart")


def main(home, *queries):
    command = [sys.executable, "-m", "patentsys", "serve", "--offline", "--port", "0", "--home", home]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            link = server.stdout.readline().strip()
            print(f"The server's first dashboard, which loads its code: {timed(f'{link}dashboard?q=stent')[0]:.3f}")
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            for query in queries:
                time_pages(link, query)
                time_clicks(page, link, query)
        finally:
            server.kill()


if __name__ == "__main__":
    main(*sys.argv[1:])
