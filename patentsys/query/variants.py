"""The same phrase as other writers put it: respelt, in another word form, or turned round."""

from collections.abc import Iterator

from patentsys.query.concepts import STOPWORDS
from patentsys.query.wordnet import WordNet
from patentsys.query.words import singular, split_words

# Patents end a name with any of these, and mean the same.
_THINGS = ("device", "apparatus", "equipment", "appliance")


def spellings(term: str, wordnet: WordNet) -> Iterator[str]:
    words = split_words(term)
    for respell in (wordnet.american, wordnet.british):
        if (other := list(map(respell, words))) != words:
            yield " ".join(other)


def word_forms(term: str, wordnet: WordNet) -> Iterator[str]:
    """With another last word: "fuel injector" for "fuel injection", "gaming device" for "gaming machine"."""
    *rest, last = split_words(term)
    head, heads = singular(last), []
    if rest and rest[-1].endswith("ing") and head in (*_THINGS, "machine"):  # but a virtual machine is no device
        heads = ["device", "apparatus", "machine", "system"]
    elif head in _THINGS:
        heads = ["device", "apparatus"] if rest else [*_THINGS, "machine"]
    elif (forms := wordnet.forms(head)) and head not in forms.agents:
        heads = [forms.doing, *forms.actions, *forms.agents]
    elif forms and rest:  # a water heater is for water heating, but not all computing is about computers
        heads = [forms.doing, *forms.agents]
    return (" ".join([*rest, word]) for word in heads)


def turned(term: str, wordnet: WordNet) -> Iterator[str]:
    """With the action first, as claims have it: "recognizing speech", "recognition of speech"."""
    *rest, last = split_words(term)
    forms = wordnet.forms(last)
    if rest and forms and singular(last) not in forms.agents and STOPWORDS.isdisjoint(rest):
        yield " ".join([forms.doing, *rest])
        yield " ".join([forms.doing, "an" if rest[0][0] in "aeio" else "a", *rest])
        yield " ".join([last, "of", *rest])
