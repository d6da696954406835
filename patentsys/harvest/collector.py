"""One query at one source: whole, capped, or over one period of publication."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from patentsys.harvest.journal import Journal
from patentsys.harvest.ledger import Coverage, now
from patentsys.harvest.listing import BY_DATE, BY_RELEVANCE, Listing, can_split
from patentsys.harvest.periods import Part
from patentsys.harvest.texts import fetch_texts
from patentsys.harvest.threads import opened
from patentsys.query.tree import Node, Query
from patentsys.sources.narrowing import describe, narrow
from patentsys.sources.protocol import Source
from patentsys.workspace import Workspace


@contextmanager
def collecting(workspace: Workspace, query: Query, source: str) -> Iterator["Collector"]:
    """All calls share one session with the source. What they store is searchable afterwards."""
    with opened(workspace, [source]) as (one,):
        try:
            yield Collector(workspace, query, one)
        finally:
            workspace.index.catch_up()


class Collector:
    """Making one, and each method, raises SourceError for a source that fails. What was stored until then stays."""

    def __init__(self, workspace: Workspace, query: Query, source: Source) -> None:
        self._workspace, self.source = workspace, source
        narrowed = narrow(query.tree, source)
        self._sent, self._residual = narrowed.sent, narrowed.residual
        text = source.translate(self._sent) if self._sent else ""
        self._journal = Journal(workspace.store, query, source.name, text, self._residual)

    @property
    def coverage(self) -> Coverage | None:
        return self._journal.account

    @property
    def takes_periods(self) -> bool:
        """Whether `count` and `fetch_period` can be given dates."""
        return can_split(self.source)

    def count(self, first: date | None = None, last: date | None = None) -> int | None:
        """How many documents the source has from this period, in one request. None if it states no total.

        With no dates, the ledger takes the answer as the new total. One of `source.count_limit` means "at least".
        """
        total = self.source.total(Part(first, last).of(self._sent)) if self._sent else 0
        journal = self._journal
        if not first and not last and total is not None and not self._is_saturated(total):
            if total != journal.reported:
                journal.restart(total)
            journal.checked = now()
            journal.write()
            self._close_if_caught_up()
        return total

    def held(self, first: date | None = None, last: date | None = None) -> int:
        """How many of those that it has listed are held: the figure to compare with `count`. Makes no request."""
        return self._journal.held(first, last)

    def fetch_period(self, first: date | None, last: date | None, total: int | None = None) -> int:
        """List all that was published in a period; `total` saves counting it again. Gives how many stay missing."""
        if not self._sent:
            return 0
        listing = self._listing(f"{first or ''}..{last or ''}", math.inf)
        if total is None and (listing.parts or not self.source.pages_state_total):
            total = self.source.count(Part(first, last).of(self._sent))
        if not listing.parts or total is None:
            listing.parts = [Part(first, last, total)]
        elif total != listing.reported:
            listing.recount(total)
        listing.run()
        missing, listing.parts = sum(part.shortfall for part in listing.parts), []
        self._fetch_details()
        listing.save()
        self._close_if_caught_up()
        return missing

    def harvest(self, fetch: int | None = None, *, refresh: bool = False) -> None:
        """List this many records, or with None all. It carries on from where any earlier attempt stopped."""
        journal, wanted = self._journal, math.inf if fetch is None else fetch
        self._say_how_it_is_sent()
        if not self._sent:
            journal.restart(0)
        elif listing := self._prepared(self._sent, wanted, refresh):
            listing.run()
            self._settle(listing)
        self._fetch_details()
        journal.asked = max(journal.asked, fetch or 0)
        got_all = journal.reported is not None and journal.reported <= wanted and not journal.at_least
        journal.exhausted |= fetch is None or got_all
        journal.write()

    def _prepared(self, sent: Node, wanted: float, refresh: bool) -> Listing | None:
        """What there is to list, or None if the source's total shows that nothing has changed."""
        source, journal, before = self.source, self._journal, self._journal.account
        if before and refresh and (before.exhausted or before.asked):  # an unfinished refresh is resumed instead
            before = None
        # A first page can serve as the count, unless it is stored already or not wanted.
        total = source.count(sent) if before or not wanted or not source.pages_state_total else None
        exact = total is not None and not self._is_saturated(total)
        finished = bool(before and before.covers(wanted))
        if before and exact and total == before.reported:
            journal.checked = now()
            if finished and not (before.exhausted and before.missing):
                return None
        elif exact or finished or not (before and before.fresh):
            journal.restart(total, at_least=total is not None and not exact)

        listing = self._listing(self._order(wanted, total if exact else None), wanted)
        if not before or not listing.parts:
            listing.parts = [Part(reported=total)]
        elif total is None:  # with no count to vouch for its pages, only an interrupted listing carries on
            if finished or (listing.ended and not before.waiting):
                listing.parts = [Part()]
        elif total != listing.reported if exact else finished:
            listing.recount(total)
        if total is not None:
            listing.save()
        return listing

    def _order(self, wanted: float, total: int | None) -> str:
        everything = wanted >= (math.inf if total is None else total)
        beyond_one_search = wanted > (self.source.cap or math.inf) and self.takes_periods
        return BY_DATE if everything or beyond_one_search else BY_RELEVANCE

    def _settle(self, listing: Listing) -> None:
        journal, capped = self._journal, listing.listed >= (self.source.cap or math.inf)
        if listing.reported is None and (listing.whole or capped):  # a site that states no total
            journal.reported, journal.at_least = listing.listed, capped
        if listing.whole and self.coverage and self.coverage.held > listing.listed >= (journal.reported or 0):
            journal.keep_only(listing.numbers)

    def _close_if_caught_up(self) -> None:
        """Periods that have made up for a higher total leave the harvest as complete as it was."""
        account = self.coverage
        if account and not (account.exhausted or account.waiting) and account.held + account.lost == account.reported:
            self._journal.exhausted = True
            self._journal.write()

    def _listing(self, scope: str, wanted: float) -> Listing:
        assert self._sent
        return Listing(self.source, self._sent, self._journal, scope, self._workspace.reporter, wanted)

    def _is_saturated(self, total: int) -> bool:
        return total >= (self.source.count_limit or math.inf)

    def _fetch_details(self) -> None:
        if self.coverage and self.coverage.waiting:
            failure = fetch_texts(self._workspace, self.source, self._journal.waiting()).failure
            if failure:
                self._journal.write()
                raise failure

    def _say_how_it_is_sent(self) -> None:
        if self._sent and self.source.caveat:
            self._workspace.reporter.note(self.source.caveat)
        if self._residual:
            self._workspace.reporter.note(
                f"{self.source.name} cannot search by {describe(self._residual)}, so it is asked for more, "
                "and that is checked here."
            )
