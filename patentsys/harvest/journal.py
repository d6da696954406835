"""Writes the ledger, always in one transaction with the records that it accounts for."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

import orjson

from patentsys.harvest import ledger
from patentsys.harvest.periods import Part
from patentsys.harvest.quality import is_bare
from patentsys.query.tree import Node, Query, to_json
from patentsys.records import parse_number
from patentsys.records.merging import Version
from patentsys.sources.protocol import Batch
from patentsys.store.adding import add_versions
from patentsys.store.database import Connection, Store
from patentsys.store.patents import find

_OWN = "query = $query AND source = $source"
_NEW_HITS = f"""INSERT INTO hits SELECT DISTINCT query, source, patent_id FROM listed
                WHERE {_OWN} AND patent_id NOTNULL AND patent_id NOT IN (SELECT patent_id FROM hits WHERE {_OWN})"""


def store_batches(db: Connection, batches: Iterable[Batch], source: str) -> dict[str, int]:
    """Store all that is more than a number. Gives the id of each number's document."""
    pages = [page for batch in batches for page in batch.pages()]
    versions = [Version(one, source, page.fetched) for page in pages for one in page.patents if not is_bare(one)]
    ids = add_versions(db, versions).ids if versions else []
    return {version.patent.number: id for version, id in zip(versions, ids, strict=True)}


def unpacked(**columns: str) -> str:
    """SQL for the table that the parameter $rows holds as JSON, which is far faster to pass than lists."""
    return f"(SELECT unnest(from_json_strict($rows, '{packed([columns])}'), max_depth := 2))"


def packed(rows: Any) -> str:
    return orjson.dumps(rows).decode()


class Journal:
    """One source's account of one query. Until the first `write`, what an earlier expansion brought is kept."""

    def __init__(self, store: Store, query: Query, source: str, sent: str, residual: Node | None) -> None:
        self._store, self._query, self._source, self._sent, self._residual = store, query, source, sent, residual
        self._own = {"query": query.key, "source": source}
        with store.read() as db:
            before = self._account(db)
        if before and (before.tree, before.sent) != (ledger.spelled(query), sent):
            before = None
        self.account, self._outdated = before, before is None
        self.reported = before.reported if before else None
        self.at_least, self.lost = (before.at_least, before.lost) if before else (False, 0)
        self.exhausted, self.asked = (before.exhausted, before.asked) if before else (False, 0)
        self.checked = before.checked if before else ledger.now()

    def restart(self, reported: int | None, *, at_least: bool = False) -> None:
        """The source has a new answer, of which no fetch has been seen through yet."""
        self.reported, self.at_least, self.checked = reported, at_least, ledger.now()
        self.exhausted, self.asked = False, 0

    def parts(self, scope: str) -> list[Part]:
        """Newest first."""
        if self._outdated:
            return []
        with self._store.read() as db:
            rows = db.execute(
                f"""SELECT first, last, reported, progress FROM periods
                    WHERE {_OWN} AND scope = $scope ORDER BY first DESC NULLS LAST""",
                self._own | {"scope": scope},
            ).fetchall()
        parts = []
        for first, last, reported, progress in rows:
            numbers, lost, read, link, ended = orjson.loads(progress)
            parts.append(Part(first, last, reported, set(numbers), lost, list(map(tuple, read)), link, ended))
        return parts

    def held(self, first: date | None, last: date | None) -> int:
        if self._outdated:
            return 0
        with self._store.read() as db:
            rows = db.execute(
                f"""SELECT count(patent_id)
                    FROM listed LEFT JOIN (SELECT id, published AS known FROM patents) ON id = patent_id
                    WHERE {_OWN} AND ($first ISNULL OR coalesce(published, known) >= $first)
                                 AND ($last ISNULL OR coalesce(published, known) <= $last)""",
                self._own | {"first": first, "last": last},
            )
            return int(rows.fetchall()[0][0])

    def waiting(self) -> dict[str, str | None]:
        """The links of the listed documents that are in the queue, those that have failed last."""
        with self._store.read() as db:
            rows = db.execute(
                f"""SELECT number, link FROM listed JOIN texts USING (source, number)
                    WHERE {_OWN} AND state = 'waiting' AND link NOTNULL ORDER BY failures, listed.rowid""",
                self._own,
            )
            return dict(rows.fetchall())

    def write(
        self, scope: str | None = None, parts: Sequence[Part] = (), pages: Sequence[tuple[Part, Batch]] = ()
    ) -> None:
        """Keep the totals; with a scope, its parts; and the pages, which alone have changed those parts, if any."""
        with self._store.write() as db:
            if self._outdated:
                self._forget(db)
            if pages:
                self._list(db, [batch for _, batch in pages])
            if scope:
                self._keep_parts(db, scope, parts, {part for part, _ in pages})
            if not pages:
                self._find_bare(db)
            db.execute(_NEW_HITS, self._own)
            db.execute(f"DELETE FROM harvests WHERE {_OWN}", self._own)
            asked = [self._query.key, self._source, self._query.text, ledger.spelled(self._query), self._sent]
            totals = [self.reported, self.at_least, self.lost, self.exhausted, self.asked, self.checked]
            db.execute("INSERT INTO harvests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", asked + totals)
            account = self._account(db)
        self.account, self._outdated = account, False

    def keep_only(self, numbers: set[str]) -> None:
        """What the source no longer lists stays in the library, but is no longer a hit."""
        with self._store.write() as db:
            kept = self._own | {"rows": packed([{"number": number} for number in numbers])}
            db.execute(f"DELETE FROM listed WHERE {_OWN} AND number NOT IN {unpacked(number='VARCHAR')}", kept)
            db.execute(f"DELETE FROM hits WHERE {_OWN}", self._own)
            db.execute(_NEW_HITS, self._own)

    def _account(self, db: Connection) -> ledger.Coverage | None:
        return next((one for one in ledger.accounts(db, self._query.key) if one.source == self._source), None)

    def _forget(self, db: Connection) -> None:
        for table in ("hits", "residuals", "listed", "periods"):
            db.execute(f"DELETE FROM {table} WHERE {_OWN}", self._own)
        if self._residual:
            db.execute("INSERT INTO residuals VALUES (?, ?, ?)", [*self._own.values(), packed(to_json(self._residual))])

    def _list(self, db: Connection, batches: list[Batch]) -> None:
        ids = store_batches(db, batches, self._source)
        pages = [page for batch in batches for page in batch.pages()]
        links = {number: link for page in pages for number, link in page.details.items()}
        days = dict.fromkeys(links) | {patent.number: patent.published for page in pages for patent in page.patents}
        rows = [{"number": number, "published": day, "patent_id": ids.get(number)} for number, day in days.items()]
        db.execute(
            f"""INSERT INTO listed SELECT $query, $source, *
                FROM {unpacked(number="VARCHAR", published="DATE", patent_id="INTEGER")}
                WHERE number NOT IN (SELECT number FROM listed WHERE {_OWN})""",
            self._own | {"rows": packed(rows)},
        )
        if links:
            queued = {"source": self._source, "rows": packed([{"number": n, "link": to} for n, to in links.items()])}
            table = unpacked(number="VARCHAR", link="VARCHAR")
            db.execute(  # a link may have expired, so the newest counts
                f"""DELETE FROM texts WHERE source = $source AND state IN ('waiting', 'absent')
                    AND number IN (SELECT number FROM {table})""",
                queued,
            )
            db.execute(
                f"""INSERT INTO texts SELECT $source, number, link, 'waiting', 0, NULL, NULL FROM {table}
                    WHERE number NOT IN (SELECT number FROM texts WHERE source = $source)""",
                queued,
            )

    def _find_bare(self, db: Connection) -> None:
        """A row that was only a number becomes a hit once its document is held."""
        rows = db.execute(f"SELECT number FROM listed WHERE {_OWN} AND patent_id ISNULL", self._own).fetchall()
        if rows:
            numbers = {written: parse_number(written) for (written,) in rows}
            found = find(db, numbers.values())
            ids = [{"found": written, "id": found[number][0]} for written, number in numbers.items() if found[number]]
            db.execute(
                f"""UPDATE listed SET patent_id = id FROM {unpacked(found="VARCHAR", id="INTEGER")}
                    WHERE {_OWN} AND number = found""",
                self._own | {"rows": packed(ids)},
            )

    def _keep_parts(self, db: Connection, scope: str, parts: Sequence[Part], changed: set[Part]) -> None:
        own = self._own | {"scope": scope}
        these = [part for part in parts if part in changed or not changed]
        if len(these) == len(parts):
            db.execute(f"DELETE FROM periods WHERE {_OWN} AND scope = $scope", own)
        else:
            db.executemany(
                f"DELETE FROM periods WHERE {_OWN} AND scope = $scope AND first IS NOT DISTINCT FROM $first",
                [own | {"first": part.first} for part in these],
            )
        rows = [
            {"first": part.first, "last": part.last, "reported": part.reported, "held": len(part.numbers)}
            | {"progress": packed([list(part.numbers), part.lost, part.read, part.link, part.ended])}
            for part in these
        ]
        table = unpacked(first="DATE", last="DATE", reported="INTEGER", held="INTEGER", progress="VARCHAR")
        db.execute(f"INSERT INTO periods SELECT $query, $source, $scope, * FROM {table}", own | {"rows": packed(rows)})
