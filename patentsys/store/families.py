"""Keeps the `family` column right as documents change, by rejoining only those that a change can reach."""

from patentsys.records.families import Member, families
from patentsys.store.database import AMONG, Connection


def rejoin(db: Connection, changed: dict[int, list[str]]) -> None:
    """`changed` gives the new links of each document that was just written."""
    # A document's former relatives count too: it may have been what joined them.
    reached = _relatives(db, list(changed))
    db.execute(f"DELETE FROM links WHERE id {AMONG}", [list(changed)])
    db.execute(
        "INSERT INTO links SELECT unnest(?::INTEGER[]), md5_number_lower(unnest(?::VARCHAR[]))",
        [[id for id, links in changed.items() for _ in links], [link for links in changed.values() for link in links]],
    )
    frontier = reached | changed.keys()
    seen = set(frontier)
    while frontier:
        relatives = _relatives(db, list(frontier))
        reached |= relatives
        frontier = relatives - seen
        seen |= relatives
    if not reached:
        return
    rows = db.execute(
        f"""SELECT id, family, number, given_family, coalesce(links, [])
            FROM patents LEFT JOIN (SELECT id, list(link) links FROM links WHERE id {AMONG} GROUP BY id) USING (id)
            WHERE id {AMONG}""",
        [list(reached)] * 2,
    ).fetchall()
    joined = families([Member(*row[2:]) for row in rows])
    if moves := {id: new for (id, old, *_), new in zip(rows, joined, strict=True) if new != old}:
        db.execute(
            """UPDATE patents SET family = moves.family
               FROM (SELECT unnest(?::INTEGER[]) id, unnest(?::VARCHAR[]) AS family) moves
               WHERE patents.id = moves.id""",
            [list(moves), list(moves.values())],
        )


def _relatives(db: Connection, ids: list[int]) -> set[int]:
    """All documents on a link that one of these shares with another."""
    rows = db.execute(
        f"""SELECT id FROM links WHERE link IN (SELECT link FROM links WHERE id {AMONG})
            QUALIFY count(*) OVER (PARTITION BY link) > 1""",
        [ids],
    )
    return {id for (id,) in rows.fetchall()}
