"""What counts as a word, and which words count as the same. Queries, the index and highlighting all use this."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

VERSION = 1  # raise it when `terms` changes, and every index rebuilds itself

# These scripts put no spaces between words, so each character is a word and a run of them is a phrase.
_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f])+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_ASCII = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256))


def split_words(text: str) -> list[str]:
    """The words of a text, in lower case and without accents."""
    if text.isascii():
        return text.encode().translate(_ASCII).decode().split()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("™", " ")).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", bare).translate(_LETTERS))


@lru_cache(maxsize=1 << 18)
def singular(word: str) -> str:
    """The form that a word shares with its plural."""
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def terms(text: str) -> list[str]:
    """The words of a text as the index holds them."""
    return list(map(singular, split_words(text)))


def prefix_terms(prefix: str) -> set[str]:
    """Terms that do not begin with `prefix` although their plural does: `batteri*` has to find "battery"."""
    return {term for end in ("", "s", "es") if not (term := singular(prefix + end)).startswith(prefix)}


def located_terms(text: str) -> Iterator[tuple[str, int, int]]:
    """Each term with its start and end in the text."""
    for found in _WORD.finditer(text):
        for term in terms(found[0]):
            yield term, found.start(), found.end()
