"""Which documents match a query. These, and only these, are counted, charted and exported."""

from collections import defaultdict

import orjson

from patentsys.query.tree import Query, from_json
from patentsys.workspace import Workspace


def match_ids(workspace: Workspace, query: Query) -> list[int]:
    """Those that satisfy the tree, and those that a source returned and that pass the clauses it was not sent."""
    returned = defaultdict(set)
    with workspace.store.read() as db:
        rows = db.execute(
            "SELECT tree, list(patent_id) FROM hits LEFT JOIN residuals USING (query, source) WHERE query = ? GROUP BY ALL",
            [query.key],
        )
        for residual, ids in rows.fetchall():
            returned[residual].update(ids)
    matches = set(workspace.index.ids(query.tree))
    for residual, ids in returned.items():
        matches |= ids.intersection(workspace.index.ids(from_json(orjson.loads(residual)))) if residual else ids
    return sorted(matches)
