"""Who cites whom, and PageRank."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from patentsys.analysis.facet import Integers
from patentsys.analysis.sql import statement
from patentsys.records import Number
from patentsys.store.database import Connection

_DAMPING = 0.85


def citing_and_cited(db: Connection, unit: str, by_family: bool) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each unit that cites another of those `chosen`, an id of both. That of a citer from outside is 0."""
    doubts = db.execute(statement("citations").format(unit=unit)).fetchall()
    rows = db.execute(
        f"""SELECT coalesce(first, 0) AS citing, cited
            FROM (SELECT DISTINCT hash({unit}) AS unit, cites.cited FROM cites JOIN patents USING (id)
                  WHERE doubt IS NULL OR list_contains(?::VARCHAR[], doubt))
            LEFT JOIN units USING (unit) WHERE citing <> cited""",
        [[doubt for (doubt,) in doubts if _fits(doubt, by_family)]],
    ).fetchnumpy()
    return np.asarray(rows["citing"]), np.asarray(rows["cited"])


def pagerank(size: int, citing: Integers, cited: Integers) -> NDArray[np.float64]:
    """Scaled so that the average is 1. What cites nothing passes its weight to all alike."""
    shares, ranks = _DAMPING / np.maximum(np.bincount(citing, minlength=size), 1), np.ones(size)
    last = np.zeros(size)
    while not np.allclose(ranks, last, rtol=1e-6, atol=0):
        passed = np.bincount(cited, (ranks * shares)[citing], minlength=size)
        ranks, last = passed + 1 - passed.sum() / max(size, 1), ranks
    return ranks


def _fits(doubt: str, by_family: bool) -> bool:
    """Whether citing one kind is citing the document of another kind with the same serial, or at least its family."""
    office, digits, *kinds = doubt.split()
    one, two = (Number(office, "1" * int(digits), kind) for kind in kinds)
    return one.names(two) or (by_family and one.keeps_serial and two.keeps_serial)
