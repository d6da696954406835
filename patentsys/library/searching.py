"""Finding, reading and judging documents."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from patentsys.library.base import Base

if TYPE_CHECKING:
    from datetime import date

    from patentsys.records import Patent
    from patentsys.search.embedding import Embedded
    from patentsys.search.judging import Marked
    from patentsys.search.querying import Answer, Details
    from patentsys.search.ranking import Stage
    from patentsys.search.results import Result
    from patentsys.search.screening import Screened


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
        brief: bool = False,
    ) -> Answer:
        """Expand, fetch, store and rank. A source that fails raises nothing: see the answer's `failures`.

        `brief` is quicker: its results have only the number, title, publication date, assignees, family and score.
        """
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
            brief=brief,
        )

    def show(self, *numbers: str) -> list[Patent]:
        """Documents in full, fetched if they are not held. Raises NotHeld, which has the others, if one is missing."""
        from patentsys.search.documents import show

        return show(self._online, numbers)

    def similar(self, subject: str, *, limit: int = 20, before: date | str | None = None) -> list[Result]:
        """The held documents most like the one with this number, or like this text. It makes no request."""
        from patentsys.search.similar import similar

        return similar(self._workspace, subject, limit=limit, before=before)

    def embed(self, *, model: str | os.PathLike[str] | None = None, cluster: str | None = None) -> Embedded:
        """Compute the vectors that are lacking. `model` is a model's folder, `cluster` a Dask scheduler's address."""
        from patentsys.search.embedding import embed

        return embed(self._workspace, model=model, cluster=cluster)

    def mark(self, text: str, numbers: str | Iterable[str], *, relevant: bool | None = True) -> Marked:
        """Judge documents relevant or irrelevant to a query. None withdraws their judgements."""
        from patentsys.search.judging import mark

        return mark(self._workspace, text, numbers, relevant=relevant)

    def screen(
        self,
        text: str,
        *,
        limit: int | None = 20,
        suggest: int = 10,
        accept: bool = False,
        matches_only: bool = False,
        expand: bool = True,
        without: Iterable[str] = (),
    ) -> Screened:
        """Predict from a query's judgements which other results are relevant. Once accepted, that counts."""
        from patentsys.search.screening import screen

        return screen(
            self._workspace,
            text,
            limit=limit,
            suggest=suggest,
            accept=accept,
            matches_only=matches_only,
            expand=expand,
            without=without,
        )

    def withdraw_predictions(self, text: str) -> int:
        """Forget what `screen` predicted for a query, and say for how many documents. The judgements stay."""
        from patentsys.search.screening import withdraw

        return withdraw(self._workspace, text)
