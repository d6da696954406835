"""Which documents match a query. These, and only these, are counted, charted and exported."""

from dataclasses import dataclass
from functools import lru_cache

import orjson
import tantivy

from patentsys.query.tree import (
    DEFAULT_FIELDS,
    And,
    Concept,
    Node,
    Or,
    Phrase,
    Query,
    children,
    from_json,
    wanted_phrases,
)
from patentsys.store.database import Store
from patentsys.store.translate import among, any_of, restricted, translate
from patentsys.workspace import Workspace


@dataclass(frozen=True)
class Standing:
    """What the library knows about a query besides its words."""

    returned: list[tuple[str, Node | None, frozenset[int]]]  # a source, the clauses it was not sent, and its hits
    judged: dict[int, bool]
    predicted: dict[int, bool]
    related: dict[int, tuple[float, str]]  # a score and its reason

    def decided(self, relevant: bool) -> list[int]:
        return [id for id, verdict in (self.predicted | self.judged).items() if verdict == relevant]


def match_ids(workspace: Workspace, query: Query) -> list[int]:
    """Those that satisfy the tree, and those that a source returned and that pass the clauses it was not sent.

    Judgements and accepted predictions overrule both.
    """
    return sorted(workspace.index.view().ids(matches(query, standing(workspace, query))))


def matches(query: Query, known: Standing) -> tantivy.Query:
    """The matches, scored by their words."""
    kept = known.decided(True)
    returned = [restricted(among(ids), translate(unsent) if unsent else None) for _, unsent, ids in known.returned]
    ways = [translate(query.tree), *returned, *([among(kept)] if kept else [])]
    return restricted(any_of(ways), barred=known.decided(False))


def binding(node: Node) -> Node | None:
    """What even a related document must satisfy: all of the tree but its plain words. None if that is nothing."""
    match node:
        case Concept((first, *_)):
            return None if binding(first) is None else node
        case Phrase(_, fields, quoted):
            return node if quoted or not set(DEFAULT_FIELDS) <= set(fields) else None
        case And() | Or():
            parts = tuple(part for part in map(binding, children(node)) if part)
            if not parts or (isinstance(node, Or) and len(parts) < len(node.parts)):
                return None
            return type(node)(parts)
    return node


def asks_for_text(tree: Node) -> bool:
    """If not, no match is better than another, and nothing is related."""
    return any(map(is_text, wanted_phrases(tree)))


def is_text(phrase: Phrase) -> bool:
    """Whether it is looked for in what a document says, and not in its names."""
    return not {"assignee", "inventor"}.issuperset(phrase.fields)


def standing(workspace: Workspace, query: Query) -> Standing:
    return _standing(workspace.store, tuple(workspace.store.stamp()), query.key, query.topic)


@lru_cache(maxsize=16)
def _standing(store: Store, _stamp: object, key: str, topic: str) -> Standing:
    """Kept until the next write, because opening the library takes longer than a search."""
    with store.read() as db:
        returned = db.execute(
            """SELECT source, tree, list(patent_id) FROM hits LEFT JOIN residuals USING (query, source)
               WHERE query = ? GROUP BY ALL ORDER BY source""",
            [key],
        ).fetchall()
        judged = db.execute("SELECT patent_id, relevant FROM judgements WHERE topic = ? ORDER BY judged", [topic])
        judgements = dict(judged.fetchall())
        predicted = db.execute("SELECT patent_id, relevant FROM predictions WHERE topic = ?", [topic]).fetchall()
        related = db.execute("SELECT patent_id, score, reason FROM related WHERE topic = ? ORDER BY score", [topic])
        return Standing(
            [(source, tree and from_json(orjson.loads(tree)), frozenset(ids)) for source, tree, ids in returned],
            judgements,
            dict(predicted),
            {id: (score, reason) for id, score, reason in related.fetchall()},
        )
