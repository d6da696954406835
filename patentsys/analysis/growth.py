"""Which years are whole, and how fast the counts of those years grow."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date, timedelta

import numpy as np

from patentsys.analysis.values import Growth
from patentsys.query.tree import DateField

GROWTH_YEARS = 6
LEAST_COUNT, LEAST_YEARS = 50, 3  # with fewer, chance alone moves the rate by ten points or more

# By how many months the first and the last day of a period of one date move, to be safe as a period of another.
# An application is published 18 months after it is filed, and filed up to 12 months after its priority.
_SHIFTS = {
    ("published", "priority"): (-18, -18),
    ("published", "filed"): (-18, -18),
    ("filed", "priority"): (0, -12),
    ("priority", "filed"): (12, 0),
    ("priority", "published"): (18, 0),
    ("filed", "published"): (18, 0),
}


def whole_years(field: DateField, first: date, last: date, by: DateField) -> range:
    """The years, by the date `by`, that lose nothing when only what has its `field` in this period is seen."""
    before, after = _SHIFTS.get((field, by), (0, 0))
    end = last + timedelta(days=1)
    start = first.year * 12 + first.month - 1 + before  # an office's first week of a month stands for the month
    return range(-(-start // 12), (end.year * 12 + end.month - 1 + after) // 12)


def overlap(*spans: range) -> range:
    return range(max(span.start for span in spans), min(span.stop for span in spans))


def growth(counts: Mapping[int, int], whole: range) -> list[Growth]:
    """The exponential that best fits the last whole years, by Poisson regression. None if they have too little."""
    years = [year for year in whole[-GROWTH_YEARS:] if counts.get(year)]
    total = sum(counts[year] for year in years)
    if total < LEAST_COUNT or len(years) < LEAST_YEARS or years[-1] != whole[-1]:
        return []
    # The best fit has the same mean year as the counts. That makes a polynomial with one positive root.
    mean = sum(year * counts[year] for year in years) / total
    roots = np.roots(np.arange(years[-1], years[0] - 1, -1) - mean)
    factor = float(roots[np.isreal(roots)].real.max())
    return [Growth(round(factor - 1, 4) + 0.0, years[0], years[-1], total)]
