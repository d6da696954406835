"""What a query has become: its added terms, what each source is sent, and the classes that go with it."""

from collections.abc import Iterable
from dataclasses import dataclass

from patentsys.query.classes import class_names
from patentsys.query.concepts import Typed, phrase_key, text_key
from patentsys.query.lexicon import Lexicon
from patentsys.query.synonyms import Synonyms
from patentsys.query.tree import Phrase, Query, walk, wanted_phrases
from patentsys.search.abbreviations import count
from patentsys.search.expansion import prepare
from patentsys.sources.registry import translations
from patentsys.store.database import AMONG
from patentsys.workspace import Workspace

_SUGGESTED = 5
_COMMON_GROUPS = f"""
    SELECT code, count(*) AS matches
    FROM (SELECT unnest(list_distinct([split_part(code, '/', 1) FOR code IN cpc])) AS code
          FROM patents WHERE id {AMONG})
    GROUP BY code ORDER BY matches DESC, code
"""


@dataclass(frozen=True)
class CountedTerm:
    term: str
    of: str
    origin: str
    hits: int  # documents in the library that have the term


@dataclass(frozen=True)
class SuggestedClass:
    code: str
    name: str | None
    origin: str
    matches: int | None  # the library's matches that carry it; None for the thesaurus's suggestions


@dataclass(frozen=True)
class Expansion:
    terms: list[CountedTerm]
    queries: dict[str, str]
    classes: list[SuggestedClass]


def explain(workspace: Workspace, text: str, *, expand: bool, without: Iterable[str], refresh: bool) -> Expansion:
    query = prepare(workspace, text, expand=expand, without=without, refresh=refresh, online=True)
    phrases = {phrase_key(node.words): node for node in walk(query.tree) if isinstance(node, Phrase)}
    terms = [CountedTerm(t.term, t.of, t.origin, count(workspace, phrases[text_key(t.term)])) for t in query.terms]
    return Expansion(terms, translations(workspace.settings, query.tree), _classes(workspace, query))


def _classes(workspace: Workspace, query: Query) -> list[SuggestedClass]:
    ids = workspace.index.ids(query.tree)
    with workspace.store.read() as db:
        groups = db.execute(_COMMON_GROUPS, [ids]).fetchmany(_SUGGESTED)
    wanted = {phrase_key(phrase.words) for phrase in wanted_phrases(query.tree)}
    concepts = dict.fromkeys(Typed.of(term.of) for term in query.terms if text_key(term.of) in wanted)
    with Lexicon(workspace.settings.home) as lexicon:
        listed = dict.fromkeys(code for concept in concepts for code in Synonyms(lexicon).classes(concept))
    found = [*((code, "thesaurus", None) for code in listed), *((code, "library", n) for code, n in groups)]
    names = class_names(workspace.settings.home, [part for code, _, _ in found for part in (code, code[:4])])
    return [SuggestedClass(code, names.get(code) or names.get(code[:4]), origin, n) for code, origin, n in found]
