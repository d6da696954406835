"""Single documents: by their numbers, and with their relatives."""

from collections.abc import Iterable
from dataclasses import dataclass

from patentsys.errors import BadRecord, PatentsysError, UsageError
from patentsys.records import Number, Patent, cited_number, parse_number
from patentsys.store.patents import citing, find, load
from patentsys.workspace import Workspace


class NotHeld(PatentsysError):
    """Some numbers name no document that could be had. `found` has the documents of the others."""

    def __init__(self, message: str, found: list[Patent]) -> None:
        super().__init__(message)
        self.found = found


@dataclass(frozen=True)
class Relatives:
    family: list[Patent]  # its other members
    cites: list[Patent]
    cites_not_held: list[str]
    cited_by: list[Patent]


def read_numbers(written: str | Iterable[str]) -> list[Number]:
    try:
        return list(dict.fromkeys(map(parse_number, [written] if isinstance(written, str) else written)))
    except BadRecord as error:
        raise UsageError(f"{error}.") from None


def held_ids(workspace: Workspace, written: str | Iterable[str]) -> list[int]:
    """The documents that these numbers mean, all of which the library must hold."""
    with workspace.store.read() as db:
        found = find(db, read_numbers(written))
    if missing := [str(number) for number, ids in found.items() if not ids]:
        raise NotHeld(f"The library does not hold {', '.join(missing)}. `patentsys show {missing[0]}` fetches it.", [])
    return list(dict.fromkeys(id for ids in found.values() for id in ids))


def show(workspace: Workspace, written: Iterable[str]) -> list[Patent]:
    """The documents in the order asked for. One is fetched if it is not held, or held as a bare row of a list."""
    numbers = read_numbers(written)
    held = _read(workspace, numbers)
    wanted = [number for number in numbers if not held[number] or not all(map(_has_text, held[number]))]
    if wanted and not workspace.settings.offline:
        from patentsys.harvest.documents import fetch_documents

        fetch_documents(workspace, [str(number) for number in wanted])
        held = _read(workspace, numbers)
    patents = list({patent.number: patent for found in held.values() for patent in found}.values())
    if missing := [str(number) for number in numbers if not held[number]]:
        cause = "--offline forbids fetching" if workspace.settings.offline else "no source gave it"
        raise NotHeld(f"The library does not hold {', '.join(missing)}, and {cause}.", patents)
    return patents


def relatives(workspace: Workspace, patent: Patent) -> Relatives:
    """What the library holds of a document's family and of its citations in both directions."""
    own = parse_number(patent.number)
    cited = {written: cited_number(written) for written in patent.cited}
    with workspace.store.read() as db:
        family = db.execute("SELECT id FROM patents WHERE family = ? AND number != ?", [patent.family, patent.number])
        members = [id for (id,) in family.fetchall()]
        held = find(db, filter(None, cited.values()))
        groups = members, [id for ids in held.values() for id in ids], citing(db, [own])[own]
        patents = load(db, [id for group in groups for id in group])
    kin, cites, cited_by = (sorted((patents[id] for id in set(group)), key=_by_date) for group in groups)
    return Relatives(kin, cites, [text for text, number in cited.items() if not number or not held[number]], cited_by)


def _read(workspace: Workspace, numbers: list[Number]) -> dict[Number, list[Patent]]:
    with workspace.store.read() as db:
        found = find(db, numbers)
        patents = load(db, [id for ids in found.values() for id in ids])
    return {number: [patents[id] for id in ids] for number, ids in found.items()}


def _has_text(patent: Patent) -> bool:
    return bool(patent.abstract or patent.claims)


def _by_date(patent: Patent) -> tuple[str, str]:
    return str(patent.published), patent.number
