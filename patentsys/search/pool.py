"""Gathers the documents that could rank high for a query, from its words, feedback and meaning, and scores them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np
import tantivy

from patentsys.query.tree import Concept, Node, Not, Phrase, Query, children
from patentsys.query.words import singular
from patentsys.search import matching, scoring
from patentsys.search.gists import Floats, Gists, highest, scaled
from patentsys.search.meaning import Meaning, joint_likeness
from patentsys.store.gist import gist, spelled
from patentsys.store.translate import among, resembling, restricted, translate
from patentsys.store.view import View

SIZE = 1500
_SCORED = 10 * SIZE  # with fewer matches than this, one search scores them all
_SURE = 300  # so many of the best by each measure are in the pool, whatever feedback says
_SCOUT_STEMS = 60  # feedback's first round searches the whole library, which takes longer with each stem
_EXACT = 1.0
_MATCH = 0.6
_SYNONYMS = 0.5
_MEANING = 2.0
_JUDGED = 1.0
_CITED = 0.5
# A related document needs a good share of the best score. Less will do if few in the library have as much.
_STRONG, _WEAK, _FEW = 0.2, 0.04, 0.05


@dataclass(frozen=True)
class Pool:
    scores: dict[int, float]  # best first
    matches: set[int]
    faint: set[int]  # neither matches, nor close enough to be called related
    themes: dict[str, float]  # the stems that tell the best documents from the library


def score_pool(view: View, query: Query, known: matching.Standing, meaning: Meaning | None, *, blend: bool) -> Pool:
    wanted = matching.matches(query, known)
    bound = matching.binding(query.tree)
    filters, barred = translate(bound) if bound else None, known.decided(False)

    def allowed(candidates: tantivy.Query) -> tantivy.Query:
        return restricted(candidates, filters, barred=barred)

    asked = _stem_weights(query.tree)
    aim = meaning.embed(_wordings(query.tree)) if meaning else None
    scored, loose = view.best(wanted, _SCORED), view.best(allowed(resembling(asked)), SIZE)
    exact = dict(islice(scored.items(), SIZE))
    near = meaning.nearest(aim, SIZE, allowed) if meaning and aim is not None else {}
    approved = dict.fromkeys([id for id, relevant in known.judged.items() if relevant][-_SURE:], 1.0)
    cited = {id: known.related[id][0] for id in view.ids(allowed(among(known.related)))} if known.related else {}
    cited = dict(sorted(cited.items(), key=lambda entry: (-entry[1], entry[0])))

    rough = _sum((_EXACT, exact), (1, loose), (_MEANING, near), (_JUDGED, approved))
    seeds = view.entries(list(rough)[: scoring.SEEDS])
    weights = scoring.seed_weights(np.array([rough[id] for id in seeds]))
    scouts = Gists(view, [entry.gist for entry in seeds.values()]).telling(weights, _SCOUT_STEMS)
    alike = view.best(allowed(resembling(scouts)), SIZE)
    sure = [id for found in (exact, approved, cited, near) for id in list(found)[:_SURE]]
    entries = view.entries(list(dict.fromkeys([*sure, *_sum((1, rough), (3, alike))]))[:SIZE])
    if not entries:
        return Pool({}, set(), set(), {})

    ids = list(entries)
    gists = Gists(view, [entry.gist for entry in entries.values()])
    likeness = gists.likeness() if blend else None
    if len(scored) == _SCORED:
        scored |= view.best(restricted(wanted, among([id for id in ids if id not in scored])), SIZE)
    matched = np.array([id in scored for id in ids])
    start = scaled(gists.bm25(asked)) + _EXACT * scaled(_column(scored, ids)) + _MATCH * matched
    start = scaled(start + _JUDGED * _column(approved, ids) + _CITED * _column(cited, ids))
    vectors = None
    if meaning and aim is not None and likeness is not None:
        vectors, share = meaning.vectors(entries, likeness)
        start = scaled(start + _MEANING * share * scoring.standout(vectors @ aim))
        vectors = meaning.centred(vectors)
        likeness = joint_likeness(likeness, vectors)
    scores = scoring.with_feedback(start, gists, vectors)
    if likeness is not None:
        scores = scoring.with_neighbours(scores, likeness)
    scores = (scores + 1e-9) / (scores.max() + 1e-9)
    kept = matched | (scores >= _STRONG) | np.array([id in cited for id in ids])
    kept[highest(scores - _WEAK, int(_FEW * view.size) + 1)] = True
    return Pool(
        {ids[place]: float(scores[place]) for place in highest(scores, SIZE)},
        scored.keys() & ids,
        {ids[place] for place in np.flatnonzero(~kept)},
        gists.telling(scoring.seed_weights(scores), _SCOUT_STEMS),
    )


def _column(scores: Mapping[int, float], ids: list[int]) -> Floats:
    return np.array([scores.get(id, 0.0) for id in ids])


def _sum(*weighted: tuple[float, Mapping[int, float]]) -> dict[int, float]:
    """Lists of scores as one, best first. A list that was cut off counts from its last score."""
    total: dict[int, float] = {}
    for weight, found in weighted:
        scores = np.array(list(found.values()))
        floor = scores[-1] if len(scores) == SIZE else 0
        for id, score in zip(found, (weight * scaled(scores - floor + 1e-6)).tolist(), strict=True):
            total[id] = total.get(id, 0.0) + score
    return dict(sorted(total.items(), key=lambda entry: -entry[1]))


def _subjects(node: Node) -> Iterable[tuple[Phrase, ...]]:
    """For each thing that the query asks a text to say, the ways to say it."""
    if isinstance(node, Phrase | Concept):
        phrases = (node,) if isinstance(node, Phrase) else node.phrases
        if matching.is_text(phrases[0]):
            yield phrases
    elif not isinstance(node, Not):
        for child in children(node):
            yield from _subjects(child)


def _stem_weights(tree: Node) -> dict[str, float]:
    """The words as typed weigh most. Synonyms share one weight, so that having many gives a concept no more say."""
    weights: dict[str, float] = {}
    for typed, *synonyms in _subjects(tree):
        for phrase in (typed, *synonyms):
            whole = [singular(word) for word in phrase.words if not word.endswith("*")]
            for stem in spelled(gist([], whole)).split():
                weights[stem] = weights.get(stem, 0) + (1 if phrase is typed else _SYNONYMS / len(synonyms))
    return weights


def _wordings(tree: Node) -> list[str]:
    """The query's subject as plain text: as typed, and then in other words."""
    subjects = list(_subjects(tree))
    ways = range(min(max(map(len, subjects)), 4))
    return [
        " ".join(" ".join(phrases[way % len(phrases)].words) for phrases in subjects).replace("*", "") for way in ways
    ]
