"""The main job: expand a query, fetch what the sources have for it, and rank the library."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Literal, get_args

from patentsys.errors import UsageError
from patentsys.harvest.run import Outcome, harvest
from patentsys.query.tree import Node, Query, Term
from patentsys.search import matching
from patentsys.search.expansion import fix, prepare
from patentsys.search.ranking import Stage, rank
from patentsys.search.results import Result, check_counts, search
from patentsys.workspace import Workspace

Details = Literal["all", "shown", "none"]
_ROUNDS = 3  # text changes the ranking, which can bring up further documents that lack theirs


@dataclass(frozen=True)
class Answer:
    terms: list[Term]
    sources: list[Outcome]
    matches: int
    results: list[Result]
    _tree: Node  # for highlighting; JSON leaves it out

    @property
    def failures(self) -> list[Outcome]:
        """The sources that gave no full answer. With any, `matches` may be too low."""
        return [outcome for outcome in self.sources if outcome.status not in ("ok", "cached")]


def run_query(
    workspace: Workspace,
    text: str,
    *,
    limit: int = 20,
    fetch: int | Literal["all"] | None = 500,
    sources: Sequence[str] = (),
    expand: bool = True,
    without: Iterable[str] = (),
    refresh: bool = False,
    details: Details = "shown",
    matches_only: bool = False,
    stage: Stage = "meaning",
) -> Answer:
    cap = None if fetch == "all" else fetch
    check_counts(limit=limit, fetch=cap)
    if details not in get_args(Details):
        raise UsageError(f"details must be all, shown or none, not {details!r}.")
    online = not workspace.settings.offline
    query = prepare(workspace, text, expand=expand, without=without, refresh=refresh and online, online=True)
    if online:
        fix(workspace, query)
    outcomes = harvest(workspace, query, sources=sources, fetch=cap, refresh=refresh)
    answered = {outcome.name for outcome in outcomes if outcome.status in ("ok", "cached")}
    if online and answered and details != "none":
        fetch_text = partial(_fetch_text, workspace, query, answered)
        if details == "all":
            fetch_text(matching.match_ids(workspace, query))
        elif any(outcome.status == "ok" for outcome in outcomes) or _detailed(workspace, query, matches_only) < limit:
            asked: set[int] = set()
            for _ in range(_ROUNDS):
                shown = rank(workspace, query, limit, matches_only=matches_only, stage=stage).ranked
                if not fetch_text(entry.id for entry in shown if entry.id not in asked):
                    break
                asked.update(entry.id for entry in shown)
            with workspace.store.write() as db:
                db.execute("DELETE FROM detailed WHERE query = ? AND matches_only = ?", [query.key, matches_only])
                db.execute("INSERT INTO detailed VALUES (?, ?, ?, ?)", [query.key, matches_only, limit, _now()])
    found = search(workspace, query, limit=limit, matches_only=matches_only, stage=stage)
    return Answer(list(query.terms), outcomes, found.matches, found.results, query.tree)


def _fetch_text(workspace: Workspace, query: Query, sources: set[str], ids: Iterable[int]) -> bool:
    """Whether any was asked for. A source hears only of what it returned itself, not of what the user imported."""
    from patentsys.harvest.documents import fetch_documents

    returned = [hits for source, _, hits in matching.standing(workspace, query).returned if source in sources]
    with workspace.store.read() as db:
        rows = db.execute(
            "SELECT number FROM patents WHERE id IN (SELECT unnest(?::INTEGER[])) AND claims = []",
            [[id for id in ids if any(id in hits for hits in returned)]],
        ).fetchall()
    if rows:
        fetch_documents(workspace, [number for (number,) in rows])
    return bool(rows)


def _detailed(workspace: Workspace, query: Query, matches_only: bool) -> int:
    """For how many results the text was asked within the last day."""
    with workspace.store.read() as db:
        rows = db.execute(
            "SELECT coalesce(max(shown), 0) FROM detailed WHERE query = ? AND matches_only = ? AND fetched > ?",
            [query.key, matches_only, _now() - timedelta(days=1)],
        )
        return int(rows.fetchall()[0][0])


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
