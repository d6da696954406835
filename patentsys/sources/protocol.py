"""What a harvest needs of a source. `can_send`, `translate` and `page` are mandatory; the rest has defaults.

Whatever goes wrong is raised as a SourceError. Methods may be called from several threads at once.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from patentsys.query.tree import Node
from patentsys.records import Number, Patent


@dataclass(frozen=True)
class Search:
    """A request for one page of results. A source pages by `start` and `size`, or else by `link`."""

    tree: Node  # narrowed to what the source can express
    by_relevance: bool = False  # else by date, where the source offers a choice
    start: int = 0  # from 0
    size: int = 1
    link: str | None = None  # the `next` of the page before; None for the first


@dataclass(frozen=True)
class Batch:
    """What one page held."""

    patents: Sequence[Patent]
    fetched: datetime | None = None  # the archive's time for the page
    rejected: Sequence[str] = ()  # for each record that could not be read, why
    total: int | None = None  # the hits of the whole search, if the page states them
    next: str | None = None  # from a source that pages by links
    details: Mapping[str, str] = field(default_factory=dict)  # number -> link, for rows too bare to stand alone
    withheld: int = 0  # hits that the source counts but does not give
    also: Sequence[Batch] = ()  # the other pages, where one request took several

    def pages(self) -> Iterator[Batch]:
        yield self
        for other in self.also:
            yield from other.pages()


class Source(ABC):
    name: str
    url: str  # the base address; its host is named to the user
    rate: float = 1.0  # requests a second
    offices: frozenset[str] | None = None  # whose documents it holds; None for any
    page_size: int | None = None  # the largest `Search.size`; None for a source that pages by links
    cap: int | None = None  # how deep one search can be paged
    pages_state_total = True  # so that a first page serves as a count
    count_limit: int | None = None  # a total this high means "at least"
    known_document: str | None = None  # a number that `status --check` asks for
    caveat: str | None = None  # how its reading of words falls short of ours, for the user
    required_fields: tuple[str, ...] = ("title",)  # what every row of a list has
    usual_fields: tuple[str, ...] = ()  # what most rows have, whatever the search
    gives_text = True  # whether a document with neither abstract nor claims is a sign of trouble

    @abstractmethod
    def can_send(self, node: Node) -> bool:
        """Whether the source can express this node exactly. Of And, Or, Not and Near, only the operator is meant.

        False has the clause sent wider and checked locally. Raise `narrowing.refusal` where that cannot work.
        """

    @abstractmethod
    def translate(self, tree: Node) -> str:
        """A narrowed tree in the source's own query language. Makes no request."""

    @abstractmethod
    def page(self, search: Search) -> Batch:
        """One page of results. No hits is an empty batch with a total of 0."""

    def may_hold(self, number: Number) -> bool:
        return bool(number.office) and (self.offices is None or number.office in self.offices)

    def count(self, tree: Node) -> int | None:
        """How many documents match, from a source that can say so without listing them."""
        return None

    def total(self, tree: Node) -> int | None:
        """The count, if need be from a first page. None from a site that states no total."""
        total = self.count(tree)
        return self.page(Search(tree)).total if total is None else total

    def document(self, number: Number, link: str | None = None) -> Batch:
        """A document's text, or an empty batch if the source lacks it. `link` is from `Batch.details`, if any."""
        return Batch(())

    def citing(self, number: Number) -> Batch | None:
        """The documents that cite this one, from a source that can say."""
        return None

    def seconds_each(self, document: bool = False) -> float:
        """What a page of results takes at the permitted pace, or a document. For estimates."""
        return 1 / self.rate

    def close(self) -> None:  # noqa: B027
        """Release connections and files."""
