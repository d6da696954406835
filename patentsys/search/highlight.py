"""Where in a text a query's words stand."""

from collections.abc import Iterator
from functools import lru_cache

from patentsys.query.tree import Node, Phrase, TextField, wanted_phrases
from patentsys.query.words import located_terms, prefix_terms, singular, terms

Span = tuple[int, int]


def spans(text: str | None, tree: Node, field: TextField = "abstract") -> list[Span]:
    """The start and end of each stretch to mark in a text of that field, in order and apart."""
    merged: list[Span] = []
    for start, end in sorted(span for _, span in occurrences(text, tree, field)):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def pieces(text: str | None, tree: Node, field: TextField = "abstract") -> list[tuple[str, bool]]:
    """The whole text in pieces, each with whether to mark it."""
    text = text or ""
    cuts = [0, *(cut for span in spans(text, tree, field) for cut in span), len(text)]
    return [(piece, place % 2 == 1) for place in range(len(cuts) - 1) if (piece := text[cuts[place] : cuts[place + 1]])]


def occurrences(text: str | None, tree: Node, field: TextField) -> Iterator[tuple[Phrase, Span]]:
    sought = [phrase for phrase in dict.fromkeys(wanted_phrases(tree)) if field in phrase.fields]
    # Finding where words stand costs far more than seeing that they are absent.
    said = set(terms(text) if text and sought else ())
    phrases = [one for one in sought if all(word.endswith("*") or singular(word) in said for word in one.words)]
    located = list(located_terms(text)) if text and phrases else []
    for phrase in phrases:
        first, *rest = map(_meant, phrase.words)
        for start, (term, begin, _) in enumerate(located[: max(0, len(located) - len(rest))]):
            if _fits(term, *first) and all(_fits(located[at][0], *word) for at, word in enumerate(rest, start + 1)):
                yield phrase, (begin, located[start + len(rest)][2])


def _fits(term: str, whole: set[str], prefixes: tuple[str, ...]) -> bool:
    return term in whole or term.startswith(prefixes)


@lru_cache(maxsize=1024)
def _meant(word: str) -> tuple[set[str], tuple[str, ...]]:
    """The terms that a word of a query stands for, and the beginnings of further ones."""
    return (prefix_terms(word[:-1]), (word[:-1],)) if word.endswith("*") else ({singular(word)}, ())
