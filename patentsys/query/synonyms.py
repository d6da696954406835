"""The other ways to say a concept, each with where it came from."""

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from patentsys.query.concepts import Typed, contains, phrase_key, text_key
from patentsys.query.lexicon import Entry, Lexicon
from patentsys.query.redirects import Page, page_synonyms
from patentsys.query.variants import spellings, turned, word_forms
from patentsys.query.words import split_words


class Found(NamedTuple):
    term: str
    origin: str
    base: str = ""  # the added term that this one is a variant of


@dataclass
class Synonyms:
    lexicon: Lexicon
    context: Set[str] = frozenset()  # the terms of the whole query
    pages: Mapping[str, list[Page]] = field(default_factory=dict)  # DBpedia's, by key
    mined: Callable[[Typed], list[str]] = lambda _: []  # what the library's documents define

    def knows(self, phrase: Typed) -> bool:
        """Whether several typed words are one concept."""
        keys = self._keys(phrase)
        if any(map(self.lexicon.wordnet.knows, keys)) or any(map(_is_concept, self.lexicon.entries(keys))):
            return True
        return any(text_key(found.term) not in keys for found in self._from_pages(phrase, []))

    def means_abbreviation(self, typed: Typed) -> bool:
        """Whether capitals change what this word means: PET, but not LED or SOLAR."""
        return typed.text.isupper() and any(self._needs_capitals(entry) for entry in self.lexicon.entries(typed.keys))

    def classes(self, typed: Typed) -> list[str]:
        return [code for entry in self._concepts(typed) for code in entry.having("class")]

    def own(self, typed: Typed) -> list[Found]:
        """What the user's thesauri say, which is then all that is said."""
        entries = [entry for entry in self._concepts(typed) if entry.is_users]
        return [Found(label, entry.origin) for entry in entries for label in entry.having("synonym")]

    def find(self, typed: Typed) -> list[Found]:
        """The surest terms come first. A term may come more than once, and may be the typed one."""
        wordnet, said = self.lexicon.wordnet, " ".join(typed.words)
        spelt = [Found(term, "spelling") for term in spellings(said, wordnet)]
        if own := self.own(typed):
            return own + spelt
        found = self._curated(typed, self.context - set(typed.keys[0].split()))
        paged = list(self._from_pages(typed, [text_key(name.term) for name in found]))
        if paged and not found and not said.isascii():  # the English name has synonyms of its own
            paged += self._curated(Typed.of(paged[0].term), frozenset())
        names = [*found, *(Found(term, "library") for term in self.mined(typed)), *paged]
        forms = list(word_forms(said, wordnet))
        is_action = bool(forms and wordnet.forms(typed.words[-1]))  # else a computer would be "data processing"
        return [
            *spelt,
            *names,
            *(Found(term, "word form") for term in (*forms, *turned(said, wordnet))),
            *(Found(term, "spelling", name.term) for name in names for term in spellings(name.term, wordnet)),
            *self._by_parts(typed),
            *(
                Found(term, "word form", name.term)
                for name in found
                if " " in name.term and (is_action or not wordnet.forms(split_words(name.term)[-1]))
                for term in word_forms(name.term, wordnet)
            ),
        ]

    def _keys(self, typed: Typed) -> list[str]:
        return list(dict.fromkeys([*typed.keys, self._american(typed.words)]))

    def _american(self, words: tuple[str, ...]) -> str:
        return phrase_key([self.lexicon.wordnet.american(word) for word in words])

    def _needs_capitals(self, entry: Entry) -> bool:
        return entry.role == "hidden" and entry.label.isupper() and self.lexicon.wordnet.is_word(entry.label.lower())

    def _concepts(self, typed: Typed) -> list[Entry]:
        entries = [
            entry
            for entry in self.lexicon.entries(self._keys(typed))
            if _is_concept(entry) and (entry.is_users or typed.text.isupper() or not self._needs_capitals(entry))
        ]
        if users := [entry for entry in entries if entry.is_users]:
            return users
        # Of several meanings of an ambiguous label, none is guessed.
        return [entry for entry in entries if entry.role == "synonym"] or (entries if len(entries) == 1 else [])

    def _curated(self, typed: Typed, context: Set[str]) -> list[Found]:
        found = [Found(label, entry.origin) for entry in self._concepts(typed) for label in entry.having("synonym")]
        trusted = {text_key(name.term) for name in found} - set(typed.keys)
        # WordNet knows how common a sense is only under the American spelling.
        american = [self._american(words) for words in dict.fromkeys((typed.words, typed.closed))]
        for key in [] if self.means_abbreviation(typed) else american:
            found += [Found(term, "wordnet") for term in self.lexicon.wordnet.synonyms(key, context, trusted)]
        return found

    def _from_pages(self, typed: Typed, trusted: list[str]) -> Iterator[Found]:
        pages = [(page, "dbpedia") for page in self.pages.get(typed.keys[0], [])] + [
            (Page(entry.having("page")[0], entry.having("redirect"), entry.role == "foreign"), entry.origin)
            for entry in self.lexicon.entries(typed.keys)
            if not _is_concept(entry)
        ]
        for page, origin in pages:
            for term in page_synonyms(page, typed.keys[0], trusted, self.lexicon.wordnet):
                yield Found(term, origin)

    def _by_parts(self, typed: Typed) -> Iterator[Found]:
        """A known phrase inside a longer one: "solar cell module" gains "photovoltaic cell module"."""
        words = typed.words
        for start, end in ((a, b) for a in range(len(words)) for b in range(len(words), a, -1) if b - a < len(words)):
            part = Typed.of(" ".join(words[start:end]))
            for entry in self._concepts(part):
                for label in entry.having("synonym") if entry.role == "synonym" else []:
                    if not contains(text_key(label), part.keys[0]):
                        term = " ".join([*words[:start], label, *words[end:]])
                        if len(set(split_words(term))) == len(split_words(term)):
                            yield Found(term, entry.origin)


def _is_concept(entry: Entry) -> bool:
    return not entry.having("page")
