from datetime import date
from itertools import product

import pytest

from patentsys import Library
from patentsys.records import make_patent

SUBJECTS = {
    1: (
        "Solar cell",
        "A solar cell has a silicon wafer, an emitter, a passivation layer and a {} busbar for sunlight.",
    ),
    2: (
        "Passivated emitter",
        "A silicon wafer has an emitter under a passivation layer, and a {} busbar for sunlight.",
    ),
    3: ("Garden hose", "A hose has a nozzle, a reel and a {} coupling for watering the lawn."),
    4: ("Bread oven", "An oven bakes dough into loaves on a {} tray, with steam for the crust."),
}
MAKES = ("copper", "silver", "thin", "curved", "coated", "narrow")


@pytest.fixture
def shelf(put):
    """Six documents of each subject: US1000001 to US1000006 and so on. Those of the second never say "solar cell"."""
    return put(
        *(
            make_patent(
                f"US{subject}00000{place}",
                title=title,
                abstract=abstract.format(make),
                published=date(2010 + place, 6, 1),
                assignees=["Odd Works" if place % 2 else "Even Works"],
            )
            for (subject, (title, abstract)), (place, make) in product(SUBJECTS.items(), enumerate(MAKES, 1))
        )
    )


@pytest.fixture
def offline(home, notes):
    with Library(home, offline=True, reporter=notes) as library:
        yield library


@pytest.fixture
def found(offline):
    """`found(text)` gives the numbers of the matches, and those of the related documents."""

    def found(text, **options):
        results = offline.query(text, limit=10_000, **options).results
        return tuple({result.number for result in results if result.match is kind} for kind in (True, False))

    return found
