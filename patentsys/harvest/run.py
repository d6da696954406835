"""Fetch a query from several sources side by side. What the ledger already answers costs no request."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from patentsys.errors import Failure, SourceError
from patentsys.harvest.ledger import Coverage, coverage
from patentsys.query.tree import Query
from patentsys.sources import registry
from patentsys.sources.protocol import Source
from patentsys.workspace import Workspace


@dataclass(frozen=True)
class Outcome:
    name: str
    status: Literal["ok", "cached"] | Failure
    reported: int | None
    fetched: int  # how many of the reported records are held
    message: str | None = None
    rejected: int = 0  # listed, but withheld or unreadable
    missing: int = 0  # asked for, but beyond what the source would list
    complete: bool = False

    @property
    def failed(self) -> bool:
        return self.status not in ("ok", "cached")


def harvest(
    workspace: Workspace, query: Query, *, sources: Sequence[str] = (), fetch: int | None = 500, refresh: bool = False
) -> list[Outcome]:
    """Fetch this many records from each source, or with None all. Offline, tell what earlier fetches left."""
    names = registry.for_search(workspace.settings, sources)
    accounts = {account.source: account for account in coverage(workspace, query)}
    if workspace.settings.offline:
        return [_outcome(account, "cached") for name, account in accounts.items() if name in names or not sources]
    outcomes = {
        name: _outcome(account, "cached")
        for name, account in accounts.items()
        if not refresh and account.answers(fetch)
    }
    if due := [name for name in names if name not in outcomes]:
        outcomes |= dict(zip(due, _ask(workspace, query, due, fetch, refresh), strict=True))
    return [outcomes[name] for name in names]


def _ask(workspace: Workspace, query: Query, names: list[str], fetch: int | None, refresh: bool) -> list[Outcome]:
    from patentsys.harvest.collector import Collector
    from patentsys.harvest.threads import opened, side_by_side

    def ask(source: Source) -> Outcome:
        collector = None
        try:
            collector = Collector(workspace, query, source)
            collector.harvest(fetch, refresh=refresh)
        except SourceError as error:
            if collector and collector.coverage:
                return replace(_outcome(collector.coverage, error.status), message=str(error))
            return Outcome(source.name, error.status, None, 0, str(error))
        assert collector.coverage
        return _outcome(collector.coverage, "ok")

    with opened(workspace, names) as sources:
        outcomes = side_by_side(sources, ask)
    _keep_failures(workspace, query, [outcome for outcome in outcomes if outcome.failed])
    workspace.index.catch_up()
    return outcomes


def _keep_failures(workspace: Workspace, query: Query, failures: list[Outcome]) -> None:
    """A source that fails at once is in no ledger, and the counts would later pass for whole."""
    if failures:
        rows = [[query.key, one.name, one.status, one.message] for one in failures]
        with workspace.store.write() as db:
            db.executemany("DELETE FROM failed_fetches WHERE query = ? AND source = ?", [row[:2] for row in rows])
            db.executemany("INSERT INTO failed_fetches VALUES (?, ?, ?, ?)", rows)


def _outcome(account: Coverage, status: Literal["ok", "cached"] | Failure) -> Outcome:
    missing = account.missing if account.exhausted else 0
    remarks = [
        account.outdated and "They were fetched under an earlier expansion of the query.",
        account.at_least and f"The source stops counting at {account.reported:,}; there may be more.",
        missing and f"{missing:,} are missing: the source counts them but would not list them, even split by date.",
        account.lost and f"{account.lost:,} were withheld by the source or could not be read.",
    ]
    message = " ".join(remark for remark in remarks if isinstance(remark, str)) or None
    fetched = account.held if account.reported is None or account.at_least else min(account.held, account.reported)
    return Outcome(account.source, status, account.reported, fetched, message, account.lost, missing, account.complete)
