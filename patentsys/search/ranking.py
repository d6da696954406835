"""The order of a query's results: a pool scored with care, and after it the other matches by their words."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from patentsys.errors import UsageError
from patentsys.query.tree import Query
from patentsys.search import matching
from patentsys.store.translate import among, restricted
from patentsys.workspace import Workspace

Stage = Literal["words", "feedback", "neighbours", "meaning"]  # each builds on those before it


class Ranked(NamedTuple):
    id: int
    score: float
    match: bool


@dataclass(frozen=True)
class Ranking:
    matches: int
    total: int  # matches and related documents
    ranked: list[Ranked]  # the first of them
    themes: dict[str, float] = field(default_factory=dict)  # the stems that the best documents share


def one_opening(workspace: Workspace) -> AbstractContextManager[object]:
    """For ranking and reading the results. With vectors it may stop to embed, and no writer should wait for that."""
    return nullcontext() if workspace.has_vectors else workspace.reading()


def rank(
    workspace: Workspace,
    query: Query,
    limit: int,
    *,
    matches_only: bool = False,
    within: Collection[int] | None = None,
    stage: Stage = "meaning",
) -> Ranking:
    """The order does not depend on `limit`, and `matches_only` and `within` only leave documents out of it."""
    if stage not in get_args(Stage):
        raise UsageError(f"The ranking must be one of {', '.join(get_args(Stage))}, not {stage!r}.")
    view, known = workspace.index.view(), matching.standing(workspace, query)
    wanted = restricted(matching.matches(query, known), None if within is None else among(within))
    matches = view.count(wanted)
    if not matching.asks_for_text(query.tree):
        return Ranking(matches, matches, [Ranked(id, 1.0, True) for id in view.newest(wanted, limit)])

    ranked: list[Ranked] = []
    themes = {}
    if stage != "words" and view.size:
        from patentsys.search.meaning import open_meaning
        from patentsys.search.pool import score_pool

        meaning = open_meaning(workspace) if stage == "meaning" else None
        pool = score_pool(view, query, known, meaning, blend=stage != "feedback")
        themes, inside = pool.themes, pool.scores if within is None else set(within)
        ranked = [Ranked(id, score, id in pool.matches) for id, score in pool.scores.items() if id in inside]
        hidden = pool.scores if matches_only else pool.faint
        ranked = [entry for entry in ranked if entry.match or entry.id not in hidden]
    total = matches + sum(not entry.match for entry in ranked)
    if len(ranked) < min(limit, total):
        rest = view.best(restricted(wanted, barred=[entry.id for entry in ranked]), limit - len(ranked))
        scale = (ranked[-1].score if ranked else 1) / (max(rest.values(), default=0) or 1)
        ranked += [Ranked(id, score * scale, True) for id, score in rest.items()]
    return Ranking(matches, total, ranked[:limit], themes)
