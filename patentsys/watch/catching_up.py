"""Brings one watch level with one source, in as few requests as will prove it."""

import math
from datetime import date, timedelta
from typing import NamedTuple

from patentsys.harvest.collector import Collector
from patentsys.harvest.periods import Part, halves
from patentsys.query.tree import Node

OVERLAP = timedelta(days=14)  # a source may load a publication day in several steps


class Bookmark(NamedTuple):
    newest: date | None  # the latest publication that a completed run has seen
    gap: int  # the source's total less what we held then


def catch_up(collector: Collector, tree: Node, bookmark: Bookmark | None) -> int:
    """Gives the gap that remains. Raises SourceError."""
    total = collector.count() if bookmark and collector.coverage and collector.takes_periods else None
    if not bookmark or not bookmark.newest or total is None or total >= (collector.source.count_limit or math.inf):
        collector.harvest(None)
        return collector.coverage.missing + collector.coverage.lost if collector.coverage else 0
    first = min(bookmark.newest, date.today()) - OVERLAP
    recent = collector.count(first) or 0
    # One page costs little, and shows changed assignees too.
    if 0 < recent <= _page(collector) or recent > collector.held(first):
        collector.fetch_period(first, None, recent)
    if total - collector.held() > bookmark.gap:
        _find_late(collector, tree, Part(None, first - timedelta(days=1), total - recent))
    return total - collector.held()


def _find_late(collector: Collector, tree: Node, part: Part) -> None:
    """Halve the past until what was added to it lies in periods of one page."""
    total = part.reported or 0
    if not total or total == collector.held(part.first, part.last):
        return
    if total <= _page(collector) or not (pair := halves(part, tree)):
        collector.fetch_period(part.first, part.last, total)
        return
    newer, older = pair
    newer.reported = collector.count(newer.first, newer.last) or 0
    older.reported = max(0, total - newer.reported)
    for half in pair:
        _find_late(collector, tree, half)


def _page(collector: Collector) -> int:
    return collector.source.page_size or 50
