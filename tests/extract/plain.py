"""A second reading of the samples, by regular expressions alone, from which the tests take their expected values."""

import html
import re
from datetime import datetime
from pathlib import Path

from patentsys.records import make_patent

SHARED = Path(__file__).resolve().parents[3] / "shared"


def samples(pattern):
    """Without ../shared there is one case, which the `shared` fixture skips."""
    names = sorted(str(p.relative_to(SHARED)) for p in SHARED.glob(pattern) if not p.name.endswith(".request.json"))
    return names or ["missing"]


def every(pattern, text):
    return re.findall(pattern, text, re.DOTALL)


def first(pattern, text):
    return next(iter(every(pattern, text)), "")


def words(markup):
    return " ".join(html.unescape(re.sub(r"</?[a-zA-Z?][^<>]*>", "", re.sub(r"(?i)<br ?/?>", " ", markup))).split())


def squeezed(text):
    """For texts in which the two readings may put spaces differently."""
    return "".join((text or "").split())


def day(text):
    for spelling in ("%Y%m%d", "%Y-%m-%d", "%B %d, %Y", "%b %d, %Y"):
        try:
            return datetime.strptime(words(text).replace(".", "").split("T")[0], spelling).date()
        except ValueError:
            pass
    assert not text, text
    return None


def given_name_first(name):
    return " ".join(reversed(words(name).split("; ")))


def distinct(values):
    return list(dict.fromkeys(values))


def digits(text):
    return re.sub(r"\D", "", text)


def codes(text):
    found = every(r"([A-HY]\d\d[A-Z])\s*0*(\d+)/ *(\d+)", text)
    return distinct(f"{subclass}{group}/{subgroup}" for subclass, group, subgroup in found)


def assert_same_citations(cited, written):
    """The spelling of a number is tested with the records. Here each must be there, in its place."""
    assert cited == make_patent("US1", cited=written).cited
