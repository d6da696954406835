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
from patentsys.workspace import Workspace

_NEGLIGIBLE = 0.01  # a few documents from another query's sample do not bend a curve


@dataclass(frozen=True)
class Coverage:
    sources: Sequence[Outcome] = ()
    gaps: tuple[str, ...] = ()  # each a sentence short enough for a chart's caption
    day: date | None = None  # of the query's last fetch

    @property
    def complete(self) -> bool:
        return not self.gaps

    @property
    def sentence(self) -> str:
        if self.gaps:
            return " ".join(self.gaps)
        if self.sources:
            return (
                f"The library holds all that {' and '.join(one.name for one in self.sources)} reported on {self.day}."
            )
        return "These are the documents that the library holds; no office has been asked whether there are more."

    def after(self, outcomes: Sequence[Outcome]) -> Coverage:
        """With what the sources have just answered. One that failed leaves a gap, whatever is held."""
        failed = [f"{one.name} failed ({one.status}), so there may be more." for one in outcomes if one.failed]
        sources = {one.name: one for one in (*self.sources, *outcomes)}
        return replace(self, sources=list(sources.values()), gaps=(*self.gaps, *failed))


def coverage(workspace: Workspace, query: Query | None, ids: Sequence[int] | None) -> Coverage:
    """Of the documents `ids`, or with None of the whole library."""
    with workspace.store.read() as db:
        accounts = ledger.accounts(db)
        own = [account for account in accounts if query and account.query == query.key]
        samples = [account for account in own if not account.complete]
        gaps = [f"Sample: {' and '.join(map(_held, samples))}."] if samples else []
        # Another query's sample shows through wherever no fetch of this one has filled in around it.
        others = [a for a in accounts if not a.complete and a.source not in {account.source for account in own}]
        if others and not samples:
            fetches = {"samples": others, "whole": [account for account in accounts if account.complete]}
            given = {name: [f"{a.query} {a.source}" for a in listed] for name, listed in fetches.items()}
            more = {"sources": [a.source for a in accounts], "ids": None if ids is None else str(list(ids))}
            sampled, largest, total = db.execute(statement("sampled"), given | more).fetchall()[0]
            if sampled > _NEGLIGIBLE * (total := total if ids is None else len(ids)):
                chief = others[given["samples"].index(largest)]
                example = f'"{chief.text}" ({_held(chief)})'
                gaps.append(f"Sample: {sampled:,} of the {total:,} documents are from capped fetches, like {example}.")
    if not query or not own:
        return Coverage(gaps=tuple(gaps))
    return Coverage(harvest(unconnected(workspace), query), tuple(gaps), min(one.checked for one in own).date())


def unconnected(workspace: Workspace) -> Workspace:
    """The same library, offline."""
    other = copy(workspace)
    other.settings = replace(workspace.settings, offline=True)
    return other


def _held(account: ledger.Coverage) -> str:
    reported = (
        "an unknown number" if account.reported is None else f"{'at least ' * account.at_least}{account.reported:,}"
    )
    return f"{account.held - account.waiting:,} of {reported} at {account.source}"
