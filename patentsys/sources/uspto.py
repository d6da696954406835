"""USPTO's Patent Public Search, through the calls that its own web application makes."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import orjson

from patentsys.crawl.client import Rules
from patentsys.crawl.reply import Elsewhere, Reply, Retry
from patentsys.crawl.retries import retry_after
from patentsys.errors import SourceError
from patentsys.query.tree import Node
from patentsys.records import Number, parse_number
from patentsys.reporting import Reporter
from patentsys.settings import Settings
from patentsys.sources import brs
from patentsys.sources.office import Office, is_block
from patentsys.sources.protocol import Batch, Search, Source
from patentsys.sources.session import Session

SIGN_IN = (
    "USPTO demands a sign-in, which patentsys cannot give. The other routes are the EPO, with a free key "
    "(PATENTSYS_EPO_KEY and PATENTSYS_EPO_SECRET); USPTO's weekly files (`watch add NAME --feed uspto-grants`, with "
    "PATENTSYS_ODP_KEY); and `import` of results exported in a browser."
)
_QUERY = {
    "op": "AND",
    "qt": "brs",
    "hl_snippets": "2",
    "highlights": "1",
    "spellCheck": False,
    "viewName": "tile",
    "plurals": True,
    "britishEquivalents": True,
    "searchType": 1,
    "ignorePersist": True,
    "databaseFilters": [{"databaseName": name, "countryCodes": []} for name in ("USPAT", "US-PGPUB")],
}
_LIST = {
    "searchType": 1,
    "queryId": 0,
    "docFamilyFiltering": "noFiltering",  # otherwise `start` and `pageCount` count families
    "familyIdEnglishOnly": True,
    "familyIdFirstPreferred": "US-PGPUB",
    "familyIdSecondPreferred": "USPAT",
    "familyIdThirdPreferred": "FPRS",
    "showDocPerFamilyPref": "showEnglish",
    "tagDocSearch": False,
}


class _Token(NamedTuple):
    value: str
    case: int


class Uspto(Office):
    offices = frozenset({"US"})
    page_size = 500
    cap = 10_000  # none is known; short searches also limit what a new week's publications can shift
    pages_state_total = False
    known_document = "US20030220860A1"
    required_fields = ("title", "published")
    usual_fields = ("filed",)

    def __init__(self, settings: Settings, reporter: Reporter) -> None:
        rules = Rules("uspto", "https://ppubs.uspto.gov", Source.rate, robots=False, judge=_judge, wait=_wait)
        super().__init__(rules, settings, reporter)
        self._session = Session(self._handshake, lambda reply: reply.status in (401, 403), SIGN_IN)

    def can_send(self, node: Node) -> bool:
        return brs.can_send(node)

    def translate(self, tree: Node) -> str:
        return brs.translate(tree)

    def count(self, tree: Node) -> int | None:
        return self._read(self._count(self.translate(tree)), "uspto-count").total

    def page(self, search: Search) -> Batch:
        return self._list(self.translate(search.tree), search.by_relevance, search.start, search.size)

    def document(self, number: Number, link: str | None = None) -> Batch:
        if number.kind and (text := self._text(number)):
            return text
        # The address needs the right kind code, which a search can tell.
        for row in self._list(brs.numbered(number), False, 0, 5).patents:
            found = parse_number(row.number)
            if found != number and number.names(found) and (text := self._text(found)):
                return text
        return Batch(())

    def citing(self, number: Number) -> Batch | None:
        return self._list(brs.citing(number), False, 0, self.page_size) if number.office == "US" else None

    def _handshake(self) -> _Token:
        try:
            reply = self._client.post("/api/users/me/session", json=-1)
        except Elsewhere as redirect:
            raise SourceError("sign-in", f"{redirect} {SIGN_IN}") from None
        with suppress(LookupError, TypeError, ValueError):
            if reply.status == 200 and (token := reply.headers["x-access-token"]):
                return _Token(token, int(orjson.loads(reply.body)["userCase"]["caseId"]))
        if is_block(reply):
            raise _blocked(reply)
        if reply.status in (200, 401, 403):
            raise SourceError("sign-in", SIGN_IN)
        raise SourceError("layout-changed", f"{reply.host} answered the handshake with HTTP {reply.status}.")

    def _post(self, call: str, layout: str, body: Callable[[int], Any]) -> Reply:
        """The body is made anew for each token, since it names that token's case."""
        return self._session.send(
            lambda token: self._client.post(
                f"/api/searches/{call}", headers={"X-Access-Token": token.value}, json=body(token.case), layout=layout
            )
        )

    def _count(self, text: str) -> Reply:
        return self._post("counts", "uspto-count", lambda case: _query(text, case))

    def _list(self, text: str, by_relevance: bool, start: int, size: int) -> Batch:
        page = _LIST | {"start": start, "pageCount": size, "sort": "score desc" if by_relevance else "date_publ desc"}
        reply = self._post("searchWithBeFamily", "uspto-list", lambda case: page | {"query": _query(text, case)})
        if reply.status == 400:  # at times it takes only its own reply to the count as the query
            counted = self._count(text)
            self._read(counted, "uspto-count")
            query = orjson.loads(counted.body)
            reply = self._post(
                "searchWithBeFamily", "uspto-list", lambda case: page | {"query": query | {"caseId": case}}
            )
        return self._batch(reply, "uspto-list")

    def _text(self, number: Number) -> Batch | None:
        reply = self._session.send(
            lambda token: self._client.get(
                f"/api/patents/html/US-{number.serial}-{number.kind}",
                params={"source": "US-PGPUB" if number.stage == "application" else "USPAT"},
                headers={"X-Access-Token": token.value},
                layout="uspto-text",
            )
        )
        return None if reply.status in (400, 404) else self._batch(reply, "uspto-text")


def _query(text: str, case: int) -> dict[str, Any]:
    return _QUERY | {"caseId": case, "q": text, "queryName": text, "userEnteredQuery": text}


def _judge(reply: Reply) -> None:
    """Never by wording: working replies carry the sign-in notice too."""
    body = reply.body.strip()
    if (reply.status == 403 and body.startswith(b"<")) or (reply.status > 403 and is_block(reply)):
        raise _blocked(reply)
    if reply.status == 200 and body.startswith(b"{") and not body.endswith(b"}"):
        raise Retry("the reply was cut short")
    if reply.status == 500:
        raise Retry("HTTP 500, which is also its answer to some queries that it cannot run", attempts=4)


def _blocked(reply: Reply) -> SourceError:
    return SourceError("blocked", f"{reply.host} has blocked our requests. Such blocks have lasted some hours.")


def _wait(reply: Reply) -> float | None:
    seconds = reply.headers.get("x-rate-limit-retry-after-seconds", "")
    return int(seconds) + 1 if seconds.isdecimal() else retry_after(reply)
