"""Fetching the pages of one part of a search, by offset or by next links."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from patentsys.crawl.reply import PageFailed
from patentsys.errors import SourceError
from patentsys.harvest.periods import Part
from patentsys.harvest.quality import check_list, concerns_one_page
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
        if part.link and not search.link:  # it has begun again
            part.lost = 0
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


def linked_pages(source: Source, part: Part, first: Search, depth: float, most: float, *, old_link: bool) -> Job:
    """It stops at a page whose total is above `most`, since that search is to be split."""
    held, passed = set(part.numbers), set[str]()
    link, visited, idle = part.link, set(), 0
    while True:
        search = replace(first, link=link)
        try:
            batch = _checked(source, search)
        except SourceError as error:
            if old_link and concerns_one_page(error):  # it may have expired with the session that gave it
                link, old_link = None, False
                continue
            if not isinstance(error, PageFailed):
                raise
            yield error
            return
        numbers, old_link = numbers_in(batch), False
        if len(held) + len(numbers - held) > depth:
            yield Arrival(part, search, _first(batch, held, int(depth) - len(held)), cut=True)
            return
        idle = idle + 1 if numbers <= passed else 0
        held |= numbers
        passed |= numbers
        visited.add(link)
        if batch.next in visited or idle >= _IDLE_PAGES:
            batch = replace(batch, next=None)
        yield Arrival(part, search, batch)
        if not batch.next or len(held) >= depth or (batch.total or 0) > most:
            return
        link = batch.next


def _checked(source: Source, search: Search) -> Batch:
    batch = source.page(search)
    check_list(batch, source)
    return batch


def _first(batch: Batch, seen: set[str], count: int) -> Batch:
    in_order = dict.fromkeys((*(patent.number for patent in batch.patents), *batch.details))
    kept = set([number for number in in_order if number not in seen][:count])
    details = {number: link for number, link in batch.details.items() if number in kept}
    return replace(batch, patents=[patent for patent in batch.patents if patent.number in kept], details=details)
