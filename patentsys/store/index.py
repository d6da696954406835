"""The Tantivy index. It is derived from DuckDB and catches up by the change sequence, so losing it loses nothing."""

from __future__ import annotations

import shutil
from binascii import b2a_base64
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import date
from typing import Any, NamedTuple

import orjson
import tantivy
from filelock import FileLock, Timeout

from patentsys.errors import PatentsysError
from patentsys.query import words
from patentsys.query.tree import Node
from patentsys.records import parse_number
from patentsys.reporting import Reporter
from patentsys.store import gist, segments
from patentsys.store.database import Store
from patentsys.store.translate import SCHEMA, among, translate
from patentsys.store.view import View

_LAYOUT = [3, words.VERSION]  # an index made under any other is rebuilt
_STEP = 10_000
_CHANGED = """SELECT id, number, office, cpc, ipc, published, filed, priority,
                     title, abstract, claims, description, assignees, inventors
              FROM patents WHERE seq > ? AND seq <= ?"""


class _Library(NamedTuple):
    identity: str
    seq: int
    size: int


class _Opened(NamedTuple):
    tantivy: tantivy.Index
    seq: int  # the last change in it
    settled: bool  # nothing is left to write, not even the note of which files were found whole


class TextIndex:
    def __init__(self, store: Store, reporter: Reporter) -> None:
        self._store, self._reporter = store, reporter
        self._folder = store.home / "index"
        self._mark = self._folder / "caught-up.json"
        self._stamp: object = None
        self._view: View | None = None

    def view(self) -> View:
        """The library as it is. While another process is indexing, it is the last state that it finished."""
        if self._stamp != self._store.stamp():
            self.catch_up(wait=False)
        assert self._view
        return self._view

    def is_current(self) -> bool:
        """Whether `view` has nothing to write."""
        if self._stamp != (stamp := self._store.stamp()):
            index = self._open(self._library())
            if not index or not index.settled:
                return False
            self._show(index, stamp)
        return True

    def ids(self, tree: Node) -> list[int]:
        """All documents that satisfy a tree."""
        return self.view().ids(translate(tree))

    def catch_up(self, *, wait: bool = True) -> None:
        """Make all that is stored searchable. Whoever adds documents calls this afterwards."""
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
        self._show(index, stamp)

    @contextmanager
    def adding(self) -> Iterator[None]:
        """For long work that indexes as it goes. Meanwhile no search stops to index for it."""
        self._library()  # makes the home folder
        with ExitStack() as held:
            with suppress(Timeout):  # another import has said the same
                held.enter_context(FileLock(self._store.home / "adding.lock", timeout=1))
            yield

    def rebuild(self) -> None:
        self._discard()
        self.catch_up()

    def _show(self, index: _Opened, stamp: object) -> None:
        self._view, self._stamp = View(index.tantivy.searcher(), index.seq, self._discard), stamp

    def _discard(self) -> None:
        self._mark.unlink(missing_ok=True)
        self._stamp = None

    def _library(self) -> _Library:
        with self._store.read() as db:
            return _Library(
                *db.execute("SELECT identity, last_seq, (SELECT count(*) FROM patents) FROM library").fetchall()[0]
            )

    def _open(self, library: _Library) -> _Opened | None:
        """None if the index is missing, damaged or not this library's."""
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            *made_for, seq, checked = orjson.loads(self._mark.read_bytes())
            # It is ahead of a library that was put back from a copy.
            if made_for != [library.identity, *_LAYOUT] or seq > library.seq:
                return None
            touched = [name for name, stamp in segments.stamps(self._folder).items() if checked.get(name) != stamp]
            if not all(segments.is_whole(self._folder / name) for name in touched):
                return None
            index = tantivy.Index(SCHEMA, str(self._folder))
            index.config_reader("manual")
            if seq < library.seq or index.searcher().num_docs == library.size:
                return _Opened(index, seq, seq == library.seq and not touched)
        return None

    def _update(self) -> _Opened:
        library = self._library()
        opened = self._open(library)
        if opened:
            index, seq, _ = opened
        else:
            with suppress(OSError):
                self._mark.unlink()
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir()
            index, seq = tantivy.Index(SCHEMA, str(self._folder)), 0
            index.config_reader("manual")
        if seq < library.seq:
            self._write(index, seq, library.seq)
        # After a kill just here, the same changes are applied again, which does no harm.
        draft = self._mark.with_suffix(".new")
        draft.write_bytes(orjson.dumps([library.identity, *_LAYOUT, library.seq, segments.stamps(self._folder)]))
        draft.replace(self._mark)
        index.reload()
        return _Opened(index, library.seq, True)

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
                writer.add_json(_document(row))
            if last - after > _STEP:
                self._reporter.progress("Indexing", step[1] - after, last - after)
        writer.commit()
        writer.wait_merging_threads()


def _document(row: Sequence[Any]) -> str:
    id, written, office, cpc, ipc, published, filed, priority, title, abstract, claims, description, *names = row
    number = parse_number(written)
    title_terms, body_terms = words.terms(title or ""), words.terms(gist.body(abstract, claims))
    marks = gist.gist(title_terms, body_terms, cpc or ipc)
    document = {
        "id": id,
        "recency": (published or filed or date.min).toordinal() << 32 | id,
        "number": [number.stem, f"{number.stem} {number.stage}"],
        "office": [office] if office else [],
        "cpc": cpc,
        "ipc": ipc,
        "title": " ".join(title_terms),
        "abstract": " ".join(body_terms) if abstract else [],
        "stems": gist.spelled(marks),
        "gist": b2a_base64(marks, newline=False).decode(),
        "digest": gist.digest(gist.summary(title, abstract, claims)),
    }
    for name, day in (("published", published), ("filed", filed), ("priority", priority)):
        if day:
            document[name] = day.toordinal()
    texts = claims, [description] if description else [], *names
    for name, values in zip(("claims", "description", "assignee", "inventor"), texts, strict=True):
        document[name] = [" ".join(words.terms(value)) for value in values]
    return orjson.dumps(document).decode()
