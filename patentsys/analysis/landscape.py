"""The matches of a query, read from the store once and kept as facets, so that a click reads nothing."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import cached_property, partial
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from patentsys.analysis.citations import citing_and_cited, pagerank
from patentsys.analysis.facet import Facet, Integers, Mask, distinct
from patentsys.analysis.names import group_names
from patentsys.analysis.parties import Assignees, Inventors
from patentsys.analysis.selection import Filter, Unit, year_span
from patentsys.analysis.sql import statement
from patentsys.analysis.terms import Terms
from patentsys.query.tree import DateField
from patentsys.store.database import AMONG, Connection, Store

LEVELS = ("section", "class", "subclass", "group", "subgroup")

_LENGTHS = {"section": 1, "class": 3, "subclass": 4}
_DAYS = {"priority": "coalesce(priority, filed, published)", "filed": "filed", "published": "published"}
_COLUMNS = {"assignee": "assignees", "inventor": "inventors", "cpc": "cpc", "ipc": "ipc", "office": "office"}
_COLUMNS |= {"stage": "stage", "term": "title", "number": "title"}
_VALUES = {
    "assignee": "unnest(assignees)",
    "inventor": "unnest(inventors)",
    "stage": "coalesce(nullif(regexp_extract(stage, '^(application|grant|utility)'), ''), 'other')",
    "cpc": "unnest(cpc)",
    "ipc": "unnest(ipc)",
    "office": "office",
}


def at_level(code: str, level: str) -> str | None:
    """The part of a class code that names its section, say. None if the code is coarser than that."""
    if length := _LENGTHS.get(level):
        return code[:length] if len(code) >= length else None
    group, slash, _ = code.partition("/")
    return (group if len(group) > 4 else None) if level == "group" else code if slash else None


def level_of(code: str) -> str:
    return next(level for level in LEVELS if at_level(code, level) == code)


class Landscape:
    """Documents are in the order of their ids. A unit is a family or a document, as the selection counts."""

    def __init__(self, store: Store, ids: Sequence[int] | None, count: Unit, date: DateField) -> None:
        """`ids` is None for the whole library. Nothing is read before `read`."""
        self._store, self._wanted, self._date = store, ids, date
        self._by_family = count == "families"
        self._unit = "coalesce(family, number)" if self._by_family else "number"
        self._facets: dict[str, Facet] = {}
        self.parts: set[str] = set()
        self._reading = Lock()

    def read(self, parts: Iterable[str]) -> None:
        """Read the facets, and "citations", that are not yet here, in one opening."""
        with self._reading:
            if not (missing := {"year", *parts} - self.parts):
                return
            with ThreadPoolExecutor(1) as aside, self._store.read() as db:
                self._choose(db, missing)
                if "year" in missing:
                    self._read_units(db)
                # Python builds the facets while DuckDB looks for citations, which takes about as long.
                builders = [self._fetch(db, part) for part in sorted(missing - {"year", "citations"})]
                building = [aside.submit(builders.pop()) for _ in range(len(builders))]  # each lets go of its rows
                if "citations" in missing:
                    self._read_citations(db)
            for built in building:
                self._facets |= built.result()
            self.parts |= missing

    def facet(self, name: str, level: str | None = None) -> Facet:
        """Classes can be had at any level."""
        if level is None:
            return self._facets[name]
        key = f"{name} {level}"
        if key not in self._facets:
            self._facets[key] = _coarser(self._facets[name], level)
        return self._facets[key]

    def mask(self, filters: Iterable[Filter]) -> Mask:
        mask = np.ones(len(self.years), np.bool_)
        for name, value in filters:
            if name == "year":
                span = year_span(value)
                mask &= (self.years >= span.start) & (self.years < span.stop)
            else:
                facet = self.facet(name, level_of(value) if name in ("cpc", "ipc") else None)
                mask = facet.having(mask, facet.find(value))
        return mask

    @cached_property
    def pageranks(self) -> NDArray[np.float64]:
        return pagerank(len(self.years), *self.cites)

    def _choose(self, db: Connection, parts: Collection[str]) -> None:
        columns = ["id", "family", "number", "priority", "filed", "published", "sources"]
        columns += {_COLUMNS[part] for part in parts if part in _COLUMNS}
        select = f"SELECT {', '.join(columns)} FROM patents"
        if self._wanted is None:
            db.execute(f"CREATE TEMP VIEW chosen AS {select}")
        else:
            db.execute(f"CREATE TEMP TABLE chosen AS {select} WHERE id {AMONG}", [list(self._wanted)])

    def _read_units(self, db: Connection) -> None:
        sql = statement("landscape").format(day=_DAYS[self._date], own=self._date)
        rows = db.execute(sql, {"by_family": self._by_family}).fetchnumpy()
        self.ids: Integers = np.asarray(rows["id"], np.int64)
        hashes, self.families = np.unique(np.asarray(rows["family"]), return_inverse=True)
        self.unlinked: Mask = np.asarray(rows["unlinked"])  # the documents of which no family is known
        self.units: Integers = self.families if self._by_family else np.arange(len(self.ids))
        self._unit_by_id = np.full(self.ids.max(initial=0) + 2, -1, np.int32)
        self._unit_by_id[self.ids] = self.units
        size = len(hashes if self._by_family else self.ids)
        self.years: Integers = np.zeros(size, np.int64)  # 0 is undated
        self.fell_back: Mask = np.zeros(size, np.bool_)
        self.years[self.units], self.fell_back[self.units] = rows["year"], rows["fell_back"]
        dated = np.flatnonzero(self.years)
        labels, values = np.unique(self.years[dated], return_inverse=True)
        self._facets["year"] = Facet(dated, values, labels.tolist())
        self.published: tuple[date | None, date | None] = db.execute(
            "SELECT min(published), max(published) FROM patents WHERE sources[1] IN (SELECT sources[1] FROM chosen)"
        ).fetchall()[0]

    def _fetch(self, db: Connection, part: str) -> Callable[[], dict[str, Facet]]:
        """Read what a part needs. What is returned makes its facets, by name."""
        if part == "term":
            titles = f"SELECT min(id) AS id, title FROM chosen WHERE title IS NOT NULL GROUP BY {self._unit}, title"
            units, rows = self._with_units(db, titles)
            return lambda: {part: Terms(units, rows["title"].tolist())}
        if part == "number":  # each unit goes by the number of its earliest matching document
            units, rows = self._with_units(
                db,
                f"""SELECT id, number, coalesce(title, '') AS title FROM chosen
                    QUALIFY row_number() OVER (PARTITION BY {self._unit} ORDER BY published, number) = 1
                    ORDER BY number""",
            )
            self.titles: list[str] = rows["title"].tolist()
            return lambda: {part: Facet(units, np.arange(len(units)), rows["number"].tolist())}
        written = self._read_values(db, _VALUES[part])
        if part == "assignee":
            groups = group_names(db, written.labels)
            return lambda: {part: Assignees(written, groups)}
        if part == "inventor":
            return lambda: {part: Inventors(written)}
        charted = LEVELS[:-1] if part == "cpc" else ()
        return lambda: {part: written} | {f"{part} {level}": _coarser(written, level) for level in charted}

    def _read_values(self, db: Connection, value: str) -> Facet:
        db.execute(
            f"""CREATE OR REPLACE TEMP TABLE labels AS
                SELECT label, row_number() OVER (ORDER BY label) - 1 AS place
                FROM (SELECT DISTINCT {value} AS label FROM chosen) WHERE label IS NOT NULL"""
        )
        labels = db.execute("SELECT label FROM labels ORDER BY place").fetchnumpy()["label"].tolist()
        pairs = f"SELECT id, place FROM (SELECT id, {value} AS label FROM chosen) JOIN labels USING (label)"
        units, rows = self._with_units(db, pairs)
        return Facet(units, rows["place"], labels)

    def _read_citations(self, db: Connection) -> None:
        citing, cited = map(self._units_of, citing_and_cited(db, self._unit, self._by_family))
        self.citations: Integers = np.bincount(cited[cited >= 0], minlength=len(self.years))
        among = (citing >= 0) & (cited >= 0)
        pairs = distinct(cited[among] << 32 | citing[among])  # in one order, on which PageRank's last digits depend
        self.cites: tuple[Integers, Integers] = pairs & 0xFFFFFFFF, pairs >> 32

    def _with_units(self, db: Connection, sql: str) -> tuple[Integers, dict[str, NDArray[Any]]]:
        """The unit of each row's id, and the columns. Documents that arrived after the first reading are left out."""
        rows = db.execute(sql).fetchnumpy()
        units = self._units_of(rows["id"])
        return units[units >= 0], {name: np.asarray(column)[units >= 0] for name, column in rows.items()}

    def _units_of(self, ids: object) -> Integers:
        """-1 for a document that is not here."""
        return self._unit_by_id.take(np.asarray(ids), mode="clip").astype(np.int64)


def _coarser(codes: Facet, level: str) -> Facet:
    return codes.regrouped(partial(at_level, level=level))
