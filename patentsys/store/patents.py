"""Reads documents from the store."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields

from patentsys.records import Number, Patent, parse_number
from patentsys.store.database import AMONG, Connection

FIELDS = tuple(field.name for field in fields(Patent))
COLUMNS = ", ".join(FIELDS)  # selects what `Patent(*row)` takes


def load(db: Connection, ids: Sequence[int], names: Sequence[str] = FIELDS) -> dict[int, Patent]:
    """The documents with these ids, in that order. Each field that is not named saves time, and is left empty."""
    rows = db.execute(f"SELECT id, {', '.join(names)} FROM patents WHERE id {AMONG}", [list(ids)])
    found = {id: Patent(**dict(zip(names, values, strict=True))) for id, *values in rows.fetchall()}
    return {id: found[id] for id in ids if id in found}


def find(db: Connection, numbers: Iterable[Number]) -> dict[Number, list[int]]:
    """The ids of the documents that each number can mean: none, one, or for a number with no kind several."""
    wanted = list(numbers)
    held: dict[str, list[tuple[int, Number]]] = {number.stem: [] for number in wanted}
    rows = db.execute(
        "SELECT id, stem, number FROM patents WHERE stem IN (SELECT unnest(?::VARCHAR[])) ORDER BY number", [list(held)]
    )
    for id, stem, written in rows.fetchall():
        held[stem].append((id, parse_number(written)))
    return {number: [id for id, other in held[number.stem] if number.names(other)] for number in wanted}


def citing(db: Connection, numbers: Sequence[Number]) -> dict[Number, list[int]]:
    """The ids of the documents that cite each number, with its kind or without."""
    rows = db.execute(
        """SELECT wanted, kind, list(id) FROM cited_hashes JOIN (SELECT unnest(?::VARCHAR[]) AS wanted)
           ON stem = md5_number_lower(wanted) GROUP BY ALL""",
        [list({number.stem for number in numbers})],
    )
    cited = defaultdict(list)
    for stem, kind, ids in rows.fetchall():
        cited[stem].append((kind, ids))
    return {
        number: sorted(
            {id for kind, ids in cited[number.stem] if number._replace(kind=kind).names(number) for id in ids}
        )
        for number in numbers
    }
