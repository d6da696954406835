"""Finding, reading and judging documents."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from patentsys.library.base import Base

if TYPE_CHECKING:
    from patentsys.records import Patent
    from patentsys.search.querying import Answer, Details
    from patentsys.search.ranking import Stage


class Searching(Base):
    def query(
        self,
        text: str,
        *,
        limit: int = 20,
        fetch: int | Literal["all"] | None = 500,
        sources: Sequence[str] = (),
        expand: bool = True,
        without: Iterable[str] = (),
        refresh: bool = False,
        details: Details = "shown",
        matches_only: bool = False,
        ranking: Stage = "meaning",
    ) -> Answer:
        """Expand, fetch, store and rank. A source that fails raises nothing: see the answer's `failures`."""
        from patentsys.search.querying import run_query

        return run_query(
            self._online,
            text,
            limit=limit,
            fetch=fetch,
            sources=sources,
            expand=expand,
            without=without,
            refresh=refresh,
            details=details,
            matches_only=matches_only,
            stage=ranking,
        )

    def show(self, *numbers: str) -> list[Patent]:
        """Documents in full, fetched if they are not held. Raises NotHeld, which has the others, if one is missing."""
        from patentsys.search.documents import show

        return show(self._online, numbers)
