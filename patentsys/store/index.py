"""The Tantivy index. It is derived from DuckDB and catches up by the change sequence, so losing it loses nothing."""

from __future__ import annotations

import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple, cast

import orjson
import tantivy
from filelock import FileLock, Timeout

from patentsys.errors import PatentsysError
from patentsys.query import words
from patentsys.query.tree import Node
from patentsys.reporting import Reporter
from patentsys.store import indexed, segments
from patentsys.store.database import Store
from patentsys.store.translate import SCHEMA, among, translate
from patentsys.store.view import View

_LAYOUT = [3, words.VERSION]  # an index made under any other is rebuilt
_STEP = 10_000
_STATE = "SELECT identity, last_seq, (SELECT count(*) FROM patents) FROM library"
_WITNESSES = f"SELECT seq::VARCHAR, md5(json_array({indexed.COLUMNS})) FROM patents WHERE seq BETWEEN $1 - 15 AND $1"
_CHANGED = f"SELECT {indexed.COLUMNS} FROM patents WHERE seq > ? AND seq <= ?"


class _Mark(NamedTuple):
    """How far the index has got, and for which library."""

    made_for: list[object]
    seq: int  # the last change in it
    witnesses: dict[str, str]  # its last few changes, which a copy of the library that went another way contradicts
    checked: segments.Stamps  # the files that were found whole


class _Library(NamedTuple):
    now: _Mark  # that of an index which has caught up
    size: int
    mark: _Mark | None  # None if there is no index of this library


class _Opened(NamedTuple):
    tantivy: tantivy.Index
    seq: int
    settled: bool  # nothing is left to write, not even the note of which files were found whole


class TextIndex:
    def __init__(self, store: Store, reporter: Reporter) -> None:
        self._store, self._reporter = store, reporter
        self._folder = store.home / "index"
        self._mark = self._folder / "caught-up.json"
        self._stamp: object = None
        self._view: View | None = None
        self._thread = threading.local()

    def view(self) -> View:
        """The library as it is. While another process is indexing, it is the last state that it finished."""
        return self.ready() or self._caught_up(wait=False)

    def ready(self) -> View | None:
        """The view, unless something has to be written first."""
        if pinned := getattr(self._thread, "view", None):
            return cast(View, pinned)
        if self._stamp == (stamp := self._store.stamp()):
            return self._view
        index = self._open(self._library())
        return self._show(index, stamp) if index and index.settled else None

    @contextmanager
    def pinned(self, view: View) -> Iterator[None]:
        """Meanwhile this thread keeps to one view, and so never waits for the index with the library locked."""
        before, self._thread.view = getattr(self._thread, "view", None), view
        try:
            yield
        finally:
            self._thread.view = before

    def ids(self, tree: Node) -> list[int]:
        """All documents that satisfy a tree."""
        return self.view().ids(translate(tree))

    def catch_up(self) -> None:
        """Make all that is stored searchable. Whoever adds documents calls this afterwards."""
        self._caught_up(wait=True)

    @contextmanager
    def adding(self) -> Iterator[None]:
        """For long work that indexes as it goes. Meanwhile no search stops to index for it."""
        with self._store.read():  # makes the home folder
            pass
        with ExitStack() as held:
            with suppress(Timeout):  # another import has said the same
                held.enter_context(FileLock(self._store.home / "adding.lock", timeout=1))
            yield

    def rebuild(self) -> None:
        self._discard()
        self.catch_up()

    def _caught_up(self, *, wait: bool) -> View:
        stamp: object = self._store.stamp()
        index = self._open(self._library())
        if not index or not index.settled:
            try:
                if index and not wait:
                    with FileLock(self._store.home / "adding.lock", timeout=0):
                        pass
                with FileLock(self._store.home / "index.lock", timeout=-1 if wait or not index else 0):
                    index = self._update()
            except Timeout:
                stamp = None
            except (OSError, ValueError) as error:
                raise PatentsysError(f"Cannot write the index in {self._folder}; nothing is lost: {error}") from error
        assert index
        return self._show(index, stamp)

    def _show(self, index: _Opened, stamp: object) -> View:
        view = View(index.tantivy.searcher(), index.seq, self._discard)
        self._view, self._stamp = view, stamp
        return view

    def _discard(self) -> None:
        self._mark.unlink(missing_ok=True)
        self._stamp = None

    def _library(self) -> _Library:
        with self._store.read() as db:
            identity, seq, size = db.execute(_STATE).fetchall()[0]

            def witnesses(last: int) -> dict[str, str]:
                return dict(db.execute(_WITNESSES, [last]).fetchall())

            now = _Mark([identity, *_LAYOUT], seq, witnesses(seq), {})
            with suppress(OSError, ValueError, TypeError, AttributeError):
                mark = _Mark(*orjson.loads(self._mark.read_bytes()))
                if mark.made_for == now.made_for and mark.seq <= seq:
                    standing = now.witnesses if mark.seq == seq else witnesses(mark.seq)
                    if standing.items() <= mark.witnesses.items():
                        return _Library(now, size, mark)
            return _Library(now, size, None)

    def _open(self, library: _Library) -> _Opened | None:
        """None if the index is missing, damaged or not this library's."""
        if not (mark := library.mark):
            return None
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            touched = [name for name, stamp in segments.stamps(self._folder).items() if mark.checked.get(name) != stamp]
            if not all(segments.is_whole(self._folder / name) for name in touched):
                return None
            index = tantivy.Index(SCHEMA, str(self._folder))
            index.config_reader("manual")
            behind = mark.seq < library.now.seq
            if behind or index.searcher().num_docs == library.size:
                return _Opened(index, mark.seq, not behind and not touched)
        return None

    def _update(self) -> _Opened:
        library = self._library()
        opened, last = self._open(library), library.now.seq
        if opened:
            index, seq, _ = opened
        else:
            with suppress(OSError):
                self._mark.unlink()
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir()
            index, seq = tantivy.Index(SCHEMA, str(self._folder)), 0
            index.config_reader("manual")
        if seq < last:
            self._write(index, seq, last)
        # After a kill just here, the same changes are applied again, which does no harm.
        draft = self._mark.with_suffix(".new")
        draft.write_bytes(orjson.dumps(list(library.now._replace(checked=segments.stamps(self._folder)))))
        draft.replace(self._mark)
        index.reload()
        return _Opened(index, last, True)

    def _write(self, index: tantivy.Index, after: int, last: int) -> None:
        used = index.searcher().num_docs
        writer = index.writer(num_threads=1)  # it keeps pace with Python, and more would only leave more segments
        for start in range(after, last, _STEP):
            step = [start, min(start + _STEP, last)]
            with self._store.read() as db:
                rows = db.execute(_CHANGED, step).fetchall()
                gone = db.execute("SELECT id FROM tombstones WHERE seq > ? AND seq <= ?", step).fetchall()
            if used:
                writer.delete_documents_by_query(among([row[0] for row in rows + gone]))
            for row in rows:
                writer.add_json(indexed.document(row))
            if last - after > _STEP:
                self._reporter.progress("Indexing", step[1] - after, last - after)
        writer.commit()
        writer.wait_merging_threads()
