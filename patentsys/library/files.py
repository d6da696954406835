"""Files in, files out, and SQL."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from patentsys.library.base import Base

if TYPE_CHECKING:
    from patentsys.files.importing import Imported


class Files(Base):
    def import_files(self, paths: Iterable[str | os.PathLike[str]]) -> Imported:
        """Read files and folders into the library."""
        from patentsys.files.importing import import_files

        return import_files(self._workspace, paths)
