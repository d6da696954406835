"""Writes the library, or a query's matches, to a file."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from patentsys.errors import PatentsysError, UsageError
from patentsys.files.writers import WRITERS
from patentsys.records import Patent
from patentsys.store.database import AMONG
from patentsys.store.patents import COLUMNS
from patentsys.workspace import Workspace

_STEP = 10_000  # documents read under one lock


@dataclass(frozen=True)
class Exported:
    file: str
    documents: int


def export(
    workspace: Workspace,
    path: str | os.PathLike[str],
    text: str | None = None,
    *,
    expand: bool = True,
    without: Iterable[str] = (),
    within: Iterable[int] | None = None,
) -> Exported:
    target = Path(path).expanduser().resolve()
    if not (write := WRITERS.get(Path(path).suffix.lower())):
        raise UsageError(f"Cannot tell a format from the name {path}. End it in one of {', '.join(WRITERS)}.")
    ids = _chosen(workspace, text, expand, without)
    ids = sorted(ids if within is None else set(within).intersection(ids))
    step = _STEP // 10 if workspace.settings.descriptions else _STEP
    written = 0

    def patents() -> Iterator[Patent]:
        nonlocal written
        written = 0
        for start in range(0, len(ids), step):
            workspace.reporter.progress("Exporting", start, len(ids))
            some = ids[start : start + step]
            with workspace.store.read() as db:
                rows = db.execute(
                    f"""SELECT {COLUMNS} FROM patents
                        WHERE id BETWEEN ? AND ? AND id {AMONG} ORDER BY id""",
                    [some[0], some[-1], some],
                ).fetchall()
            written += len(rows)
            yield from (Patent(*row) for row in rows)
        workspace.reporter.progress("Exporting", len(ids), len(ids))

    try:
        # The file takes its name only when it is whole.
        with tempfile.TemporaryDirectory(prefix=".patentsys-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            write(patents, draft)
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise PatentsysError(f"Cannot write {path}, which is left as it was: {error.strerror or error}") from error
    return Exported(str(path), written)


def _chosen(workspace: Workspace, text: str | None, expand: bool, without: Iterable[str]) -> list[int]:
    if text is None:
        with workspace.store.read() as db:
            return db.execute("SELECT list(id) FROM patents").fetchall()[0][0] or []
    from patentsys.harvest.ledger import coverage
    from patentsys.search.expansion import prepare
    from patentsys.search.matching import match_ids

    query = prepare(workspace, text, expand=expand, without=without)
    for fetch in coverage(workspace, query):
        if not fetch.complete:
            reported = "" if fetch.reported is None else f" of {fetch.reported:,}"
            workspace.reporter.note(
                f"This is a sample: {fetch.held:,}{reported} were fetched from {fetch.source}. "
                "`patentsys query` with `--fetch all` gets the rest."
            )
    return match_ids(workspace, query)
