"""The Tantivy index. It is derived from DuckDB and catches up by the change sequence, so losing it loses nothing."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import orjson
import tantivy
from filelock import FileLock, Timeout

from patentsys.errors import PatentsysError
from patentsys.query import words
from patentsys.query.tree import Node
from patentsys.records import parse_number
from patentsys.reporting import Reporter
from patentsys.store.database import Store
from patentsys.store.translate import SCHEMA, translate

_LAYOUT = [1, words.VERSION]  # an index made under any other is rebuilt
_STEP = 10_000
_CHANGED = """SELECT id, number, office, cpc, ipc, published, filed, priority,
                     [title], [abstract], claims, [description], assignees, inventors
              FROM patents WHERE seq > ? AND seq <= ?"""


class TextIndex:
    def __init__(self, store: Store, reporter: Reporter) -> None:
        self._store, self._reporter = store, reporter
        self._folder = store.home / "index"
        self._mark = self._folder / "caught-up.json"
        self._stamp: object = None
        self._searcher: tantivy.Searcher | None = None

    def searcher(self) -> tantivy.Searcher:
        """A view of the library. While another process is indexing, it is the last state that it finished."""
        if self._stamp != self._store.stamp():
            self.catch_up(wait=False)
        assert self._searcher
        return self._searcher

    def ids(self, query: Node | tantivy.Query) -> list[int]:
        """All documents that satisfy a tree."""
        searcher = self.searcher()
        found = query if isinstance(query, tantivy.Query) else translate(query)
        count = searcher.search(found, 1, order_by_field="id").count  # type: ignore[attr-defined]
        return [id for id, _ in searcher.search(found, count, False, "id").hits] if count else []

    def catch_up(self, *, wait: bool = True) -> None:
        """Make all that is stored searchable. Whoever adds documents calls this afterwards."""
        stamp = self._store.stamp()
        with self._store.read() as db:
            identity, last_seq = db.execute("SELECT identity, last_seq FROM library").fetchall()[0]
        index, seq = self._open(identity)
        if not index or seq != last_seq:
            try:
                with FileLock(self._store.home / "index.lock", timeout=-1 if wait or not index else 0):
                    index = self._update(identity)
            except Timeout:
                stamp = None
            except (OSError, ValueError) as error:
                raise PatentsysError(f"Cannot write the index in {self._folder}; nothing is lost: {error}") from error
        assert index
        self._searcher, self._stamp = index.searcher(), stamp

    def rebuild(self) -> None:
        self._mark.unlink(missing_ok=True)
        self.catch_up()

    def _open(self, identity: str) -> tuple[tantivy.Index | None, int]:
        """The index and the last change in it; None if it is missing, damaged or not this library's."""
        with suppress(OSError, ValueError):
            *made_for, seq = orjson.loads(self._mark.read_bytes())
            if made_for == [identity, *_LAYOUT]:
                index = tantivy.Index.open(str(self._folder))
                index.config_reader("manual")
                return index, seq
        return None, 0

    def _update(self, identity: str) -> tantivy.Index:
        index, seq = self._open(identity)
        with self._store.read() as db:
            last_seq = db.execute("SELECT last_seq FROM library").fetchall()[0][0]
        fresh = not index or seq > last_seq  # ahead of the library, if that was put back from a copy
        if fresh:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir()
            index, seq = tantivy.Index(SCHEMA, str(self._folder)), 0
        assert index
        writer = index.writer()
        for start in range(seq, last_seq, _STEP):
            step = [start, min(start + _STEP, last_seq)]
            with self._store.read() as db:
                rows = db.execute(_CHANGED, step).fetchall()
                gone = db.execute("SELECT id FROM tombstones WHERE seq > ? AND seq <= ?", step).fetchall()
            if not fresh:
                stale = [row[0] for row in rows + gone]
                writer.delete_documents_by_query(tantivy.Query.term_set_query(SCHEMA, "id", stale))
            for row in rows:
                writer.add_json(_document(row))
            if last_seq - seq > _STEP:
                self._reporter.progress("Indexing", step[1] - seq, last_seq - seq)
        writer.commit()
        writer.wait_merging_threads()
        # After a kill just here, the same changes are applied again, which does no harm.
        draft = self._mark.with_suffix(".new")
        draft.write_bytes(orjson.dumps([identity, *_LAYOUT, last_seq]))
        draft.replace(self._mark)
        index.reload()
        return index


def _document(row: Sequence[Any]) -> str:
    id, written, office, cpc, ipc, *rest = row
    number = parse_number(written)
    document = {"id": id, "number": [number.stem, f"{number.stem} {number.stage}"], "cpc": cpc, "ipc": ipc}
    document["office"] = [office] if office else []
    for name, day in zip(("published", "filed", "priority"), rest[:3], strict=True):
        if day:
            document[name] = day.toordinal()
    for name, texts in zip(
        ("title", "abstract", "claims", "description", "assignee", "inventor"), rest[3:], strict=True
    ):
        document[name] = [" ".join(words.terms(text)) for text in texts if text]
    return orjson.dumps(document).decode()
