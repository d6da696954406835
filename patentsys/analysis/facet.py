"""A facet as two arrays of integers, over which every count takes a millisecond or two."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]  # for each unit (family or document), whether it is selected


def distinct(values: Integers) -> Integers:
    """Sorts its argument. Many times faster than numpy's own `unique`, which hashes."""
    values.sort()
    first = np.ones(len(values), np.bool_)
    first[1:] = values[1:] != values[:-1]
    return values[first]


class Facet:
    """Which units have which values. Each pair stands once, and a value is its place in `labels`."""

    def __init__(self, units: Integers, values: Integers, labels: Sequence[Any]) -> None:
        self.labels = labels
        pairs = distinct(np.asarray(units, np.int64) << 32 | values)
        self.units, self.values = pairs >> 32, pairs & 0xFFFFFFFF

    def counts(self, mask: Mask) -> Integers:
        return np.bincount(self.values[mask[self.units]], minlength=len(self.labels))

    def top(self, mask: Mask, limit: int | None) -> list[tuple[int, int]]:
        """Values with their counts, the largest first and ties in the order of their labels."""
        counts = self.counts(mask)
        held = np.flatnonzero(counts)
        best = held[np.argsort(-counts[held], kind="stable")[:limit]]
        return list(zip(best.tolist(), counts[best].tolist(), strict=True))

    def having(self, mask: Mask, values: Sequence[int] | None = None) -> Mask:
        """Those of the selected units that have one of the values, or any value at all."""
        found = np.zeros_like(mask)
        found[self.units if values is None else self.units[np.isin(self.values, values)]] = True
        return found & mask

    def find(self, label: str) -> list[int]:
        """The value that a filter names, if any unit has it."""
        return [self._places[label]] if label in self._places else []

    def regrouped(self, label_of: Callable[[Any], str | None]) -> Facet:
        """The same units under coarser values. None drops a value."""
        return self.relabelled(list(map(label_of, self.labels)))

    def relabelled(self, new: Sequence[str | None]) -> Facet:
        labels = sorted({label for label in new if label})
        places = {label: place for place, label in enumerate(labels)}
        values = np.array([places[label] if label else -1 for label in new], np.int64)[self.values]
        return Facet(self.units[values >= 0], values[values >= 0], labels)

    @cached_property
    def _places(self) -> dict[Any, int]:
        return {label: place for place, label in enumerate(self.labels)}
