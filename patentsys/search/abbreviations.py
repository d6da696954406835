"""Abbreviations that the library's own documents define, as in "unmanned aerial vehicle (UAV)".

They are looked up through the index when a query needs them, so nothing has to be mined ahead or kept current.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product

from patentsys.query.concepts import STOPWORDS, Typed, text_key
from patentsys.query.redirects import is_abbreviation
from patentsys.query.tree import And, Node, Phrase
from patentsys.query.wordnet import WordNet
from patentsys.query.words import singular, split_words
from patentsys.store.database import AMONG
from patentsys.store.translate import translate
from patentsys.workspace import Workspace

_LENGTHS = range(3, 7)  # two letters stand for too many things
_SAMPLE = 60  # documents read to learn what an abbreviation stands for
_AGREEMENT = 0.75
_COMBINING = re.compile(r"(?:poly|electro|photo|micro|nano|multi|bio|thermo|magneto|hydro|semi|super|ultra|infra)(\w)")


def defined_terms(workspace: Workspace, wordnet: WordNet, typed: Typed) -> list[str]:
    """The short form of a phrase, or the long form of an abbreviation, if the library uses it for one thing only."""
    if len(typed.words) > 1:
        return [
            short.upper()
            for short in _initials(typed.words)
            if _may_be_short(short, wordnet) and _stands_for(workspace, short, typed.words)
        ]
    short = singular(typed.words[0])
    return _long_forms(workspace, short) if _may_be_short(short, wordnet) else []


def count(workspace: Workspace, node: Node) -> int:
    """How many of the library's documents satisfy `node`."""
    return workspace.index.view().count(translate(node))


def _may_be_short(word: str, wordnet: WordNet) -> bool:
    return len(word) in _LENGTHS and word.isascii() and word.isalnum() and not wordnet.is_word(word)


def _initials(words: tuple[str, ...]) -> Iterator[str]:
    """A stopword may give no letter, and a compound two: microelectromechanical, polyvinyl."""
    choices = [
        [
            word[0],
            *([""] if word in STOPWORDS else []),
            *([word[0] + part[1]] if (part := _COMBINING.match(word)) else []),
        ]
        for word in words
    ]
    return map("".join, islice(product(*choices), 8))


def _stands_for(workspace: Workspace, short: str, words: tuple[str, ...]) -> bool:
    if not count(workspace, Phrase((*words, short))):
        return False
    return count(workspace, And((Phrase((short,)), Phrase(words)))) >= 0.5 * count(workspace, Phrase((short,)))


def _long_forms(workspace: Workspace, short: str) -> list[str]:
    ids = workspace.index.view().newest(translate(Phrase((short,), ("abstract",))), _SAMPLE)
    if not ids:
        return []
    with workspace.store.read() as db:
        texts = db.execute(
            f"SELECT abstract FROM patents WHERE id {AMONG} ORDER BY id",
            [ids],
        ).fetchall()
    meanings = [meaning for (text,) in texts if (meaning := _definition(text or "", short))]
    if not meanings:
        return []
    [(best, uses)] = Counter(text_key(meaning).replace(" ", "") for meaning in meanings).most_common(1)
    agreed = {text_key(meaning) for meaning in meanings if text_key(meaning).replace(" ", "") == best}
    return sorted(agreed) if uses >= _AGREEMENT * len(meanings) else []


def _definition(text: str, short: str) -> str | None:
    """The fewest words before "(SHORT)" that it can stand for."""
    found = re.search(rf"\(\W?{short}s?\W?\)", text, re.IGNORECASE)
    before = split_words(text[max(0, found.start() - 200) : found.start()]) if found else []
    for length in range(1, min(len(before), len(short) + 2) + 1):
        if before[-length] not in STOPWORDS and is_abbreviation(short, before[-length:]):
            return " ".join(before[-length:])
    return None
