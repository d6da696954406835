"""Trends and assignee names."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from patentsys.library.base import Base

if TYPE_CHECKING:
    import os

    from patentsys.analysis.names import NameGroup
    from patentsys.analysis.selection import Selection, Unit, Where
    from patentsys.analysis.values import Dashboard, Named, Row, Trend
    from patentsys.query.tree import DateField


class Analysing(Base):
    def trends(
        self,
        text: str | None = None,
        *,
        by: str | None = None,
        count: Unit = "families",
        date: DateField = "priority",
        where: Where = (),
        versus: Sequence[str] = (),
        level: str | None = None,
        limit: int | None = None,
        fetch: int | Literal["all"] | None = 500,
        sources: Sequence[str] = (),
        expand: bool = True,
        without: Iterable[str] = (),
        refresh: bool = False,
        output: str | os.PathLike[str] | None = None,
    ) -> Trend:
        """Fetch as `query` does and count, by default by year. With no text, count the whole library.

        `output` is a report (.html) or a network (.net, .gexf). A source that fails raises nothing: see `failures`.
        """
        from patentsys.analysis.selection import Selection, read_filters
        from patentsys.analysis.trends import trends

        return trends(
            self._workspace if text is None and not versus else self._online,
            Selection(text, count, date, read_filters(where), expand, tuple(without)),
            by=by,
            versus=versus,
            level=level,
            limit=limit,
            fetch=None if fetch == "all" else fetch,
            sources=sources,
            refresh=refresh,
            output=output,
        )

    def dashboard(self, selection: Selection | str | None = None, versus: Sequence[str] = ()) -> Dashboard:
        """Every analysis of a selection or a query, from the library alone."""
        from patentsys.analysis.dashboard import dashboard
        from patentsys.analysis.selection import Selection

        return dashboard(
            self._workspace, selection if isinstance(selection, Selection) else Selection(selection), versus
        )

    def facets(self, selection: Selection, limit: int | None = 10) -> dict[str, Sequence[Row]]:
        """The counts by year, assignee, inventor, cpc, office and stage, from the library alone."""
        from patentsys.analysis.dashboard import facets

        return facets(self._workspace, selection, limit)

    def classes(self, selection: Selection, under: str | None = None) -> list[Named]:
        """The CPC classes one level below a code, or the sections, with their counts and names."""
        from patentsys.analysis.dashboard import classes_under

        return classes_under(self._workspace, selection, under)

    def selected_ids(self, selection: Selection) -> list[int]:
        """The documents behind a selection's counts, by their `id` in the store."""
        from patentsys.analysis.dashboard import selected_ids

        return selected_ids(self._workspace, selection)

    def names(self, containing: str = "", limit: int | None = None) -> list[NameGroup]:
        """The groups of assignee names, the most mentioned first."""
        from patentsys.analysis.names import names

        return names(self._workspace, containing, limit)

    def merge_names(self, *names: str, name: str | None = None) -> NameGroup:
        """Count these assignees as one from now on, under `name` or else the first one's."""
        from patentsys.analysis.names import merge

        return merge(self._workspace, names, name)

    def split_names(self, *spellings: str) -> list[NameGroup]:
        """Count each of these spellings apart from its group from now on."""
        from patentsys.analysis.names import split

        return split(self._workspace, spellings)
