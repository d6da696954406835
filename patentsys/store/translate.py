"""The fields of the index, and a query tree as a query over them."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from itertools import product
from typing import get_args

from tantivy import FieldType, Occur, Query, Schema, SchemaBuilder

from patentsys.errors import QueryError
from patentsys.query.tree import And, Code, Concept, DateField, Dates, Near, Node, Not, Or, Phrase, TextField
from patentsys.query.tree import wanted_phrases as phrases_of
from patentsys.query.words import prefix_terms, singular
from patentsys.records import parse_number

_WEIGHTS = {"title": 2.0, "abstract": 1.0, "claims": 0.5, "description": 0.25}


def _schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_integer_field("id", indexed=True, fast=True)
    for name in get_args(TextField):  # the text arrives as terms, so that `words` alone says what a word is
        builder.add_text_field(name, tokenizer_name="whitespace")
    for name in ("cpc", "ipc", "office", "number"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("stems", tokenizer_name="whitespace", index_option="freq")
    builder.add_bytes_field("gist", stored=True, indexed=False)
    for name in (*get_args(DateField), "recency", "digest"):
        builder.add_integer_field(name, fast=True)
    return builder.build()


SCHEMA = _schema()


def translate(node: Node) -> Query:
    """Scores are BM25, in which a concept counts once: by the synonym that scores best."""
    match node:
        case Phrase(words, fields):
            placed = list(enumerate(words))
            return any_of([Query.boost_query(_placed(field, placed), _WEIGHTS.get(field, 1.0)) for field in fields])
        case Concept(phrases):
            return Query.disjunction_max_query([translate(phrase) for phrase in phrases])
        case Near(left, right, distance):
            pairs = product(phrases_of(left), phrases_of(right))
            return Query.disjunction_max_query([way for a, b in pairs for way in _near(a, b, distance)])
        case Code():
            return Query.const_score_query(_code(node), 0.0)
        case Dates(field, start, end):
            first, last = (start or date.min).toordinal(), (end or date.max).toordinal()
            return Query.const_score_query(Query.range_query(SCHEMA, field, FieldType.Integer, first, last), 0.0)
        case Or(parts):
            return any_of([translate(part) for part in parts])
        case Not():
            return translate(And((node,)))
        case And(parts):
            everything = Query.const_score_query(Query.all_query(), 0.0)
            wanted = [translate(part) for part in parts if not isinstance(part, Not)] or [everything]
            barred = [(Occur.MustNot, translate(part.part)) for part in parts if isinstance(part, Not)]
            return Query.boolean_query([(Occur.Must, query) for query in wanted] + barred)


def any_of(queries: Sequence[Query]) -> Query:
    return queries[0] if len(queries) == 1 else Query.boolean_query([(Occur.Should, query) for query in queries])


def resembling(weights: Mapping[str, float]) -> Query:
    """Documents with any of these stems in their gist, scored by BM25 with these weights."""
    weighted = [Query.boost_query(Query.term_query(SCHEMA, "stems", stem, "freq"), w) for stem, w in weights.items()]
    return any_of(weighted)


def among(ids: Collection[int]) -> Query:
    """These documents, with no score."""
    return Query.const_score_query(Query.term_set_query(SCHEMA, "id", list(ids)), 0.0)


def restricted(query: Query, *filters: Query | None, barred: Collection[int] = ()) -> Query:
    """The same scores, for the documents that pass every filter and are not barred."""
    clauses = [(Occur.Must, Query.const_score_query(passing, 0.0)) for passing in filters if passing is not None]
    if barred:
        clauses.append((Occur.MustNot, among(barred)))
    return Query.boolean_query([(Occur.Must, query), *clauses]) if clauses else query


def _near(one: Phrase, other: Phrase, distance: int) -> list[Query]:
    """Tantivy's slop would also loosen a phrase itself, so beside one each gap is spelled out.

    Between two words, a slop around the middle gap reaches all the others.
    """
    slop = (distance - 1) // 2 if len(one.words) == len(other.words) == 1 else 0
    gaps = range(slop, distance - slop)
    return [
        _placed(field, [*enumerate(first.words), *enumerate(second.words, len(first.words) + gap)], slop)
        for (first, second), gap, field in product(((one, other), (other, one)), gaps, one.fields)
    ]


def _placed(field: str, words: list[tuple[int, str]], slop: int = 0) -> Query:
    if not any(word.endswith("*") for _, word in words):
        if len(words) == 1:
            return Query.term_query(SCHEMA, field, singular(words[0][1]), "freq")
        return Query.phrase_query(SCHEMA, field, [(place, singular(word)) for place, word in words], slop)
    try:
        if len(words) == 1:
            return Query.regex_query(SCHEMA, field, _pattern(words[0][1]))
        return Query.regex_phrase_query(SCHEMA, field, [(place, _pattern(word)) for place, word in words], slop)
    except ValueError:
        raise QueryError("A word with * is too long to search for.") from None


def _pattern(word: str) -> str:
    if not word.endswith("*"):
        return _literal(singular(word))
    return "|".join([_literal(word[:-1]) + ".*", *map(_literal, prefix_terms(word[:-1]))])


def _literal(text: str) -> str:
    return "".join(f"\\x{{{ord(character):x}}}" for character in text)


def _code(code: Code) -> Query:
    if code.prefix:  # a main group, which ends in a slash here, takes in the bare group too
        return Query.regex_query(SCHEMA, code.field, f"{_literal(code.value)}.*|{_literal(code.value.rstrip('/'))}")
    values = [code.value]
    if code.field == "number":
        number = parse_number(code.value)
        values = [f"{number.stem} {stage}" for stage in (number.stage, None)] if number.stage else [number.stem]
    return Query.term_set_query(SCHEMA, code.field, values)
