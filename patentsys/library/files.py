"""Files in, files out, and SQL."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from patentsys.library.base import Base

if TYPE_CHECKING:
    from patentsys.files.exporting import Exported
    from patentsys.files.importing import FilePath, Imported
    from patentsys.files.sql import Answer


class Files(Base):
    def import_files(
        self,
        paths: FilePath | Iterable[FilePath],
        *,
        date_order: str | None = None,
        encoding: str | None = None,
        cluster: str | None = None,
    ) -> Imported:
        """Read files, folders and archives. What cannot be read is in the result's `rejected`, and the rest is stored.

        `date_order` ("dmy", "mdy" or "ymd") settles the dates that a table leaves open, `encoding` names that of
        text tables, and `cluster` is the address of a Dask scheduler.
        """
        from patentsys.files.importing import import_files

        return import_files(self._workspace, paths, date_order=date_order, encoding=encoding, cluster=cluster)

    def export(
        self,
        path: str | os.PathLike[str],
        text: str | None = None,
        *,
        expand: bool = True,
        without: Iterable[str] = (),
        within: Iterable[int] | None = None,
    ) -> Exported:
        """Write the matches of `text`, or else every document, as .csv, .xlsx, .jsonl, .parquet or .ris.

        `within` keeps only the documents with these ids.
        """
        from patentsys.files.exporting import export

        return export(self._workspace, path, text, expand=expand, without=without, within=within)

    def sql(self, statement: str) -> Answer:
        """Run one statement that reads the library. It can change nothing, and reach no file or network."""
        from patentsys.analysis.names import catch_up
        from patentsys.files.sql import run

        if "assignee" in statement.lower():  # grouping a large import's names takes a while
            catch_up(self._workspace)
        return run(self._workspace, statement)
