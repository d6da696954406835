"""Looking after the library."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from patentsys.library.base import Base

if TYPE_CHECKING:
    from patentsys.harvest.replay import Reread
    from patentsys.status import Status
    from patentsys.store.backup import Copied


class Upkeep(Base):
    def status(self, *, check: bool = False, sources: Sequence[str] = ()) -> Status:
        """What the library holds. With `check`, each source is also asked for a known document."""
        from patentsys.status import status

        return status(self._online if check else self._workspace, check=check, sources=sources)

    def backup(self, path: str | os.PathLike[str], *, force: bool = False) -> Copied:
        """Write a consistent copy as one zip file. Other commands may run meanwhile."""
        from patentsys.store.backup import backup

        return backup(self._workspace.store, Path(path).expanduser(), overwrite=force)

    def restore(self, path: str | os.PathLike[str], *, force: bool = False) -> Copied:
        """Bring a backup into this home. A library that is there stays, unless `force` sets it aside."""
        from patentsys.store.backup import restore

        restored = restore(self._workspace.store, Path(path).expanduser(), overwrite=force)
        self._workspace.index.catch_up()
        return restored

    def rebuild(self, *, extract: bool = False) -> Reread | None:
        """Build the index again. With `extract`, first read every archived page again, with no request."""
        from patentsys.harvest.replay import reextract

        reread = reextract(self._workspace) if extract else None
        self._workspace.index.rebuild()
        return reread
