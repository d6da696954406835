"""Listing one search at one source: split under its cap, fetched, and checked against what the source reported."""

import math
from collections.abc import Iterator

from patentsys.crawl.reply import PageFailed
from patentsys.errors import SourceError
from patentsys.harvest.estimates import announce
from patentsys.harvest.journal import Journal
from patentsys.harvest.paging import Arrival, Job, linked_pages, numbers_in, offset_page
from patentsys.harvest.periods import FIRST_PATENT, Part, halves, joined
from patentsys.harvest.workers import gathered, threads_for
from patentsys.query.tree import Dates, Node
from patentsys.reporting import Reporter
from patentsys.sources.protocol import Search, Source

BY_RELEVANCE, BY_DATE = "relevance", "date"
MOST_FAILURES = 3  # this many pages failing in a row, and it is the source that has failed
_SMALLEST_CAP = 50


def can_split(source: Source) -> bool:
    return source.can_send(Dates("published", FIRST_PATENT, FIRST_PATENT))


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

    def recount(self, total: int) -> None:
        """The source has changed. Only the periods in which it has are listed again."""
        for at, part in enumerate(self.parts):
            now = total if len(self.parts) == 1 else self._count(part)
            if now != part.reported:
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
        failures: list[PageFailed] = []
        for _ in range(2):
            failures = []
            while not failures:
                self._split()
                if not (jobs := list(self._jobs())):
                    return
                failures = self._store(jobs)
            for part in self.parts:
                if part.link and not self._source.page_size and _ and not part.ended:
                    part.link, part.read, part.lost = None, [], 0  # the link may have expired with its session
        self.save()
        raise SourceError("unreachable", f"{failures[0]} The same command fetches what is missing.")

    def _store(self, jobs: list[Job]) -> list[PageFailed]:
        failures, in_a_row = [], 0
        threads = min(len(jobs), threads_for(self._source))
        for results in gathered(jobs, threads, threads if self._source.page_size else 50):
            arrivals = [result for result in results if isinstance(result, Arrival)]
            failures += [result for result in results if isinstance(result, PageFailed)]
            in_a_row = 0 if arrivals else in_a_row + len(results)
            if in_a_row >= MOST_FAILURES:
                raise SourceError("unreachable", f"{failures[-1]} The same command fetches what is missing.")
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
            announce(self._reporter, self._source, left, "records", math.ceil(left / size))

    def _depths(self) -> Iterator[tuple[Part, float]]:
        """Each part that is wanted, with how many of its records are."""
        left = self._wanted
        for part in self.parts:
            if left > 0 and part.reported != 0:
                yield part, left
            left -= min(part.reported or 0, math.inf if self._too_many(part, part.reported or 0) else self._cap)

    def _jobs(self) -> Iterator[Job]:
        source, by_relevance = self._source, self.scope == BY_RELEVANCE
        for part, wanted in self._depths():
            tree, depth = part.of(self._tree), min(wanted, self._cap)
            if source.page_size:
                depth = min(depth, source.page_size if part.reported is None else part.reported)
                for start, size in part.unread(int(depth), source.page_size):
                    yield offset_page(source, part, Search(tree, by_relevance, start, size))
            elif not part.ended and len(part.numbers) < depth:
                yield linked_pages(source, part, tree, by_relevance, depth, lambda n, p=part: self._too_many(p, n))  # type: ignore[misc]

    def _too_many(self, part: Part, total: int) -> bool:
        splits = self.scope != BY_RELEVANCE and total > self._cap and can_split(self._source)
        return splits and halves(part, self._tree) is not None

    def _split(self) -> None:
        self._announce(None)
        over = None
        for over in iter(
            lambda: next((p for p, _ in self._depths() if self._too_many(p, p.reported or 0)), None), None
        ):
            assert over
            pair = halves(over, self._tree)
            assert pair
            newer, older = pair
            newer.reported, total = self._count(newer), over.reported or 0
            # The older half costs no request: its pages will prove the subtraction right or wrong.
            older.reported = (
                total - newer.reported if newer.reported <= total < self._count_limit else self._count(older)
            )
            at = self.parts.index(over)
            self.parts[at : at + 1] = pair
            self.parts = joined(self.parts, int(self._cap))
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
