"""Learns from a query's judgements which of its other results are relevant, by kernel ridge regression."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from patentsys.errors import UsageError
from patentsys.query.tree import Query
from patentsys.search import matching
from patentsys.search.expansion import prepare
from patentsys.search.gists import Floats, Gists, Places, unit
from patentsys.search.meaning import open_meaning
from patentsys.search.pool import score_pool
from patentsys.search.ranking import Ranked
from patentsys.search.results import Result, check_counts, read_results
from patentsys.workspace import Workspace

_MOST = 100_000  # documents that are held in memory at once
_MOST_JUDGED = 4000  # the latest; learning takes time as their cube
_LEAST = 2  # judgements of each kind
_RIDGE = 0.7
_SAMPLE = 1000
_THEMES = 15
_THEME = 0.7
_MATCH = 0.5
_SCORE = 1.0
_MEANING = 1.0
_SHARPNESS = 4.0


@dataclass(frozen=True)
class Accuracy:
    """From predicting each judgement by all the others."""

    accuracy: float
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Screened:
    judged_relevant: int
    judged_irrelevant: int
    predicted_relevant: int
    predicted_irrelevant: int
    accuracy: Accuracy | None  # None while there are too few judgements to learn from
    accepted: bool
    next: list[Result]  # the most useful to judge
    results: list[Result]  # those not judged, the likeliest first; `match` is the prediction


def screen(
    workspace: Workspace,
    text: str,
    *,
    limit: int | None = 20,
    suggest: int = 10,
    accept: bool = False,
    matches_only: bool = False,
    expand: bool = True,
    without: Iterable[str] = (),
) -> Screened:
    check_counts(limit=limit, suggest=suggest)
    query = prepare(workspace, text, expand=expand, without=without)
    known = matching.standing(workspace, query)
    verdicts = list(known.judged.values())
    counts = verdicts.count(True), verdicts.count(False)
    ranking = _unjudged_ranking(workspace, query, known)
    candidates = [entry for entry in ranking if entry.id not in known.judged and (entry.match or not matches_only)]
    if min(counts) < _LEAST:
        if accept:
            raise UsageError(f"There is nothing to accept until {_LEAST} are marked relevant and {_LEAST} irrelevant.")
        # From the top of the ranking to its end, so that both kinds turn up.
        spread = np.unique((np.linspace(0, 1, min(suggest, len(candidates))) * (len(candidates) - 1)).round())
        first = read_results(workspace, [candidates[int(place)] for place in spread])
        return Screened(*counts, 0, 0, None, False, list(first.values()), [])

    learner = _Learner(workspace, known.judged, [entry.id for entry in candidates], ranking)
    margins = learner.margins
    if accept:
        with workspace.store.write() as db:
            db.execute("DELETE FROM predictions WHERE topic = ?", [query.topic])
            db.execute(
                "INSERT INTO predictions SELECT ?, unnest(?::INTEGER[]), unnest(?::BOOLEAN[])",
                [query.topic, learner.ids, (margins > 0).tolist()],
            )

    def results(places: Places) -> list[Result]:
        chances = 1 / (1 + np.exp(-_SHARPNESS * margins))
        ranked = [Ranked(learner.ids[at], float(chances[at]), bool(margins[at] > 0)) for at in places]
        found = list(read_results(workspace, ranked).values())
        for result in found:
            result.why = "predicted relevant" if result.match else "predicted irrelevant"
        return found

    relevant = int((margins > 0).sum())
    order = np.argsort(-margins, kind="stable")[:limit]
    return Screened(
        *counts,
        relevant,
        len(margins) - relevant,
        learner.accuracy,
        accept,
        results(learner.doubtful(suggest)),
        results(order),
    )


def withdraw(workspace: Workspace, text: str) -> int:
    """Forget the accepted predictions, and say how many there were. The judgements stay."""
    topic = prepare(workspace, text, expand=False).topic
    with workspace.store.write() as db:
        return int(db.execute("DELETE FROM predictions WHERE topic = ?", [topic]).fetchall()[0][0])


def _unjudged_ranking(workspace: Workspace, query: Query, known: matching.Standing) -> list[Ranked]:
    """The matches and all of the pool, as they would rank if nothing were judged or predicted."""
    view, blank = workspace.index.view(), replace(known, judged={}, predicted={})
    wanted = matching.matches(query, blank)
    if (count := view.count(wanted)) > _MOST:
        raise UsageError(f"The query has {count:,} matches; screen takes up to {_MOST:,}. Narrow it first.")
    matches = view.best(wanted, count)
    scores = (
        score_pool(view, query, blank, open_meaning(workspace), blend=True).scores
        if matching.asks_for_text(query.tree)
        else {}
    )
    return [Ranked(id, scores.get(id, 0.0), id in matches) for id in dict.fromkeys([*scores, *matches])]


class _Learner:
    """A hundred examples cannot teach thousands of words, so it also goes by the results' themes and by the query."""

    def __init__(self, workspace: Workspace, judged: dict[int, bool], others: list[int], ranking: list[Ranked]) -> None:
        view = workspace.index.view()
        examples = view.entries(list(judged)[-_MOST_JUDGED:])
        rest = sorted(view.entries(others).items(), key=lambda other: other[1].digest)  # so the first are a fair sample
        entries, count = examples | dict(rest), len(examples)
        self.ids = [id for id, _ in rest]
        self._gists = Gists(view, [entry.gist for entry in entries.values()])
        self._count = count
        likeness = self._gists.likeness(min(len(entries), max(count, _SAMPLE)))
        standings = {id: (_SCORE * score, _MATCH * match) for id, score, match in ranking}
        columns = [_THEME * self._themes(likeness), np.array([standings.get(id, (0, 0)) for id in entries])]
        if meaning := open_meaning(workspace):
            vectors, held = meaning.held(entries)
            if held.all():  # or else those with a vector would be predicted more boldly
                columns.append(_MEANING * vectors)
        features = np.hstack(columns)
        features -= features.mean(0)

        kernel = likeness[:count, :count] + features[:count] @ features[:count].T + 1  # 1 gives it an intercept
        relevant = np.array([judged[id] for id in examples])
        targets = np.where(relevant, 1.0, -1.0)
        inverse = np.linalg.inv(kernel + _RIDGE * np.eye(count))
        weights = inverse @ targets
        fitted = self._weighed(weights) + features @ (weights @ features[:count]) + weights.sum()
        self.margins: Floats = fitted[count:]
        self.accuracy = _accuracy(targets - weights / inverse.diagonal() > 0, relevant)

    def _weighed(self, weights: Floats) -> Floats:
        """Each document's cosines with the first ones, summed with these weights."""
        return self._gists.closeness(self._gists.centre(np.pad(weights, (0, self._gists.size - len(weights)))))

    def _themes(self, likeness: Floats) -> Floats:
        """Each document's direction among the principal components of the first ones."""
        means = likeness.mean(0)
        strengths, directions = np.linalg.eigh(likeness - means - means[:, None] + means.mean())
        leading = [place for place in range(len(strengths))[-_THEMES:] if strengths[place] > 1e-4]
        themes = np.zeros((self._gists.size, len(leading)))
        for column, place in enumerate(leading):
            themes[:, column] = self._weighed(directions[:, place] / np.sqrt(strengths[place]))
        return unit(themes - themes.mean(0))

    def doubtful(self, count: int) -> Places:
        """Those closest to the boundary, but no two that are much alike."""
        doubts = np.abs(self.margins)
        picked = []
        for _ in range(min(count, len(doubts))):
            picked.append(place := int(doubts.argmin()))
            doubts += self._weighed(np.eye(1, self._gists.size, self._count + place)[0])[self._count :] ** 2
            doubts[place] = np.inf
        return np.array(picked, np.intp)


def _accuracy(predicted: np.ndarray, relevant: np.ndarray) -> Accuracy:
    found, said, wanted = (int(these.sum()) for these in (predicted & relevant, predicted, relevant))
    shares = (
        (predicted == relevant).mean(),
        found / max(said, 1),
        found / max(wanted, 1),
        2 * found / max(said + wanted, 1),
    )
    return Accuracy(*(round(float(share), 3) for share in shares))
