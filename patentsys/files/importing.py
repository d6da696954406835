"""Reads files into the library."""

import os
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from patentsys.errors import UsageError
from patentsys.extract.date_order import ORDERS
from patentsys.extract.text import is_encoding
from patentsys.files.batches import Options, Read, Rejected, batches, read_batch
from patentsys.files.unpacking import find
from patentsys.records.merging import Version
from patentsys.reporting import Reporter
from patentsys.settings import Settings
from patentsys.store.adding import add_versions
from patentsys.workers import Workers
from patentsys.workspace import Workspace

# A write has a fixed cost, but searches wait for it. So one takes this much, or whatever came in this time.
WRITE_DOCUMENTS = 8_000
WRITE_CHARACTERS = 32 * 2**20
WRITE_SECONDS = 5.0
_EMBEDDED_AT_ONCE = 5000  # more would keep the user waiting for minutes, so `embed` is suggested

FilePath = str | os.PathLike[str]


@dataclass(frozen=True)
class Imported:
    read: int  # documents, repeats included
    added: int
    updated: int  # held before this import, and changed by it
    rejected: list[Rejected] = field(default_factory=list)


def import_files(
    workspace: Workspace,
    paths: FilePath | Iterable[FilePath],
    *,
    date_order: str | None = None,
    encoding: str | None = None,
    cluster: str | None = None,
) -> Imported:
    if date_order not in (None, *ORDERS):
        raise UsageError(f"The date order must be one of {', '.join(ORDERS)}, not '{date_order}'.")
    if encoding and not is_encoding(encoding):
        raise UsageError(f"'{encoding}' is not an encoding such as utf-8, cp1252 or shift_jis.")
    files = [(path, path.stat().st_size) for path in find([paths] if isinstance(paths, str | os.PathLike) else paths)]
    total = sum(size for _, size in files) or 1
    options = Options(workspace.settings.descriptions, date_order, encoding)
    read, added, updated, rejected = 0, 0, set[int](), list[Rejected]()
    first_added = float("inf")  # ids only rise
    with workspace.index.adding(), Workers(workspace.reporter, cluster) as workers:
        workspace.reporter.progress("Importing (%)", 0, 100)
        for results in _writes(workers.map(read_batch, batches(files, options, workspace.reporter))):
            rejected += [rejection for result in results for rejection in result.rejected]
            if versions := [Version(patent, result.source, None) for result in results for patent in result.patents]:
                with workspace.store.write() as db:
                    stored = add_versions(db, versions)
                read, added = read + len(versions), added + len(stored.added)
                first_added = min(first_added, *stored.added, float("inf"))
                updated.update(id for id in stored.updated if id < first_added)
                workers.meanwhile(_index, workspace.settings)
            workspace.reporter.progress("Importing (%)", min(99, int(100 * results[-1].through / total)), 100)
        workers.settle()
    workspace.reporter.progress("Importing (%)", 100, 100)
    workspace.index.catch_up()
    if workspace.has_vectors:
        from patentsys.search.embedding import keep_up

        keep_up(workspace, _EMBEDDED_AT_ONCE)
    return Imported(read, added, len(updated), rejected)


def _writes(results: Iterable[Read]) -> Iterator[list[Read]]:
    waiting: list[Read] = []
    documents, characters, since = 0, 0, time.monotonic()
    for result in results:
        waiting.append(result)
        documents += len(result.patents)
        characters += sum(len(p.description or "") + sum(map(len, p.claims)) for p in result.patents)
        if documents >= WRITE_DOCUMENTS or characters >= WRITE_CHARACTERS or time.monotonic() > since + WRITE_SECONDS:
            yield waiting
            waiting, documents, characters, since = [], 0, 0, time.monotonic()
    if waiting:
        yield waiting


def _index(settings: Settings) -> None:
    Workspace(settings, Reporter()).index.catch_up()
