"""What counts as a word, and which words count as the same. Queries, the index and highlighting all use this."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from importlib.resources import files
from typing import TypeVar

VERSION = 2  # raise it when `terms` changes, and every index rebuilds itself

# These scripts put no spaces between words, so each character is a word and a run of them is a phrase.
_UNSPACED = "\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
_WORD = re.compile(rf"[{_UNSPACED}]|[cC]\+\+|[cCfF]#|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f])+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_ASCII = bytes(ord(chr(code).lower()) if chr(code).isalnum() else 32 for code in range(128)) + bytes(range(128, 256))
_REMEMBERED = 1 << 18

Form = TypeVar("Form")


def remembered(form: Callable[[str], Form]) -> Callable[[str], Form]:
    """For a function that is called on every word. A plain dict answers faster than `lru_cache`."""

    class Forms(dict[str, Form]):
        def __missing__(self, word: str) -> Form:
            if len(self) >= _REMEMBERED:
                self.clear()
            return self.setdefault(word, form(word))

    return Forms().__getitem__


def split_words(text: str) -> list[str]:
    """The words of a text, in lower case and without accents. C++, C# and F# keep their signs."""
    if "++" in text or "#" in text:
        return _any_words(text)
    # Most of a patent is ASCII, even where a degree sign is not, and that part needs no regular expression.
    pieces = text.encode(errors="replace").translate(_ASCII).decode().split()
    if text.isascii():
        return pieces
    return [word for piece in pieces for word in ([piece] if piece.isascii() else _any_words(piece))]


def _any_words(text: str) -> list[str]:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("™", " ")).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", bare).translate(_LETTERS))


def _exceptions() -> dict[str, str]:
    lines = (files("patentsys.knowledge") / "plurals.txt").read_text(encoding="utf-8").splitlines()
    entries = [entry.partition(":") for line in lines if not line.startswith("#") for entry in line.split()]
    return {plural: one or plural.lstrip("-") for plural, _, one in entries}


_EXCEPTIONS = _exceptions()
_WHOLE = {plural.lstrip("-"): one for plural, one in _EXCEPTIONS.items()}
_ENDINGS = {
    **{"s": "", "ss": "ss", "us": "us", "is": "is", "ies": "y", "yses": "ysis", "theses": "thesis"},
    **{"sses": "ss", "xes": "x", "ches": "ch", "shes": "sh", "uses": "us"},
    **{"auses": "ause", "euses": "euse", "ouses": "ouse"},
    **{plural[1:]: one for plural, one in _EXCEPTIONS.items() if plural.startswith("-")},
}
_LENGTHS = sorted({len(ending) for ending in _ENDINGS}, reverse=True)


@remembered
def singular(word: str) -> str:
    """The form that a word shares with its plural."""
    if word in _WHOLE:
        return _WHOLE[word]
    if len(word) < 4 or word[-1] != "s" or word[-2].isdigit():  # H2S is not H2
        return word
    ending = next(word[-length:] for length in _LENGTHS if word[-length:] in _ENDINGS)
    if ending == "ies" and len(word) == 4:
        return word[:-1]
    return word.removesuffix(ending) + _ENDINGS[ending]


def terms(text: str) -> list[str]:
    """The words of a text as the index holds them."""
    return list(map(singular, split_words(text)))


def prefix_terms(prefix: str) -> set[str]:
    """Terms that do not begin with `prefix` although their plural does: `batteri*` has to find "battery"."""
    plurals = {prefix, prefix + "s", prefix + "es", *(plural for plural in _WHOLE if plural.startswith(prefix))}
    # The prefix may stop inside an ending that a longer word shares: `bookshelv*`.
    plurals |= {prefix + end[cut:] for end in _ENDINGS for cut in range(3, len(end)) if prefix.endswith(end[:cut])}
    return {term for plural in plurals if not (term := singular(plural)).startswith(prefix)}


def regular_plural(one: str) -> str:
    if one.endswith("y") and one[-2:-1] not in "aeiou":
        return one[:-1] + "ies"
    return one + ("es" if one.endswith(("s", "x", "ch", "sh")) else "s")


def inflections(word: str) -> list[str]:
    """What an office has to be asked for, to match all that the index takes for this word. The word comes first."""
    if word.endswith("*"):
        return [word, *sorted(prefix_terms(word[:-1]))]
    one = singular(word)
    odd = [many for many, its in _WHOLE.items() if its == one]
    odd += [one.removesuffix(its) + end for end, its in _ENDINGS.items() if len(its) > 3 and one.endswith(its)]
    regular = len(one) > 2 and one.isascii() and one.isalpha() and not one.endswith("sis")
    return list(dict.fromkeys([word, one, *[regular_plural(one)] * regular, *odd]))


_terms_of_word = remembered(terms)


def located_terms(text: str) -> Iterator[tuple[str, int, int]]:
    """Each term with its start and end in the text."""
    for found in _WORD.finditer(text):
        for term in _terms_of_word(found[0]):
            yield term, found.start(), found.end()
