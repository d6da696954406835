"""Saved queries and feeds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import Any

import orjson

from patentsys.errors import UsageError
from patentsys.harvest.ledger import now
from patentsys.query.tree import Query, from_json, to_json
from patentsys.search.expansion import fix, prepare
from patentsys.sources import registry
from patentsys.store.database import Connection
from patentsys.watch.intervals import parse_interval
from patentsys.workspace import Workspace

FEEDS = {"uspto-grants": "PTGRXML", "uspto-applications": "APPXML"}  # the Open Data Portal's products


@dataclass(frozen=True)
class Watch:
    """Times are UTC."""

    name: str
    text: str | None
    terms: list[str]  # what expansion added
    sources: list[str]
    feed: str | None
    since: date | None
    every: timedelta | None
    added: datetime
    due: datetime
    last_run: datetime | None
    status: str | None  # of the last run
    message: str | None
    documents: int
    _query: Query | None = field(repr=False)
    _options: tuple[bool, list[str]] = field(repr=False)

    def query(self, workspace: Workspace) -> Query:
        """The query as it was saved. While its text still expands that way, `query` and `trends` share its ledger."""
        assert self._query
        expand, without = self._options
        try:
            if prepare(workspace, self._query.text, expand=expand, without=without).tree == self._query.tree:
                return self._query
        except UsageError:
            pass  # today's thesaurus or settings would refuse it, but the saved tree stands
        return replace(self._query, key=f"{self._query.key} watch {self.name}")


def add(
    workspace: Workspace,
    name: str,
    text: str | None,
    *,
    every: str | None,
    feed: str | None,
    since: date | None,
    sources: Sequence[str],
    expand: bool,
    without: Iterable[str],
) -> Watch:
    if not re.fullmatch(r"\S.{0,79}", name) or not name.isprintable():
        raise UsageError("A watch's name is one line of up to 80 characters that does not begin with a space.")
    if (text is None) == (feed is None):
        raise UsageError("A watch needs either query text or --feed.")
    if since and not feed:
        raise UsageError("--since is for a feed. In a query, write published:2020-01-01.. instead.")
    if feed and (sources or without or not expand):
        raise UsageError("A feed takes every publication, so --source, --without and --no-expand are not for it.")
    if feed is not None and (feed not in FEEDS or workspace.settings.demo):
        raise UsageError(f"The feeds are {' and '.join(FEEDS)}, and the demo has none.")
    interval = parse_interval(every) if every else None
    named, dropped, saved = registry.for_search(workspace.settings, sources) if sources else [], list(without), None
    if text is not None:
        query = prepare(workspace, text, expand=expand, without=dropped, online=True)
        fix(workspace, query)
        saved = orjson.dumps(to_json(query)).decode()
    with workspace.store.write() as db:
        if db.execute("FROM watches WHERE name = ?", [name]).fetchall():
            raise UsageError(f"There is a watch '{name}' already. Remove it first, or choose another name.")
        values = [name, saved, expand, dropped, named, feed, since, interval, now(), now()]
        db.execute("INSERT INTO watches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
        return read(db, [name])[0]


def remove(workspace: Workspace, name: str) -> Watch:
    """The documents that it brought stay in the library."""
    with workspace.store.write() as db:
        [watch] = read(db, [name])
        forget(db, name)
    return watch


def forget(db: Connection, name: str) -> None:
    db.execute("DELETE FROM watches WHERE name = ?", [name])
    for table in ("bookmarks", "seen", "changes", "runs"):
        db.execute(f"DELETE FROM {table} WHERE watch = ?", [name])


def watches(workspace: Workspace, names: Sequence[str] = ()) -> list[Watch]:
    with workspace.store.read() as db:
        return read(db, names)


def read(db: Connection, names: Sequence[str] = ()) -> list[Watch]:
    """These watches, or all. Feeds come first, so that a refresh has their documents when it gets to the queries."""
    rows = db.execute(
        """SELECT query, expand, without, name, sources, feed, since, every, added, due, started, status, message,
                  (SELECT count(*) FROM seen WHERE watch = name)
           FROM watches LEFT JOIN (FROM runs QUALIFY started = max(started) OVER (PARTITION BY watch)) ON watch = name
           ORDER BY feed ISNULL, name"""
    )
    found = {}
    for saved, expand, without, name, *rest in rows.fetchall():
        query: Query | None = from_json(orjson.loads(saved)) if saved else None
        text, terms = (query.text, [term.term for term in query.terms]) if query else (None, [])
        values: list[Any] = [name, text, terms, *rest, query, (expand, without)]
        found[name] = Watch(*values)
    if unknown := [name for name in names if name not in found]:
        raise UsageError(f"There is no watch '{unknown[0]}'. The watches are: {', '.join(found) or 'none'}.")
    return [watch for name, watch in found.items() if name in names or not names]
