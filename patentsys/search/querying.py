"""The main job: expand a query, fetch what the sources have for it, and rank the library."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Literal, get_args

from patentsys.errors import UsageError
from patentsys.harvest.ledger import FRESH, coverage, now
from patentsys.harvest.run import Outcome, harvest
from patentsys.query.tree import Node, Query, Term
from patentsys.search import matching
from patentsys.search.expansion import fix, prepare
from patentsys.search.ranking import Stage, one_opening, rank
from patentsys.search.results import Result, check_counts, search
from patentsys.store.database import AMONG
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
        return [outcome for outcome in self.sources if outcome.failed]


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
    brief: bool = False,
) -> Answer:
    cap = None if fetch == "all" else fetch
    check_counts(limit=limit, fetch=cap)
    if details not in get_args(Details):
        raise UsageError(f"details must be all, shown or none, not {details!r}.")
    online = not workspace.settings.offline
    with nullcontext() if online else one_opening(workspace):
        query = prepare(workspace, text, expand=expand, without=without, refresh=refresh and online, online=True)
        outcomes = collect(workspace, query, sources=sources, fetch=cap, refresh=refresh)
        if online:
            outcomes = _complete(workspace, query, outcomes, details, limit, matches_only, stage)
        with one_opening(workspace):
            found = search(workspace, query, limit=limit, matches_only=matches_only, stage=stage, brief=brief)
    return Answer(list(query.terms), outcomes, found.matches, found.results, query.tree)


def collect(
    workspace: Workspace, query: Query, *, sources: Sequence[str], fetch: int | None, refresh: bool
) -> list[Outcome]:
    """Harvest under a fixed expansion. If nothing could be fetched it is let go: DBpedia may have been down too."""
    if not workspace.settings.offline:
        fix(workspace, query)
    outcomes = harvest(workspace, query, sources=sources, fetch=fetch, refresh=refresh)
    if outcomes and all(outcome.failed for outcome in outcomes) and not coverage(workspace, query):
        with workspace.store.write() as db:
            db.execute("DELETE FROM expansions WHERE query = ?", [query.key])
    return outcomes


def _complete(
    workspace: Workspace,
    query: Query,
    outcomes: list[Outcome],
    details: Details,
    limit: int,
    matches_only: bool,
    stage: Stage,
) -> list[Outcome]:
    """Get the text that is asked for, and the vectors of what has come."""
    if details == "all":
        outcomes = _with_text(workspace, query, outcomes, matching.match_ids(workspace, query))
    elif details == "shown" and not all(outcome.failed for outcome in outcomes):
        fetched = any(outcome.status == "ok" for outcome in outcomes)
        if fetched or _detailed(workspace, query, matches_only) < limit:
            _detail(workspace, query, outcomes, limit, matches_only, stage)
    if workspace.has_vectors:
        from patentsys.search.embedding import keep_up

        keep_up(workspace)
    return outcomes


def _detail(
    workspace: Workspace, query: Query, outcomes: list[Outcome], limit: int, matches_only: bool, stage: Stage
) -> None:
    """Fetch the text of the documents shown. A source's failure is noted, and takes nothing from its hits."""
    asked: set[int] = set()
    for _ in range(_ROUNDS):
        shown = rank(workspace, query, limit, matches_only=matches_only, stage=stage)
        ids = [entry.id for entry in shown.ranked if entry.id not in asked]
        asked.update(ids)
        before = workspace.index.view().seq
        outcomes = _with_text(workspace, query, outcomes, ids)
        if workspace.index.view().seq == before:
            break
    with workspace.store.write() as db:
        db.execute("DELETE FROM detailed WHERE query = ? AND matches_only = ?", [query.key, matches_only])
        db.execute("INSERT INTO detailed VALUES (?, ?, ?, ?)", [query.key, matches_only, limit, now()])


def _with_text(workspace: Workspace, query: Query, outcomes: list[Outcome], ids: list[int]) -> list[Outcome]:
    """The outcomes after fetching text. A source hears only of what it returned itself, never of imported files."""
    from patentsys.harvest.documents import fetch_documents

    returned = {source: hits for source, _, hits in matching.standing(workspace, query).returned}
    after = []
    for outcome in outcomes:
        own = [] if outcome.failed else [id for id in ids if id in returned.get(outcome.name, ())]
        with workspace.store.read() as db:
            rows = db.execute(f"SELECT number FROM patents WHERE id {AMONG}", [own]).fetchall()
        asked = fetch_documents(workspace, [number for (number,) in rows], sources=[outcome.name]) if rows else []
        if failure := next((text for text in asked if text.failed), None):
            outcome = replace(
                outcome, status=failure.status, message=f"Some documents lack their text. {failure.message}"
            )
        after.append(outcome)
    return after


def _detailed(workspace: Workspace, query: Query, matches_only: bool) -> int:
    """For how many results the text was asked within the last day."""
    with workspace.store.read() as db:
        rows = db.execute(
            "SELECT coalesce(max(shown), 0) FROM detailed WHERE query = ? AND matches_only = ? AND fetched > ?",
            [query.key, matches_only, now() - FRESH],
        )
        return int(rows.fetchall()[0][0])
