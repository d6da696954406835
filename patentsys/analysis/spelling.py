"""What is left of a name without the differences that offices and typists bring in."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from patentsys.query.words import singular, split_words

_WORDS = tomllib.loads(Path(__file__).with_name("spelling.toml").read_text(encoding="utf-8"))


def _listed(name: str) -> list[str]:
    return [entry.strip() for entry in _WORDS[name].split(",")]


def _either(name: str) -> str:
    return "|".join(sorted((" ".join(split_words(entry)) for entry in _listed(name)), key=len, reverse=True))


_SHORT = {word: short for short, words in _WORDS["abbreviations"].items() for word in [short, *words.split()]}
_FILLERS = frozenset(_listed("fillers"))
_NOBODY = frozenset(" ".join(split_words(entry)) for entry in _listed("nobody"))
_LEGAL = f"{_either('legal_forms')}|{_either('leading_forms')}"
_COMMON = sorted({*_SHORT, *_FILLERS, *re.split("[| ]", _LEGAL), *_listed("common")})
_LONG = [word for word in _COMMON if len(word) >= 8]
_GENERIC = frozenset({*_SHORT.values(), *_COMMON})

_TAG = re.compile(r"\s*(\[[A-Za-z]{2}\]|\((?:" + "|".join(_listed("tags")) + r")\))\s*$")
_INITIALS = re.compile(r"\b[a-z](?: [a-z]\b)+")
_FORMS = re.compile(rf"^(?:the )?(?:(?:{_either('leading_forms')}) )?(.+?)(?: (?:and )?(?:{_LEGAL}))*$")
_STATE = re.compile(r"^(?:(?:govt|government) )?(?:united state(?: america)?|usa?)(?: (?:govt|government))?\b(?= |$)")
_PINYIN = re.compile(
    r"(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])?(?:[iu]?(?:ang|ong|an|ai|ao|a)|eng|ing|[eiu]n|[eu]i|[iou]u|[iu]e|uo|[eiou])){1,4}"
)


def untagged(name: str) -> str:
    """Without the country that some offices append."""
    return _TAG.sub("", name) or name


def person_key(name: str) -> str:
    """Empty for a placeholder such as "Unknown"."""
    words = split_words(untagged(name) if name[-1:] in "])" else name)
    if " ".join(words) in _NOBODY:
        return ""
    # In Chinese and Korean, where each character is a word, the order is part of the name.
    return " ".join(sorted(words) if all(map(str.isascii, words)) else words)


def assignee_key(name: str) -> str:
    """Empty for a placeholder such as "Individual"."""
    words = split_words(re.sub(r"['’`]s\b", "s", untagged(name), flags=re.IGNORECASE).replace("&", " and "))
    if " ".join(words) in _NOBODY:
        return ""
    text = _INITIALS.sub(lambda letters: letters[0].replace(" ", ""), " ".join(map(_corrected, words)))
    found = _FORMS.match(text)
    bare = found[1].split() if found else [name]
    kept = [_SHORT.get(word) or _SHORT.get(singular(word), word) for word in bare if word not in _FILLERS]
    if "represented" in bare or "department" in bare or "secretary" in bare:
        kept = _agency(kept)
    return " ".join(_university_first(kept) or bare)


def is_organisation(name: str, key: str) -> bool:
    words = split_words(untagged(name))
    return not _GENERIC.isdisjoint(key.split()) or len(words) > len(key.split())


def misspelt(key: str, other: str) -> bool:
    """Whether two organisations' keys differ by one slip of the hand, with enough left to be sure by."""
    words, others = key.split(), other.split()
    differing = [pair for pair in zip(words, others, strict=False) if pair[0] != pair[1]]
    if len(words) != len(others) or len(differing) != 1:
        return False
    one, two = differing[0]
    if OSA.distance(one, two) != 1 or one[0] != two[0] or not (one + two).isalpha():
        return False
    # Hebei and Hubei, or Shanxi and Shaanxi, are both well spelt.
    if all(_PINYIN.fullmatch(word) for word in (one, two)) or {one, two} <= _GENERIC:
        return False
    telling = sum(len(word) if word not in _GENERIC else 1 for word in words if word != one)
    length = max(len(one), len(two))
    return length >= 6 and (telling >= 5 or (length >= 9 and telling > 0))


@lru_cache(maxsize=1 << 17)
def _corrected(word: str) -> str:
    """A long word that many names have, such as "corporation", is known through a slip or two."""
    if len(word) < 7 or word in _GENERIC or singular(word) in _GENERIC:
        return word
    found = extractOne(word, _LONG, scorer=OSA.distance, score_cutoff=2 if len(word) >= 10 else 1)
    return found[0] if found and found[0][0] == word[0] else word


def _agency(words: list[str]) -> list[str]:
    """ "The United States of America as represented by the Secretary of the Navy" is "us navy"."""
    text = " ".join(word for word in words if word not in ("represented", "dept", "secretary", "administrator"))
    if not (state := _STATE.match(text)):
        return words
    return ["us", *_STATE.sub("", text[state.end() :].strip()).split()]


def _university_first(words: list[str]) -> list[str]:
    """The EPO writes UNIV HARBIN MEDICAL. But after a single place name the order tells two universities apart."""
    if "univ" not in words:
        return words
    rest = [word for word in words if word not in ("univ", "board", "regents", "trustees", "governors")]
    if len(rest) == 1 and words[-1] == "univ" and not _PINYIN.fullmatch(rest[0]):
        return [*rest, "univ"]
    return ["univ", *rest]
