"""What ranking takes from a library's vectors."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import tantivy

from patentsys.errors import PatentsysError
from patentsys.search.gists import Floats, unit
from patentsys.store.translate import among
from patentsys.store.view import Entry, View
from patentsys.workspace import Workspace

if TYPE_CHECKING:
    from patentsys.search.model import Model
    from patentsys.search.vectors import State, Vectors

_WHILE_WAITING = 1000  # the most documents that a search stops to embed
_LEAST = 0.2  # texts with a lower cosine have nothing in common
_UNDERSTOOD = 0.3  # if no document is this close, the closest are so by chance
_STAND_INS = 5
_OTHER_WORDINGS = 0.5


class Meaning:
    def __init__(self, view: View, stored: Vectors, model: Model, mean: Floats) -> None:
        self._view, self._stored, self._model, self._mean = view, stored, model, mean

    def embed(self, wordings: Sequence[str]) -> Floats:
        """One vector for several ways to say a thing, of which the first counts most."""
        first, *others = self._model.embed(wordings)
        return unit(first + _OTHER_WORDINGS * np.mean(others, 0) if others else first)

    def nearest(self, aim: Floats, count: int, allowed: Callable[[tantivy.Query], tantivy.Query]) -> dict[int, float]:
        found = {id: cosine - _LEAST for id, cosine in self._stored.nearest(aim, 2 * count).items() if cosine > _LEAST}
        if max(found.values(), default=0) + _LEAST < _UNDERSTOOD:
            return {}
        passing = set(self._view.ids(allowed(among(found))))
        return dict([entry for entry in found.items() if entry[0] in passing][:count])

    def vectors(self, entries: Mapping[int, Entry], likeness: Floats) -> tuple[Floats, float]:
        """The documents' vectors, and the share of them that has one.

        One that has none borrows the mean of those closest to it in words, so that it neither gains nor loses.
        """
        vectors, held = self.held(entries)
        lenders, borrowers = np.flatnonzero(held), np.flatnonzero(~held)
        if len(lenders) and len(borrowers):
            ties = likeness[np.ix_(borrowers, lenders)] ** 2
            if len(lenders) > _STAND_INS:
                ties *= ties >= np.partition(ties, -_STAND_INS)[:, -_STAND_INS, None]
            ties += 1e-9
            vectors[borrowers] = ties / ties.sum(1, keepdims=True) @ vectors[lenders]
        return vectors, float(held.mean())

    def held(self, entries: Mapping[int, Entry]) -> tuple[Floats, np.ndarray]:
        """The documents' vectors, and which of them have one. The others get the library's mean."""
        rows = self._stored.rows(list(entries), [entry.digest for entry in entries.values()])
        vectors = self._stored.read(rows)
        vectors[rows < 0] = self._mean
        return vectors, rows >= 0

    def centred(self, vectors: Floats) -> Floats:
        """Less what all patents have in common."""
        return (vectors - self._mean) / math.sqrt(max(1 - float(self._mean @ self._mean), 0.1))


def joint_likeness(in_words: Floats, centred: Floats) -> Floats:
    cosines = centred @ centred.T
    return in_words + cosines * cosines


def open_meaning(workspace: Workspace) -> Meaning | None:
    """None for a library without vectors, or whose vectors cannot be used."""
    home = workspace.settings.home
    if not workspace.has_vectors:
        return None
    from patentsys.search.embedding import EXTRA, keep_up
    from patentsys.search.model import is_installed
    from patentsys.search.vectors import State

    view = workspace.index.view()
    try:
        state = State.read(home)
        if not state:
            return None
        if not is_installed():
            raise PatentsysError(f"They need {EXTRA}")
        if state.seq != view.seq:
            keep_up(workspace, _WHILE_WAITING)
        keys = home / "vectors" / state.model / "keys"
        opened = _opened(home, state, keys.stat().st_size) if keys.exists() else None
    except (PatentsysError, OSError) as error:
        workspace.reporter.note(f"Ranking without the library's vectors. {error}")
        return None
    return Meaning(view, *opened) if opened else None


@lru_cache(maxsize=1)
def _opened(home: Path, state: State, _length: int) -> tuple[Vectors, Model, Floats] | None:
    from patentsys.search.vectors import Vectors

    stored = Vectors(home, state)
    return (stored, stored.model(), stored.mean()) if stored.size else None
