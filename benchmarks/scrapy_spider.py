"""The peer in crawling.py: a Scrapy spider that fills the form, follows the links and extracts with XPath.

    python scrapy_spider.py URL demo|patft same|bare FOLDER

`same` does patentsys's job: it keeps each page compressed, in Scrapy's own cache, and hands its records to patentsys's
store and text index, a thousand at a time. `bare` does less: it only appends the raw values to a DuckDB table.
"""

import json
import sys
from pathlib import Path

import duckdb
import scrapy
from scrapy.crawler import CrawlerProcess

URL, SITE, JOB, FOLDER = *sys.argv[1:4], Path(sys.argv[4])
TEXTS = ("number", "title", "abstract", "published", "filed", "priority", "application", "family")
LISTS = ("claim", "assignee", "inventor", "cpc", "ipc", "cited", "priority-application")
DAY = r"\w+ \d+, \d{4}"
SHAPE = json.dumps([dict.fromkeys(TEXTS, "VARCHAR") | dict.fromkeys(LISTS, "VARCHAR[]")])
ROWS = f"SELECT unnest(row) FROM (SELECT unnest(from_json(?, '{SHAPE}')) row)"


def demo_record(page):
    record = {name: page.xpath(f"//dd[@class='{name}']/text()").get() for name in TEXTS[3:]}
    record |= {name: page.xpath(f"//dd[@class='{name}']/text()").getall() for name in LISTS}
    tags = {"number": "a", "title": "h2", "abstract": "p"}
    return record | {name: page.xpath(f"//article/{tag}/text()").get() for name, tag in tags.items()}


def patft_record(page):
    def cell(label):
        return page.xpath("//tr/*[normalize-space() = $label]/following-sibling::td[1]", label=label)

    def text(label):
        return cell(label).xpath("normalize-space()").get("")

    def heading(words):
        return page.xpath("//center[normalize-space() = $words]", words=words)[:1]

    body = page.xpath("string(//body)").get()
    dated = cell("United States Patent").xpath("normalize-space(../following-sibling::tr[1]/td[2])")
    return {
        "number": text("United States Patent"),
        "title": page.xpath("normalize-space(//font[@size='+1'][normalize-space()])").get(),
        "abstract": heading("Abstract").xpath("normalize-space(following-sibling::p[1])").get(),
        "claim": body.partition("Claims")[2].partition("Description")[0].split("\n\n"),
        "published": dated.re_first(DAY),
        "filed": text("Filed:"),
        "application": text("Appl. No.:"),
        "family": text("Family ID:"),
        "priority": heading("Foreign Application Priority Data").xpath("following::table[1]//td/text()").re_first(DAY),
        "priority-application": heading("Related U.S. Patent Documents")
        .xpath("following::table[1]//tr/td[2]/text()")
        .getall(),
        "assignee": cell("Assignee:").xpath("b/text()").getall(),
        "inventor": cell("Inventors:").xpath("b/text()").getall(),
        "cpc": text("Current CPC Class:").split(";"),
        "ipc": text("Current International Class:").split(";"),
        "cited": heading("U.S. Patent Documents").xpath("following::table[1]//tr/td[1]/a/text()").getall(),
    }


class Batches:
    def open_spider(self):
        self.rows = []

    def process_item(self, item):
        self.rows.append(item)
        if len(self.rows) == 1000:
            self.store(self.rows)
            self.rows = []
        return item

    def close_spider(self):
        self.store(self.rows)
        self.close()


class Bare(Batches):
    def __init__(self):
        self.db = duckdb.connect(FOLDER / "patents.duckdb")
        self.db.execute(f"CREATE TABLE patents AS {ROWS}", ["[]"])

    def store(self, rows):
        self.db.execute(f"INSERT INTO patents {ROWS}", [json.dumps(rows)])

    def close(self):
        self.db.close()


class Same(Batches):
    def __init__(self):
        from patentsys.settings import Settings
        from patentsys.workspace import Workspace

        self.workspace = Workspace(Settings(FOLDER))

    def store(self, rows):
        from patentsys.records import make_patent, parse_date
        from patentsys.store.adding import add

        names = {"claim": "claims", "assignee": "assignees", "inventor": "inventors"}
        names["priority-application"] = "priorities"
        for row in rows:
            row.update({name: parse_date(row[name] or "") for name in ("published", "filed", "priority")})
        patents = [make_patent(**{names.get(name, name): value for name, value in row.items()}) for row in rows]
        with self.workspace.store.write() as db:
            add(db, patents, "site")

    def close(self):
        self.workspace.index.catch_up()


class Patents(scrapy.Spider):
    name = "patents"
    start_urls = (URL,)

    def parse(self, response):
        yield scrapy.FormRequest.from_response(response, formdata={"q": "device"}, callback=self.results)

    def results(self, response):
        yield from response.follow_all(xpath="//a[@rel='next']", callback=self.results)
        yield from response.follow_all(xpath="//article/a", callback=self.document)

    def document(self, response):
        yield {"demo": demo_record, "patft": patft_record}[SITE](response)


if __name__ == "__main__":
    settings = {"CONCURRENT_REQUESTS": 16, "CONCURRENT_REQUESTS_PER_DOMAIN": 16, "DOWNLOAD_DELAY": 0}
    settings |= {"ROBOTSTXT_OBEY": True, "LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False}
    settings |= {"HTTPCACHE_ENABLED": JOB == "same", "HTTPCACHE_GZIP": True, "HTTPCACHE_DIR": str(FOLDER / "pages")}
    process = CrawlerProcess(settings | {"ITEM_PIPELINES": {Same if JOB == "same" else Bare: 1}})
    process.crawl(Patents)
    process.start()
