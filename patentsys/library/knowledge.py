"""Query expansion and the thesauri behind it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from patentsys.library.base import Base

if TYPE_CHECKING:
    from patentsys.query import shelf
    from patentsys.search.explaining import Expansion


class Knowledge(Base):
    def expand(
        self, text: str, *, expand: bool = True, without: Iterable[str] = (), refresh: bool = False
    ) -> Expansion:
        """The terms that a query gains, what each source would be sent, and the classes that go with it."""
        from patentsys.search.explaining import explain

        return explain(self._workspace, text, expand=expand, without=without, refresh=refresh)

    def knowledge_add(self, path: str | os.PathLike[str], *, name: str | None = None) -> shelf.Knowledge:
        """Load a SKOS thesaurus, DBpedia triples or the CPC title list, from a file or a folder."""
        from patentsys.query.shelf import add_knowledge

        return add_knowledge(self.home, Path(path), name)

    def knowledge_list(self) -> list[shelf.Knowledge]:
        """What has been added, and then the shipped thesaurus."""
        from patentsys.query.shelf import list_knowledge

        return list_knowledge(self.home)

    def knowledge_remove(self, name: str) -> None:
        """Forget something that was added. The file that it came from is not touched."""
        from patentsys.query.shelf import remove_knowledge

        remove_knowledge(self.home, name)
