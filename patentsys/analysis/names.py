"""The stored groups of assignee names: kept up to date, listed, merged and split."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import orjson

from patentsys.errors import UsageError
from patentsys.store.database import Connection, insert
from patentsys.workspace import Workspace

RULES = 1  # raise it when spelling or grouping changes, and every library groups its names again

_THESE = "IN (SELECT unnest(?::JSON::VARCHAR[]))"
_CHANGED = "id IN (SELECT id FROM patents WHERE seq > $1 UNION ALL SELECT id FROM tombstones WHERE seq > $1)"
_STEP = 20_000
_GROUPS = """SELECT name, list(raw ORDER BY documents DESC, raw), sum(documents) AS uses FROM assignee_names
             WHERE name IS NOT NULL GROUP BY name HAVING {} ORDER BY uses DESC, name LIMIT ?"""


@dataclass(frozen=True)
class NameGroup:
    name: str
    variants: list[str]  # as the sources wrote them, the most used first
    mentions: int


def names(workspace: Workspace, containing: str = "", limit: int | None = None) -> list[NameGroup]:
    """The groups, the most mentioned first."""
    catch_up(workspace)
    wanted = "uses > 0 AND bool_or(contains(lower(strip_accents(raw || ' ' || name)), lower(strip_accents(?))))"
    with workspace.store.read() as db:
        return [NameGroup(*row) for row in db.execute(_GROUPS.format(wanted), [containing, limit]).fetchall()]


def merge(workspace: Workspace, given: Sequence[str], name: str | None = None) -> NameGroup:
    """Make one group of the groups that hold these names. It takes the first one's name, unless it is given one."""
    name = " ".join(name.split()) if name else None
    if len(given) < (1 if name else 2):
        raise UsageError("Give two or more names to merge, or one and the name that it should have.")
    catch_up(workspace)
    with workspace.store.write() as db:
        groups = [_look_up(db, text)[1] for text in given]
        name = name or groups[0]
        # Whatever already goes by the new name is part of the merge.
        members = db.execute(f"SELECT raw FROM assignee_names WHERE name {_THESE}", [_json([*groups, name])])
        _choose(db, {raw: name for (raw,) in members.fetchall()})
        return _group(db, name)


def split(workspace: Workspace, given: Sequence[str]) -> list[NameGroup]:
    """Take each spelling out of its group, and give the groups that result.

    One that a merge brought in takes along the spellings that the rules had put with it, which undoes the merge.
    """
    from patentsys.analysis.grouping import usual
    from patentsys.analysis.spelling import untagged

    if not given:
        raise UsageError("Give the spellings to take out of their groups.")
    catch_up(workspace)
    with workspace.store.write() as db:
        found = [_look_up(db, text) for text in given]
        choices: dict[str, str] = {}
        for old in {name for _, name in found}:
            rows = db.execute("SELECT raw, documents, cluster FROM assignee_names WHERE name = ?", [old]).fetchall()
            if len(rows) == 1:
                raise UsageError(f"'{old}' has one spelling, so there is nothing to split.")
            members, clusters = [row[:2] for row in rows], {raw: cluster for raw, _, cluster in rows}
            leaving = [raw for raws, name in found if name == old for raw in raws]
            if len(set(clusters.values())) > 1:
                choices |= {raw: one for one in leaving for raw in clusters if clusters[raw] == clusters[one]}
            choices |= {raw: raw for raw in leaving}
            if rest := [member for member in members if member[0] not in choices]:
                leaves = any(old in (raw, untagged(raw)) for raw in choices) and old not in dict(rest)
                choices |= dict.fromkeys(dict(rest), usual(rest) if leaves else old)
        _choose(db, choices)
        return [_group(db, name) for name in dict.fromkeys(choices.values())]


def group_names(db: Connection, raws: Sequence[str]) -> list[str | None]:
    """The group of each spelling. One that has arrived since `catch_up` stands for itself."""
    names = f"SELECT coalesce(json_group_object(raw, name), '{{}}') FROM assignee_names WHERE raw {_THESE}"
    found = orjson.loads(db.execute(names, [_json(raws)]).fetchall()[0][0])
    return [found.get(raw, raw) for raw in raws]


def catch_up(workspace: Workspace) -> None:
    """Group the names of the documents that have changed. Whoever reads the groups calls this first."""
    progress = "SELECT names, rules, last_seq FROM analysed, library"
    with workspace.store.read() as db:
        seq, rules, last_seq = db.execute(progress).fetchall()[0]
    if seq == last_seq and (rules == RULES or not seq):
        return
    if last_seq - seq > 100_000:
        workspace.reporter.note(f"Grouping the assignee names of {last_seq - seq:,} new documents. This is done once.")
    with workspace.store.write() as db:
        seq, rules, last_seq = db.execute(progress).fetchall()[0]
        changes: dict[str, int] = {}
        if rules != RULES:
            db.execute("DELETE FROM name_uses; DELETE FROM assignee_names")
            seq, changes = 0, dict(db.execute("SELECT raw, 0 FROM name_choices").fetchall())
        uses = "SELECT id, unnest(assignees) AS raw FROM patents WHERE seq > $1"
        changes |= db.execute(
            f"""SELECT raw, sum(change) AS net
                FROM (SELECT raw, 1 AS change FROM ({uses}) UNION ALL SELECT raw, -1 FROM name_uses WHERE {_CHANGED})
                GROUP BY raw HAVING net <> 0""",
            [seq],
        ).fetchall()
        db.execute(f"DELETE FROM name_uses WHERE {_CHANGED}", [seq])
        db.execute(f"INSERT INTO name_uses {uses}", [seq])
        _regroup(db, changes)
        db.execute("UPDATE analysed SET names = ?, rules = ?", [last_seq, RULES])


def _regroup(db: Connection, changes: dict[str, int]) -> None:
    """Group afresh the clusters that these spellings are in or could join. `changes` are in their documents."""
    from patentsys.analysis.grouping import Spelling, group, spelling

    if not changes:
        return
    spellings = {raw: spelling(raw, change) for raw, change in changes.items()}
    held = {}
    if db.execute("SELECT count(*) FROM assignee_names").fetchall()[0][0]:
        near = db.execute(
            """SELECT raw, documents, key, blocks, cluster, name FROM assignee_names WHERE cluster IN (
                   SELECT cluster FROM (SELECT cluster, unnest(blocks) AS block FROM assignee_names)
                   WHERE block IN (SELECT unnest(?::JSON::UINTEGER[])))""",
            [_json([block for one in spellings.values() for block in one.blocks])],
        )
        for raw, documents, key, blocks, cluster, name in near.fetchall():
            held[raw] = documents, cluster, name
            spellings[raw] = Spelling(raw, documents + changes.get(raw, 0), key, blocks)
    choices = dict(db.execute("SELECT raw, name FROM name_choices").fetchall())
    live = [one for one in spellings.values() if one.documents or one.raw in choices]
    placed = group(live, choices)
    new = [one for one in live if held.get(one.raw) != (one.documents, *placed[one.raw])]
    stale = (held.keys() - placed.keys()) | (held.keys() & {one.raw for one in new})
    db.execute(f"DELETE FROM assignee_names WHERE raw {_THESE}", [_json(stale)])
    shape = dict.fromkeys(("raw", "name", "key", "cluster"), "VARCHAR") | {"documents": "INT", "blocks": "UINTEGER[]"}
    for start in range(0, len(new), _STEP):
        rows = [one._asdict() | placed[one.raw]._asdict() for one in new[start : start + _STEP]]
        insert(db, "assignee_names", shape, rows)


def _choose(db: Connection, choices: dict[str, str]) -> None:
    db.execute(f"DELETE FROM name_choices WHERE raw {_THESE}", [_json(choices)])
    db.execute("INSERT INTO name_choices SELECT unnest(?), unnest(?)", [list(choices), list(choices.values())])
    _regroup(db, dict.fromkeys(choices, 0))


def _look_up(db: Connection, text: str) -> tuple[list[str], str]:
    """The spellings that the text means, and their group: that very spelling, or else a group's name, in any case."""
    for test in ("raw = $1", "name = $1", "lower(raw) = lower($1)", "lower(name) = lower($1)"):
        rows = db.execute(
            f"SELECT list(raw), name FROM assignee_names WHERE {test} AND name IS NOT NULL GROUP BY name ORDER BY name",
            [" ".join(text.split())],
        ).fetchall()
        if len(rows) > 1:
            raise UsageError(f"'{text}' could mean '{rows[0][1]}' or '{rows[1][1]}'. Write it exactly as it is listed.")
        if rows:
            return rows[0][0], rows[0][1]
    raise UsageError(f"No assignee is written '{text}'. `patentsys names TEXT` lists the names that contain a text.")


def _group(db: Connection, name: str) -> NameGroup:
    return NameGroup(*db.execute(_GROUPS.format("name = ?"), [name, None]).fetchall()[0])


def _json(values: Collection[object]) -> str:
    """One JSON text goes into DuckDB many times faster than a list."""
    return orjson.dumps(list(values)).decode()
