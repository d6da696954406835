"""One record from all that was ever said about a document.

Both functions depend only on the set of versions, so the order in which they arrived cannot matter.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from patentsys.records.numbers import parse_number
from patentsys.records.patent import Patent

_TRUST = ["fpo", "google", "epo", "odp", "uspto"]  # least first; files and other sites come before them all


class Version(NamedTuple):
    """What one source said, and when it was fetched (UTC). An imported file has no fetch time."""

    patent: Patent
    source: str
    fetched: datetime | None


def _words(text: str) -> int:
    return len(text.split())


def _earliness(day: date) -> int:
    return -day.toordinal()


# A priority date that is too late comes from a record that lacks a claim, so the earlier is the richer.
_RICHNESS: dict[str, Callable[[Any], Any]] = {
    "number": lambda number: bool(parse_number(number).kind),
    "claims": lambda claims: (len(claims), sum(map(_words, claims))),
    "priority": _earliness,
    "family": lambda family: family.startswith("docdb:"),
    **dict.fromkeys(("title", "abstract", "description"), _words),
    **dict.fromkeys(("assignees", "inventors", "cpc", "ipc", "cited", "priorities"), len),
    **dict.fromkeys(("published", "filed", "office", "application"), bool),
}


def merge(versions: Sequence[Version]) -> Patent:
    """Each field takes its richest value; then the latest fetched, the most trusted source's, and the greatest."""
    standing = [
        (fetched or datetime.min, _TRUST.index(source) if source in _TRUST else -1) for _, source, fetched in versions
    ]
    values: dict[str, Any] = {}
    republished = _republished([version.patent for version in versions])
    for name, richness in _RICHNESS.items():
        offers = [
            (value, rank)
            for version, rank, later in zip(versions, standing, republished, strict=True)
            if (value := getattr(version.patent, name)) and not (later and name in ("number", "published"))
        ]
        if any(value != offers[0][0] for value, _ in offers):
            values[name] = max((richness(value), rank, value) for value, rank in offers)[-1]
        elif offers:
            values[name] = offers[0][0]
    raw_codes = sorted({code for version in versions for code in version.patent.raw_codes})
    return Patent(**values, raw_codes=raw_codes, sources=sorted({version.source for version in versions}))


def _republished(patents: Sequence[Patent]) -> list[bool]:
    """Which are of search reports and corrections (A3, B8). A document keeps the kind and day that it first had."""
    kinds = [parse_number(patent.number).kind for patent in patents]
    dated = {(kind, patent.published) for kind, patent in zip(kinds, patents, strict=True) if kind and patent.published}
    if not dated:
        return [False] * len(patents)
    first = min(dated)[0]
    own_days = {day for kind, day in dated if kind == first}
    later_days = {day for _, day in dated} - own_days
    return [
        patent.published in later_days or (kind not in ("", first) and not patent.published)
        for kind, patent in zip(kinds, patents, strict=True)
    ]


def documents(versions: Sequence[Version]) -> dict[str | None, list[Version]]:
    """Sort versions that share a stem into documents, by stage.

    A version with no kind code joins the document published on its day, or failing that one that its date
    does not rule out.
    """
    stages: dict[str | None, list[Version]] = defaultdict(list)
    for version in versions:
        stages[parse_number(version.patent.number).stage].append(version)
    if len(stages) == 1:
        return stages
    kindless = stages.pop(None, [])
    days = {stage: {v.patent.published for v in group} - {None} for stage, group in stages.items() if stage}
    for version in kindless:
        day = version.patent.published
        same_day = [stage for stage in days if day in days[stage]]
        possible = [stage for stage in days if not day or not days[stage]]
        stages[min(same_day or possible, default=None)].append(version)
    return stages
