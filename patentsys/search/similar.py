"""Prior art: the documents most like a given one, or like a paragraph. Nothing leaves the machine."""

from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np
import tantivy

from patentsys.errors import BadRecord, UsageError
from patentsys.query.tree import Dates
from patentsys.query.values import read_dates
from patentsys.query.words import terms
from patentsys.records import parse_number
from patentsys.search.documents import held_ids
from patentsys.search.gists import Floats, Gists, highest
from patentsys.search.meaning import open_meaning
from patentsys.search.ranking import Ranked, one_opening
from patentsys.search.results import Result, check_counts, read_results, shared_words
from patentsys.store.database import AMONG
from patentsys.store.gist import gist, summary
from patentsys.store.patents import load
from patentsys.store.translate import resembling, restricted, translate
from patentsys.workspace import Workspace

_CANDIDATES = 1000
_STEMS = 60
_CLOSEST = 10  # what these have in common tells the subject from the turn of phrase
_FEEDBACK = 0.5
_MEANING = 0.4


def similar(workspace: Workspace, subject: str, *, limit: int = 20, before: date | str | None = None) -> list[Result]:
    """`subject` is a held document's number, whose own family is left out, or any text."""
    check_counts(limit=limit)
    earlier = None if before is None else translate(Dates("published", None, _day_before(before)))
    with one_opening(workspace):
        return _most_like(workspace, subject, limit, earlier)


def _most_like(workspace: Workspace, subject: str, limit: int, earlier: tantivy.Query | None) -> list[Result]:
    view = workspace.index.view()
    own_gist, text, family = _described(workspace, subject)
    outside = b"" if family else own_gist

    def allowed(candidates: tantivy.Query) -> tantivy.Query:
        return restricted(candidates, earlier, barred=family)

    count = max(limit, _CANDIDATES)
    themes = Gists(view, [own_gist], outside).telling(np.ones(1), _STEMS)
    ids = set(view.best(allowed(resembling(themes)), count))
    meaning = open_meaning(workspace) if text else None
    aim = meaning.embed([text]) if meaning else None
    if meaning and aim is not None:
        ids.update(meaning.nearest(aim, _CANDIDATES, allowed))
    entries = view.entries(ids)
    if not entries:
        return []
    gists = Gists(view, [own_gist, *(entry.gist for entry in entries.values())], outside)
    scores = _closeness(gists, np.arange(gists.size) == 0)[1:]
    if meaning and aim is not None:
        vectors, held = meaning.held(entries)
        scores = (1 - _MEANING) * scores + _MEANING * _completed(np.maximum(vectors @ aim, 0), held, scores)
    closest = np.zeros(gists.size)
    closest[1:][highest(scores, _CLOSEST)] = scores[highest(scores, _CLOSEST)]
    scores = (scores + _FEEDBACK * _closeness(gists, closest)[1:]) / (1 + _FEEDBACK)
    found = list(entries)
    results = read_results(workspace, [Ranked(found[at], float(scores[at]), False) for at in highest(scores, limit)])
    for result in results.values():
        result.why = shared_words(result, themes)
    return list(results.values())


def likeness(workspace: Workspace, seed_ids: Sequence[int], texts: Sequence[str]) -> list[float]:
    """How close, from 0 to 1, the text of each held document is to these taken together."""
    view = workspace.index.view()
    seeds = [entry.gist for entry in view.entries(seed_ids).values()]
    gists = Gists(view, [*seeds, *(gist([], terms(text)) for text in texts)])
    return _closeness(gists, np.arange(gists.size) < len(seeds))[len(seeds) :].tolist()  # type: ignore[no-any-return]


def _closeness(gists: Gists, weights: np.ndarray) -> Floats:
    centre = gists.centre(weights)
    return gists.closeness(centre / (np.linalg.norm(centre) or 1))


def _completed(cosines: Floats, held: np.ndarray, in_words: Floats) -> Floats:
    """A document with no vector gets the cosine of those that are as close in words."""
    if not held.any():
        return in_words
    return np.where(held, cosines, np.interp(in_words, np.sort(in_words[held]), np.sort(cosines[held])))


def _described(workspace: Workspace, subject: str) -> tuple[bytes, str, list[int]]:
    """The subject's gist, its text and the ids of its family."""
    if not _is_number(subject):
        if not (made := gist([], terms(subject))):
            raise UsageError("The text has no words that say what it is about.")
        return made, subject, []
    ids = held_ids(workspace, subject)
    with workspace.store.read() as db:
        patents = load(db, ids, ("number", "title", "abstract", "claims")).values()
        texts = [summary(patent.title, patent.abstract, patent.claims) for patent in patents]
        family = db.execute(
            f"""SELECT id FROM patents
               WHERE family IN (SELECT family FROM patents WHERE id {AMONG})""",
            [ids],
        ).fetchall()
    made = b"".join(entry.gist for entry in workspace.index.view().entries(ids).values())
    if not made:
        raise UsageError(f"The library holds no text of {subject}. `patentsys show` fetches it.")
    return made, max(texts, key=len), [*ids, *(id for (id,) in family)]


def _is_number(subject: str) -> bool:
    """With few digits it is more likely a name, such as CD19 or LED 5050."""
    try:
        parse_number(subject)
    except BadRecord:
        return False
    return sum(map(str.isdigit, subject)) >= 5


def _day_before(before: date | str) -> date:
    try:
        first = read_dates("published", str(before)[:10] if isinstance(before, date) else f"{before}..").start
    except ValueError:
        first = None
    if not first:
        raise UsageError(f"'{before}' is not a date such as 2020, 2020-03 or 2020-03-15.")
    return first - timedelta(days=1)
