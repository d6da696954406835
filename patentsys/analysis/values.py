"""What the analyses give. Field names are the JSON keys."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from patentsys.analysis.selection import Selection
from patentsys.query.tree import Term

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from patentsys.harvest.run import Outcome

LIBRARY = "library"  # the basis of all but an office's own totals
DATE_NAMES = {"priority": "priority", "filed": "filing", "published": "publication"}

_SINGULARS = {"families": "family", "documents": "document"}
_FACETS = {"classes": "cpc", "map": "office", "terms": "term", "citations": "number", "pagerank": "number"}
_FACETS |= dict.fromkeys(("risers", "entrants", "network"), "assignee")
_FACETS |= dict.fromkeys(("totals", "versus", "stage", "assignee-year"), "year") | {"assignee-cpc": "cpc"}
_SERIES = {"stage": "stage", "versus": "query", "assignee-year": "assignee", "assignee-cpc": "assignee"}


def amount(count: int, unit: str) -> str:
    return f"{count:,} {_SINGULARS[unit] if count == 1 else unit}"


def spoken(period: str) -> str:
    return period.replace("..", "-")


@dataclass(frozen=True)
class Row:
    key: int | str
    count: int


@dataclass(frozen=True)
class Named(Row):
    """A class or an office, with the name that goes with its code."""

    name: str | None


@dataclass(frozen=True)
class Cell(Row):
    """The count of `key` within a series: a query, a stage or an assignee."""

    series: str


@dataclass(frozen=True)
class Change(Row):
    """`count` is of the recent years, and `before` of as many years before them."""

    before: int


@dataclass(frozen=True)
class Share(Row):
    """The `key` largest assignees together hold `count`, which is `share` of all that have an assignee."""

    share: float


@dataclass(frozen=True)
class Cited(Row):
    """`key` is the number of the earliest member, and `count` is how many cite it."""

    title: str | None
    pagerank: float


@dataclass(frozen=True)
class Link:
    source: str
    target: str
    count: int


@dataclass(frozen=True)
class Growth:
    """The yearly rate of the exponential that best fits the counts of these years, which add up to `count`."""

    rate: float
    start: int
    end: int
    count: int
    series: str | None = None

    def __str__(self) -> str:
        rate = f"{self.rate:+.1%} a year from {self.start} to {self.end}, fitted to {self.count:,} in all"
        return f"Growth of {self.series}: {rate}." if self.series else f"Growth: {rate}."


@dataclass(frozen=True, kw_only=True)
class Trend:
    """One analysis. In a notebook it shows as its chart."""

    by: str
    title: str
    caption: str  # names the unit, the date and the basis, and says "N of M" of a sample
    unit: str
    date: str
    basis: str  # "library", or the source whose own counts these are
    complete: bool
    total: int  # how many of the unit were counted
    rows: Sequence[Row]
    links: Sequence[Link] = ()  # of a network, whose nodes are the rows
    notes: Sequence[str] = ()  # what a reader must know; with no rows, the first says why
    growth: Sequence[Growth] = ()  # one for each series that has any
    hidden_from: int | None = None  # the first year that is still filling up
    periods: Sequence[str] = ()  # the earlier and the recent years of a comparison, as filters
    fallbacks: int = 0  # dated by filing or publication, for want of a priority date
    undated: int = 0
    chosen: Sequence[int | str] = ()  # the keys that a filter has picked out
    names: Mapping[str, str] = field(default_factory=dict)  # of the class codes that head a grid's columns
    sources: Sequence[Outcome] = ()

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.sources if outcome.failed]

    @property
    def stranded(self) -> bool:
        """Whether there is nothing to count because no source answered, which is not the same as no hits."""
        return not self.total and bool(self.sources) and len(self.failures) == len(self.sources)

    def filter_of(self, row: Row) -> dict[str, Any]:
        """The filter that leaves what a row counts. Empty if there is none, as for an office's own totals."""
        if self.basis != LIBRARY or self.by in ("versus", "concentration"):
            return {}
        named = {_FACETS.get(self.by, self.by): row.key}
        if isinstance(row, Cell):
            return {_SERIES[self.by]: row.series} | named
        return named | {"year": self.periods[1]} if isinstance(row, Change) else named

    def table(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Headings and rows, for CSV. Of a network they are the links."""
        rows: Sequence[Row | Link] = self.links or self.rows
        return [column.name for column in fields(rows[0] if rows else Row)], [tuple(vars(r).values()) for r in rows]

    def headings(self) -> list[str]:
        """Those of `table`, for a reader."""
        key = "largest" if self.by == "concentration" else _FACETS.get(self.by, self.by)
        names = {"key": key, "count": "cited by" if key == "number" else self.unit, "series": _SERIES.get(self.by)}
        names |= {"source": "assignee", "target": "partner"}
        names |= zip(("before", "count"), map(spoken, self.periods), strict=False)
        return [names.get(heading) or heading for heading in self.table()[0]]

    def plot(self) -> dict[str, Any]:
        """The chart as plain `data` and `layout`, untitled. A mark's `customdata` is its filter, {facet: value}."""
        from patentsys.analysis.figures import plot

        return plot(self)

    def figure(self) -> Figure:
        """The chart as a Plotly figure, with its title, caption and notes."""
        from patentsys.analysis.figures import figure

        return figure(self)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.figure()._repr_mimebundle_(**options)


@dataclass(frozen=True)
class Summary:
    """The headline figures of a selection."""

    documents: int
    families: int
    assignees: int
    offices: int
    first_year: int | None
    last_year: int | None
    growth: Growth | None


@dataclass(frozen=True)
class Dashboard:
    selection: Selection
    terms: Sequence[Term]
    sources: Sequence[Outcome]
    complete: bool
    coverage: str  # one sentence: how much of what the offices reported is held
    summary: Summary
    charts: dict[str, Trend]  # by `Trend.by`, in reading order
