"""The words and word pairs of titles, as a facet."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from patentsys.analysis.facet import Facet, Integers
from patentsys.query.concepts import STOPWORDS
from patentsys.query.words import singular, split_words

# Model-written: words that titles use whatever their subject.
_BOILERPLATE = """and or not same method system apparatus device process use used based related associated including
containing therefor therefrom therewith thereto making preparation application kind type novel new improved improvement
assembly arrangement equipment mean providing provided between through within during under over without"""
_DULL = STOPWORDS | frozenset(_BOILERPLATE.split())


class Terms(Facet):
    """A word is its place in the vocabulary. The pairs follow, and are spelt out only when they are shown."""

    def __init__(self, units: Integers, titles: Sequence[str]) -> None:
        seen: dict[str, int] = defaultdict(count().__next__)
        written = array("i")
        lengths = []
        for words in (split_words(title.replace(",", " and ")) for title in titles):  # no pair spans a comma
            written.extend(map(seen.__getitem__, words))
            lengths.append(len(words))
        terms = [_term(word) for word in seen]
        self.words = sorted({term for term in terms if term})
        self._word_places = {word: place for place, word in enumerate(self.words)}
        run = np.array([self._word_places.get(term, -1) for term in terms], np.int32)[np.asarray(written)]
        title = np.repeat(np.arange(len(titles), dtype=np.int32), lengths)
        paired = (run[:-1] >= 0) & (run[1:] >= 0) & (title[:-1] == title[1:])
        pairs = run[:-1][paired].astype(np.int64) << 32 | run[1:][paired]
        self.pairs, places = np.unique(pairs, return_inverse=True)
        super().__init__(
            units[np.concatenate([title[run >= 0], title[1:][paired]])],
            np.concatenate([run[run >= 0], places + len(self.words)]),
            _Labels(self.words, self.pairs),
        )

    def find(self, label: str) -> list[int]:
        places = [self._word_places.get(singular(word), -1) for word in split_words(label)]
        if len(places) not in (1, 2) or -1 in places:
            return []
        if len(places) == 1:
            return places
        return [len(self.words) + int(place) for place in np.flatnonzero(self.pairs == places[0] << 32 | places[1])]


class _Labels(Sequence[str]):
    def __init__(self, words: list[str], pairs: Integers) -> None:
        self.words, self.pairs = words, pairs

    def __len__(self) -> int:
        return len(self.words) + len(self.pairs)

    def __getitem__(self, place: Any) -> Any:
        if place < len(self.words):
            return self.words[place]
        return " ".join(self.words[word] for word in divmod(int(self.pairs[place - len(self.words)]), 1 << 32))


def _term(word: str) -> str:
    term = singular(word)
    return "" if word in _DULL or term in _DULL or len(term) < 2 or term.isdigit() else term
