"""A site that is searched through its HTML form. A TOML file and stylesheets say all there is to know about it."""

import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urljoin

from patentsys.crawl.client import Client, Rules
from patentsys.crawl.forms import Form, base_of, find_form
from patentsys.crawl.reply import PageFailed, Reply, origin_of
from patentsys.crawl.retries import refusals
from patentsys.errors import SourceError
from patentsys.extract.pages import Page, read_page
from patentsys.query.tree import Code, Node
from patentsys.records import Number, parse_number
from patentsys.reporting import Reporter
from patentsys.settings import Settings
from patentsys.sources.protocol import Batch, Search, Source
from patentsys.sources.site_file import read_site_file
from patentsys.sources.site_syntax import Syntax, fill_number

MOST_CITING_PAGES = 200


class FormSite(Source):
    def __init__(self, path: Path, settings: Settings, reporter: Reporter) -> None:
        self._file = read_site_file(path)
        site = self._site = self._file.values
        self._syntax = Syntax(site)
        self._descriptions = settings.descriptions
        rules = Rules(
            path.stem, site["url"], site.get("rate", Source.rate), tuple(site.get("hosts", ())), judge=self._judge
        )
        self._client = Client(rules, settings, reporter)
        self._form: Form | None = None
        self._loading = threading.Lock()
        self.name, self.url, self.rate = path.stem, self._client.url, self._client.rate
        self.offices = frozenset(site["offices"]) if "offices" in site else None
        self.cap, self.known_document = site.get("cap"), site.get("known_document")
        self.caveat = None if site.get("syntax.plurals") else f"{self.name} may not match plurals."

    def can_send(self, node: Node) -> bool:
        return self._syntax.can_send(node)

    def translate(self, tree: Node) -> str:
        return self._syntax.translate(tree)

    def page(self, search: Search) -> Batch:
        if search.link:
            return self._next_page(search.link)
        return self._results(self._submit(self.translate(search.tree), search.by_relevance, self._file.list_layout))

    def document(self, number: Number, link: str | None = None) -> Batch:
        if not self._file.detail_layout or not (link or self.may_hold(number)):
            return Batch(())
        if link:
            return self._detail(link, str(number))
        if template := self._site.get("pages.document"):
            return self._detail(f"{self.url.rstrip('/')}/{fill_number(template, number).lstrip('/')}", str(number))
        if not self.can_send(by_number := Code("number", str(number))):
            return Batch(())
        reply = self._submit(self.translate(by_number), False, None)
        found = self._list_or_only_hit(reply)
        if isinstance(found, Batch):
            return found
        for href, named, _ in found.links:
            if not named or number.names(parse_number(named)):
                return self._detail(href, named or str(number))
        return Batch(())

    def citing(self, number: Number) -> Batch | None:
        if not self.may_hold(number) or not (text := self._syntax.citing(number)):
            return None
        first = last = self._results(self._submit(text, False, self._file.list_layout))
        later: dict[str, Batch] = {}
        while last.next and last.next not in later and len(later) < MOST_CITING_PAGES:
            link = last.next
            last = later[link] = self._next_page(link)
        return replace(first, next=None, also=[*first.also, *later.values()])

    def seconds_each(self, document: bool = False) -> float:
        return self._client.seconds_each()

    def close(self) -> None:
        self._client.close()

    def _search_form(self, fresh: bool = False) -> Form:
        """Loading it also opens the session, for a site that keeps one in a cookie."""
        with self._loading:
            if self._form and not fresh:
                return self._form
            box, name = self._site["form.query"], self._site.get("form.name")
            reply = self._client.get(self._site["form.page"])
            self._form = find_form(reply.body, reply.url, reply.encoding, box, name)
            if not self._form:
                self._raise_if_blocked(reply)
                problem = f"answers HTTP {reply.status}" if reply.status >= 300 else f"has no form with a box '{box}'"
                raise SourceError("layout-changed", f"The search page of {self.name} {problem}.")
            return self._form

    def _judge(self, reply: Reply) -> None:
        refusals(reply)
        if reply.status >= 400:  # a block may pose as a passing fault, and must not be retried
            self._raise_if_blocked(reply)

    def _raise_if_blocked(self, reply: Reply) -> None:
        try:
            self._read(reply, self._file.list_layout)
        except SourceError as error:
            if error.status == "blocked":
                raise

    def _submit(self, text: str, by_relevance: bool, layout: str | Path | None) -> Reply:
        # The hidden token of a POST form is often good for one search only.
        form = self._search_form(fresh=self._form is not None and self._form.method == "POST")
        order = self._site.get("form.by_relevance" if by_relevance else "form.by_date", {})
        url, body, headers = form.fill(self._site.get("form.values", {}) | order | {self._site["form.query"]: text})
        return self._client.request(form.method, url, data=body, headers=headers, layout=layout)

    def _next_page(self, link: str) -> Batch:
        self._search_form()
        return self._results(self._client.get(urljoin(self.url, link), layout=self._file.list_layout))

    def _results(self, reply: Reply) -> Batch:
        page = self._list_or_only_hit(reply)
        if isinstance(page, Batch):
            return page
        links = page.links if self._file.detail_layout else []
        followed = links if self._site.get("pages.follow", True) else []
        return Batch(
            page.patents,
            reply.fetched,
            _reasons(page),
            page.total,
            page.next,
            details={link.number: link.href for link in followed if link.number},
            withheld=page.withheld,
            # A link that names no document, such as the redirect for a single hit, cannot wait in a queue.
            also=[self._detail(link.href, None) for link in links if not link.number and not page.patents],
        )

    def _list_or_only_hit(self, reply: Reply) -> Page | Batch:
        """Some sites answer a search that has one hit with that document's page."""
        try:
            page = self._read(reply, self._file.list_layout)
        except SourceError as error:
            if error.status == "layout-changed" and (layout := self._file.detail_layout):
                with suppress(SourceError):
                    if len(found := self._read(reply, layout).patents) == 1:
                        return Batch(found, self._client.keep(reply, layout).fetched, total=1)
            raise
        try:
            base = base_of(reply.body, reply.url)
            links = [link._replace(href=self._lasting(base, link.href)) for link in page.links]
            return replace(page, links=links, next=page.next and self._lasting(base, page.next))
        except ValueError:
            raise SourceError("layout-changed", f"{reply.host} gives a link that is not an address.") from None

    def _detail(self, link: str, number: str | None) -> Batch:
        layout = self._file.detail_layout or ""
        reply = self._client.get(urljoin(self.url, link), layout=layout, number=number)
        if reply.status in (404, 410):
            return Batch(())
        page = self._read(reply, layout, number)
        return Batch(page.patents, reply.fetched, _reasons(page))

    def _read(self, reply: Reply, layout: str | Path, number: str | None = None) -> Page:
        try:
            page = read_page(
                reply.body, layout, encoding=reply.encoding, descriptions=self._descriptions, number=number
            )
        except SourceError as error:
            if error.status == "blocked":
                error.args = (f"{reply.host}: {error}",)
                self._client.stop(error)
            elif reply.status in (400, 413, 414):
                raise SourceError("bad-query", f"{self.name} refused the request (HTTP {reply.status}).") from None
            elif reply.status >= 300:
                raise PageFailed(f"{self.name} answered HTTP {reply.status}.") from None
            raise
        if page.error:
            raise SourceError("bad-query", f"{self.name} says: {page.error[:300]}")
        return page

    def _lasting(self, base: str, href: str) -> str:
        """A link fit to store: without its host where that is the site's own, whose address may change."""
        url, own = urljoin(base, href).partition("#")[0], origin_of(self.url)
        return url.removeprefix(own) if url.startswith(own + "/") and not url.startswith(own + "//") else url


def _reasons(page: Page) -> list[str]:
    return [f"{place}: {reason}" for place, reason in page.rejected]
