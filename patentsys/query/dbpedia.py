"""DBpedia's pages for a query's phrases: one request for all that are not cached, and no long wait."""

from __future__ import annotations

import json
import re
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from patentsys.query.concepts import Typed
from patentsys.query.redirects import Page, page_name
from patentsys.query.words import singular
from patentsys.reporting import Reporter
from patentsys.settings import Settings

ENDPOINT = "https://dbpedia.org/sparql"
TIMEOUT = 4.0  # seconds, for the whole exchange
FRESH = 30 * 86_400
OUTAGE = 15 * 60
MAX_PHRASES = 24
MAX_ROWS = 9_000  # below the endpoint's own cap
_MAX_BYTES = 16 << 20
_MAX_GET = 2_000
_PARTIAL = ("X-SPARQL-MaxRows", "X-SQL-State", "X-SPARQL-Anytime")
_LANGUAGES = {"[\u3040-\u30ff]": ["ja"], "[\uac00-\ud7af]": ["ko"], "[\u3400-\u9fff]": ["zh", "ja"]}

# A redirect may have no label, so pages are also sought by their address.
_QUERY = """PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> PREFIX dbo: <http://dbpedia.org/ontology/>
SELECT DISTINCT ?term ?page ?title ?alias ?label WHERE {
{ VALUES ?term { %s } ?hit rdfs:label ?term } UNION { VALUES (?term ?hit) { %s } }
OPTIONAL { ?hit dbo:wikiPageRedirects ?to } BIND(COALESCE(?to, ?hit) AS ?page)
OPTIONAL { ?page rdfs:label ?title FILTER(lang(?title) = "en") }
OPTIONAL { ?alias dbo:wikiPageRedirects ?page OPTIONAL { ?alias rdfs:label ?label FILTER(lang(?label) = "en") } }
} LIMIT %d"""

Label = tuple[str, str]  # text and language


class DBpedia:
    def __init__(self, settings: Settings, reporter: Reporter) -> None:
        self._url = settings.service("dbpedia").url or ENDPOINT
        self._folder = settings.home / "cache" / "dbpedia"
        self._reporter = reporter

    def pages(self, phrases: Iterable[Typed], *, ask: bool, refresh: bool = False) -> dict[str, list[Page]]:
        """The pages for each phrase's key. Only with `ask` does anything leave the machine."""
        if self._url == "off":
            return {}
        wanted = dict(list({phrase.keys[0]: phrase for phrase in phrases}.items())[:MAX_PHRASES])
        found = {key: self._cached(key) for key in wanted}
        missing = {key: phrase for key, phrase in wanted.items() if refresh or self._age(key) > FRESH}
        if ask and missing and (refresh or self._age("") > OUTAGE):
            found |= self._ask(missing)
        return found

    def _ask(self, phrases: dict[str, Typed]) -> dict[str, list[Page]]:
        host = urlsplit(self._url).hostname
        keys = {label: key for key, phrase in phrases.items() for label in _labels(phrase)}
        outcome: list[dict[str, list[Page]] | Exception | None] = []

        def exchange() -> None:
            try:
                rows = _select(self._url, _sparql(keys))
                outcome.append(None if rows is None else _pages(rows, keys))
            except Exception as error:  # urllib, SPARQLWrapper and a garbled reply have no base class in common
                outcome.append(error)

        # A socket's timeout covers neither looking up the host nor a reply that trickles.
        thread = threading.Thread(target=exchange, daemon=True)
        thread.start()
        thread.join(TIMEOUT)
        answer = outcome[0] if outcome else TimeoutError()
        if answer is None:
            self._reporter.note(f"DBpedia ({host}) gave only part of an answer; going on without it.")
            return {}
        if isinstance(answer, Exception):
            self._reporter.note(f"DBpedia ({host}) is unreachable; going on without it for {OUTAGE // 60} minutes.")
            self._store("", [])
            return {}
        self._reporter.note(f"Asked DBpedia ({host}) for synonyms.")
        with suppress(OSError):
            self._file("").unlink()
        for key, pages in answer.items():
            self._store(key, pages)
        return answer

    def _file(self, key: str) -> Path:
        """The empty key marks an outage."""
        return self._folder / sha256(f"{self._url} {key}".encode(errors="replace")).hexdigest()[:32]

    def _age(self, key: str) -> float:
        try:
            return abs(time.time() - self._file(key).stat().st_mtime)
        except OSError:
            return float("inf")

    def _cached(self, key: str) -> list[Page]:
        try:
            return [Page(*page) for page in json.loads(self._file(key).read_bytes())]
        except (OSError, ValueError):
            return []

    def _store(self, key: str, pages: list[Page]) -> None:
        with suppress(OSError):  # a search does not fail for want of a cache
            self._folder.mkdir(parents=True, exist_ok=True)
            draft = self._file(key).with_suffix(f".{threading.get_native_id()}")
            draft.write_text(json.dumps(pages), encoding="ascii")
            draft.replace(self._file(key))


def _labels(phrase: Typed) -> Iterator[Label]:
    """Labels are case-sensitive, and a search that ignored case would scan them all."""
    for script, languages in _LANGUAGES.items():
        if re.search(script, phrase.text):
            yield from (("".join(re.findall(r"\w", phrase.text)), language) for language in languages)
            return
    *first, last = phrase.words
    typed = " ".join(re.findall(r"\w[\w'+#-]*", phrase.text))
    for text in filter(None, (" ".join([*first, singular(last)]), " ".join(phrase.words), typed)):
        yield text.capitalize(), "en"
        yield text[0].upper() + text[1:], "en"
    if not first and len(last) <= 6:
        yield singular(last).upper(), "en"


def _sparql(labels: Iterable[Label]) -> str:
    from rdflib import Literal

    terms = {(text, language): Literal(text, lang=language).n3() for text, language in labels}
    addresses = [
        f"({term} <http://dbpedia.org/resource/{quote(text.replace(' ', '_'))}>)" for (text, _), term in terms.items()
    ]
    return _QUERY % (" ".join(terms.values()), " ".join(addresses), MAX_ROWS)


def _select(url: str, query: str) -> list[dict[str, Any]] | None:
    """The rows, or None if they are not all there: DBpedia sends those with status 200."""
    from urllib.request import HTTPRedirectHandler, Request, build_opener

    from SPARQLWrapper import GET, JSON, POST, SPARQLWrapper

    class SameHost(HTTPRedirectHandler):
        def redirect_request(self, *reply: Any) -> Request | None:
            return super().redirect_request(*reply) if urlsplit(reply[-1]).hostname == urlsplit(url).hostname else None

    endpoint = SPARQLWrapper(url, returnFormat=JSON, agent="patentsys")
    endpoint.setQuery(query)
    endpoint.setMethod(GET if len(query) <= _MAX_GET else POST)
    endpoint.setOnlyConneg(True)
    # SPARQLWrapper's own opener would take the query's words to whatever host a redirect names.
    with build_opener(SameHost).open(endpoint._createRequest(), timeout=TIMEOUT + 1) as reply:
        rows: list[dict[str, Any]] = json.loads(reply.read(_MAX_BYTES))["results"]["bindings"]
        partial = reply.status != 200 or any(name in reply.headers for name in _PARTIAL) or len(rows) >= MAX_ROWS
    return None if partial else rows


def _pages(rows: list[dict[str, Any]], keys: dict[Label, str]) -> dict[str, list[Page]]:
    found: dict[str, dict[str, Page]] = {key: {} for key in keys.values()}
    for row in rows:
        values = {name: str(cell["value"]) for name, cell in row.items()}
        language = row["term"].get("xml:lang", "en")
        key = keys.get((values["term"], language))
        title = values.get("title") or page_name(values["page"])
        if key and "/Category:" not in values["page"] and ("alias" in values or title != values["term"]):
            page = found[key].setdefault(values["page"], Page(title, [], language != "en"))
            if "alias" in values:
                page.redirects.append(values.get("label") or page_name(values["alias"]))
    return {
        key: sorted(page._replace(redirects=sorted(set(page.redirects))) for page in pages.values())
        for key, pages in found.items()
    }
