"""Listing one search at one source: split under its cap, fetched, and checked against what the source reported."""

import math
from collections.abc import Iterator
from dataclasses import replace

from patentsys.crawl.reply import PageFailed
from patentsys.errors import SourceError
from patentsys.harvest.estimates import announce
from patentsys.harvest.journal import Journal
from patentsys.harvest.paging import Arrival, Job, linked_pages, numbers_in, offset_page
from patentsys.harvest.periods import Part, halves, joined
from patentsys.harvest.threads import gathered, threads_for
from patentsys.query.tree import Dates, Node
from patentsys.reporting import Reporter
from patentsys.sources.narrowing import FIRST_PATENT
from patentsys.sources.protocol import Search, Source

BY_RELEVANCE, BY_DATE = "relevance", "date"
MOST_FAILURES = 3  # this many pages failing in a row, and it is the source that has failed
_SMALLEST_CAP = 50


def can_split(source: Source) -> bool:
    return source.can_send(Dates("published", FIRST_PATENT, FIRST_PATENT))


def _unfinished(failure: PageFailed) -> SourceError:
    return SourceError("unreachable", f"{failure} The same command fetches what is missing.")


class Listing:
    def __init__(
        self, source: Source, tree: Node, journal: Journal, scope: str, reporter: Reporter, wanted: float = math.inf
    ) -> None:
        self._source, self._tree, self._journal, self._reporter = source, tree, journal, reporter
        self.scope, self._wanted = scope, wanted
        self.parts = journal.parts(scope)
        self._cap = source.cap or math.inf
        self._count_limit = source.count_limit or math.inf
        self._announced = False
        self._old_links = {part.link for part in self.parts if part.link}

    @property
    def reported(self) -> int | None:
        totals = [part.reported for part in self.parts if part.reported is not None]
        return sum(totals) if totals else None

    @property
    def at_least(self) -> bool:
        return any((part.reported or 0) >= self._count_limit for part in self.parts)

    @property
    def listed(self) -> int:
        return sum(len(part.numbers) + part.lost for part in self.parts)

    @property
    def numbers(self) -> set[str]:
        return {number for part in self.parts for number in part.numbers}

    @property
    def ended(self) -> bool:
        """Whether no part has a next link."""
        return all(part.ended or part.reported == 0 for part in self.parts)

    @property
    def whole(self) -> bool:
        """Whether every hit is listed, as far as the source lets on."""
        return self.ended if self.reported is None else self.listed >= self.reported and not self.at_least

    def recount(self, total: int) -> None:
        """The source has changed. Only the periods in which it has are listed again."""
        for at, part in enumerate(self.parts):
            now = total if len(self.parts) == 1 else self._count(part)
            if now != part.reported or now >= self._count_limit:
                self.parts[at] = Part(part.first, part.last, now)

    def run(self) -> None:
        try:
            self._fetch()
            held = -1
            while self._journal.account and held < self._journal.account.held and self._reopen_short_parts():
                held = self._journal.account.held
                self._fetch()
        finally:
            self._reporter.progress(self._source.name, self.listed, self.listed)
        if self.reported and self._wanted and not self.listed:
            total, self.parts = self.reported, []
            self.save()
            raise SourceError("layout-changed", f"{self._source.name} counts {total:,} hits but lists none.")

    def save(self, arrivals: list[Arrival] | None = None) -> None:
        journal = self._journal
        if self.scope in (BY_RELEVANCE, BY_DATE) and self.reported is not None:
            # Parts that fall short of the whole search's total must not hide that.
            known = journal.reported if len(self.parts) > 1 and not journal.at_least else None
            journal.reported, journal.at_least = max(known or 0, self.reported), self.at_least and not known
            journal.lost = sum(part.lost for part in self.parts)
        journal.write(self.scope, self.parts, [(one.part, one.batch) for one in arrivals or ()])

    def _fetch(self) -> None:
        """A page that fails waits until the others are done, and then has one more turn."""
        failed_before = False
        while True:
            self._split()
            if not (jobs := list(self._jobs())):
                return
            if failures := self._store(jobs):
                if failed_before:
                    raise _unfinished(failures[0])
                failed_before = True

    def _store(self, jobs: list[Job]) -> list[PageFailed]:
        failures, in_a_row = [], 0
        threads = min(len(jobs), threads_for(self._source))
        self._reporter.progress(self._source.name, self.listed, self._goal)
        for results in gathered(jobs, threads, threads if self._source.page_size else 50):
            arrivals = [result for result in results if isinstance(result, Arrival)]
            failures += [result for result in results if isinstance(result, PageFailed)]
            in_a_row = 0 if arrivals else in_a_row + len(results)
            if in_a_row >= MOST_FAILURES:
                raise _unfinished(failures[-1])
            for arrival in arrivals:
                arrival.note()
                for reason in (reason for page in arrival.batch.pages() for reason in page.rejected):
                    self._reporter.note(f"{self._source.name} listed a record that cannot be read: {reason}")
            if arrivals:
                self.save(arrivals)
                self._announce(len(numbers_in(arrivals[0].batch)))
                self._reporter.progress(self._source.name, self.listed, self._goal)
        return failures

    @property
    def _goal(self) -> int | None:
        goal = min(self._wanted, math.inf if self.reported is None else self.reported)
        return None if goal == math.inf else int(goal)

    def _announce(self, page_size: int | None) -> None:
        size = self._source.page_size or page_size
        if size and self._goal and not self._announced and not (self.at_least and self._wanted > self._goal):
            self._announced = True
            left = self._goal - self.listed
            announce(self._reporter, self._source, left, "records", math.ceil(left / size), self._source.seconds_each())

    def _depths(self) -> Iterator[tuple[Part, float]]:
        """Each part that is wanted, with how many of its records are."""
        left = self._wanted
        for part in self.parts:
            if left > 0 and part.reported != 0:
                yield part, left
            left -= min(part.reported or 0, math.inf if self._halves(part) else self._cap)

    def _jobs(self) -> Iterator[Job]:
        source = self._source
        for part, wanted in self._depths():
            search, depth = Search(part.of(self._tree), self.scope == BY_RELEVANCE), min(wanted, self._cap)
            if source.page_size:
                depth = min(depth, source.page_size if part.reported is None else part.reported)
                for start, size in part.unread(int(depth), source.page_size):
                    yield offset_page(source, part, replace(search, start=start, size=size))
            elif not part.ended and len(part.numbers) < depth:
                most = self._cap if self._halves(part) else math.inf
                yield linked_pages(source, part, search, depth, most, old_link=part.link in self._old_links)
        self._old_links = set()

    def _halves(self, part: Part) -> tuple[Part, Part] | None:
        return halves(part, self._tree) if self.scope != BY_RELEVANCE and can_split(self._source) else None

    def _over_the_cap(self) -> Iterator[tuple[Part, int, tuple[Part, Part]]]:
        for part, _ in self._depths():
            if part.reported and part.reported > self._cap and (pair := self._halves(part)):
                yield part, part.reported, pair

    def _split(self) -> None:
        """Each step is saved, since a large search takes many counts."""
        self._announce(None)
        while over := next(self._over_the_cap(), None):
            part, total, (newer, older) = over
            newer.reported = self._count(newer)
            # The older half costs no request: its pages will prove the subtraction right or wrong.
            exact = newer.reported <= total < self._count_limit
            older.reported = total - newer.reported if exact else self._count(older)
            at = self.parts.index(part)
            self.parts = joined([*self.parts[:at], newer, older, *self.parts[at + 1 :]], int(self._cap))
            self.save()
        self._announce(None)

    def _reopen_short_parts(self) -> bool:
        """Parts fall short when results shift between pages, or when the source has a cap that we did not know."""
        if self._wanted < (self.reported or 0):
            return False
        short = [part for part in self.parts if part.shortfall and (part.reported or 0) <= self._cap]
        for part in short:
            again = Part(part.first, part.last, self._count(part), part.numbers)
            self.parts[self.parts.index(part)] = again
        if short and can_split(self._source) and self.scope != BY_RELEVANCE:
            deepest = max(len(part.numbers) for part in self.parts)
            self._cap = min(self._cap, max(deepest, self._source.page_size or _SMALLEST_CAP))
        return bool(short)

    def _count(self, part: Part) -> int:
        return self._source.total(part.of(self._tree)) or 0
