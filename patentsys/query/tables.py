"""Knowledge is compiled to SQLite files, which open in a millisecond and never change once they are written."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Literal

from patentsys.query import words

Kind = Literal["thesaurus", "classes"]


def shipped_table(name: str) -> Path:
    return Path(str(files("patentsys.knowledge") / f"{name}.sqlite"))


def user_table(home: Path, name: str, kind: Kind) -> Path:
    return home / "knowledge" / f"{name}.{kind}.sqlite"


def user_tables(home: Path, kind: Kind) -> list[Path]:
    return sorted((home / "knowledge").glob(f"*.{kind}.sqlite"))


def table_name(path: Path) -> str:
    return path.name.rsplit(".", 2)[0]


def open_table(path: Path) -> sqlite3.Connection:
    # Immutable, so that SQLite takes no lock and writes nothing beside an installed file.
    return sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)


@contextmanager
def new_table(path: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """A file that takes the place of `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with closing(sqlite3.connect(draft)) as table:
            table.executescript(f"PRAGMA user_version = {words.VERSION}; {schema}")
            yield table
            table.commit()
            table.execute("VACUUM")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
