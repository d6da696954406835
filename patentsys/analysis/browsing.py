"""The documents behind a selection's counts: a page of them, or one with all that surrounds it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from patentsys.analysis.dashboard import selected_ids
from patentsys.analysis.facet import distinct
from patentsys.analysis.landscape import LEVELS, at_level
from patentsys.analysis.selection import Selection
from patentsys.analysis.view import move_notes, open_view
from patentsys.harvest.run import Outcome
from patentsys.query.classes import class_names
from patentsys.query.tree import Query, Term, TextField
from patentsys.records import Patent
from patentsys.search import highlight
from patentsys.search.documents import Relatives, read_numbers, relatives
from patentsys.search.expansion import prepare
from patentsys.search.matching import standing
from patentsys.search.ranking import Ranked, one_opening, rank
from patentsys.search.results import check_counts
from patentsys.store.database import AMONG
from patentsys.store.patents import find, load
from patentsys.workspace import Workspace

_EXCERPT = 280  # characters


@dataclass(frozen=True)
class Found:
    """A document as a query sees it."""

    patent: Patent
    query: Query | None
    judgement: bool | None

    def marked(self, text: str, field: TextField) -> list[tuple[str, bool]]:
        """The text in pieces, each with whether the query asks for it."""
        return highlight.pieces(text, self.query.tree, field) if self.query else [(text, False)]

    def excerpt(self) -> list[tuple[str, bool]]:
        """A few lines around the first of the query's words in the abstract or else a claim, or just their start."""
        texts: list[tuple[str, TextField]] = [(self.patent.abstract, "abstract")] if self.patent.abstract else []
        texts += [(claim, "claims") for claim in self.patent.claims]
        if not texts:
            return []
        hits = (
            (text, field, start)
            for text, field in texts
            for start, _ in (highlight.spans(text, self.query.tree, field) if self.query else ())
        )
        text, field, hit = next(hits, (*texts[0], 0))
        start = text.rfind(" ", hit - 80, hit - 40) + 1 or hit if hit > _EXCERPT - 80 else 0
        end = start + _EXCERPT
        end = len(text) if end >= len(text) else max(text.rfind(" ", end - 30, end), 0) or end
        return self.marked("… " * (start > 0) + text[start:end] + " …" * (end < len(text)), field)


@dataclass(frozen=True)
class Entry(Found):
    match: bool  # False for a related document
    others: list[str]  # the numbers of the rest of its family, if it stands for them


@dataclass(frozen=True)
class Document(Found):
    relatives: Relatives
    class_names: dict[str, str]  # by subclass


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    more: bool  # whether another page follows
    set_aside: list[list[Patent]]  # judged irrelevant, the latest first: by family, or each alone


@dataclass(frozen=True)
class Overview:
    """What heads any page about a selection."""

    documents: int
    families: int
    terms: Sequence[Term]
    sources: Sequence[Outcome]
    complete: bool
    coverage: str
    empty: bool  # the library holds nothing at all
    classes: dict[str, str | None]  # the narrowest CPC class among the filters, after those above it, with names
    moves: list[str]  # notes of where that class has moved


def overview(workspace: Workspace, selection: Selection) -> Overview:
    view = open_view(workspace, selection, ())
    families, held = view.landscape.families[view.documents], view.coverage
    narrowest = sorted(selection.values("cpc"), key=len)[-1:]
    trail = [above for code in narrowest for level in LEVELS if (above := at_level(code, level))]
    names = class_names(workspace.settings.home, trail)
    return Overview(
        documents=len(families),
        families=len(distinct(families)),
        terms=view.query.terms if view.query else (),
        sources=held.asked,
        complete=held.complete,
        coverage=held.sentence,
        empty=not len(families) and _is_empty(workspace),
        classes={code: names.get(code) for code in trail},
        moves=move_notes(narrowest),
    )


def browse(workspace: Workspace, selection: Selection, limit: int, offset: int, matches_only: bool) -> Listing:
    check_counts(limit=limit, offset=offset)
    within = selected_ids(workspace, selection) if selection.filters else None
    with one_opening(workspace) if selection.text else workspace.store.read():
        return _listing(workspace, selection, within, limit, offset, matches_only)


def _listing(
    workspace: Workspace, selection: Selection, within: list[int] | None, limit: int, offset: int, matches_only: bool
) -> Listing:
    query, by_family = _query(workspace, selection), selection.count == "families"
    wanted = offset + limit + 1
    depth = wanted * (4 if by_family else 1)
    while True:
        if query:
            ranked = rank(workspace, query, depth, within=within, matches_only=matches_only).ranked
        else:
            ranked = _newest(workspace, depth, within)
        leaders = _best_of_each_family(workspace, ranked) if by_family else ranked
        if len(leaders) >= wanted or len(ranked) < depth:
            break
        depth *= 4
    page = leaders[offset : offset + limit]
    judged = standing(workspace, query).judged if query else {}
    aside = [id for id, relevant in judged.items() if not relevant][::-1]
    with workspace.store.read() as db:
        patents = load(db, [entry.id for entry in page] + aside)
        members = db.execute(
            """SELECT family, list(number ORDER BY published, number) FROM patents
               WHERE family IN (SELECT unnest(?::VARCHAR[])) GROUP BY family""",
            [[patent.family for patent in patents.values() if by_family]],
        )
        families = dict(members.fetchall())
    entries = [
        Entry(
            patent,
            query,
            judged.get(id),
            match,
            [n for n in families.get(patent.family, ()) if n != patent.number],
        )
        for id, _, match in page
        if (patent := patents.get(id))
    ]
    set_aside: dict[str, list[Patent]] = {}
    for one in (patents[id] for id in aside if id in patents):
        set_aside.setdefault((by_family and one.family) or one.number, []).append(one)
    return Listing(entries, len(leaders) >= wanted, list(set_aside.values()))


def documents(workspace: Workspace, number: str, selection: Selection) -> list[Document]:
    query = _query(workspace, selection)
    judged = standing(workspace, query).judged if query else {}
    with workspace.store.read() as db:
        (ids,) = find(db, read_numbers(number)).values()
        patents = load(db, ids)
        kin = {id: relatives(workspace, one) for id, one in patents.items()}
    names = class_names(workspace.settings.home, {code[:4] for one in patents.values() for code in one.cpc + one.ipc})
    return [Document(one, query, judged.get(id), kin[id], names) for id, one in patents.items()]


def _query(workspace: Workspace, chosen: Selection) -> Query | None:
    return prepare(workspace, chosen.text, expand=chosen.expand, without=chosen.without) if chosen.text else None


def _is_empty(workspace: Workspace) -> bool:
    with workspace.store.read() as db:
        return not db.execute("SELECT id FROM patents LIMIT 1").fetchall()


def _newest(workspace: Workspace, limit: int, within: Collection[int] | None) -> list[Ranked]:
    where, values = ("true", []) if within is None else (f"id {AMONG}", [list(within)])
    with workspace.store.read() as db:
        rows = db.execute(f"SELECT id FROM patents WHERE {where} ORDER BY published DESC, id LIMIT ?", [*values, limit])
        return [Ranked(id, 0, True) for (id,) in rows.fetchall()]


def _best_of_each_family(workspace: Workspace, ranked: Sequence[Ranked]) -> list[Ranked]:
    """A family that has a match goes by its best match, even if a related member stands higher."""
    with workspace.store.read() as db:
        rows = db.execute(f"SELECT id, family FROM patents WHERE id {AMONG}", [[entry.id for entry in ranked]])
        families = dict(rows.fetchall())
    best: dict[object, Ranked] = {}
    for entry in ranked:
        family = families.get(entry.id) or entry.id
        if family not in best or entry.match > best[family].match:
            best[family] = entry
    return list(best.values())
