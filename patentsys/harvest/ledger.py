"""What each source reported for a query and how much of it is held. Reading it makes no request."""

import math
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import orjson

from patentsys.query.tree import Query, to_json
from patentsys.store.database import Connection
from patentsys.workspace import Workspace

FRESH = timedelta(days=1)


@dataclass(frozen=True)
class Coverage:
    """How much of one source's answer to one query the library holds. Times are UTC."""

    query: str  # its key
    source: str
    text: str
    tree: str
    sent: str
    reported: int | None
    at_least: bool  # the source stopped counting at `reported`
    lost: int  # listed, but withheld or unreadable
    exhausted: bool  # all that the source will give was asked for
    asked: int  # the largest capped fetch that was seen through
    checked: datetime
    held: int
    waiting: int  # listed documents whose own pages are still to be fetched
    outdated: bool = False  # the query has been expanded anew since

    @property
    def missing(self) -> int:
        return max(0, (self.reported or 0) - self.held - self.lost)

    @property
    def complete(self) -> bool:
        """A sample is never complete by its count alone, which may include what the source has since dropped."""
        return self.exhausted and not (
            self.reported is None or self.at_least or self.missing or self.waiting or self.outdated
        )

    @property
    def fresh(self) -> bool:
        return timedelta() <= now() - self.checked < FRESH

    def covers(self, wanted: float) -> bool:
        """Whether a fetch of this many records has been seen through."""
        return self.exhausted or 0 < self.asked >= wanted

    def answers(self, fetch: int | None) -> bool:
        """Whether asking the source for this many records, or with None for all, would be asking again."""
        enough = fetch == 0 or self.covers(math.inf if fetch is None else fetch)
        return enough and self.fresh and not self.outdated


def coverage(workspace: Workspace, query: Query) -> list[Coverage]:
    """One for each source that has answered this query."""
    with workspace.store.read() as db:
        return [replace(one, outdated=one.tree != spelled(query)) for one in accounts(db, query.key)]


def samples(db: Connection) -> list[Coverage]:
    """Every fetch of which the library holds only a part."""
    return [account for account in accounts(db) if not account.complete]


def accounts(db: Connection, key: str | None = None) -> list[Coverage]:
    rows = db.execute(
        """SELECT harvests.*, coalesce(held, 0), coalesce(waiting, 0)
           FROM harvests LEFT JOIN (
               SELECT query, source, count(patent_id) held, count(*) FILTER (state = 'waiting' AND link NOTNULL) waiting
               FROM listed LEFT JOIN texts USING (source, number) WHERE query = coalesce($1, query) GROUP BY ALL
           ) USING (query, source)
           WHERE query = coalesce($1, query) ORDER BY query, source != 'uspto', source""",
        [key],
    )
    return [Coverage(*row) for row in rows.fetchall()]


def spelled(query: Query) -> str:
    return orjson.dumps(to_json(query.tree)).decode()


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
