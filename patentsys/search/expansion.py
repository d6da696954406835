"""Query text made ready to send and to match."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path

from patentsys.query.classes import class_moves, overlap
from patentsys.query.concepts import Run, Typed, is_filler, phrase_key, segments, spans, stretches, text_key
from patentsys.query.dbpedia import DBpedia
from patentsys.query.expander import Expander
from patentsys.query.lexicon import Lexicon
from patentsys.query.parser import Parser
from patentsys.query.synonyms import Synonyms
from patentsys.query.syntax import read_syntax
from patentsys.query.tree import And, Code, Concept, Near, Node, Not, Or, Phrase, Query, from_json, to_json, walk
from patentsys.query.tree import wanted_phrases as phrases_of
from patentsys.search.abbreviations import defined_terms
from patentsys.store.database import Store
from patentsys.workspace import Workspace


def prepare(
    workspace: Workspace,
    text: str,
    *,
    expand: bool = True,
    without: Iterable[str] = (),
    refresh: bool = False,
    online: bool = False,
) -> Query:
    """Parse and expand `text`. A fixed expansion stands until `refresh`. Only with `online` is DBpedia asked."""
    settings = workspace.settings
    syntax = read_syntax(text, _parser_cache(settings.home))
    unwanted = {text_key(term): term for term in ([without] if isinstance(without, str) else without)}
    runs: list[Run] = []
    with Lexicon(settings.home) as lexicon:
        synonyms = Synonyms(lexicon)

        def as_typed(run: Run) -> list[Node]:
            """For the query's identity, which must not depend on how words in a row divide into known phrases."""
            runs.append(run)
            parts = stretches(run, synonyms.knows)
            # NOT and NEAR take one copy and leave the other, which tells `NOT a b` from `NOT (a b)`.
            return [part.concept(run.fields) for part in parts for _ in range(2 if " " in part.text else 1)]

        def as_concepts(run: Run) -> list[Node]:
            return [part.concept(run.fields) for part in segments(run, synonyms.knows)]

        def parse(concepts: Callable[[Run], list[Node]]) -> Node:
            return Parser(text, concepts, settings.descriptions).parse(syntax)

        parser = Parser(text, as_concepts, settings.descriptions)
        plain, typed = parser.parse(syntax), parse(as_typed)
        concepts = [concept for run in runs for concept in segments(run, synonyms.knows)]
        capitals = [concept.words for concept in concepts if synonyms.means_abbreviation(concept)]
        topic = _digest(_outline(typed, exact=False), capitals)
        tied = sorted({word.keys[0] for run in runs for word in run.typed if len(word.words) > 1})  # H.264, not H 264
        key = _digest(_outline(typed, exact=True), capitals, tied, expand, sorted(unwanted) if expand else [])

        if not refresh and (fixed := _fixed(workspace, key)):
            query = replace(fixed, text=text)
        elif not expand:
            query = Query(text, topic, key, plain)
        else:
            synonyms.context = {term for phrase in phrases_of(plain) for term in phrase_key(phrase.words).split()}
            synonyms.mined = partial(defined_terms, workspace, lexicon.wordnet)
            synonyms.pages = DBpedia(settings, workspace.reporter).pages(
                _worth_asking(runs, synonyms), ask=online and not settings.offline, refresh=refresh
            )
            expander = Expander(synonyms, len(concepts), unwanted)
            tree = parse(expander.concepts)
            query = Query(text, topic, key, tree, tuple(dict.fromkeys(expander.terms)), expander.notes)
    for line in dict.fromkeys([*parser.notes, *_move_notes(plain), *query.notes]):
        workspace.reporter.note(line)
    return query


def fix(workspace: Workspace, query: Query) -> None:
    """Keep this expansion for the query from now on, so that caching, resuming and counting agree."""
    if _fixed(workspace, query.key) != replace(query, text=""):
        with workspace.store.write() as db:
            db.execute("DELETE FROM expansions WHERE query = ?", [query.key])
            stored = json.dumps(to_json(replace(query, text="")))
            db.execute("INSERT INTO expansions VALUES (?, ?)", [query.key, stored])


def _fixed(workspace: Workspace, key: str) -> Query | None:
    return _stored(workspace.store, tuple(workspace.store.stamp()), key)


@lru_cache(maxsize=64)
def _stored(store: Store, stamp: object, key: str) -> Query | None:
    """Opening DuckDB costs more than the rest of `prepare`, so an answer is kept until the next write."""
    with store.read() as db:
        row = db.execute("SELECT expansion FROM expansions WHERE query = ?", [key]).fetchone()
    return from_json(json.loads(row[0])) if row else None


def _parser_cache(home: Path) -> Path:
    with suppress(OSError):  # the store says what is wrong with a home
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        (home / "cache").mkdir(exist_ok=True)
    return home / "cache" / "parser"


def _worth_asking(runs: list[Run], synonyms: Synonyms) -> Iterator[Typed]:
    """The concepts as we know them, then the phrases that only DBpedia might know. Names are never sent."""
    plain = [run for run in runs if not run.is_name]
    for run in plain:
        yield from (concept for concept in segments(run, synonyms.knows) if not concept.is_prefix)
    for run in plain:
        for start, end, phrase in spans(run):
            if end - start <= 4 and not is_filler(run.typed[start].text) and not is_filler(run.typed[end - 1].text):
                yield phrase


def _move_notes(tree: Node) -> Iterator[str]:
    codes = [node.value for node in walk(tree) if isinstance(node, Code) and node.field == "cpc"]
    for code in codes:
        moves = {
            end: move
            for move in class_moves(code)
            for end in (move.old, move.new)
            if not any(overlap(end, asked) for asked in codes)
        }
        if moves:
            what = (
                "; ".join(map(str, moves.values()))
                if len(moves) <= 2
                else f"Parts of CPC {code.rstrip('/')} have moved"
            )
            yield f"{what}. Documents may also be under {' or '.join(f'cpc:{other}' for other in moves)}."


def _outline(node: Node, *, exact: bool) -> object:
    """A tree without what makes no difference to it: plurals and the order of clauses. Unless `exact`, hyphens too."""
    match node:
        case Phrase(words, fields, quoted):
            return phrase_key(words), fields, quoted
        case Concept(phrases):
            return [_outline(phrase, exact=exact) for phrase in (phrases if exact else phrases[:1])]
        case And(parts) | Or(parts):
            return type(node).__name__, sorted(json.dumps(_outline(part, exact=exact)) for part in parts)
        case Near(left, right, distance):
            return "Near", _outline(left, exact=exact), _outline(right, exact=exact), distance
        case Not(part):
            return "Not", _outline(part, exact=exact)
    return to_json(node)


def _digest(*parts: object) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:24]
