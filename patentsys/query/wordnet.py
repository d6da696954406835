"""What the table compiled by scripts/build_wordnet.py says about words and their senses."""

import re
import sqlite3
from collections.abc import Set
from typing import NamedTuple

from patentsys.query.concepts import text_key
from patentsys.query.words import singular

_MIN_ENDING = 5


class Forms(NamedTuple):
    """The words that are made from one verb."""

    doing: str
    actions: list[str]
    agents: list[str]


class WordNet:
    def __init__(self, table: sqlite3.Connection) -> None:
        self._table = table

    def knows(self, key: str) -> bool:
        return bool(self._table.execute("SELECT 1 FROM senses WHERE key = ?", (key,)).fetchone())

    def synonyms(self, key: str, context: Set[str], trusted: Set[str]) -> list[str]:
        """The synonyms of the one sense that stands out, or none.

        Of several senses, one stands out by being both technical and the usual one, by having `context` words in its
        definition, and most of all by sharing a synonym with the `trusted` keys.
        """
        scored = []
        for weight, listed, words in self._table.execute(
            "SELECT weight, synonyms, context FROM senses WHERE key = ?", (key,)
        ):
            synonyms = listed.split("|") if listed else []
            agreed = [synonym for synonym in synonyms if text_key(synonym) in trusted]
            agrees = bool(agreed)
            if agreed and weight < 2:  # "detecting" vouches for no "detective work"
                synonyms = agreed
            scored.append((weight + 3 * len(context & set(words.split())) + 10 * agrees, agrees, synonyms))
        if not scored:
            return []
        (best, agrees, synonyms), *rivals = sorted(scored, reverse=True)
        if not rivals:  # a lone word with no technical sense in WordNet usually has one that WordNet lacks
            return list(synonyms) if best >= 2 or " " in key else []
        return list(synonyms) if best > max(2, rivals[0][0]) and (agrees or not trusted) else []

    def is_word(self, word: str) -> bool:
        """Whether this is a common English word: no name, abbreviation or misspelling."""
        return self._column("groups", word) is not None

    def akin(self, word: str, other: str) -> bool:
        """Whether two words can mean the same, as motor and engine or sun and solar do."""
        if singular(word) == singular(other):
            return True
        return not set((self._column("groups", word) or "").split()).isdisjoint(
            (self._column("groups", other) or "").split()
        )

    def forms(self, word: str) -> Forms | None:
        """The other forms of a word that names an action, or what does it."""
        listed = self._column("forms", self.american(word))
        if not listed:
            return None
        doing, actions, agents = listed.split("|")
        return Forms(doing, actions.split(), agents.split())

    def american(self, word: str) -> str:
        return self._respell("american", word, r"is(?=ation$)", "iz")

    def british(self, word: str) -> str:
        return self._respell("british", word, r"iz(?=(?:e|ed|er|ing|ation|able)$)(?<!siz)", "is")

    def _respell(self, country: str, word: str, pattern: str, replacement: str) -> str:
        if self.is_word(word):
            return self._column(country, word) or word
        for start in range(2, len(word) - _MIN_ENDING + 1):  # a new compound, such as nanofibre
            if self.is_word(word[start:]):
                if ending := self._column(country, word[start:]):
                    return word[:start] + ending
                break
        return re.sub(pattern, replacement, word)

    def _column(self, column: str, word: str) -> str | None:
        row = self._table.execute(f"SELECT {column} FROM words WHERE word = ?", (singular(word),)).fetchone()
        return row[0] if row else None
