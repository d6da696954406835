"""What the built-in sources have in common: a client, and replies read through stylesheets."""

from patentsys.crawl.client import Client, Rules
from patentsys.crawl.reply import PageFailed, Reply
from patentsys.errors import SourceError
from patentsys.extract.pages import Page, read_page
from patentsys.reporting import Reporter
from patentsys.settings import Settings
from patentsys.sources.protocol import Batch, Source


class Office(Source):
    def __init__(self, rules: Rules, settings: Settings, reporter: Reporter) -> None:
        self._client = Client(rules, settings, reporter)
        self._descriptions = settings.descriptions
        self.name, self.url, self.rate = rules.source, self._client.url, self._client.rate

    def seconds_each(self, document: bool = False) -> float:
        return self._client.seconds_each()

    def close(self) -> None:
        self._client.close()

    def _read(self, reply: Reply, layout: str) -> Page:
        """Raises for a page that states an error, whatever its status."""
        try:
            page = read_page(reply.body, layout, encoding=reply.encoding, descriptions=self._descriptions)
        except SourceError as error:
            if reply.status in (400, 413, 414):
                raise SourceError("bad-query", f"{reply.host} refused the request (HTTP {reply.status}).") from None
            if reply.status >= 300:
                raise PageFailed(f"{reply.host} answered HTTP {reply.status}.") from None
            failure = SourceError(error.status, self._client.secrets.hide(f"{reply.host}: {error}"))
            if failure.status == "blocked":
                self._client.stop(failure)
            raise failure from None
        if page.error:
            raise SourceError("bad-query", self._client.secrets.hide(f"{reply.host} says: {page.error[:300]}"))
        return page

    def _batch(self, reply: Reply, layout: str) -> Batch:
        page = self._read(reply, layout)
        rejected = [f"{place}: {reason}" for place, reason in page.rejected]
        return Batch(page.patents, reply.fetched, rejected, page.total, withheld=page.withheld)


def is_block(reply: Reply) -> bool:
    """Whether a firewall's or a "sorry" page has come. Every stylesheet knows those."""
    try:
        read_page(reply.body, "uspto-text", encoding=reply.encoding)
    except SourceError as error:
        return error.status == "blocked"
    return False
