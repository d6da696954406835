"""Plain words to concepts: the longest known phrases first, and then what is left, without its stopwords."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

from patentsys.query.tree import Concept, Phrase, TextField
from patentsys.query.words import singular, split_words

MAX_PHRASE = 6  # typed words
STOPWORDS = frozenset((files("patentsys.knowledge") / "stopwords.txt").read_text(encoding="utf-8").split())

_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=\w)|(?<=\w)-(?=[^\W\d])")  # but 1-2 is not 12


@dataclass(frozen=True)
class Typed:
    """What was typed between spaces, or a phrase made of several such."""

    text: str
    words: tuple[str, ...]
    closed: tuple[str, ...]  # the same with its hyphens closed up

    @classmethod
    def of(cls, text: str) -> "Typed":
        return typed_word(text, tuple(split_words(text)))

    @classmethod
    def joined(cls, parts: Sequence["Typed"]) -> "Typed":
        return cls(
            " ".join(part.text for part in parts),
            tuple(word for part in parts for word in part.words),
            tuple(word for part in parts for word in part.closed),
        )

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(map(phrase_key, (self.words, self.closed))))

    @property
    def name(self) -> str:
        return " ".join(self.words) if self.text.isascii() else self.text.lower()

    @property
    def is_prefix(self) -> bool:
        return "*" in self.text

    def concept(self, fields: tuple[TextField, ...]) -> Concept:
        return Concept(tuple(Phrase(words, fields) for words in dict.fromkeys((self.words, self.closed))))


@dataclass(frozen=True)
class Run:
    """Plain words with no operator between them."""

    typed: tuple[Typed, ...]
    fields: tuple[TextField, ...]

    @property
    def is_name(self) -> bool:
        return self.fields in (("assignee",), ("inventor",))


def phrase_key(words: Sequence[str]) -> str:
    """What phrases that match the same text have in common."""
    return " ".join(map(singular, words))


def text_key(text: str) -> str:
    return phrase_key(split_words(text))


def contains(key: str, part: str) -> bool:
    return f" {part} " in f" {key} "


def close_hyphens(text: str) -> str:
    return _HYPHEN.sub("", text)


def typed_word(text: str, words: tuple[str, ...]) -> Typed:
    return Typed(str(text), words, words if "*" in text else tuple(split_words(close_hyphens(text))))


def is_filler(text: str) -> bool:
    """A stopword, or mere punctuation. In capitals it may be an abbreviation: IT, AS."""
    words = split_words(text)
    if len(words) != 1 or "*" in text:
        return not words and text.strip(".,;:&-/'’") == ""
    return words[0] in STOPWORDS and (text.upper() != text or words[0] not in ("as", "at", "be", "it", "is", "via"))


def spans(run: Run) -> Iterator[tuple[int, int, Typed]]:
    """Each stretch of the run that could be a phrase: the longest first, and of those the last, as it has the head."""
    count = len(run.typed)
    for length in range(min(count, MAX_PHRASE), 1, -1):
        for start in range(count - length, -1, -1):
            part = run.typed[start : start + length]
            if not any(word.is_prefix for word in part) and not any(w.text[-1] in ",;" for w in part[:-1]):
                yield start, start + length, Typed.joined(part)


def segments(run: Run, known: Callable[[Typed], bool]) -> list[Typed]:
    """The run's concepts in their order. A run of nothing but stopwords is an operand, and is kept."""
    if run.is_name:
        return list(run.typed)
    found: dict[int, Typed] = {}
    free = set(range(len(run.typed)))
    for start, end, phrase in spans(run):
        if free.issuperset(range(start, end)) and (known(phrase) or _is_lettered(run, start, end)):
            found[start] = phrase
            free.difference_update(range(start, end))
    found |= {place: run.typed[place] for place in free if not is_filler(run.typed[place].text)}
    return [found[place] for place in sorted(found)] or list(run.typed)


def _is_lettered(run: Run, start: int, end: int) -> bool:
    """Whether this is like "protein A". In a title with a capital on every word, an A inside it is the article."""
    first, last = run.typed[start].text, run.typed[end - 1].text
    return end - start == 2 and last == "A" and not is_filler(first) and (first.islower() or end == len(run.typed))
