"""Plain words to concepts: the longest known phrases first, and then what is left, without its stopwords."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise, starmap

from patentsys.query.tree import Concept, Phrase, TextField
from patentsys.query.words import singular, split_words

MAX_PHRASE = 6  # typed words
STOPWORDS = frozenset((files("patentsys.knowledge") / "stopwords.txt").read_text(encoding="utf-8").split())

# Hyphens (but 1-2 is not 12), a possessive's ending and other apostrophes.
_JOINTS = re.compile(r"(?<=[^\W\d])-(?=\w)|(?<=\w)-(?=[^\W\d])|(?<=[^\W\d])['’](?:[sS]\b|(?=[^\W\d]))")


@dataclass(frozen=True)
class Typed:
    """What was typed between spaces, or a phrase made of several such."""

    text: str
    words: tuple[str, ...]
    closed: tuple[str, ...]  # the same as `close_up` writes it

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


def close_up(text: str) -> str:
    """As others write it: lithiumion, driver seat, OBrien."""
    return _JOINTS.sub("", text)


def typed_word(text: str, words: tuple[str, ...]) -> Typed:
    return Typed(str(text), words, words if "*" in text else tuple(split_words(close_up(text))))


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
            if not any(word.is_prefix for word in part) and all(starmap(_adjoin, pairwise(part))):
                yield start, start + length, Typed.joined(part)


def segments(run: Run, known: Callable[[Typed], bool]) -> list[Typed]:
    """The run's concepts in their order."""
    return [Typed.joined(run.typed[start:end]) for start, end in _places(run, known)]


def stretches(run: Run, known: Callable[[Typed], bool]) -> list[Typed]:
    """The same words, divided only where something stood between two concepts, as in "machine for learning"."""
    joined: list[tuple[int, int]] = []
    for start, end in _places(run, known):
        follows = joined and joined[-1][1] == start and _adjoin(run.typed[start - 1], run.typed[start])
        joined.append((joined.pop()[0] if follows else start, end))
    return [Typed.joined(run.typed[start:end]) for start, end in joined]


def _places(run: Run, known: Callable[[Typed], bool]) -> list[tuple[int, int]]:
    """Where each concept starts and ends. A run of nothing but stopwords is an operand, and is kept."""
    words = [place for place, word in enumerate(run.typed) if word.words]
    free, found = set(words), []
    for start, end, phrase in [] if run.is_name else spans(run):
        if free.issuperset(range(start, end)) and (known(phrase) or _is_lettered(run, start, end)):
            found.append((start, end))
            free.difference_update(range(start, end))
    found += [(place, place + 1) for place in free if not _is_dropped(run, place)]
    return sorted(found) or [(place, place + 1) for place in words]


def _is_dropped(run: Run, place: int) -> bool:
    text = run.typed[place].text
    if run.is_name:  # An Li and On Semiconductor need their small words, and USPTO does not index these
        return run.fields == ("assignee",) and text.lower() in ("of", "the", "for")
    if text.lower() == "via":  # a preposition has words on both sides; a via hole and a blind via are things
        return 0 < place < len(run.typed) - 1 and not is_filler(run.typed[place - 1].text) and is_filler(text)
    return is_filler(text)


def _adjoin(word: Typed, following: Typed) -> bool:
    """Whether two words can be of one phrase. In "solar, wind", "solar & wind" and "+solar +wind" they cannot."""
    return bool(word.words and following.words) and word.text[-1] not in ",;" and following.text[0] != "+"


def _is_lettered(run: Run, start: int, end: int) -> bool:
    """Whether this is like "protein A". In a title with a capital on every word, an A inside it is the article."""
    first, last = run.typed[start].text, run.typed[end - 1].text
    return end - start == 2 and last == "A" and not is_filler(first) and (first.islower() or end == len(run.typed))
