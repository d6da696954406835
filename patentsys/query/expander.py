"""Gives each concept of a query its synonyms, within a bound on the size of the whole."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from patentsys.query.concepts import Run, Typed, contains, segments, text_key
from patentsys.query.synonyms import Found, Synonyms
from patentsys.query.tree import Concept, Node, Phrase, Term
from patentsys.query.words import split_words

MAX_PER_CONCEPT = 24
MAX_PER_QUERY = 120  # offices do not say how long a query may be
_DERIVED = ("spelling", "word form")


@dataclass
class Expander:
    """Its `concepts` serves the parser, and collects the terms that it adds."""

    synonyms: Synonyms
    size: int  # how many concepts the query has
    without: Mapping[str, str]  # the terms to leave out, by their keys
    terms: list[Term] = field(default_factory=list)
    _dropped: set[str] = field(default_factory=set)
    _cut_to: int | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        notes = [
            f"'{term}' is not one of the added terms, so leaving it out changes nothing. To exclude it, use NOT."
            for key, term in self.without.items()
            if key not in self._dropped
        ]
        if self._cut_to is not None:
            notes.append(f"The query is long, so each concept gains {self._cut_to} terms at most.")
        return tuple(notes)

    def concepts(self, run: Run) -> list[Node]:
        return [self._concept(typed, run) for typed in segments(run, self.synonyms.knows)]

    def _concept(self, typed: Typed, run: Run) -> Concept:
        plain = typed.concept(run.fields)
        if run.is_name or typed.is_prefix:
            return plain
        found = self.synonyms.find(typed)
        offered = _distinct(typed, found)
        room = min(MAX_PER_CONCEPT, MAX_PER_QUERY // max(1, self.size))
        if own := self.synonyms.own(typed):  # what the user chose is not ours to cut
            room = max(room, len(own))
        if len(offered) > room and room < MAX_PER_CONCEPT:
            self._cut_to = room
        self._dropped |= self.without.keys() & offered.keys()
        # A term goes with its variants, and with any part of it that would still find it.
        kept = {text_key(one.term) for one in found if text_key(one.base) not in self.without}
        kept -= {key for key in kept for unwanted in self._dropped if contains(unwanted, key)}
        # The cut comes first, or leaving one term out would bring another in.
        added = [term for key, term in list(offered.items())[:room] if key in kept]
        self.terms += added
        return Concept((*plain.phrases, *(Phrase(tuple(split_words(term.term)), run.fields) for term in added)))


def _distinct(typed: Typed, found: list[Found]) -> dict[str, Term]:
    """Each term once, with all its origins, and none that could find nothing new."""
    labels: dict[str, str] = {}
    origins: dict[str, dict[str, None]] = {}
    for label, origin, _ in found:
        key = text_key(label)
        if not any(contains(key, known) for known in (*typed.keys, *(labels if origin in _DERIVED else ()))):
            labels.setdefault(key, label if any(map(str.isupper, label[1:])) else label.lower())
            origins.setdefault(key, {})[origin] = None
    return {key: Term(label, typed.name, ", ".join(origins[key])) for key, label in labels.items()}
