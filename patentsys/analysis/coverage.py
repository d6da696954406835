"""Whether what the library holds is all that the offices reported, or only a sample."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import date

from patentsys.analysis.sql import statement
from patentsys.harvest import ledger
from patentsys.harvest.run import Outcome, harvest
from patentsys.query.tree import Query
from patentsys.sources import registry
from patentsys.workspace import Workspace

NEGLIGIBLE = 0.01  # so small a share, as from another query's sample, does not bend a curve
_UNANSWERED = """SELECT source, status, message FROM failed_fetches ANTI JOIN harvests USING (query, source)
                 WHERE query = ? ORDER BY source"""


@dataclass(frozen=True)
class Coverage:
    sources: Sequence[Outcome] = ()
    gaps: tuple[str, ...] = ()  # each a sentence short enough for a chart's caption
    day: date | None = None  # of the query's last fetch
    unanswered: Sequence[Outcome] = ()  # the failures of the sources that were asked before and have never answered

    @property
    def asked(self) -> list[Outcome]:
        return [*self.sources, *self.unanswered]

    @property
    def doubts(self) -> list[str]:
        return list(dict.fromkeys([*self.gaps, *map(_failed, self.unanswered)]))

    @property
    def complete(self) -> bool:
        return not self.gaps

    @property
    def sentence(self) -> str:
        if self.doubts:
            return " ".join(self.doubts)
        if self.sources:
            lost = sum(one.rejected for one in self.sources)
            but = f", but for {lost:,} withheld or unreadable" if lost else ""
            names = " and ".join(one.name for one in self.sources)
            return f"The library holds all that {names} reported on {self.day}{but}."
        return "These are the documents that the library holds; no office has been asked whether there are more."

    def after(self, outcomes: Sequence[Outcome]) -> Coverage:
        """With what the sources have just answered. One that failed leaves a gap, whatever is held."""
        sources = {one.name: one for one in (*self.sources, *outcomes)}
        gaps = dict.fromkeys([*self.gaps, *(_failed(one) for one in outcomes if one.failed)])
        unanswered = [one for one in self.unanswered if one.name not in sources]
        return replace(self, sources=list(sources.values()), gaps=tuple(gaps), unanswered=unanswered)


def coverage(workspace: Workspace, query: Query | None, ids: Sequence[int] | None) -> Coverage:
    """Of the documents `ids`, or with None of the whole library."""
    with workspace.store.read() as db:
        accounts = ledger.accounts(db)
        failures = db.execute(_UNANSWERED, [query and query.key]).fetchall()
        tree = query and ledger.spelled(query)
        own = [replace(one, outdated=one.tree != tree) for one in accounts if query and one.query == query.key]
        samples = [account for account in own if not account.complete]
        gaps = [f"Sample: {' and '.join(map(_held, samples))}."] if samples else []
        # Another query's sample shows through wherever no fetch of this one has filled in around it.
        others = [a for a in accounts if not a.complete and a.source not in {account.source for account in own}]
        if others and not samples:
            fetches = {"samples": others, "whole": [account for account in accounts if account.complete]}
            given = {name: [f"{a.query} {a.source}" for a in listed] for name, listed in fetches.items()}
            more = {"sources": [a.source for a in accounts], "ids": None if ids is None else list(ids)}
            sampled, largest, total = db.execute(statement("sampled"), given | more).fetchall()[0]
            if sampled > NEGLIGIBLE * (total := total if ids is None else len(ids)):
                chief = others[given["samples"].index(largest)]
                example = f'"{chief.text}" ({_held(chief)})'
                gaps.append(f"Sample: {sampled:,} of the {total:,} documents are from capped fetches, like {example}.")
    unanswered = [Outcome(name, status, None, 0, message) for name, status, message in failures]
    if not query or not own:  # as good as never asked, and a library of imported files stays usable with no network
        return Coverage(gaps=tuple(gaps), unanswered=unanswered)
    if unanswered:
        in_use = registry.for_search(workspace.settings)
        gaps += [_failed(one) for one in unanswered if one.name in in_use]
    day = min(one.checked for one in own).date()
    return Coverage(harvest(unconnected(workspace), query), tuple(gaps), day, unanswered)


def unconnected(workspace: Workspace) -> Workspace:
    """The same library, offline."""
    other = copy(workspace)
    other.settings = replace(workspace.settings, offline=True)
    return other


def _failed(outcome: Outcome) -> str:
    return f"{outcome.name} failed ({outcome.status}), so there may be more."


def _held(account: ledger.Coverage) -> str:
    reported = (
        "an unknown number" if account.reported is None else f"{'at least ' * account.at_least}{account.reported:,}"
    )
    outdated = " (under an earlier expansion)" * account.outdated
    return f"{account.held - account.waiting:,} of {reported} at {account.source}{outdated}"
