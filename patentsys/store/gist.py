"""What a document is about, in the form that ranking compares. The index keeps it, as DuckDB is slow to pick rows."""

from collections.abc import Iterable, Sequence
from zlib import crc32

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from patentsys.query.words import remembered, singular, split_words, terms

MARK_BYTES = 4
_TITLE_WEIGHT = 3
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


def gist(title: Iterable[str], body: Iterable[str], codes: Sequence[str] = ()) -> bytes:
    """The marks of these terms' stems, and of the first main groups, which are all that a bare row has besides."""
    classes = map(mark, main_groups(codes))
    return b"".join([*map(_stem_mark, title)] * _TITLE_WEIGHT + [*map(_stem_mark, body), *classes])


def mark(stem: str) -> bytes:
    """A stem's hash. Being of one length, the marks of thousands of documents are an array without being parsed."""
    return crc32(stem.encode()).to_bytes(MARK_BYTES)


def spelled(marks: bytes) -> str:
    """As words, which is how the index and its queries name them."""
    return marks.hex(" ", MARK_BYTES)


def main_groups(codes: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(code.partition("/")[0] for code in codes))[:_CLASSES]


def keywords(text: str) -> dict[str, str]:
    """Each stem of a text, in order, with the first word that has it."""
    found: dict[str, str] = {}
    for word in split_words(text):
        found.setdefault(stem(singular(word)), word)
    found.pop("", None)
    return found


@remembered
def _stem_mark(term: str) -> bytes:
    return mark(stemmed) if (stemmed := stem(term)) else b""


@remembered
def stem(term: str) -> str:
    """Empty for a term that says nothing of the subject."""
    return "" if term in _FILLER or term.isdigit() else _STEMMER.analyze(term)[0]
