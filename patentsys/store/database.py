"""Opens the DuckDB file: briefly, under a lock, and in the current format."""

from __future__ import annotations

import re
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import duckdb
import orjson
from filelock import ReadWriteLock, Timeout

from patentsys.errors import PatentsysError

Connection = duckdb.DuckDBPyConnection

FILE = "patents.duckdb"
MIGRATIONS = Path(__file__).with_name("migrations")  # the scripts NNN-*.sql, in order, take a library to format NNN
AMONG = "IN (SELECT unnest(?::INTEGER[]))"  # takes a list of ids. Spelt out in the statement, they cost a full scan
_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "storage_compatibility_version": "v1.5.0",  # so that a notebook with an older DuckDB can open it
    "autoinstall_known_extensions": False,
    "memory_limit": "1GB",
}
# A fifteenth of DuckDB's default. Scattered rows are read in half the time, and no write has much to pack again.
_ROW_GROUP = 8192
_IN_USE = duckdb.ConnectionException, duckdb.ResourceInUseException  # by this process


class Store:
    """DuckDB admits one writing process or several readers, so nobody keeps it open between steps.

    Reads inside a read share its opening. A write nests with nothing, and neither waits on a source or the index.
    """

    patience = 10.0  # seconds to wait for a program that holds the file without our lock
    turn = 600.0  # seconds to wait for our own processes

    def __init__(self, home: Path) -> None:
        self.home = home
        self.path = home / FILE
        self._current = False
        self._thread = threading.local()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        if outer := getattr(self._thread, "reading", None):
            with outer.cursor() as db:
                yield db
            return
        if self._current or self.path.exists():
            with self.locked(writing=False), self._connect(read_only=True) as db:
                if self._current or self._is_current(db):
                    self._thread.reading = db
                    try:
                        yield db
                    finally:
                        self._thread.reading = None
                    return
        self._migrate()
        with self.read() as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction: all of it is stored, or none."""
        if not self._current:
            with self.read():
                pass
        with self.locked(writing=True), self._connect(read_only=False) as db:
            db.begin()
            yield db
            db.commit()

    def stamp(self) -> list[tuple[int, int]]:
        """Differs after any write, and costs no opening."""
        stamps = []
        for path in (self.path, self.path.with_name(FILE + ".wal")):
            try:
                stat = path.stat()
            except OSError:
                continue
            stamps.append((stat.st_mtime_ns, stat.st_size))
        return stamps

    @contextmanager
    def locked(self, *, writing: bool) -> Iterator[None]:
        """Readers hold `queue` while they wait and a writer must pass it, so that a run of writes starves nobody."""
        with ExitStack() as held:
            with self._explained():
                self.home.mkdir(parents=True, exist_ok=True, mode=0o700)  # searches can be confidential
                queue, lock = (held.enter_context(closing(self._lock(name))) for name in ("queue", "patents"))
                with queue.write_lock() if writing else queue.read_lock():
                    if not writing:
                        held.enter_context(lock.read_lock())
                if writing:
                    held.enter_context(lock.write_lock())
            yield

    def _lock(self, name: str) -> ReadWriteLock:
        return ReadWriteLock(self.home / f"{name}.lock", timeout=self.turn, is_singleton=False)

    @contextmanager
    def _connect(self, *, read_only: bool, path: Path | None = None) -> Iterator[Connection]:
        deadline = time.monotonic() + self.patience
        while True:
            try:
                db = duckdb.connect(self.path, True, _CONFIG) if read_only else _for_writing(path or self.path)
                break
            except duckdb.Error as error:
                held = isinstance(error, _IN_USE) or re.search(r"set lock on|already open", str(error))
                if not held:
                    raise PatentsysError(f"Cannot open the library {self.path}: {error}") from error
                if time.monotonic() > deadline:
                    holder = re.search(r"(?:held|open) in\s+(.+?\(PID \d+\))", str(error))
                    raise PatentsysError(
                        f"{holder[1] if holder else 'This program'} has {self.path} open. "
                        "Close that connection and try again; nothing is lost."
                    ) from error
                time.sleep(0.1)
        try:
            with closing(db):
                db.execute("SET enable_progress_bar = false")  # in a notebook it would print
                yield db
        except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
            raise PatentsysError(f"Cannot use the library in {self.home}: {error}") from error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Timeout as error:
            raise PatentsysError(f"Another patentsys command has kept {self.path} busy for too long.") from error
        except (OSError, sqlite3.Error) as error:
            raise PatentsysError(f"Cannot write in {self.home}. Is it read-only, or the disk full? {error}") from error

    def _is_current(self, db: Connection) -> bool:
        self._current = not self._pending(db)
        return self._current

    def _pending(self, db: Connection) -> list[Path]:
        """The migrations that this library has not had."""
        try:
            [(found,)] = db.execute("SELECT format FROM library").fetchall()
        except (duckdb.CatalogException, duckdb.BinderException):
            raise PatentsysError(f"{self.path} is not a patentsys library.") from None
        scripts = _scripts()
        if found > _format(scripts[-1]):
            raise PatentsysError(
                f"The library in {self.home} is of format {found}, from a newer patentsys; this one reads up to "
                f"{_format(scripts[-1])}. Upgrade patentsys. The library is untouched."
            )
        return [script for script in scripts if _format(script) > found]

    def _migrate(self) -> None:
        """Create the library, or bring it up to the current format."""
        with self.locked(writing=True):
            # A new file is built under another name, since a kill can leave DuckDB's header half written.
            path = self.path if self.path.exists() else self.path.with_name("new.duckdb")
            for leftover in self.home.glob("new.duckdb*"):
                leftover.unlink()
            with self._connect(read_only=False, path=path) as db:
                db.begin()
                for script in self._pending(db) if path == self.path else _scripts():
                    db.execute(script.read_text(encoding="utf-8"))
                db.execute("UPDATE library SET format = greatest(format, ?)", [_format(_scripts()[-1])])
                db.commit()
                db.execute("CHECKPOINT")
            path.replace(self.path)


def literal(path: Path) -> str:
    """For the statements that take no parameters."""
    return "'" + str(path).replace("'", "''") + "'"


def insert(db: Connection, table: str, shape: dict[str, Any], rows: Iterable[object], columns: str = "*") -> None:
    """`shape` has the rows' types. A list of JSON texts is the fastest way in that needs no dataframe library."""
    if texts := [orjson.dumps(row).decode() for row in rows]:
        db.execute(
            f"""INSERT INTO {table} BY NAME SELECT {columns}
                FROM (SELECT unnest(from_json_strict(row, '{orjson.dumps(shape).decode()}'))
                      FROM (SELECT unnest(?::VARCHAR[]) AS row))""",
            [texts],
        )


def _for_writing(path: Path) -> Connection:
    """Only ATTACH takes the size of row groups, and the file does not remember it."""
    if sign := re.search(r"[?\\]", path.relative_to(path.anchor).as_posix()):
        raise PatentsysError(f"DuckDB cannot write under a name with '{sign[0]}' in it. Rename {path.parent}.")
    with ExitStack() as failing:
        db = failing.enter_context(duckdb.connect(config=_CONFIG | {"temp_directory": f"{path}.tmp"}))
        db.execute(f"ATTACH {literal(path)} AS patents (ROW_GROUP_SIZE {_ROW_GROUP})")
        db.execute("USE patents")
        failing.pop_all()
        return db


def _scripts() -> list[Path]:
    return sorted(MIGRATIONS.glob("*.sql"))


def _format(script: Path) -> int:
    return int(script.name[:3])
