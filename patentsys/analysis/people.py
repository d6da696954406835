"""Inventors as a facet. Offices write one name in different orders and cases."""

import numpy as np

from patentsys.analysis.facet import Facet
from patentsys.analysis.spelling import person_key, untagged


class Inventors(Facet):
    """`Doe; Jane`, `DOE JANE [US]` and `Jane Doe` are one value, shown in its most used spelling."""

    def __init__(self, written: Facet) -> None:
        keys = list(map(person_key, written.labels))
        rising = np.argsort(np.bincount(written.values, minlength=len(keys)), kind="stable").tolist()
        self._shown = {keys[place]: written.labels[place] for place in rising if keys[place]}
        grouped = written.relabelled([key and untagged(self._shown[key]) for key in keys])
        super().__init__(grouped.units, grouped.values, grouped.labels)

    def find(self, label: str) -> list[int]:
        return super().find(untagged(self._shown.get(person_key(label), "")))
