"""Inventors as a facet. Offices write one name in different orders and cases."""

import numpy as np

from patentsys.analysis.facet import Facet
from patentsys.analysis.spelling import person_key, untagged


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
        return [self._usual.get(person_key(untagged(label)), -1)]
