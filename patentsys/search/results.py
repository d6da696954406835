"""Ranked documents, read from the library alone, each with the reason that it is there."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from patentsys.errors import UsageError
from patentsys.query.tree import Or, Phrase, Query, TextField, wanted_phrases
from patentsys.records import Patent
from patentsys.search import highlight, matching
from patentsys.search.ranking import Ranked, Stage, rank
from patentsys.store.gist import keywords, main_groups, mark, spelled, summary
from patentsys.store.patents import FIELDS, load
from patentsys.workspace import Workspace

_BRIEF = "number", "title", "published", "assignees", "family"


@dataclass(slots=True)
class Result(Patent):
    score: float = 0.0  # from 0 to 1; it compares the results of one search only
    match: bool = True  # False for a related document
    why: str = ""


@dataclass(frozen=True)
class Results:
    matches: int
    total: int  # matches and related documents: as far as paging goes
    results: list[Result]


def search(
    workspace: Workspace,
    query: Query,
    *,
    limit: int = 20,
    offset: int = 0,
    within: Collection[int] | None = None,
    matches_only: bool = False,
    stage: Stage = "meaning",
    brief: bool = False,
) -> Results:
    """One page of the ranking. `within` keeps only the documents with those ids."""
    check_counts(limit=limit, offset=offset)
    ranking = rank(workspace, query, offset + limit, matches_only=matches_only, within=within, stage=stage)
    known = matching.standing(workspace, query)
    results = read_results(workspace, ranking.ranked[offset:], _BRIEF if brief else FIELDS)
    for id, result in () if brief else results.items():
        if result.match:
            result.why = _why(id, result, query, known)
        else:
            result.why = known.related[id][1] if id in known.related else shared_words(result, ranking.themes)
    return Results(ranking.matches, ranking.total, list(results.values()))


def read_results(workspace: Workspace, ranked: Sequence[Ranked], names: Sequence[str] = FIELDS) -> dict[int, Result]:
    if not ranked:
        return {}
    with workspace.store.read() as db:
        patents = load(db, [entry.id for entry in ranked], names)
    return {
        id: Result(**{name: getattr(patents[id], name) for name in names}, score=round(score, 4), match=match)
        for id, score, match in ranked
        if id in patents
    }


def shared_words(patent: Patent, themes: Mapping[str, float]) -> str:
    """Which of the telling stems a document has, in its own words."""
    said = keywords(summary(patent.title, patent.abstract, patent.claims))
    said |= {group: group for group in main_groups(patent.cpc or patent.ipc)}
    said = {spelled(mark(stem)): word for stem, word in said.items()}
    shared = [said[theme] for theme in themes if theme in said][:5]
    return f"shares: {', '.join(shared)}" if shared else "close to other results"


def check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and (not isinstance(count, int) or count < 0):
            raise UsageError(f"{name} must be a whole number, 0 or more, not {count!r}.")


def _why(id: int, patent: Patent, query: Query, known: matching.Standing) -> str:
    texts: dict[TextField, Sequence[str | None]] = {
        "title": [patent.title],
        "abstract": [patent.abstract],
        "claims": patent.claims,
        "description": [patent.description],
        "assignee": patent.assignees,
        "inventor": patent.inventors,
    }
    reasons = ["marked relevant"] if id in known.judged else ["screened as relevant"] if id in known.predicted else []
    unseen = list(dict.fromkeys(wanted_phrases(query.tree)))
    for field, values in texts.items():
        said: dict[Phrase, str] = {}
        for value in filter(None, values):
            for phrase, (start, end) in highlight.occurrences(value, Or(tuple(unseen)), field):
                said.setdefault(phrase, value[start:end].lower())
            unseen = [phrase for phrase in unseen if phrase not in said]
        if said:
            reasons.append(f"{field}: {', '.join(dict.fromkeys(said.values()))}")
    reasons = reasons or [f"returned by {source}" for source, _, ids in known.returned if id in ids]
    return "; ".join(reasons) or "passes the query's filters"
