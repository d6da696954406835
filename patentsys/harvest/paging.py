"""Fetching the pages of one part of a search, by offset or by next links."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from patentsys.crawl.reply import PageFailed
from patentsys.harvest.periods import Part
from patentsys.harvest.quality import check_list
from patentsys.query.tree import Node
from patentsys.sources.protocol import Batch, Search, Source

_IDLE_PAGES = 3  # this many in a row with nothing new, and the next links are going nowhere


@dataclass(frozen=True)
class Arrival:
    part: Part
    search: Search
    batch: Batch
    cut: bool = False  # more was on the page than was wanted, so a larger fetch has to ask for it again

    def note(self) -> None:
        """Enter the page in its part."""
        part, search, batch = self.part, self.search, self.batch
        if batch.total is not None and (batch.total or not part.begun):  # past its end, a search "has no hits"
            part.reported = batch.total
        part.numbers |= numbers_in(batch)
        if not self.cut:
            part.lost += sum(len(page.rejected) + page.withheld for page in batch.pages())
            part.read.append((search.start, search.size))
            part.link, part.ended = batch.next, not batch.next


Job = Iterator[Arrival | PageFailed]


def numbers_in(batch: Batch) -> set[str]:
    return {number for page in batch.pages() for number in (*(one.number for one in page.patents), *page.details)}


def offset_page(source: Source, part: Part, search: Search) -> Job:
    try:
        yield Arrival(part, search, _checked(source, search))
    except PageFailed as failure:
        yield failure


def linked_pages(
    source: Source, part: Part, tree: Node, by_relevance: bool, depth: float, too_many: Callable[[int], bool]
) -> Job:
    """It stops after the first page if `too_many` says that the total needs splitting."""
    seen, link, visited, idle = set(part.numbers), part.link, {part.link}, 0
    while True:
        search = Search(tree, by_relevance, link=link)
        try:
            batch = _checked(source, search)
        except PageFailed as failure:
            yield failure
            return
        new = numbers_in(batch) - seen
        if len(seen) + len(new) > depth:
            yield Arrival(part, search, _first(batch, seen, int(depth) - len(seen)), cut=True)
            return
        seen |= new
        idle = 0 if new else idle + 1
        if batch.next in visited or idle >= _IDLE_PAGES or len(seen) >= (batch.total or math.inf):
            batch = replace(batch, next=None)
        yield Arrival(part, search, batch)
        if not batch.next or len(seen) >= depth or too_many(batch.total or 0):
            return
        link = batch.next
        visited.add(link)


def _checked(source: Source, search: Search) -> Batch:
    batch = source.page(search)
    for page in batch.pages():
        check_list(page, source)
    return batch


def _first(batch: Batch, seen: set[str], count: int) -> Batch:
    in_order = dict.fromkeys((*(patent.number for patent in batch.patents), *batch.details))
    kept = set([number for number in in_order if number not in seen][:count])
    details = {number: link for number, link in batch.details.items() if number in kept}
    return replace(batch, patents=[patent for patent in batch.patents if patent.number in kept], details=details)
