"""The demo site's search: `field[value]` terms under AND, OR, NOT and NEAR/n, with every mixture in brackets."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from patentsys.errors import BadRecord
from patentsys.query.tree import DEFAULT_FIELDS
from patentsys.query.words import prefix_terms, singular, terms
from patentsys.records import Patent, parse_number

_TOKEN = re.compile(r"\s*(?:(\w+)\[([^\]]*)\]|([()]|AND|OR|NOT|NEAR/\d{1,4}))")
_TEXTS: dict[str, Callable[[Patent], Sequence[str]]] = {
    "title": lambda patent: [patent.title or ""],
    "abstract": lambda patent: [patent.abstract or ""],
    "claims": lambda patent: patent.claims,
    "assignee": lambda patent: patent.assignees,
    "inventor": lambda patent: patent.inventors,
}


class Span(NamedTuple):
    field: str
    text: str  # one title, abstract, claim or name
    first: int  # counted in words
    last: int


Hits = dict[int, list[Span]]  # by a patent's place in the corpus


class Engine:
    def __init__(self, patents: Sequence[Patent]) -> None:
        self._patents = patents
        self._texts = lru_cache(None)(self._index)
        self.search = lru_cache(64)(self._search)

    def _search(self, query: str, by_relevance: bool) -> list[Patent]:
        """Newest first, or by how often the words occur. Raises ValueError for a query that it cannot read."""
        if rest := _TOKEN.sub("", query).strip():
            raise ValueError(f"Unexpected text: {rest[:30]}")
        tokens = [*_TOKEN.findall(query), ("", "", ")")][::-1]
        try:
            hits = self._sequence(tokens)
        except (IndexError, RecursionError):
            raise ValueError("The query is incomplete") from None
        if tokens:
            raise ValueError("The brackets do not pair up")
        rows = sorted(hits)
        if by_relevance:
            rows.sort(key=lambda row: -sum(5 if span.field == "title" else 1 for span in hits[row]))
        return [self._patents[row] for row in rows]

    def _sequence(self, tokens: list[tuple[str, str, str]]) -> Hits:
        hits = self._operand(tokens)
        while (operator := tokens.pop()[2]) != ")":
            hits = _combine(operator, hits, self._operand(tokens))
        return hits

    def _operand(self, tokens: list[tuple[str, str, str]]) -> Hits:
        field, value, mark = tokens.pop()
        if mark == "(":
            return self._sequence(tokens)
        if field == "text" or field in _TEXTS:
            hits = defaultdict(list)
            for name in DEFAULT_FIELDS if field == "text" else [field]:
                for row, span in self._find(name, value):
                    hits[row].append(span)
            return hits
        passes = _test(field, value)
        return {row: [] for row, patent in enumerate(self._patents) if passes(patent)}

    def _find(self, field: str, phrase: str) -> Iterator[tuple[int, Span]]:
        words = phrase.split()
        pattern = re.compile(" " + " ".join(map(_word_pattern, words)) + "(?= )")
        needed = "" if not words or words[0].endswith("*") else singular(words[0])
        for text, rows in self._texts(field).items():
            for found in pattern.finditer(text) if needed in text else ():
                first = text.count(" ", 0, found.start())
                span = Span(field, text, first, first + len(words) - 1)
                yield from ((row, span) for row in rows)

    def _index(self, field: str) -> dict[str, list[int]]:
        """Each distinct text of the field, as its terms between spaces, with the patents that have it."""
        written = defaultdict(list)
        for row, patent in enumerate(self._patents):
            for text in _TEXTS[field](patent):
                written[text].append(row)
        texts: dict[str, list[int]] = defaultdict(list)
        for text, rows in written.items():
            texts[f" {' '.join(terms(text))} "] += rows
        return texts


def _word_pattern(word: str) -> str:
    if not word.endswith("*"):
        return re.escape(singular(word))
    return "(?:" + "|".join([re.escape(word[:-1]) + r"\w*", *map(re.escape, prefix_terms(word[:-1]))]) + ")"


def _test(field: str, value: str) -> Callable[[Patent], bool]:
    if field in ("cpc", "ipc"):
        start = value[:-1] if value.endswith("*") else value + " "
        return lambda patent: any(f"{code} ".startswith(start) for code in getattr(patent, field))
    if field in ("published", "filed", "priority"):
        first, _, last = value.partition(" ")
        return lambda patent: bool(first <= getattr(patent, field).isoformat() <= last)
    if field in ("number", "cites"):
        try:
            wanted = parse_number(value)
        except BadRecord as error:
            raise ValueError(str(error)) from None
        return lambda patent: any(
            number.startswith(wanted.stem) and wanted.names(parse_number(number))
            for number in (patent.cited if field == "cites" else [patent.number])
        )
    raise ValueError(f"There is no field '{field}'")


def _combine(operator: str, left: Hits, right: Hits) -> Hits:
    if operator == "OR":
        return {row: left.get(row, []) + right.get(row, []) for row in left | right}
    if operator == "NOT":
        return {row: spans for row, spans in left.items() if row not in right}
    both = {row: spans + right[row] for row, spans in left.items() if row in right}
    if operator == "AND":
        return both
    if not operator.startswith("NEAR"):
        raise ValueError("An operator is missing")
    distance = int(operator.removeprefix("NEAR/"))
    return {row: spans for row, spans in both.items() if _are_near(left[row], right[row], distance)}


def _are_near(left: list[Span], right: list[Span], distance: int) -> bool:
    pairs = ((a, b) for a in left for b in right if a[:2] == b[:2])
    return any(0 < max(b.first - a.last, a.first - b.last) <= distance for a, b in pairs)
