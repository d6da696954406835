"""Compile WordNet 3.0 to knowledge/wordnet.sqlite.

    python scripts/build_wordnet.py ../shared/knowledge/wordnet/wordnet30.zip

nltk takes over a second to open WordNet, so all that does not depend on the query is decided here.
"""

import os
import re
import sys
import tempfile
import tomllib
import warnings
import zipfile
from collections import defaultdict
from functools import cache
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from patentsys.query.concepts import STOPWORDS, text_key
from patentsys.query.tables import new_table, shipped_table

SCHEMA = """
-- The senses of a noun that a patent might mean. A row with no synonyms marks a known phrase, or a rival sense.
CREATE TABLE senses (key TEXT, place INTEGER, weight INTEGER, synonyms TEXT, context TEXT, PRIMARY KEY (key, place))
    WITHOUT ROWID;
-- Every common word. Two words are akin if they have a group in common.
CREATE TABLE words (word TEXT PRIMARY KEY, groups TEXT, forms TEXT, british TEXT, american TEXT) WITHOUT ROWID;
"""

TECHNICAL_FILES = {"artifact", "substance", "process", "phenomenon", "body"}
PERSONAL_FILES = {"person", "location", "group", "time", "feeling", "motive", "Tops"}
TECHNICAL_KINDS = {"pathological_state.n.01", "medical_care.n.01", "medical_procedure.n.01", "software.n.01"}
EVERYDAY_KINDS = {
    *("musical_instrument.n.01", "pipe.n.04", "room.n.01", "housing.n.01", "establishment.n.04", "creation.n.02"),
    *("plaything.n.01", "decoration.n.01", "way.n.06", "instrument_of_punishment.n.01"),
}
TECHNICAL_TOPICS = {
    *("computer_science", "computer", "electronics", "electricity", "physics", "chemistry", "biology", "medicine"),
    *("genetics", "biochemistry", "engineering", "telecommunication", "optics", "surgery", "pharmacology"),
}
BRITISH = [
    *((r"is(?=e|ing|ation|able)", "iz"), (r"ys(?=e|ing)", "yz"), ("our", "or"), (r"re$", "er"), ("fibre", "fiber")),
    *(("ae", "e"), ("oe", "e"), ("sulph", "sulf"), (r"ogue$", "og"), (r"ence$", "ense"), (r"ll(?=ing|ed|er|or)", "l")),
    *(("mould", "mold"), ("inium", "inum"), ("tyre", "tire"), ("plough", "plow"), ("draught", "draft")),
    *(("grey", "gray"), (r"gramme$", "gram"), ("aeroplane", "airplane"), ("aerofoil", "airfoil"), (r"disc$", "disk")),
    *(("ageing", "aging"), ("carburett", "carburet"), ("cheque", "check")),
]
EXCEPTIONS = tomllib.loads(Path(__file__).with_name("wordnet.toml").read_text(encoding="utf-8"))
DRIFTED, LUMPED = set(EXCEPTIONS["drifted"]), set(map(text_key, EXCEPTIONS["lumped"]))
ACTION = re.compile(r"(?:ion|ment|sis|ance|ence|ure|age|ery|al)$")


class Reader(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        """Only other languages need this, and it would look for a downloaded copy."""


@cache
def weight(synset):
    """2 if a patent is likely to mean this sense, 1 if it may, else 0."""
    file = synset.lexname().removeprefix("noun.")
    if file in PERSONAL_FILES or synset.instance_hypernyms() or is_slang(synset):
        return 0
    kinds = {kind.name() for path in synset.hypernym_paths() for kind in path}
    topics = {topic.name().partition(".")[0] for topic in synset.topic_domains()}
    technical = file in TECHNICAL_FILES or kinds & TECHNICAL_KINDS or topics & TECHNICAL_TOPICS
    return 2 if technical and not kinds & EVERYDAY_KINDS else 1


def is_slang(item):
    return any(not usage.name().startswith("plural") for usage in item.usage_domains())


def label(lemma):
    return lemma.name().replace("_", " ")


def is_unambiguous(lemma, uses):
    """Whether a text that has this word almost surely means this sense. Abbreviations never count."""
    name = label(lemma)
    if not re.fullmatch("[a-z' -]{5,}", name) or is_slang(lemma):
        return False
    rivals = [use for use in uses[text_key(name)] if use.synset() != lemma.synset()]
    return all(use.synset().pos() == "v" and lemma.count() >= 5 and not use.count() for use in rivals)


def context(synset):
    """Words that go with the sense."""
    near = [synset, *synset.hypernyms(), *synset.topic_domains(), *synset.part_holonyms()]
    text = " ".join([synset.definition(), *(label(lemma) for other in near for lemma in other.lemmas())])
    return " ".join(sorted({word for word in text_key(text).split() if len(word) > 2} - STOPWORDS))


def sense_rows(wordnet, uses):
    for key, lemmas in sorted(uses.items()):
        nouns = [lemma for lemma in lemmas if lemma.synset().pos() == "n" and not label(lemma).istitle()]
        senses = list({lemma.synset(): lemma for lemma in nouns if weight(lemma.synset())}.values())
        seen = sum(noun.count() for noun in nouns)
        if sum(lemma.count() for lemma in lemmas if lemma.synset().pos() != "n") > 2 * (seen + len(nouns)):
            continue  # mostly a verb or an adjective
        rows = []
        for place, lemma in enumerate(senses):
            synset = lemma.synset()
            names = [label(other) for other in synset.lemmas() if is_unambiguous(other, uses)]
            names = [] if key in LUMPED else [name for name in names if text_key(name) not in LUMPED]
            synonyms = "|".join(name for name in names if f" {key} " not in f" {text_key(name)} ")
            usual = lemma.count() >= 5 and lemma.count() >= 0.8 * sum(other.count() for other in senses)
            rare = seen >= 10 and lemma.count() < seen / 4
            rows.append(
                (key, place, weight(synset) + usual - rare, synonyms, context(synset) if len(senses) > 1 else "")
            )
        if any(row[3] for row in rows):
            yield from rows
        elif rows and " " in key and not STOPWORDS & {key.split()[0]}:
            yield key, 0, 1, "", ""


def present_participles(wordnet):
    """Those that double a letter or are otherwise irregular."""
    with wordnet.open("verb.exc") as lines:
        pairs = [line.split()[:2] for line in lines]
    return {verb: form for form, verb in pairs if form.endswith("ing") and form.isalpha()}


def word_forms(wordnet, uses, american):
    """For each word that names an action or its agent, the others of that verb: `-ing|actions|agents`."""
    forms, irregular = {}, present_participles(wordnet)
    for verb, lemmas in sorted(uses.items(), key=lambda item: (len(item[0]), item[0])):
        verbs = [lemma for lemma in lemmas if lemma.synset().pos() == "v" and lemma.name() == verb]
        if not verbs or not verb.isalpha() or len(verb) < 3 or verb in american:
            continue
        derived = {noun.name() for lemma in verbs for noun in lemma.derivationally_related_forms()} - {verb, *american}
        derived -= DRIFTED
        stem = verb[: max(3, len(verb) - 3)]
        nouns = sorted(noun for noun in derived if noun.isalpha() and noun.startswith(stem) and len(noun) > len(verb))
        doing = irregular.get(verb) or re.sub("(?<![eyo])e$", "", verb) + "ing"
        doing = american.get(doing, doing)
        actions = [noun for noun in nouns if ACTION.search(noun)]
        agents = [noun for noun in nouns if noun.endswith(("er", "or"))]
        is_thing = any(lemma.synset().lexname() == "noun.artifact" for lemma in uses.get(doing, []))  # a bearing
        for word in (*([] if is_thing else [doing]), *actions, *agents):
            forms.setdefault(word, "|".join([doing, " ".join(actions), " ".join(agents)]))
    return forms


def spellings(wordnet, uses):
    """British to American, for pairs that differ by a rule and share a sense."""
    pairs = {}
    for word, lemmas in uses.items():
        mates = {other.name() for lemma in lemmas for other in lemma.synset().lemmas()}
        for pattern, replacement in BRITISH:
            if (other := re.sub(pattern, replacement, word)) != word and other in mates and word.isalpha():
                pairs[word] = other
    for word, other in sorted(pairs.items()):
        if any(lemma.synset().pos() == "v" for lemma in uses[word]):
            for ending in ("ing", "ed", "er"):
                pairs.setdefault(word.removesuffix("e") + ending, other.removesuffix("e") + ending)
    return {word: other for word, other in pairs.items() if word != other and len(word) > 3}


def word_rows(wordnet, uses):
    american = spellings(wordnet, uses)
    british = {other: word for word, other in sorted(american.items(), reverse=True)}
    forms = word_forms(wordnet, uses, american)
    members = defaultdict(set)
    for key, lemmas in uses.items():
        for lemma in lemmas:
            if " " not in key and lemma.name().islower():
                for synset in (lemma.synset(), *(noun.synset() for noun in lemma.pertainyms())):
                    members[synset.name()].add(key)
    groups = {word: [] for words in members.values() for word in words}
    for number, name in enumerate(sorted(name for name, words in members.items() if len(words) > 1)):
        for word in members[name]:
            groups[word].append(f"{number:x}")
    inflected = {family.partition("|")[0] for family in forms.values()}
    for word in sorted({*groups, *forms, *inflected, *american, *british}):
        yield word, " ".join(groups.get(word, [])), forms.get(word), british.get(word), american.get(word)


def main(archive):
    os.umask(0o022)  # nltk refuses files that a group can write
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(archive) as packed:
        packed.extractall(folder)
        nltk.data.path.append(folder)
        with warnings.catch_warnings(action="ignore"):
            wordnet = Reader(folder, None)
        uses = defaultdict(list)
        for pos in "nvar":
            for name in sorted(wordnet.all_lemma_names(pos)):
                uses[text_key(name)] += wordnet.lemmas(name, pos)
        uses = dict(uses)
        path = shipped_table("wordnet")
        with new_table(path, SCHEMA) as table:
            table.executemany("INSERT INTO senses VALUES (?, ?, ?, ?, ?)", sense_rows(wordnet, uses))
            table.executemany("INSERT INTO words VALUES (?, ?, ?, ?, ?)", word_rows(wordnet, uses))
        path.with_name("wordnet-LICENSE.txt").write_bytes(packed.read("LICENSE"))


if __name__ == "__main__":
    main(sys.argv[1])
