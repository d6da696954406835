"""Which of a Wikipedia page's redirects are synonyms. Most are not: companies, misspellings, parts and kinds."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from patentsys.query.concepts import STOPWORDS, contains, text_key
from patentsys.query.wordnet import WordNet

_FEW = 5  # a page with so few redirects has not swallowed other topics
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")


class Page(NamedTuple):
    title: str
    redirects: list[str]
    translated: bool = False  # it was found by its label in another language


def page_name(address: str) -> str:
    _, found, name = address.partition("/resource/")
    return unquote(name if found else re.split("[/#]", address)[-1]).replace("_", " ")


def page_synonyms(page: Page, key: str, trusted: Sequence[str], wordnet: WordNet) -> list[str]:
    """The page's names for what `key` names. None if `key` is itself only one of the page's side topics."""
    title = _QUALIFIER.sub("", page.title)
    labels = [_QUALIFIER.sub("", label) for label in page.redirects]
    labels = [label for label in labels if re.fullmatch(r"[\w' -]+", label) and text_key(label)]
    if not text_key(title):
        return []
    same_topic = page.translated or text_key(title) in (key, *trusted)
    names = [name.split() for name in dict.fromkeys([text_key(title), *(trusted if same_topic else ())])]
    # Writers link by a real name often enough that it gets a redirect for its plural or its hyphen as well.
    spellings = Counter(text_key(label).replace(" ", "") for label in {label.lower() for label in labels})

    def is_synonym(label: str) -> bool:
        words = text_key(label).split()
        if words in names or any("".join(words) == "".join(name) for name in names):
            return True
        if STOPWORDS.intersection(words) - {word for name in names for word in name}:
            return False
        if any(contains(" ".join(words), " ".join(name)) for name in names) or set(words) < set(names[0]):
            return False
        if any(_abbreviates(words, name, wordnet) for name in names):
            return True
        if _misspells(words, names, wordnet):
            return False
        established = spellings["".join(words)] > 1 or len(spellings) <= _FEW
        if established and len(words) > 1 and len(names[0]) > 1 and words[-1] == names[0][-1]:
            return True
        return all(map(wordnet.is_word, set(words) - set(names[0]))) and _rewords(words, names[0], wordnet)

    if not same_topic and not is_synonym(key) and not is_abbreviation(key, names[0]):
        return []
    return [title, *sorted(filter(is_synonym, labels), key=lambda label: (len(label), label))]


def is_abbreviation(short: str, words: Sequence[str]) -> bool:
    """Whether `short` has each word's initial, and otherwise only letters from those words, all in order."""
    pattern = "".join(
        re.escape(word[0]) + "?" * (word in STOPWORDS) + "".join(re.escape(letter) + "?" for letter in word[1:])
        for word in words
    )
    return 2 <= len(short) <= min(len(words) + 2, len("".join(words)) // 3) and bool(re.fullmatch(pattern, short))


def _abbreviates(words: list[str], name: list[str], wordnet: WordNet) -> bool:
    """RFID, or the same with only its first words shortened: PV cell, IC engine."""
    short, *rest = words
    if not rest:
        return len(short) > 2 and len(name) > 1 and not wordnet.is_word(short) and is_abbreviation(short, name)
    return name[-len(rest) :] == rest and is_abbreviation(short, name[: -len(rest)])


def _misspells(words: list[str], names: list[list[str]], wordnet: WordNet) -> bool:
    from rapidfuzz.distance import OSA

    right = {word for name in names for word in name}
    for word in set(words) - right:
        slips = min(OSA.distance(word, other) for other in right)
        if slips <= (1 if wordnet.is_word(word) else 3) and slips < len(word) / 2:
            return True
    return False


def _rewords(words: list[str], name: list[str], wordnet: WordNet) -> bool:
    """Word for word the same. In a long name one word before the head may be free: printed wiring board."""
    if len(words) != len(name) or len(name) == 1:
        return False
    unlike = [place for place, pair in enumerate(zip(words, name, strict=True)) if not wordnet.akin(*pair)]
    changed = sum(word != other for word, other in zip(words, name, strict=True))
    return not unlike or (len(name) > 2 and changed == 1 and words[-1] == name[-1])
