"""The matches of a query, read from the store once and kept as facets, so that a click reads nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from datetime import date
from functools import cached_property
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from patentsys.analysis.citations import citing_and_cited, pagerank
from patentsys.analysis.facet import Facet, Integers, Mask
from patentsys.analysis.names import group_names
from patentsys.analysis.parties import Assignees, Inventors
from patentsys.analysis.selection import Filter, Unit, year_span
from patentsys.analysis.sql import statement
from patentsys.analysis.terms import Terms
from patentsys.query.tree import DateField
from patentsys.store.database import Connection, Store

LEVELS = ("section", "class", "subclass", "group", "subgroup")

_LENGTHS = {"section": 1, "class": 3, "subclass": 4}
_DAYS = {"priority": "coalesce(priority, filed, published)", "filed": "filed", "published": "published"}
_COLUMNS = {"assignee": "assignees", "inventor": "inventors", "cpc": "cpc", "ipc": "ipc", "office": "office"}
_COLUMNS |= {"stage": "stage", "term": "title", "number": "title"}
_VALUES = {
    "assignee": "unnest(assignees)",
    "inventor": "unnest(inventors)",
    "stage": "CASE WHEN stage IN ('application', 'grant', 'utility') THEN stage ELSE 'other' END",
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
        """Read the facets, and "citations", that are not yet here, in one opening and one pass."""
        with self._reading:
            if not (missing := {"year", *parts} - self.parts):
                return
            with self._store.read() as db:
                self._choose(db, missing)
                if "year" in missing:
                    self._read_units(db)
                # Those that need most memory while they are read go first, when least is held.
                for part in sorted(missing - {"year"}, key=lambda part: (part != "term", part != "citations", part)):
                    self._read_part(db, part)
            self.parts |= missing

    def facet(self, name: str, level: str | None = None) -> Facet:
        """Classes can be had at any level."""
        if level is None:
            return self._facets[name]
        key = f"{name} {level}"
        if key not in self._facets:
            self._facets[key] = self._facets[name].regrouped(lambda code: at_level(code, level))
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
            these = "id IN (SELECT unnest(?::JSON::INTEGER[]))"
            db.execute(f"CREATE TEMP TABLE chosen AS {select} WHERE {these}", [str(list(self._wanted))])

    def _read_units(self, db: Connection) -> None:
        sql = statement("landscape").format(day=_DAYS[self._date], own=self._date)
        rows = db.execute(sql, {"by_family": self._by_family}).fetchnumpy()
        self.ids: Integers = np.asarray(rows["id"], np.int64)
        hashes, self.families = np.unique(np.asarray(rows["family"]), return_inverse=True)
        self.unlinked: Mask = np.asarray(rows["unlinked"])  # the documents of which no family is known
        self.units: Integers = self.families if self._by_family else np.arange(len(self.ids))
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

    def _read_part(self, db: Connection, part: str) -> None:
        if part == "citations":
            self._read_citations(db)
        elif part == "term":
            rows = db.execute("SELECT id, title FROM chosen WHERE title IS NOT NULL").fetchnumpy()
            units, kept = self._units_of(rows["id"])
            self._facets[part] = Terms(units, rows["title"][kept].tolist())
        elif part == "number":
            self._read_numbers(db)
        else:
            written = self._read_values(db, _VALUES[part])
            if part == "assignee":
                written = Assignees(written, group_names(db, written.labels))
            self._facets[part] = Inventors(written) if part == "inventor" else written

    def _read_values(self, db: Connection, value: str) -> Facet:
        db.execute(
            f"""CREATE OR REPLACE TEMP TABLE labels AS
                SELECT label, row_number() OVER (ORDER BY label) - 1 AS place
                FROM (SELECT DISTINCT {value} AS label FROM chosen) WHERE label IS NOT NULL"""
        )
        labels = db.execute("SELECT label FROM labels ORDER BY place").fetchnumpy()["label"].tolist()
        pairs = db.execute(f"SELECT id, place FROM (SELECT id, {value} AS label FROM chosen) JOIN labels USING (label)")
        rows = pairs.fetchnumpy()
        units, kept = self._units_of(rows["id"])
        return Facet(units, np.asarray(rows["place"])[kept], labels)

    def _read_numbers(self, db: Connection) -> None:
        """Each unit goes by the number of its earliest matching document."""
        rows = db.execute(
            f"""SELECT id, number, coalesce(title, '') AS title FROM chosen
                QUALIFY row_number() OVER (PARTITION BY {self._unit} ORDER BY published, number) = 1 ORDER BY number"""
        ).fetchnumpy()
        units, kept = self._units_of(rows["id"])
        self.titles: list[str] = rows["title"][kept].tolist()
        self._facets["number"] = Facet(units, np.arange(len(units)), rows["number"][kept].tolist())

    def _read_citations(self, db: Connection) -> None:
        known = db.execute(f"SELECT id, hash({self._unit}) AS unit FROM chosen ORDER BY unit").fetchnumpy()
        units, kept = self._units_of(known["id"])
        hashes = np.asarray(known["unit"])[kept]
        citing, cited = citing_and_cited(db, self._unit, self._by_family)
        targets, held = _places(hashes, cited)
        citers, places = np.unique(citing[held], return_inverse=True)
        pairs = Facet(units[targets[held]], places, range(len(citers)))
        self.citations: Integers = np.bincount(pairs.units, minlength=len(self.years))
        sources, inside = _places(hashes, citers)
        among = inside[pairs.values]
        self.cites: tuple[Integers, Integers] = units[sources[pairs.values[among]]], pairs.units[among]

    def _units_of(self, ids: object) -> tuple[Integers, Mask]:
        """Documents that have arrived since the first reading are left out."""
        places, kept = _places(self.ids, ids)
        return self.units[places[kept]], kept


def _places(ordered: Integers, values: object) -> tuple[Integers, Mask]:
    """Where each value stands in an ordered array, and whether it is there at all."""
    wanted = np.asarray(values)
    places = np.searchsorted(ordered, wanted)
    found = places < len(ordered)
    found[found] = ordered[places[found]] == wanted[found]
    return places, found
