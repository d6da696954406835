"""The thesauri and WordNet, opened for one query."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection, DatabaseError
from typing import Literal

from patentsys.errors import PatentsysError
from patentsys.query import words
from patentsys.query.concepts import Typed
from patentsys.query.tables import new_table, open_table, shipped_table, table_name, user_tables
from patentsys.query.wordnet import WordNet

# Hidden and foreign labels are recognised when typed, and never added. A page's redirects are sifted first.
Role = Literal["synonym", "hidden", "foreign", "class", "page", "redirect"]

_SCHEMA = """
CREATE TABLE labels (concept INTEGER, place INTEGER, label TEXT, role TEXT, PRIMARY KEY (concept, place)) WITHOUT ROWID;
CREATE TABLE keys (key TEXT, concept INTEGER, place INTEGER, PRIMARY KEY (key, concept, place)) WITHOUT ROWID;
"""
_FIND = "SELECT concept, label, role FROM keys JOIN labels USING (concept, place) WHERE key = ? ORDER BY 1, place DESC"


@dataclass(frozen=True)
class Entry:
    """One concept of a thesaurus, as found by one of its labels."""

    origin: str
    is_users: bool
    label: str
    role: Role
    labels: tuple[tuple[str, Role], ...]

    def having(self, role: Role) -> list[str]:
        return [label for label, its_role in self.labels if its_role == role]


class Lexicon(ExitStack):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self.wordnet = WordNet(self._open(shipped_table("wordnet")))
        self._shipped = self._open(shipped_table("thesaurus"))
        self._users = {table_name(path): self._open(_rekeyed(path)) for path in user_tables(home, "thesaurus")}

    def entries(self, keys: Iterable[str]) -> list[Entry]:
        """The concepts that have one of `keys` as a label; the user's come first."""
        entries = []
        for origin, table in (*self._users.items(), ("thesaurus", self._shipped)):
            try:
                found = {row[0]: row[1:] for key in keys for row in table.execute(_FIND, (key,))}
                for concept, (label, role) in found.items():
                    labels = tuple(table.execute("SELECT label, role FROM labels WHERE concept = ?", (concept,)))
                    entries.append(Entry(origin, table is not self._shipped, label, role, labels))
            except DatabaseError as error:
                raise PatentsysError(f"The thesaurus '{origin}' is damaged ({error}). Add it again.") from error
        return entries

    def _open(self, path: Path) -> Connection:
        return self.enter_context(closing(open_table(path)))


def write_thesaurus(labels: Sequence[tuple[int, int, str, str]], path: Path) -> None:
    """Each label comes with its concept, its place there and its role."""
    keys = [(key, *at) for *at, label, role in labels if role != "class" for key in Typed.of(label).keys]
    with new_table(path, _SCHEMA) as table:
        table.executemany("INSERT INTO labels VALUES (?, ?, ?, ?)", labels)
        table.executemany("INSERT INTO keys VALUES (?, ?, ?)", sorted(keys))


def _rekeyed(path: Path) -> Path:
    """Keys that were made under other rules for words would no longer be found."""
    with suppress(DatabaseError):  # `entries` names a damaged one
        with closing(open_table(path)) as table:
            is_current = table.execute("PRAGMA user_version").fetchone() == (words.VERSION,)
            labels = [] if is_current else table.execute("SELECT * FROM labels").fetchall()
        if labels:
            write_thesaurus(labels, path)
    return path
