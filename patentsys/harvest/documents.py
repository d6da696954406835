"""The text of documents, by their numbers. No source is asked twice for the same one."""

from collections.abc import Iterable, Sequence

from patentsys.harvest.ledger import FRESH, now
from patentsys.harvest.run import Outcome
from patentsys.records import Number, parse_number
from patentsys.sources import registry
from patentsys.store.database import AMONG, Connection
from patentsys.store.patents import find
from patentsys.workspace import Workspace

_THESE = "IN (SELECT unnest(?::VARCHAR[]))"


def fetch_documents(workspace: Workspace, numbers: Iterable[str], *, sources: Sequence[str] = ()) -> list[Outcome]:
    """Fetch the documents that are not held or lack their claims. Gives an outcome for each source that was asked.

    Each source is asked for what those before it did not give. With none named, Google Patents comes last.
    A source's failure is noted, and never raised.
    """
    names = registry.for_documents(workspace.settings, sources)
    if workspace.settings.offline:
        return []
    with workspace.store.read() as db:
        wanted = _lacking(db, list(map(parse_number, numbers)), workspace.settings.descriptions)
        asked = db.execute(
            f"SELECT number, source, link, state, asked > ? FROM texts WHERE number {_THESE} ORDER BY failures",
            [now() - FRESH, wanted],
        ).fetchall()
    enough = ("described",) if workspace.settings.descriptions else ("held", "described")
    done = {number for number, _, _, state, _ in asked if state in enough}
    absent = {(source, number) for number, source, _, state, lately in asked if state == "absent" and lately}
    links = {(source, number): link for number, source, link, _, _ in asked}
    # Those that have failed before come last, so that they hold up no others.
    last = {number: place for place, (number, _, _, state, _) in enumerate(asked, 1) if state == "waiting"}
    wanted = sorted((number for number in wanted if number not in done), key=lambda number: last.get(number, 0))
    outcomes = []
    for name in names:
        if due := {number: links.get((name, number)) for number in wanted if (name, number) not in absent}:
            outcome, given = _ask(workspace, name, due)
            outcomes += [outcome] if outcome else []
            wanted = [number for number in wanted if number not in given]
    if outcomes:
        workspace.index.catch_up()
    return outcomes


def _lacking(db: Connection, numbers: list[Number], descriptions: bool) -> list[str]:
    """A held document is asked for under its own number, which has the right kind code."""
    found = find(db, numbers)
    rows = db.execute(
        f"""SELECT id, number FROM patents
           WHERE id {AMONG} AND (claims = [] OR (? AND description ISNULL))""",
        [[id for ids in found.values() for id in ids], descriptions],
    )
    lacking = dict(rows.fetchall())
    spelled = ([lacking[id] for id in ids if id in lacking] if ids else [str(number)] for number, ids in found.items())
    return list(dict.fromkeys(number for group in spelled for number in group))


def _ask(workspace: Workspace, name: str, links: dict[str, str | None]) -> tuple[Outcome | None, set[str]]:
    from patentsys.harvest.texts import fetch_texts
    from patentsys.harvest.threads import opened, side_by_side

    with opened(workspace, [name]) as sources:
        own = {number: link for number, link in links.items() if sources[0].may_hold(parse_number(number))}
        if not own:
            return None, set()
        (texts,) = side_by_side(sources, lambda source: fetch_texts(workspace, source, own))
    if failure := texts.failure:
        workspace.reporter.note(f"{name}: {failure.status}. {failure}")
        return Outcome(name, failure.status, len(own), len(texts.given), str(failure)), texts.given
    return Outcome(name, "ok", len(own), len(texts.given), complete=len(own) == len(texts.given)), texts.given
