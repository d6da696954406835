"""Writes documents to the store, merging them with what it holds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

import orjson

from patentsys.records import Patent, parse_number
from patentsys.records.families import LOCAL, links
from patentsys.records.merging import Version, documents, merge
from patentsys.store.database import AMONG, Connection, insert
from patentsys.store.families import rejoin
from patentsys.store.patents import COLUMNS, FIELDS

_CITATIONS = rf"""INSERT INTO cited_hashes SELECT id, md5_number_lower(stem), written[length(stem) + 1:]
                 FROM (SELECT id, unnest(cited) AS written FROM patents WHERE id {AMONG}),
                      LATERAL (SELECT regexp_replace(written, '(\d)[A-Z]\d?$', '\1') AS stem)"""


@dataclass
class Stored:
    ids: list[int] = field(default_factory=list)  # one for each version given, in order
    added: set[int] = field(default_factory=set)
    updated: set[int] = field(default_factory=set)  # held before, and now saying something else


class _Held(NamedTuple):
    id: int
    seq: int
    patent: Patent
    versions: list[Version]


def add(db: Connection, patents: Iterable[Patent], source: str, fetched: datetime | None = None) -> Stored:
    """Store the patents of one page or file, inside `Store.write`."""
    return add_versions(db, [Version(patent, source, fetched) for patent in patents])


def add_versions(db: Connection, versions: Sequence[Version]) -> Stored:
    """Store versions from any mix of pages. The versions held from the same source and time give way to them."""
    arriving = [_as_stored(version) for version in versions]
    by_stem = defaultdict(list)
    for version in arriving:
        by_stem[parse_number(version.patent.number).stem].append(version)
    batch, held = _Batch(db), _held(db, list(by_stem))
    for stem, group in by_stem.items():
        batch.take(group, held.get(stem, {}))
    batch.write()
    batch.stored.ids = [batch.homes[id(version.patent)] for version in arriving]
    return batch.stored


class _Batch:
    def __init__(self, db: Connection) -> None:
        self.db = db
        self.last_id, self.last_seq = db.execute("SELECT last_id, last_seq FROM library").fetchall()[0]
        self.stored = Stored()
        self.homes: dict[int, int] = {}  # by the identity of an arriving patent, the document that it went to
        self.rows: list[dict[str, Any]] = []
        self.versions: list[dict[str, Any]] = []
        self.links: dict[int, list[str]] = {}
        self.replaced: list[int] = []
        self.absorbed: dict[int, int] = {}

    def take(self, arriving: list[Version], held: dict[str | None, _Held]) -> None:
        """Work out the documents of one stem."""
        reread = {(source, fetched) for _, source, fetched in arriving if fetched}
        kept = [v for old in held.values() for v in old.versions if (v.source, v.fetched) not in reread]
        stages = documents(kept + arriving)
        heirs = {stage: old for stage, old in held.items() if stage in stages}
        twins = []
        for old in (old for stage, old in held.items() if stage not in stages):  # it has learned its kind
            # What refers to it follows what was said of it.
            stage = min(stages, key=lambda new: (old.versions[0] not in stages[new], new in heirs, new or ""))
            if heirs.setdefault(stage, old) is not old:
                twins.append((old.id, stage))
        homes = {stage: self._put(_latest(group), heirs.get(stage)) for stage, group in stages.items()}
        self.homes.update((id(version.patent), homes[stage]) for stage, group in stages.items() for version in group)
        for twin, stage in twins:
            self.absorbed[twin], self.links[twin] = homes[stage], []

    def _put(self, versions: list[Version], old: _Held | None) -> int:
        if old and len(versions) == len(old.versions) and all(version in old.versions for version in versions):
            return old.id
        patent = merge(versions) if len(versions) > 1 else versions[0].patent
        if old:
            id = old.id
            self.replaced.append(id)
        else:
            id = self.last_id = self.last_id + 1
        if old and replace(patent, sources=old.patent.sources) == old.patent:
            seq = old.seq
        else:
            seq = self.last_seq = self.last_seq + 1
            (self.stored.updated if old else self.stored.added).add(id)
        number = parse_number(patent.number)
        self.links[id] = links(patent, number)
        self.rows.append(
            {"id": id, "seq": seq, "stem": number.stem, "stage": number.stage, "given_family": patent.family}
            | {"fetched": versions[0].fetched if len(versions) == 1 else None, "patent": patent}
        )
        if len(versions) > 1:
            self.versions += [version._asdict() | {"id": id} for version in versions]
        return id

    def write(self) -> None:
        db = self.db
        if not self.rows and not self.absorbed:
            return
        if gone := [*self.replaced, *self.absorbed]:
            for table in ("patents", "versions", "cited_hashes"):
                db.execute(f"DELETE FROM {table} WHERE id {AMONG}", [gone])
        types = {name: kind for name, kind, *_ in db.execute("DESCRIBE patents").fetchall()}
        record = {name: types.pop(name) for name in FIELDS}
        insert(db, "patents", types | {"patent": record}, self.rows, "* EXCLUDE patent, patent.*")
        shape = {"id": "INTEGER", "source": "VARCHAR", "fetched": "TIMESTAMP", "patent": "JSON"}
        insert(db, "versions", shape, self.versions)
        db.execute(_CITATIONS, [[row["id"] for row in self.rows]])
        for old, new in self.absorbed.items():
            self.last_seq += 1
            db.execute("INSERT INTO tombstones VALUES (?, ?)", [old, self.last_seq])
            referring = "SELECT table_name FROM duckdb_columns() JOIN duckdb_tables() USING (table_oid, table_name)"
            for (table,) in db.execute(f"{referring} WHERE column_name = 'patent_id'").fetchall():
                db.execute(f"UPDATE {table} SET patent_id = ? WHERE patent_id = ?", [new, old])
        rejoin(db, self.links)
        db.execute("UPDATE library SET last_id = ?, last_seq = ?", [self.last_id, self.last_seq])


def _as_stored(version: Version) -> Version:
    patent, source, fetched = version
    if fetched and fetched.tzinfo:
        fetched = fetched.astimezone(UTC).replace(tzinfo=None)
    # A family that we joined ourselves comes back in our own exports. It is joined afresh.
    family = None if patent.family and patent.family.startswith(LOCAL) else patent.family
    patent = copy(patent)
    patent.family, patent.sources = family, [source]
    return Version(patent, source, fetched)


def _latest(versions: list[Version]) -> list[Version]:
    """Where a source has said the same thing twice, only the later time matters."""
    distinct: list[Version] = []
    for version in sorted(versions, key=lambda version: version.fetched or datetime.min, reverse=True):
        if not any(version.patent == other.patent for other in distinct):
            distinct.append(version)
    return distinct


def _held(db: Connection, stems: list[str]) -> dict[str, dict[str | None, _Held]]:
    ids = db.execute("SELECT list(id) FROM patents WHERE stem IN (SELECT unnest(?::VARCHAR[]))", [stems]).fetchall()[0]
    held: dict[str, dict[str | None, _Held]] = defaultdict(dict)
    if not ids[0]:
        return held
    these = f"WHERE id {AMONG}"
    versions = defaultdict(list)
    for id, source, fetched, text in db.execute(f"FROM versions {these}", ids).fetchall():
        values = orjson.loads(text)
        days = {name: date.fromisoformat(values[name]) for name in ("published", "filed", "priority") if values[name]}
        versions[id].append(Version(Patent(**values | days), source, fetched))
    rows = db.execute(f"SELECT id, seq, stem, stage, given_family, fetched, {COLUMNS} FROM patents {these}", ids)
    for id, seq, stem, stage, given_family, fetched, *record in rows.fetchall():
        patent = Patent(*record)
        patent.family = given_family
        held[stem][stage] = _Held(id, seq, patent, versions[id] or [Version(patent, patent.sources[0], fetched)])
    return held
