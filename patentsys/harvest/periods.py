"""Splitting a search by publication date until each part fits under a source's cap."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta

from patentsys.query.tree import And, DateField, Dates, Node
from patentsys.sources.narrowing import FIRST_PATENT, within

_DOUBLING_DAYS = 3650  # publications have about doubled every ten years
_DAY = timedelta(days=1)


@dataclass(eq=False)
class Part:
    """A period of a search, with how far its listing has got. None leaves an end open."""

    first: date | None = None
    last: date | None = None
    reported: int | None = None
    numbers: set[str] = field(default_factory=set)
    lost: int = 0  # listed, but withheld or unreadable
    read: list[tuple[int, int]] = field(default_factory=list)  # the start and size of each stored page
    link: str | None = None  # the next page, at a source that pages by links
    ended: bool = False  # there is no next page

    @property
    def shortfall(self) -> int:
        return max(0, (self.reported or 0) - len(self.numbers) - self.lost)

    @property
    def begun(self) -> bool:
        return bool(self.read or self.numbers or self.ended)

    def of(self, tree: Node) -> Node:
        return within(tree, Dates("published", self.first, self.last)) if self.first or self.last else tree

    def unread(self, depth: int, page_size: int) -> Iterator[tuple[int, int]]:
        """The start and size of each page that is still needed to reach this depth."""
        at = 0
        for start, size in [*sorted(self.read), (depth, 0)]:
            end = min(start, depth)
            yield from ((begin, min(page_size, end - begin)) for begin in range(at, end, page_size))
            at = max(at, start + size)


def span(tree: Node, field: DateField) -> tuple[date, date]:
    """The first and last day that a match can have."""
    clauses = tree.parts if isinstance(tree, And) else (tree,)
    periods = [clause for clause in clauses if isinstance(clause, Dates) and clause.field == field]
    first = max([FIRST_PATENT, *(period.start for period in periods if period.start)])
    return first, min([date.today(), *(period.end for period in periods if period.end)])


def halves(part: Part, tree: Node) -> tuple[Part, Part] | None:
    """The newer and the older half, by the number of documents to be expected. None for a single day."""
    first, last = span(part.of(tree), "published")
    days = (last - first).days
    if days < 1:
        return None
    newer = -_DOUBLING_DAYS * math.log2((1 + 2 ** (-days / _DOUBLING_DAYS)) / 2)
    cut = last - timedelta(days=int(newer))
    return Part(cut, part.last), Part(part.first, cut - _DAY)


def joined(parts: list[Part], cap: int) -> list[Part]:
    """Neighbours that are not yet begun and fit under the cap together become one, which saves half-empty pages."""
    fewer = parts[:1]
    for part in parts[1:]:
        newer = fewer[-1]
        together = (newer.reported or 0) + (part.reported or 0)
        if together <= cap and not newer.begun and not part.begun:
            fewer[-1] = Part(part.first, newer.last, together)
        else:
            fewer.append(part)
    return fewer
