"""The order of a query's results."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

from patentsys.query.tree import Query
from patentsys.search import matching
from patentsys.store.translate import among, restricted
from patentsys.workspace import Workspace

Stage = Literal["words", "feedback", "neighbours", "meaning"]  # each builds on those before it


class Ranked(NamedTuple):
    id: int
    score: float
    match: bool
    why: str = ""


@dataclass(frozen=True)
class Ranking:
    matches: int
    total: int  # matches and related documents
    ranked: list[Ranked]  # the first of them


def rank(
    workspace: Workspace,
    query: Query,
    limit: int,
    *,
    matches_only: bool = False,
    within: Collection[int] | None = None,
    stage: Stage = "meaning",
) -> Ranking:
    wanted = matching.matches(query, matching.standing(workspace, query))
    wanted = restricted(wanted, None if within is None else among(within))
    searcher = workspace.index.searcher()
    found = searcher.search(wanted, max(1, min(limit, searcher.num_docs)))
    ids = searcher.fast_field_values("id", [address for _, address in found.hits])
    ranked = [Ranked(id, score, True) for id, (score, _) in zip(ids, found.hits, strict=True)]
    return Ranking(found.count, found.count, ranked[:limit])
