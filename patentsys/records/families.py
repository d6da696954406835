"""Which documents are one family."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from patentsys.records.numbers import Number
from patentsys.records.patent import Patent

DOCDB = "docdb:"
LOCAL = "local:"  # a family that we joined ourselves, named after its first number


class Member(NamedTuple):
    number: str
    given: str | None  # the family id that a source gave
    links: Sequence[object]


def links(patent: Patent, number: Number) -> list[str]:
    """What a document may share with the rest of its family."""
    shared = []
    if patent.application:
        shared.append("application " + patent.application)
    # A first filing claims no priority, and is the priority that the others claim.
    if priorities := " ".join(patent.priorities) or patent.application:
        shared.append("priorities " + priorities)
    if patent.family and not patent.family.startswith(DOCDB):
        shared.append(patent.family)
    if number.keeps_serial:
        shared.append("stem " + number.stem)
    return shared


def families(members: Sequence[Member]) -> list[str | None]:
    """The family of each member. A DOCDB id is final: it draws in documents that have none, and never another id."""
    sharing = defaultdict(list)
    for place, member in enumerate(members):
        for link in member.links:
            sharing[link].append(place)
    found = {place: m.given for place, m in enumerate(members) if m.given and m.given.startswith(DOCDB)}
    named: dict[int, str | None] = dict(found)
    for start in range(len(members)):
        if start in named:
            continue
        group, waiting, seen = {start}, [start], set[object]()
        while waiting:
            for link in set(members[waiting.pop()].links) - seen:
                seen.add(link)
                waiting += [place for place in sharing[link] if place not in group and place not in found]
                group.update(sharing[link])
        named.update(dict.fromkeys(group - found.keys(), _name([members[place] for place in group])))
    return [named[place] for place in range(len(members))]


def _name(group: Sequence[Member]) -> str | None:
    if given := [member.given for member in group if member.given]:
        return min(given, key=lambda family: (not family.startswith(DOCDB), family))
    return LOCAL + min(member.number for member in group) if len(group) > 1 else None
