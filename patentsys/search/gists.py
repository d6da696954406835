"""Some documents' gists as a sparse matrix: a row for each document, a column for each stem or pair of stems."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from patentsys.store.gist import MARK_BYTES, spelled
from patentsys.store.view import View

Floats = NDArray[np.floating]
Places = NDArray[np.intp]

_K1, _B = 1.2, 0.75  # BM25's usual constants
_REPETITION = 0.3  # a stem said n times weighs n to this power: patents repeat their words by rule, not for emphasis
_PAIR = 0.75  # the weight of two stems in a row, as a share of the rarer one's
_DENSE = 48  # a column in more documents than this is cheaper to multiply out than to list pair by pair


class Gists:
    def __init__(self, view: View, gists: Sequence[bytes], outside: bytes = b"") -> None:
        """`outside` is the gist of text that is not in the library, and so one more holder of its stems."""
        self.size = len(gists)
        marks, said = np.unique(np.frombuffer(b"".join(gists), f"u{MARK_BYTES}"), return_inverse=True)
        self.stems = spelled(marks.tobytes()).split()
        self._places = {stem: place for place, stem in enumerate(self.stems)}
        lengths = np.array([len(gist) for gist in gists], np.intp) // MARK_BYTES
        speakers = np.repeat(np.arange(self.size), lengths)

        holders = np.array(view.frequencies(self.stems), float)
        holders[np.searchsorted(marks, np.frombuffer(outside, marks.dtype))] += 1
        rarity = np.log1p((np.maximum(view.size - holders, 0) + 0.5) / (holders + 0.5))
        singles = len(self.stems)
        inside = speakers[1:] == speakers[:-1]
        pairs = (said[:-1][inside] + 1) * singles + said[1:][inside]
        bits = self.size.bit_length()
        keys = np.concatenate([said << bits | speakers, pairs << bits | speakers[1:][inside]])
        cells, counts = np.unique(keys, return_counts=True)
        features = cells >> bits
        # A pair that no other document here has likens its document to none.
        again = features[1:] == features[:-1]
        kept = features < singles
        kept[1:] |= again
        kept[:-1] |= again
        left = np.flatnonzero(kept)
        features, counts, self._rows = features[left], counts[left], cells[left] & (1 << bits) - 1
        starts = np.diff(features, prepend=-1) > 0
        self._columns = np.cumsum(starts) - 1
        first, second = np.divmod(features[starts], max(singles, 1))
        weight = np.where(
            first == 0, rarity[second] * (holders[second] > 1), _PAIR * np.maximum(rarity[first - 1], rarity[second])
        )
        values = weight[self._columns] * (np.arange(counts.max(initial=0) + 1) ** _REPETITION)[counts]
        self._values = values / np.sqrt(np.bincount(self._rows, values**2, self.size) + 1e-9)[self._rows]
        damping = _K1 * (1 - _B + _B * lengths / max(lengths.sum() / max(self.size, 1), 1))
        alone = slice(int(np.searchsorted(features, singles)))  # the cells of single stems come first
        self._bm25 = rarity[features[alone]] * counts[alone] / (counts[alone] + damping[self._rows[alone]])
        self._width = len(weight)

    def centre(self, weights: Floats) -> Floats:
        """The weighted sum of the documents, by column."""
        cells = np.flatnonzero((weights != 0)[self._rows])
        weighted = self._values[cells] * weights[self._rows[cells]]
        return np.bincount(self._columns[cells], weighted, self._width).astype(float)

    def closeness(self, centre: Floats) -> Floats:
        return np.bincount(self._rows, self._values * centre[self._columns], self.size).astype(float)

    def telling(self, weights: Floats, count: int) -> dict[str, float]:
        """The stems that say most about the documents with these weights."""
        centre = self.centre(weights)[: len(self.stems)]
        return {self.stems[place]: float(centre[place]) for place in highest(centre, count)}

    def bm25(self, weights: Mapping[str, float]) -> Floats:
        query = np.zeros(self._width)
        for stem in weights.keys() & self._places.keys():
            query[self._places[stem]] = weights[stem]
        alone = slice(len(self._bm25))
        return np.bincount(self._rows[alone], self._bm25 * query[self._columns[alone]], self.size).astype(float)

    def likeness(self, count: int | None = None) -> Floats:
        """The cosine of each of the first `count` documents with each. By default, of all."""
        size = self.size if count is None else count
        own = self._rows < size
        rows, columns, values = self._rows[own], self._columns[own], self._values[own].astype(np.float32)
        holders = np.bincount(columns, minlength=self._width)
        common = holders > _DENSE
        dense = np.zeros((size, int(common.sum())), np.float32)
        cells = common[columns]
        dense[rows[cells], (np.cumsum(common) - 1)[columns[cells]]] = values[cells]
        cosines = dense @ dense.T
        rows, columns, values = rows[~cells], columns[~cells], values[~cells]
        partners = holders[columns]
        for length in np.flatnonzero(np.bincount(partners)):  # columns of one length make a rectangle
            these = np.flatnonzero(partners == length).reshape(-1, length)
            row, value = rows[these], values[these]
            pairs, products = row[:, :, None] * size + row[:, None], value[:, :, None] * value[:, None]
            np.add.at(cosines.ravel(), pairs.ravel(), products.ravel())
        return cosines


def highest(scores: Floats, count: int) -> Places:
    """The places of the highest scores above 0, best first."""
    places = np.flatnonzero(scores > 0)
    if len(places) > count:
        places = places[scores[places] >= np.partition(scores[places], -count)[-count]]
    return places[np.argsort(-scores[places], kind="stable")][:count]


def scaled(scores: Floats) -> Floats:
    """Scores whose best ten average 1, so that they can be summed. A lone hit stands out all the more."""
    best = np.sort(scores)[-10:].sum() / 10
    return scores / best if best > 0 else np.zeros(len(scores))


def unit(vectors: Floats) -> Floats:
    """Each at length 1."""
    lengths: Floats = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return vectors / (lengths[..., None] + np.float32(1e-9))
