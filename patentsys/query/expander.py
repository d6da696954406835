"""Gives each concept of a query its synonyms, within a bound on the size of the whole."""

from collections.abc import Set
from dataclasses import dataclass, field

from patentsys.query.concepts import Run, Typed, segments, text_key
from patentsys.query.synonyms import Found, Synonyms
from patentsys.query.tree import Concept, Node, Phrase, Term
from patentsys.query.words import split_words

MAX_PER_CONCEPT = 20
MAX_PER_QUERY = 120  # offices do not say how long a query may be


@dataclass
class Expander:
    """Its `concepts` serves the parser, and collects the terms that it adds."""

    synonyms: Synonyms
    size: int  # how many concepts the query has
    without: Set[str] = frozenset()
    terms: list[Term] = field(default_factory=list)
    dropped: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def concepts(self, run: Run) -> list[Node]:
        return [self._concept(typed, run) for typed in segments(run, self.synonyms.knows)]

    def _concept(self, typed: Typed, run: Run) -> Concept:
        plain = typed.concept(run.fields)
        if run.is_name or typed.is_prefix:
            return plain
        offered = _distinct(typed, self.synonyms.find(typed))
        room = min(MAX_PER_CONCEPT, MAX_PER_QUERY // max(1, self.size))
        if own := self.synonyms.own(typed):  # what the user chose is not ours to cut
            room = max(room, len(own))
        if len(offered) > room and room < MAX_PER_CONCEPT:
            self.notes.append(f"The query is long, so each concept gains {room} terms at most.")
        # The cut comes first, or leaving one term out would bring another in.
        self.dropped |= self.without & offered.keys()
        added = [term for key, term in list(offered.items())[:room] if key not in self.without]
        self.terms += added
        return Concept((*plain.phrases, *(Phrase(tuple(split_words(term.term)), run.fields) for term in added)))


def _distinct(typed: Typed, found: list[Found]) -> dict[str, Term]:
    """Each term once, with all its origins. One that holds the typed phrase could find nothing new."""
    labels: dict[str, str] = {}
    origins: dict[str, dict[str, None]] = {}
    for label, origin in found:
        key = text_key(label)
        if not any(f" {own} " in f" {key} " for own in typed.keys):
            labels.setdefault(key, label if any(map(str.isupper, label[1:])) else label.lower())
            if origin != "spelling" or key not in origins:
                origins.setdefault(key, {})[origin] = None
    return {key: Term(label, typed.name, ", ".join(origins[key])) for key, label in labels.items()}
