"""What a document is about, in the form that ranking compares. The index keeps it, as DuckDB is slow to pick rows."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from zlib import crc32

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from patentsys.query.words import singular, split_words, terms

TITLE_WEIGHT = 3
_CLASSES = 4
_STEMMER = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build()
# Words that every patent uses, whatever its subject. Unlike a query's stopwords, they need spare no phrase.
_FILLER = frozenset(
    terms(
        """a also an and apparatus are as at based be been being between both but by can comprise comprising configured
        described device disclosed disclosure each embodiment first for from further has have having herein if in
        include included including into invention is it its least may method more not of on one onto or other plurality
        present provide provided relates said second so such system than that the their then thereby thereof these this
        those through to use used using via was were when where whereby wherein which while with"""
    )
)


def body(abstract: str | None, claims: Sequence[str]) -> str:
    """The abstract, or in its place the first claim."""
    return abstract or (claims[0] if claims else "")


def summary(title: str | None, abstract: str | None, claims: Sequence[str]) -> str:
    """The text that a document's vector is made from."""
    return ". ".join(filter(None, (title, body(abstract, claims))))


def digest(summary: str) -> int:
    """Tells whether a vector still stands for a document's text. Never 0."""
    return crc32(summary.encode()) or 1


def gist(title: Iterable[str], body: Iterable[str], codes: Sequence[str] = ()) -> str:
    """The stems of these terms, and the first main groups, which are all that a bare row has besides its title."""
    return " ".join(stems(title) * TITLE_WEIGHT + stems(body) + main_groups(codes))


def main_groups(codes: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(code.partition("/")[0] for code in codes))[:_CLASSES]


def keywords(text: str) -> dict[str, str]:
    """Each stem of a text, in order, with the first word that has it."""
    found: dict[str, str] = {}
    for word in split_words(text):
        found.setdefault(stem(singular(word)), word)
    found.pop("", None)
    return found


def stems(words: Iterable[str]) -> list[str]:
    return list(filter(None, map(stem, words)))


@lru_cache(maxsize=1 << 18)
def stem(term: str) -> str:
    """Empty for a term that says nothing of the subject."""
    return "" if term in _FILLER or term.isdigit() else _STEMMER.analyze(term)[0]
