"""Assignees and inventors as facets, in which the spellings of one name are one value."""

from collections.abc import Sequence

import numpy as np

from patentsys.analysis.facet import Facet
from patentsys.analysis.spelling import assignee_key, person_key, untagged


class Assignees(Facet):
    def __init__(self, written: Facet, groups: Sequence[str | None]) -> None:
        """`groups` names the group of each spelling."""
        grouped = written.relabelled(groups)
        super().__init__(grouped.units, grouped.values, grouped.labels)
        self._groups = {raw: name for raw, name in zip(written.labels, groups, strict=True) if name}

    def find(self, label: str) -> list[int]:
        """By a group's name, one of its spellings, or a spelling that would join it."""
        if found := super().find(label) or super().find(self._groups.get(label, "")):
            return found
        key = assignee_key(label)[0]
        return [self._places[name] for raw, name in self._groups.items() if assignee_key(raw)[0] == key]


class Inventors(Facet):
    """`Doe; Jane`, `DOE JANE [US]` and `Jane Doe` are one value, shown in its most used spelling."""

    def __init__(self, written: Facet) -> None:
        labels = list(map(untagged, written.labels))
        keys = list(map(person_key, labels))
        falling = np.argsort(-np.bincount(written.values, minlength=len(keys)), kind="stable")
        self._usual = {keys[place]: place for place in falling[::-1].tolist()} | {"": -1}
        values = np.array(list(map(self._usual.__getitem__, keys)), np.int64)[written.values]
        super().__init__(written.units[values >= 0], values[values >= 0], labels)

    def find(self, label: str) -> list[int]:
        place = self._usual.get(person_key(untagged(label)), -1)
        return [place] if place >= 0 else []
