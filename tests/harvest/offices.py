"""Offices on loopback, built from ../shared/sources/CONTRACTS.md, that serve made-up records."""

import json
import operator
import re
import threading
from base64 import b64encode
from dataclasses import dataclass
from datetime import date, timedelta
from html import escape


@dataclass(frozen=True)
class Record:
    serial: int
    published: date | None
    title: str = "A ball valve"
    office: str = "US"
    kind: str = "B2"
    cited: tuple = ()

    @property
    def number(self):
        return f"{self.office}{self.serial}{self.kind}"

    @property
    def day(self):
        return f"{self.published:%Y%m%d}" if self.published else ""


def weekly(count, *, a_week=5, last=date(2024, 12, 31), start=8_000_000, **fields):
    """So many records, the newest first."""
    return [Record(start + at, last - timedelta(weeks=at // a_week), **fields) for at in range(count)]


def selection(text, clause, records):
    """The records that a fully bracketed query selects. `clause` is a pattern and what its match asks of a record."""
    pattern, test = clause
    tokens = list(re.finditer(rf"{pattern}|[()]|\w+|\S", text))
    operators = {"and": operator.and_, "or": operator.or_, "not": operator.sub}

    def operand():
        token = tokens.pop(0)
        if token[0] != "(":
            return {at for at, record in enumerate(records) if test(token, record)}
        found, seen = operand(), set()
        while (word := tokens.pop(0)[0].lower()) != ")":
            seen.add(word)
            assert len(seen) == 1, "mixed operators need brackets"
            found = operators[word](found, operand())
        return found

    rows = operand()
    assert not tokens
    return [records[at] for at in sorted(rows)]


class Office:
    """Give it to `Site` as its pages. `before(request)` may answer in the office's place."""

    def __init__(self, records):
        self.records, self.before = list(records), lambda request: None
        self.token_life, self.tokens = 10**9, {}
        self._lock = threading.Lock()

    def get(self, path, _):
        return lambda request: self.before(request) or self.answer(request)

    def new_token(self):
        with self._lock:
            token = f"made-up-token-{len(self.tokens):06}"
            self.tokens[token] = self.token_life
        return token

    def takes(self, token):
        with self._lock:
            self.tokens[token] = self.tokens.get(token, 0) - 1
            return self.tokens[token] >= 0


class Ops(Office):
    KEY, SECRET = "made-up-consumer-key", "made-up-consumer-secret"
    CLAUSE = (
        r'pd within "(?P<first>\d{8}) (?P<last>\d{8})"|(?P<index>ta|ti|ab|pn|ct)=(?:"(?P<words>[^"]+)"|(?P<value>\w+))'
    )

    def __init__(self, records):
        super().__init__(records)
        self.withheld, self.searches_a_minute, self.count_limit = set(), 600_000, 10_000

    @staticmethod
    def test(clause, record):
        if clause["first"]:
            return clause["first"] <= record.day <= clause["last"]
        if clause["index"] == "ct":
            return clause["value"] in record.cited
        if clause["index"] == "pn":
            return record.number.startswith(clause["value"])
        return f" {clause['words']} " in f" {record.title.lower()} "

    def answer(self, request):
        given = request.headers.get("Authorization", "")
        if request.path == "/3.2/auth/accesstoken":
            if given != "Basic " + b64encode(f"{self.KEY}:{self.SECRET}".encode()).decode():
                return 401, "<error><code>401</code><message>ClientId is Invalid</message></error>"
            assert request.method == "POST" and request.fields == {"grant_type": "client_credentials"}
            return json.dumps({"access_token": self.new_token(), "expires_in": "1199"})
        if not self.takes(given.removeprefix("Bearer ")):
            return 400, "<error><code>400</code><message>invalid_access_token</message></error>"
        assert request.headers["Accept"] == "application/xml"
        path = request.path.removeprefix("/3.2/rest-services/published-data/")
        status, body = self.search(path, request.fields) if path.startswith("search") else self.publication(path)
        lanes = f"retrieval=green:600000, search=green:{self.searches_a_minute}"
        return status, body, {"X-Throttling-Control": f"idle (images=green:200, {lanes})"}

    def search(self, path, fields):
        first, last = map(int, fields["Range"].split("-"))
        if not 1 <= first <= last <= 2000 or last - first >= 100:
            return self.fault(400, "CLIENT.InvalidQuery")
        hits = selection(fields["q"], (self.CLAUSE, self.test), self.records)
        if first > len(hits):
            return self.fault(404, "SERVER.EntityNotFound")
        rows = "".join(map(self.biblio if path == "search/biblio" else self.reference, hits[first - 1 : last]))
        return self.data(
            f'<ops:biblio-search total-result-count="{min(len(hits), self.count_limit)}">'
            f"<ops:search-result>{rows}</ops:search-result></ops:biblio-search>"
        )

    def publication(self, path):
        _, _, number, part = path.split("/")
        found = [one for one in self.records if number in (one.number, one.number[:-2])]
        if not found or part == "description":
            return self.fault(404, "SERVER.EntityNotFound")
        if part == "biblio":
            return self.data("".join(map(self.biblio, found)))
        return self.data(
            '<fulltext-documents xmlns="http://www.epo.org/fulltext"><fulltext-document><bibliographic-data>'
            f"<publication-reference>{self.id(found[0])}</publication-reference></bibliographic-data>"
            '<claims lang="EN"><claim><claim-text>1. A valve.</claim-text></claim></claims>'
            "</fulltext-document></fulltext-documents>"
        )

    def id(self, record):
        return (
            f'<document-id document-id-type="docdb"><country>{record.office}</country>'
            f"<doc-number>{record.serial}</doc-number><kind>{record.kind}</kind><date>{record.day}</date></document-id>"
        )

    def reference(self, record):
        return f"<ops:publication-reference>{self.id(record)}</ops:publication-reference>"

    def biblio(self, record):
        if record.number in self.withheld:
            return '<exchange-documents><exchange-document status="not found"/></exchange-documents>'
        return (
            f'<exchange-documents><exchange-document family-id="{record.serial}" country="{record.office}" '
            f'doc-number="{record.serial}" kind="{record.kind}"><bibliographic-data>'
            f"<publication-reference>{self.id(record)}</publication-reference>"
            f'<invention-title lang="en">{escape(record.title)}</invention-title></bibliographic-data>'
            '<abstract lang="en"><p>It shuts.</p></abstract></exchange-document></exchange-documents>'
        )

    def data(self, inner):
        spaces = 'xmlns="http://www.epo.org/exchange" xmlns:ops="http://ops.epo.org"'
        return 200, f'<?xml version="1.0"?><ops:world-patent-data {spaces}>{inner}</ops:world-patent-data>'

    def fault(self, status, code):
        return status, f'<fault xmlns="http://ops.epo.org"><code>{code}</code><message>No.</message></fault>'


class Ppubs(Office):
    CLAUSE = r'@(?P<date>PD|AD)(?:>=(?P<first>\d{8}))?(?:<=(?P<last>\d{8}))?|"(?P<words>[^"]+)"\.(?P<field>[a-z,]+)\.'

    def __init__(self, records):
        super().__init__(records)
        self.depth, self.without = 10**9, ()  # how deep a search can be paged, and what rows leave out

    @staticmethod
    def filed(record):
        return record.published - timedelta(days=730)

    def test(self, clause, record):
        if clause["date"]:
            day = record.day if clause["date"] == "PD" else f"{self.filed(record):%Y%m%d}"
            return (clause["first"] or "0") <= day <= (clause["last"] or "9")
        if clause["field"] == "urpn":
            return "US" + clause["words"] in record.cited
        return f" {clause['words']} " in f" {record.serial if clause['field'] == 'pn' else record.title.lower()} "

    def answer(self, request):
        if request.path == "/api/users/me/session":
            assert (request.body, request.headers["Content-Type"]) == (b"-1", "application/json")
            token = self.new_token()
            return 200, json.dumps({"userCase": {"caseId": int(token[-6:])}}), {"x-access-token": token}
        token = request.headers.get("X-Access-Token", "")
        if not self.takes(token):
            return 401, '{"message": "Unauthorized"}'
        if request.method == "GET":
            found = [one for one in self.records if request.path.endswith(f"/html/US-{one.serial}-{one.kind}")]
            return self.text(found[0]) if found else (404, '{"message": "Not found"}')
        body = json.loads(request.body)
        query = body.get("query", body)
        assert query["caseId"] == int(token[-6:])
        hits = selection(query["q"], (self.CLAUSE, self.test), self.records)
        if request.path == "/api/searches/counts":
            return json.dumps(query | {"numResults": len(hits), "error": None})
        hits.sort(key=lambda hit: hit.published, reverse=True)
        rows = [self.row(hit) for hit in hits[: self.depth][body["start"] :][: min(500, body["pageCount"])]]
        return json.dumps({"numFound": len(rows), "totalResults": len(rows), "error": None, "patents": rows})

    def row(self, record):
        row = {
            "guid": f"US-{record.serial}-{record.kind}",
            "type": "USPAT",
            "inventionTitle": record.title,
            "datePublished": f"{record.published}T00:00:00Z",
            "applicationFilingDate": [f"{self.filed(record)}T00:00:00Z"],
            "urpn": [number.removeprefix("US") for number in record.cited],
        }
        return {name: value for name, value in row.items() if name not in self.without}

    def text(self, record):
        sections = {"Abstract": "It shuts.", "Claims": "1. A valve."}
        texts = "".join(
            f"<section><h3>{h}</h3><p>{p}</p></section>" for h, p in sections.items() if h not in self.without
        )
        return (
            f"<html><head><title>US-{record.serial}-{record.kind} - Patent Public Search | USPTO</title></head><body>"
            f"<header><div><span>Kind Code</span><span>{record.kind}</span><span>Date of Patent</span>"
            f"<span>{record.published:%B %d, %Y}</span></div></header><section><h2>{record.title}</h2></section>"
            f"{texts}</body></html>"
        )
