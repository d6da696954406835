"""What the user says of documents, for one query."""

from collections.abc import Iterable
from dataclasses import dataclass

from patentsys.harvest.ledger import now
from patentsys.search import matching
from patentsys.search.documents import held_ids
from patentsys.search.expansion import prepare
from patentsys.store.database import AMONG
from patentsys.workspace import Workspace


@dataclass(frozen=True)
class Marked:
    marked: int  # documents, by this call
    relevant: int  # all of the query's judgements
    irrelevant: int


def mark(workspace: Workspace, text: str, numbers: str | Iterable[str], *, relevant: bool | None) -> Marked:
    """None withdraws the judgements. If any number is not held, nothing changes."""
    query = prepare(workspace, text, expand=False)
    ids = held_ids(workspace, numbers)
    with workspace.store.write() as db:
        db.execute(f"DELETE FROM judgements WHERE topic = ? AND patent_id {AMONG}", [query.topic, ids])
        if relevant is not None:
            db.execute(
                "INSERT INTO judgements SELECT ?, unnest(?::INTEGER[]), ?, ?", [query.topic, ids, relevant, now()]
            )
    verdicts = list(matching.standing(workspace, query).judged.values())
    return Marked(len(ids), verdicts.count(True), verdicts.count(False))
