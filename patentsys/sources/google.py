"""Google Patents, by number only: its robots.txt bars programs from searching."""

from patentsys.crawl.client import Rules
from patentsys.crawl.reply import Reply
from patentsys.crawl.retries import refusals
from patentsys.errors import SourceError
from patentsys.query.tree import Node
from patentsys.records import Number, Patent
from patentsys.reporting import Reporter
from patentsys.settings import Settings
from patentsys.sources.narrowing import refusal
from patentsys.sources.office import Office, is_block
from patentsys.sources.protocol import Batch, Search


class Google(Office):
    known_document = "US7654321B2"

    def __init__(self, settings: Settings, reporter: Reporter) -> None:
        super().__init__(Rules("google", "https://patents.google.com", 0.2, judge=_judge), settings, reporter)

    def can_send(self, node: Node) -> bool:
        raise refusal(self, node)

    def translate(self, tree: Node) -> str:
        raise refusal(self, tree)

    def page(self, search: Search) -> Batch:
        raise refusal(self, search.tree)

    def document(self, number: Number, link: str | None = None) -> Batch:
        reply = self._get(number)
        return self._batch(reply, "google") if reply else Batch(())

    def citing(self, number: Number) -> Batch | None:
        """The page names them by number and title only. It is also the document's own text."""
        if not (reply := self._get(number)):
            return None
        page = self._read(reply, "google")
        named = [Patent(link.number, link.text or None) for link in page.cited_by if link.number]
        return Batch(named, also=[Batch(page.patents, reply.fetched)])

    def _get(self, number: Number) -> Reply | None:
        reply = self._client.get(f"/patent/{number}/en", layout="google")
        return None if reply.status == 404 else reply


def _judge(reply: Reply) -> None:
    if reply.status in (403, 429, 503) and is_block(reply):
        raise SourceError("blocked", f"{reply.host} takes our requests for automated queries and has blocked them.")
    refusals(reply)
