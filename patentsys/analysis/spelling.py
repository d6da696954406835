"""What is left of a name without the differences that offices and typists bring in."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from rapidfuzz.distance import OSA
from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extractOne

from patentsys.query.words import split_words

_WORDS = tomllib.loads(Path(__file__).with_name("spelling.toml").read_text(encoding="utf-8"))


def _listed(*names: str) -> list[str]:
    return [" ".join(split_words(entry)) for name in names for entry in _WORDS[name].split(",")]


def _either(*names: str) -> str:
    return "|".join(sorted(_listed(*names), key=len, reverse=True))


_SHORT = {word: short for short, words in _WORDS["abbreviations"].items() for word in [short, *words.split()]}
_FILLERS = frozenset(_listed("fillers"))
_NOBODY = frozenset(_listed("nobody"))
_LEGAL = _either("forms", "closing_forms", "outer_forms")
_PLURALS = {re.sub("y$", "ie", word) + "s": short for word, short in _SHORT.items() if len(word) > 3}
_SHORT = _PLURALS | _SHORT
_GENERIC = frozenset({*_SHORT, *_FILLERS, *re.findall(r"\w\w+", _LEGAL), *_listed("common")})
_LONG = sorted(word for word in _GENERIC if len(word) >= 7)

# The last is how USPTO's oldest files give a country or state and a type of assignee.
_TAG = re.compile(rf"\s*(\[[A-Za-z]{{2}}\]|\(({_either('tags').upper()})\)|\b(CNT|STA) [A-Z]{{2}}\w? COD \d+)\s*$")
_DESCRIPTION = re.compile(r",? an? (?:[a-z]+ ){0,3}(?:corp|corporation|company|partnership)(?: of [a-z ]+)?$")
_POSSESSIVE = re.compile(r"['’`](?=s\b)", re.IGNORECASE)
_INITIALS = re.compile(r"\b[a-z](?: [a-z]\b)+")
_ELISION = re.compile(r"\b[dl] (?=[aehiou]\w\w)")
_FORM = re.compile(rf"(?: and)? (?:{_either('forms')})\b")
_OUTER_FORMS = re.compile(rf"(?:the )?(?:(?:{_either('outer_forms')}) )?(.+?)(?: (?:and )?(?:{_LEGAL})\b)*+")
_STATES = "united state america"
_STATE = re.compile(r"(?:(?:govt|united state|america|usa?)\b ?)+")
_SYLLABLE = (
    r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])?(?:[iu]?(?:ang|ong|an|ai|ao|a)|[ei]ng|[eiu]n|[eu]i|[iou]u|[iu]e|uo|[eiou])"
)
_PINYIN = re.compile(f"(?:{_SYLLABLE}){{1,4}}")
_NUMERAL = re.compile("[ivxl]+")


def untagged(name: str) -> str:
    """Without the country that some offices append."""
    return (name[-1:] in "])0123456789" and _TAG.sub("", name)) or name


def person_key(name: str) -> str:
    """Empty for a placeholder such as "Unknown"."""
    words = split_words(name)
    plain = " ".join(words)
    # In Chinese and Korean, where each character is a word, the order is part of the name.
    return "" if plain in _NOBODY else " ".join(sorted(words)) if plain.isascii() else plain


def assignee_key(name: str) -> tuple[str, bool]:
    """The key, which is empty for a placeholder such as "Individual", and whether the name is an organisation's."""
    words = split_words(_POSSESSIVE.sub("", untagged(name)).replace("&", " and "))
    if not words or " ".join(words) in _NOBODY:
        return "", False
    # A short first word is the name proper, however like a common word it is.
    text = " ".join([_mended(words[0]) if len(words[0]) >= 8 else words[0], *map(_mended, words[1:])])
    text = _INITIALS.sub(lambda letters: letters[0].replace(" ", ""), _ELISION.sub("", text))
    if "," in name:
        text = _DESCRIPTION.sub("", text)
    found = _OUTER_FORMS.fullmatch(_FORM.sub("", text))
    assert found
    bare = _without_acronym(found[1].split())
    kept = [_SHORT.get(word, word) for word in bare if word not in _FILLERS]
    kept = _university_first(_agency(kept)) or bare
    return " ".join(kept), len(words) > len(kept) or not _GENERIC.isdisjoint(kept)


def slips_allowed(words: list[str], place: int) -> int:
    """How far this word may be misspelt: the more the rest of the name tells, the further."""
    length = len(words[place])
    telling = sum(2 if word in _GENERIC else len(word) for at, word in enumerate(words) if at != place)
    if length < 4 or not words[place].isalpha():
        return 0
    if telling >= 16 and len(words) >= 4:
        return min(2, length // 4)
    return int((length >= 6 and telling >= 5) or (length >= 9 and telling > 0))


def misspelt(key: str, other: str) -> bool:
    """Whether two keys differ only by a slip of the hand in one word."""
    words, others = key.split(), other.split()
    differing = [place for place, pair in enumerate(zip(words, others, strict=False)) if pair[0] != pair[1]]
    if len(words) != len(others) or len(differing) != 1:
        return False
    one, two = pair = words[differing[0]], others[differing[0]]
    # Hebei and Hubei, northeastern and northwestern, or funds VIII and VII, are all well spelt.
    if _GENERIC.issuperset(pair) or any(all(map(pattern.fullmatch, pair)) for pattern in (_PINYIN, _NUMERAL)):
        return False
    allowed = max(slips_allowed(name, differing[0]) for name in (words, others))
    return one[0] == two[0] and (one + two).isalpha() and OSA.distance(one, two) <= allowed


@lru_cache(maxsize=1 << 17)
def _mended(word: str) -> str:
    """A long word that many names have, such as "corporation", is known through a slip or two."""
    if len(word) < 6 or word in _GENERIC:
        return word
    found = extractOne(word, _LONG, scorer=OSA.distance, score_cutoff=2 if len(word) >= 10 else 1)
    return found[0] if found and found[0][0] == word[0] else word


def _without_acronym(words: list[str]) -> list[str]:
    """A name is often followed, or led, by its own initials."""
    if len(words) > 3:
        for acronym, rest in ((words[-1], words[:-1]), (words[0], words[1:])):
            if len(acronym) >= 3 and acronym == "".join(word[0] for word in rest if word[1:] and word not in _FILLERS):
                return rest
    return words


def _agency(words: list[str]) -> list[str]:
    """The United States, as represented by the Secretary of some department, is "us" and that department."""
    titles = ("represented", "dept", "secretary", "administrator")
    if not any(title in words for title in titles):
        return words
    if "represented" in words and ratio(" ".join(words[: (at := words.index("represented"))]), _STATES) >= 85:
        words = ["us", *words[at:]]
    text = " ".join(word for word in words if word not in titles)
    state = _STATE.match(text)
    return ["us", *text[state.end() :].split()] if state and state[0].strip() not in ("govt", "america") else words


def _university_first(words: list[str]) -> list[str]:
    """The EPO writes UNIV HARBIN MEDICAL. But after a single place name the order tells two universities apart."""
    if "univ" not in words:
        return words
    rest = [word for word in words if word not in ("univ", "board", "regents", "trustees", "governors")]
    if len(rest) == 1 and words.index("univ") > words.index(rest[0]) and not _PINYIN.fullmatch(rest[0]):
        return [*rest, "univ"]
    return ["univ", *rest]
