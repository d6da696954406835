"""What the browser's pages show. None of it uses the network."""

from __future__ import annotations

from typing import TYPE_CHECKING

from patentsys.library.base import Base

if TYPE_CHECKING:
    from patentsys.analysis.browsing import Document, Listing, Overview
    from patentsys.analysis.selection import Selection


class Browsing(Base):
    def overview(self, selection: Selection) -> Overview:
        """How many families and documents a selection has, its added terms, and how complete it is."""
        from patentsys.analysis.browsing import overview

        return overview(self._workspace, selection)

    def browse(self, selection: Selection, *, limit: int = 20, offset: int = 0, matches_only: bool = False) -> Listing:
        """One page of a selection's families or documents: the best first, or with no query the newest."""
        from patentsys.analysis.browsing import browse

        return browse(self._workspace, selection, limit, offset, matches_only)

    def documents(self, number: str, selection: Selection) -> list[Document]:
        """The held documents that a number means, with their relatives and their standing in the selection's query."""
        from patentsys.analysis.browsing import documents

        return documents(self._workspace, number, selection)
