from datetime import date
from itertools import count

import pytest

from patentsys import Library
from patentsys.records.patent import make_patent


@pytest.fixture
def patent():
    """`patent(2015, assignees=[...])` is a US grant with priority in that year, published two years on."""
    serials = count(7_000_001)

    def make(year=2015, number=None, **fields):
        dates = (
            {"priority": date(year, 3, 1), "filed": date(year, 9, 1), "published": date(year + 2, 3, 1)} if year else {}
        )
        return make_patent(number or f"US{next(serials)}B2", **{"title": "Widget", **dates, **fields})

    return make


@pytest.fixture
def held(home, notes):
    """The test's library, offline."""
    with Library(home, offline=True, reporter=notes) as library:
        yield library


@pytest.fixture(scope="session")
def counts():
    return lambda trend: {row.key: row.count for row in trend.rows}
