"""What is new to a watch, and what kind of news it is."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from patentsys.analysis.names import group_names
from patentsys.store.database import AMONG, Connection
from patentsys.watch import watches
from patentsys.workspace import Workspace

Kind = Literal["new family", "new member", "grant", "assignee"]


@dataclass(frozen=True)
class Change:
    watch: str
    time: datetime  # UTC
    kind: Kind
    number: str
    title: str | None
    published: date | None
    assignees: list[str]
    detail: str | None


def changes(workspace: Workspace, name: str | None, since: date | None, limit: int | None) -> list[Change]:
    """Newest first."""
    with workspace.store.read() as db:
        watches.read(db, [name] if name else [])
        return read(db, name, since, limit)


def read(db: Connection, name: str | None, since: date | None, limit: int | None = None) -> list[Change]:
    rows = db.execute(
        """SELECT watch, time, kind, number, title, published, assignees, detail
           FROM changes JOIN patents ON id = patent_id
           WHERE watch = coalesce($1, watch) AND time >= coalesce($2::TIMESTAMP, time)
           ORDER BY time DESC, published DESC, number LIMIT $3""",
        [name, since, limit],
    )
    return [Change(*row) for row in rows.fetchall()]


def record(db: Connection, name: str, time: datetime, news: Collection[int], quiet: Collection[int]) -> None:
    """Enter what has changed, and take all as seen. The `quiet` documents belong to a baseline and are no news."""
    found = _reassigned(db, name)
    _see(db, name, quiet)
    found += _arrivals(db, name, news)
    _see(db, name, news)
    db.execute(
        "INSERT INTO changes SELECT ?, ?, unnest(?::VARCHAR[]), unnest(?::INTEGER[]), unnest(?::VARCHAR[])",
        [name, time, *([row[column] for row in found] for column in range(3))],
    )


def _see(db: Connection, name: str, ids: Collection[int]) -> None:
    db.execute(
        f"INSERT INTO seen SELECT ?, id, assignees FROM patents WHERE id {AMONG}",
        [name, list(ids)],
    )


def _arrivals(db: Connection, name: str, ids: Collection[int]) -> list[tuple[Kind, int, str | None]]:
    rows = db.execute(
        """SELECT id IN (SELECT unnest($2::INTEGER[])) AS fresh, id, number, stage, coalesce(family, number),
                  coalesce(application, stem)
           FROM patents WHERE fresh OR id IN (SELECT patent_id FROM seen WHERE watch = $1)
           ORDER BY fresh, published, number""",
        [name, list(ids)],
    )
    families: dict[str, str] = {}
    applications: dict[str, str] = {}
    found: list[tuple[Kind, int, str | None]] = []
    for fresh, id, number, stage, family, application in rows.fetchall() if ids else []:
        if fresh and stage == "grant" and application in applications:
            found.append(("grant", id, f"of {applications[application]}"))
        elif fresh and family in families:
            found.append(("new member", id, f"in the family of {families[family]}"))
        elif fresh:
            found.append(("new family", id, None))
        families.setdefault(family, number)
        if stage == "application":
            applications.setdefault(application, number)
    return found


def _reassigned(db: Connection, name: str) -> list[tuple[Kind, int, str | None]]:
    """Neither a first name for an unknown owner nor another spelling of the same one is a change."""
    differing = "watch = ? AND id = patent_id AND seen.assignees != patents.assignees"
    rows = db.execute(f"SELECT id, seen.assignees, patents.assignees FROM seen, patents WHERE {differing}", [name])
    pairs = rows.fetchall()
    db.execute(f"UPDATE seen SET assignees = patents.assignees FROM patents WHERE {differing}", [name])
    raws = [raw for _, old, new in pairs for raw in old + new]
    group = dict(zip(raws, group_names(db, raws), strict=True))
    return [
        ("assignee", id, f"was {'; '.join(old)}")
        for id, old, new in pairs
        if old and set(map(group.get, old)) != set(map(group.get, new))
    ]
