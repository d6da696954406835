"""A focused crawl over citations, by shark search.

A link inherits its parent's relevance, or from an irrelevant parent what that one inherited, each time with decay.
Its priority is that, scaled by how relevant its own text looks.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import mean

from patentsys.errors import PatentsysError
from patentsys.harvest.citations import Citations, citations
from patentsys.harvest.run import harvest
from patentsys.query.tree import Query
from patentsys.records import Number, Patent, cited_number, parse_number
from patentsys.search import matching
from patentsys.search.expansion import fix, prepare
from patentsys.search.ranking import rank
from patentsys.search.results import check_counts
from patentsys.search.similar import likeness
from patentsys.store.patents import citing, find, load
from patentsys.watch.trail import Link, Trail
from patentsys.workspace import Workspace

SEEDS = 20  # the crawl starts from this many matches
PROFILE = 100  # and this many say what is relevant
DECAY = 0.5
RELEVANT = 0.5
LONE_LIKENESS = 0.2  # the yardstick where there is only one match
LEAST = 0.1  # with less than this to pass on, a trail has gone cold
# Held documents cost no look-up, so only time bounds them: a few batches at the start, and one after each look-up.
FREE_BATCH, FIRST_BATCHES = 200, 5
_JUDGED_BY = "number", "title", "abstract"


@dataclass(frozen=True)
class Find:
    number: str
    title: str | None
    score: float
    reason: str


@dataclass(frozen=True)
class Followed:
    requests: int
    found: list[Find]  # relevant by their text, though no matches; best first
    waiting: int
    failures: dict[str, str]  # the status of each source that failed


def follow(
    workspace: Workspace, text: str, *, budget: int, sources: Sequence[str], expand: bool, without: Iterable[str]
) -> Followed:
    check_counts(budget=budget)
    query = prepare(workspace, text, expand=expand, without=without, online=True)
    if not matching.match_ids(workspace, query) and not workspace.settings.offline:
        fix(workspace, query)
        for outcome in harvest(workspace, query, sources=sources, fetch=PROFILE):
            if outcome.failed:
                workspace.reporter.note(f"{outcome.name}: {outcome.status}. {outcome.message}")
    best = [entry.id for entry in rank(workspace, query, PROFILE, matches_only=True).ranked]
    if not best:
        raise PatentsysError(f"The library has no match for {text} to start from.")
    with citations(workspace, sources) as offices:
        crawl = _Crawl(workspace, query, best, offices)
        crawl.run(budget)
        workspace.reporter.progress("Following citations", budget, budget)
    failures = {name: str(error.status) for name, error in offices.failures.items()}
    found = sorted(crawl.found.values(), key=lambda find: -find.score)
    return Followed(offices.asked, found, len(crawl.trail.waiting()), failures)


class _Crawl:
    def __init__(self, workspace: Workspace, query: Query, best: list[int], offices: Citations) -> None:
        self._workspace, self._query, self._best, self._offices = workspace, query, best, offices
        self._matches = set(matching.match_ids(workspace, query))
        known = matching.standing(workspace, query)
        self._barred, self._related = set(known.decided(False)), set(known.related)
        self._unsaved: list[tuple[int, float, str]] = []
        self._ids: dict[str, int | None] = {}  # by stem, of the links that wait for a visit; None if not held
        self._citers: dict[int, tuple[str, float]] = {}  # the number and relevance of held documents, by id
        self.found: dict[int, Find] = {}
        with workspace.store.read() as db:
            self.trail = Trail(db, query.topic)
            patents = list(load(db, best, _JUDGED_BY).values())
        # How alike one half of the best matches is to the other: as bare titles, and with their abstracts.
        self._usual = {
            whole: mean(likeness(workspace, best[::2], [_text(one, whole) for one in patents[1::2]]) or [0.0])
            for whole in (False, True)
        }
        for seed in patents[:SEEDS]:
            self.trail.offer_citing(seed.number, 1.0, 1.0, "a best match")

    def run(self, budget: int) -> None:
        workspace, offices = self._workspace, self._offices
        tried: set[tuple[str, str]] = set()  # a step that no source could answer waits for a later run
        for _ in range(FIRST_BATCHES - 1):
            self._visit_held()
        while True:
            self._visit_held()
            self._save()
            ready = (link for link in self._waiting() if link.visited or self._ids[link.stem] is None)
            link = next((link for link in ready if (link.stem, link.step) not in tried), None)
            if not link or offices.asked >= budget or offices.failures or workspace.settings.offline:
                return
            workspace.reporter.progress("Following citations", offices.asked, budget)
            tried.add((link.stem, link.step))
            self._look_up(link)

    def _look_up(self, link: Link) -> None:
        number = parse_number(link.number)
        if link.step == "citers":
            answer = self._offices.citing(number)
            citers = answer.patents if answer else []
            for citer, score in zip(citers, self._relevance(citers), strict=True):
                self._link_citer(link, citer.number, score)
                self._ids.pop(parse_number(citer.number).stem, None)
            if answer or not self._offices.failures:
                self.trail.change(link, step="text" if self._lacks_text(number) else "done")
        elif patent := self._offices.document(number):
            self._ids.pop(link.stem, None)  # it is held now, so the next round visits it
            if link.visited:
                self._link_cited(patent, _bequest(link))
                self.trail.change(link, step="done")

    def _lacks_text(self, number: Number) -> bool:
        """Whether nothing is held, or only a row of a list, which may not say what it cites."""
        with self._workspace.store.read() as db:
            return not any(patent.cited or patent.claims for patent in load(db, find(db, [number])[number]).values())

    def _waiting(self) -> list[Link]:
        """Best first. `_ids` then knows of each visit among them."""
        links = self.trail.waiting()
        new = {parse_number(link.number) for link in links if not link.visited and link.stem not in self._ids}
        if new:
            with self._workspace.store.read() as db:
                self._ids |= {number.stem: next(iter(ids), None) for number, ids in find(db, new).items()}
        return links

    def _visit_held(self) -> None:
        """Visit the best of the waiting documents that need no look-up."""
        links = [link for link in self._waiting() if not link.visited]
        visits = [(link, id) for link in links if (id := self._ids[link.stem]) is not None][:FREE_BATCH]
        if not visits:
            return
        with self._workspace.store.read() as db:
            patents = load(db, [id for _, id in visits], (*_JUDGED_BY, "claims", "cited"))
        promising = []
        for (link, id), likely in zip(visits, self._relevance([patents[id] for _, id in visits]), strict=True):
            patent = patents[id]
            score = 0.0 if id in self._barred else max(likely, RELEVANT * (id in self._matches))
            if score >= RELEVANT and id not in self._matches and id not in self._related:
                self._related.add(id)
                self._unsaved.append((id, score, link.reason))
                self.found[id] = Find(patent.number, patent.title, score, link.reason)
            over = id in self._barred or (
                link.step == "text" and bool(patent.cited or patent.claims or patent.abstract)
            )
            self.trail.change(link, number=patent.number, own=score, visited=True, step="done" if over else link.step)
            judged = replace(link, number=patent.number, own=score)
            if _bequest(judged) >= LEAST and id not in self._barred:
                self._link_cited(patent, _bequest(judged))
                promising.append(judged)
        self._link_held_citers(promising)

    def _link_cited(self, patent: Patent, inherited: float) -> None:
        for number in filter(cited_number, patent.cited):
            self.trail.offer_cited(number, inherited, f"cited by {patent.number}")

    def _link_held_citers(self, parents: list[Link]) -> None:
        numbers = [parse_number(parent.number) for parent in parents]
        with self._workspace.store.read() as db:
            citers = citing(db, numbers)
            unmet = sorted({id for ids in citers.values() for id in ids} - self._citers.keys())
            patents = load(db, unmet, _JUDGED_BY)
        scores = self._relevance(list(patents.values()))
        self._citers |= {id: (one.number, score) for (id, one), score in zip(patents.items(), scores, strict=True)}
        for parent, number in zip(parents, numbers, strict=True):
            for id in citers[number]:
                self._link_citer(parent, *self._citers[id])

    def _link_citer(self, parent: Link, number: str, score: float) -> None:
        self.trail.offer_citing(number, _bequest(parent), score, f"cites {parent.number}")

    def _relevance(self, patents: Sequence[Patent]) -> list[float]:
        """1 for a text that is as like the best matches as they are like each other."""
        scores = likeness(self._workspace, self._best, [_text(patent, True) for patent in patents])
        usual = (self._usual[bool(patent.abstract)] or LONE_LIKENESS for patent in patents)
        return [min(1.0, score / yardstick) for score, yardstick in zip(scores, usual, strict=True)]

    def _save(self) -> None:
        with self._workspace.store.write() as db:
            self.trail.save(db)
            if self._unsaved:
                columns = map(list, zip(*self._unsaved, strict=True))
                db.execute(
                    "INSERT INTO related SELECT ?, unnest(?), unnest(?), unnest(?)", [self._query.topic, *columns]
                )
        self._unsaved.clear()


def _bequest(link: Link) -> float:
    """What a document passes on: its relevance, or if it has none what it inherited, with decay."""
    return DECAY * (link.own if link.own and link.own >= RELEVANT else min(1.0, link.inherited))


def _text(patent: Patent, whole: bool) -> str:
    return f"{patent.title or ''} {(whole and patent.abstract) or ''}"
