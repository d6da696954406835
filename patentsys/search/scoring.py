"""Scores a pool of documents by what they share with its best ones. The weights were chosen on development topics."""

import numpy as np

from patentsys.search.gists import Floats, Gists, highest, scaled

SEEDS = 30  # the best documents so far, which feedback takes to be relevant
_STEMS = 200
_FEEDBACK = 3.0
_VECTOR_FEEDBACK = 2.0
_NEIGHBOURS = 10
_BLOCK = 64  # rows at a time, since fresh memory for all of them costs more than the arithmetic
_BLEND = 0.7
_STEPS = 3
_EMPHASIS = 2.0  # a few strong neighbours say more than many middling ones
_SOLITUDE = 0.5  # how far a document with only distant neighbours is discounted


def seed_weights(scores: Floats) -> Floats:
    weights = np.zeros(len(scores))
    seeds = highest(scores, SEEDS)
    weights[seeds] = scores[seeds] ** 2
    return weights / (weights.sum() or 1)


def with_feedback(start: Floats, gists: Gists, vectors: Floats | None) -> Floats:
    """Add the likeness to the best documents, in words and in meaning."""
    seeds = seed_weights(start)
    scores = start + _FEEDBACK * scaled(gists.bm25(gists.telling(seeds, _STEMS)))
    if vectors is not None:
        scores += _VECTOR_FEEDBACK * standout(vectors @ (seeds @ vectors))
    return scaled(scores)


def with_neighbours(scores: Floats, likeness: Floats) -> Floats:
    """Documents that are alike tend to be relevant together, so each score moves towards its neighbours'."""
    count = min(_NEIGHBOURS, len(scores) - 1)
    if count < 1:
        return scores
    neighbours, ties = np.empty((len(scores), count), np.intp), np.empty((len(scores), count), likeness.dtype)
    for start in range(0, len(scores), _BLOCK):
        rows = slice(start, start + _BLOCK)
        others = likeness[rows].copy()
        np.fill_diagonal(others[:, start:], 0)
        neighbours[rows] = np.argpartition(others, -count)[:, -count:]
        ties[rows] = np.take_along_axis(others, neighbours[rows], 1) ** 2
    strength = ties.sum(1, keepdims=True)
    ties /= strength + _SOLITUDE * strength.mean() + 1e-9
    blended = own = scores**_EMPHASIS
    for _ in range(_STEPS):
        blended = (1 - _BLEND) * own + _BLEND * (ties * blended[neighbours]).sum(1)
    return blended ** (1 / _EMPHASIS)


def standout(cosines: Floats) -> Floats:
    """Any two texts have some cosine, so only what exceeds the pool's lowest third counts."""
    return scaled(np.maximum(cosines - np.partition(cosines, len(cosines) // 3)[len(cosines) // 3], 0))
