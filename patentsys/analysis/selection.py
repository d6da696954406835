"""What is counted: which documents, in which unit, by which date."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

from patentsys.errors import UsageError
from patentsys.query.tree import DateField
from patentsys.records.codes import class_code

Unit = Literal["families", "documents"]
FACETS = ("year", "assignee", "inventor", "cpc", "ipc", "office", "stage", "term", "number")

Filter = tuple[str, str]  # a facet and one of its values
Where = Mapping[str, str | int | list[str]] | Iterable[tuple[str, str | int]]

_YEARS = re.compile(r"(\d{1,4})|(\d{4})?\.\.(\d{4})?", re.ASCII)


@dataclass(frozen=True)
class Selection:
    """The matches of `text`, or the whole library, narrowed by every one of the filters.

    A family passes a filter if any of its matching documents does.
    """

    text: str | None = None
    count: Unit = "families"
    date: DateField = "priority"
    filters: tuple[Filter, ...] = ()
    expand: bool = True
    without: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        choose("count", self.count, get_args(Unit))
        choose("date", self.date, get_args(DateField))
        object.__setattr__(self, "filters", read_filters(self.filters))
        object.__setattr__(self, "without", tuple(self.without))

    def clicked(self, filters: Where) -> Selection:
        """After a click on a mark, which leaves as many as the mark counted. A second click undoes the first."""
        new = read_filters(filters)
        if set(new) <= set(self.filters):
            return replace(self, filters=tuple(old for old in self.filters if old not in new))
        kept = self.all_years() if "year" in dict(new) else self  # nothing has two years
        return replace(self, filters=kept.filters + new)

    def all_years(self) -> Selection:
        return replace(self, filters=tuple(old for old in self.filters if old[0] != "year"))

    def values(self, facet: str) -> list[str]:
        return [value for name, value in self.filters if name == facet]


def choose(option: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise UsageError(f"'{value}' is no choice for {option}. The choices are {', '.join(choices)}.")


def read_filters(where: Where) -> tuple[Filter, ...]:
    given = where.items() if isinstance(where, Mapping) else where
    pairs = [(facet, value) for facet, values in given for value in (values if isinstance(values, list) else [values])]
    return tuple(dict.fromkeys((facet, _normal(facet, str(value).strip())) for facet, value in pairs))


def year_span(value: str) -> range:
    """`2020`, `2015..2020`, `2015..` or `..2020`."""
    found = _YEARS.fullmatch(value)
    years = range(int(found[1] or found[2] or 1), int(found[1] or found[3] or 9999) + 1) if found else None
    if not years:
        raise UsageError(f"'{value}' is not a year such as 2020 or a span such as 2015..2020.")
    return years


def _normal(facet: str, value: str) -> str:
    choose("a filter", facet, FACETS)
    if not value:
        raise UsageError(f"The filter on {facet} has no value.")
    if facet == "year":
        year_span(value)
    if facet in ("cpc", "ipc"):
        if not (code := class_code(value)):
            raise UsageError(f"'{value}' is not a class code such as H01L or H01L31/04.")
        return code
    return value.upper() if facet == "office" else value.lower() if facet in ("stage", "term") else value
