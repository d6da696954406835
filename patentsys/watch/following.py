"""A focused crawl over citations, by shark search.

A link's priority is part inherited and part its own. It inherits its parent's relevance, or from an irrelevant
parent what that one inherited, each time with decay. Its own part is how relevant its text looks.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from patentsys.errors import PatentsysError
from patentsys.harvest.citations import Citations, citations
from patentsys.harvest.run import harvest
from patentsys.query.tree import Query
from patentsys.records import Patent, cited_number, parse_number
from patentsys.search import matching
from patentsys.search.expansion import fix, prepare
from patentsys.search.ranking import rank
from patentsys.search.results import check_counts
from patentsys.search.similar import likeness
from patentsys.store.patents import citing, find, load
from patentsys.watch.trail import Link, Trail
from patentsys.workspace import Workspace

SEEDS = 20
DECAY = 0.5
INHERITED_SHARE = 0.5
RELEVANT = 0.3  # of the likeness that the seeds have to each other
LEAST = 0.05  # a link of less priority is not worth a look-up
FREE_BATCH, FREE_ROUNDS = 200, 5  # held documents cost no look-up, so only time bounds them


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
        for outcome in harvest(workspace, query, sources=sources, fetch=SEEDS):
            if outcome.failed:
                workspace.reporter.note(f"{outcome.name}: {outcome.status}. {outcome.message}")
    seeds = [entry.id for entry in rank(workspace, query, SEEDS, matches_only=True).ranked]
    if not seeds:
        raise PatentsysError(f"The library has no match for {text} to start from.")
    with citations(workspace, sources) as offices:
        crawl = _Crawl(workspace, query, seeds, offices)
        crawl.run(budget)
        workspace.reporter.progress("Following citations", budget, budget)
    failures = {name: str(error.status) for name, error in offices.failures.items()}
    found = sorted(crawl.found.values(), key=lambda find: -find.score)
    return Followed(offices.asked, found, len(crawl.trail.waiting()), failures)


class _Crawl:
    def __init__(self, workspace: Workspace, query: Query, seeds: list[int], offices: Citations) -> None:
        self._workspace, self._query, self._seeds, self._offices = workspace, query, seeds, offices
        self._matches = set(matching.match_ids(workspace, query))
        known = matching.standing(workspace, query)
        self._barred, self._related = set(known.decided(False)), set(known.related)
        self._unsaved: list[tuple[int, float, str]] = []
        self.found: dict[int, Find] = {}
        with workspace.store.read() as db:
            self.trail = Trail(db, query.topic)
            best = list(load(db, seeds).values())
        # A bare title looks less alike than a title with its abstract, so each has its own yardstick.
        self._usual = {
            whole: median(likeness(workspace, seeds, [_text(seed, whole) for seed in best])) for whole in (False, True)
        }
        self.trail.offer(Link("read", seed.number, 1.0, 1.0, "a best match") for seed in best)

    def run(self, budget: int) -> None:
        passed_over: set[tuple[str, str]] = set()  # no source could answer now; a later run tries again
        while True:
            for _ in range(FREE_ROUNDS):
                if not self._read_held():
                    break
            self._save()
            links = [link for link in self.trail.waiting() if (link.step, link.number) not in passed_over]
            if not links or self._offices.asked >= budget or self._offices.failures or self._workspace.settings.offline:
                return
            self._workspace.reporter.progress("Following citations", self._offices.asked, budget)
            if not self._look_up(links[0]):
                passed_over.add((links[0].step, links[0].number))

    def _look_up(self, link: Link) -> bool:
        number = parse_number(link.number)
        if link.step == "read":
            if answer := self._offices.document(number):
                self._visit(self._held([link]))
            return bool(answer)
        if citers := self._offices.citing(number):
            self._link([(link.inherited, f"cites {link.number}", patent) for patent in citers.patents])
            self.trail.finish(link)
        return bool(citers)

    def _read_held(self) -> bool:
        """Visit the best of the waiting documents that need no look-up. Gives whether there were any."""
        held = self._held([link for link in self.trail.waiting() if link.step == "read"])
        ready = [(link, id, patent) for link, id, patent in held if patent.cited or patent.abstract or patent.claims]
        self._visit(ready[:FREE_BATCH])
        return bool(ready)

    def _held(self, links: list[Link]) -> list[tuple[Link, int, Patent]]:
        numbers = {link: parse_number(link.number) for link in links}
        with self._workspace.store.read() as db:
            ids = find(db, numbers.values())
            pairs = [(link, id) for link, number in numbers.items() for id in ids[number]][: FREE_BATCH * FREE_ROUNDS]
            patents = load(db, [id for _, id in pairs])
        return [(link, id, patents[id]) for link, id in pairs]

    def _visit(self, visits: list[tuple[Link, int, Patent]]) -> None:
        if not visits:
            return
        numbers = [parse_number(patent.number) for _, _, patent in visits]
        with self._workspace.store.read() as db:
            citer_ids = citing(db, numbers)
            citers = load(db, [id for ids in citer_ids.values() for id in ids])
        children: list[tuple[float, str, Patent]] = []
        scores = self._relevance([patent for _, _, patent in visits])
        for (link, id, patent), number, likely in zip(visits, numbers, scores, strict=True):
            self.trail.finish(link)
            score = 0.0 if id in self._barred else max(likely, RELEVANT * (id in self._matches))
            if score >= RELEVANT and id not in self._matches and id not in self._related:
                self._related.add(id)
                self._unsaved.append((id, score, link.reason))
                self.found[id] = Find(patent.number, patent.title, score, link.reason)
            inherited = DECAY * (score if score >= RELEVANT else link.inherited)
            if (priority := _priority(inherited, score)) >= LEAST:
                self.trail.offer([Link("citers", patent.number, priority, inherited, link.reason)])
                children += [
                    (inherited, f"cited by {patent.number}", Patent(n)) for n in patent.cited if cited_number(n)
                ]
                children += [(inherited, f"cites {patent.number}", citers[citer]) for citer in citer_ids[number]]
        self._link(children)

    def _link(self, children: list[tuple[float, str, Patent]]) -> None:
        """A bare number has no text of its own, so all its priority is inherited."""
        scores = self._relevance([patent for _, _, patent in children])
        links = (
            Link("read", patent.number, _priority(inherited, score if patent.title else inherited), inherited, reason)
            for (inherited, reason, patent), score in zip(children, scores, strict=True)
        )
        self.trail.offer(link for link in links if link.priority >= LEAST)

    def _relevance(self, patents: list[Patent]) -> list[float]:
        scores = likeness(self._workspace, self._seeds, [_text(patent, True) for patent in patents])
        usual = (self._usual[bool(patent.abstract)] or 1.0 for patent in patents)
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


def _priority(inherited: float, own: float) -> float:
    return INHERITED_SHARE * inherited + (1 - INHERITED_SHARE) * own


def _text(patent: Patent, whole: bool) -> str:
    return f"{patent.title or ''} {(whole and patent.abstract) or ''}"
