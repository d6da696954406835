"""A query's documents by year, from one office's own counts: for trends when the library holds only a sample."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal

from patentsys.errors import SourceError
from patentsys.harvest.ledger import coverage, now, spelled
from patentsys.harvest.periods import span
from patentsys.query.tree import DateField, Dates, Node, Query
from patentsys.sources import registry
from patentsys.sources.narrowing import describe, narrow, within
from patentsys.sources.protocol import Source
from patentsys.store.database import AMONG
from patentsys.workspace import Workspace

KEPT = timedelta(days=7)  # the offices publish weekly
MOST_YEARS = 60

CountedDate = Literal["filed", "published"]
Counted = dict[int | None, int]  # by year, and under None the whole search


@dataclass(frozen=True)
class YearlyCounts:
    """Documents, never families. With no `source`, `cause` says why none could count."""

    source: str | None
    date: CountedDate  # filing stands in for priority, and publication for filing, where an office knows no better
    counts: dict[int, int] = field(default_factory=dict)  # every year from the first with a document to the last
    earlier: int = 0  # counted by the office but in none of those years: older, or undated
    cause: str | None = None
    failure: str | None = None  # the status of a source that failed


def yearly_counts(workspace: Workspace, query: Query, date: DateField, *, sources: Sequence[str] = ()) -> YearlyCounts:
    """One request a year, kept for a week, from the first source that can be sent the query exactly."""
    dates: list[CountedDate] = ["published"] if date == "published" else ["filed", "published"]
    settings = workspace.settings
    names = registry.for_search(settings, sources)
    if not sources:
        names = [one.source for one in coverage(workspace, query) if one.source in names] or names
    for name in names:
        for by in dates:
            counted = _kept(workspace, query, name, by)
            if _next_year(counted, query.tree, by) is None:
                return _result(name, by, counted)
    if settings.offline:
        return YearlyCounts(None, dates[0], cause="The offices' own counts cannot be had offline.")
    from patentsys.harvest.threads import opened

    errors = []
    with opened(workspace, names) as offices:
        for source in offices:
            try:
                return _count(workspace, query, source, dates)
            except SourceError as error:
                errors.append(error)
    failure = next((error.status for error in errors if error.status != "bad-query"), None)
    return YearlyCounts(None, dates[0], cause=" ".join(map(str, errors)) or "No source is in use.", failure=failure)


def _count(workspace: Workspace, query: Query, source: Source, dates: list[CountedDate]) -> YearlyCounts:
    narrowed = narrow(query.tree, source)
    by = next((one for one in dates if source.can_send(Dates(one, date.min, date.min))), None)
    if narrowed.residual or not narrowed.sent or not by:
        clause = describe(narrowed.residual or query.tree) if by else "date"
        raise SourceError("bad-query", f"{source.name} cannot count by {clause}.")
    counted, task = _kept(workspace, query, source.name, by), f"{source.name} yearly counts"
    known = set(counted)
    try:
        if None not in counted:
            total = _ask(source, narrowed.sent)
            counted[None] = total if total < (source.count_limit or math.inf) else -1
        while year := _next_year(counted, query.tree, by):
            counted[year] = _exactly(source, narrowed.sent, Dates(by, date(year, 1, 1), date(year, 12, 31)))
            workspace.reporter.progress(task, len(counted), None)
    finally:
        workspace.reporter.progress(task, len(counted), len(counted))
        _keep(workspace, query, source.name, by, {year: counted[year] for year in counted.keys() - known})
    return _result(source.name, by, counted)


def _next_year(counted: Counted, tree: Node, by: CountedDate) -> int | Literal[0] | None:
    """Backwards, until the years add up to the whole. 0 before the whole is known, and None at the end."""
    if None not in counted:
        return 0
    first, last = span(tree, by)
    if by == "filed":  # nothing is filed after it is published
        last = min(last, span(tree, "published")[1])
    year = last.year - (len(counted) - 1)
    added_up = 0 <= counted[None] <= sum(counted.values()) - counted[None]
    return None if added_up or year < first.year or len(counted) > MOST_YEARS else year


def _exactly(source: Source, sent: Node, period: Dates) -> int:
    """A period in which the source stops counting is counted in halves."""
    total = _ask(source, within(sent, period))
    if total < (source.count_limit or math.inf):
        return total
    assert period.start and period.end
    if period.start == period.end:
        raise SourceError("bad-query", f"{source.name} stops counting at {total:,}, and one day has more.")
    middle = period.start + (period.end - period.start) // 2
    halves = Dates(period.field, period.start, middle), Dates(period.field, middle + timedelta(days=1), period.end)
    return sum(_exactly(source, sent, half) for half in halves)


def _ask(source: Source, tree: Node) -> int:
    total = source.total(tree)
    if total is None:
        raise SourceError("bad-query", f"{source.name} states no totals.")
    return total


def _result(source: str, by: CountedDate, counted: Counted) -> YearlyCounts:
    years = [year for year, documents in counted.items() if year and documents]
    counts = {year: counted[year] for year in range(min(years), max(years) + 1)} if years else {}
    return YearlyCounts(source, by, counts, max(0, counted[None] - sum(counts.values())))


def _kept(workspace: Workspace, query: Query, source: str, by: CountedDate) -> Counted:
    """All or nothing, so that the years agree with the whole. A new year also starts afresh."""
    with workspace.store.read() as db:
        rows = db.execute(
            """SELECT year, documents FROM yearly_counts WHERE source = ? AND tree = ? AND date = ?
               QUALIFY min(counted) OVER () > ?""",
            [source, spelled(query), by, max(now() - KEPT, now().replace(month=1, day=1, hour=0, minute=0, second=0))],
        )
        return dict(rows.fetchall())


def _keep(workspace: Workspace, query: Query, source: str, by: CountedDate, counted: Counted) -> None:
    if counted:
        own = [source, spelled(query), by]
        with workspace.store.write() as db:
            stale = f"source = ? AND tree = ? AND date = ? AND (? OR year {AMONG})"
            db.execute(f"DELETE FROM yearly_counts WHERE {stale}", [*own, None in counted, list(counted)])
            db.execute(
                "INSERT INTO yearly_counts SELECT ?, ?, ?, unnest(?::INTEGER[]), unnest(?::INTEGER[]), ?",
                [*own, list(counted), list(counted.values()), now()],
            )
