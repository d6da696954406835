import pytest

from patentsys.query.words import located_terms, prefix_terms, singular, split_words, terms

PLURALS = """
    cell/cells battery/batteries lens/lenses microlens/microlenses gas/gases bus/buses virus/viruses cache/caches
    analysis/analyses matrix/matrices mouse/mice antenna/antennae antenna/antennas leaf/leaves die/dies LED/LEDs
    CPU/CPUs API/APIs IC/ICs FPGA/FPGAs switch/switches process/processes fuse/fuses house/houses use/uses axis/axes
    apparatus/apparatuses prosthesis/prostheses ligase/ligases cleave/cleaves nursery/nurseries demo/demos base/bases
    valve/valves tooth/teeth medium/media box/boxes bias/biases cookie/cookies shoe/shoes potato/potatoes size/sizes
"""


@pytest.mark.parametrize("pair", PLURALS.split())
def test_a_plural_is_the_same_term_as_its_singular(pair):
    one, many = pair.split("/")
    assert terms(many) == terms(one) == [one.lower()]


@pytest.mark.parametrize(
    "pair", ["new/news", "mean/means", "len/lens", "H2/H2S", "GAA/GaAs", "GP/GPS", "mem/MEMS", "it/its", "basis/base"]
)
def test_different_words_stay_apart(pair):
    one, other = pair.split("/")
    assert terms(one) != terms(other)


@pytest.mark.parametrize("word", [pair.split("/")[1].lower() for pair in PLURALS.split()] + ["bookshelves"])
def test_every_prefix_of_a_word_finds_its_term(word):
    for prefix in (word[:length] for length in range(2, len(word) + 1)):
        assert singular(word).startswith(prefix) or singular(word) in prefix_terms(prefix), prefix


def test_a_prefix_finds_nothing_else():
    assert prefix_terms("photovolt") == set()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Lithium-Ion, 3-D", ["lithium", "ion", "3", "d"]),
        ("C++ or C#, not Ca++ or #5", ["c++", "or", "c#", "not", "ca", "or", "5"]),
        ("Müller Øresund ﬁlm", ["muller", "oresund", "film"]),
        ("LED灯具", ["led", "灯", "具"]),
        ("ガス・弁", ["ガ", "ス", "弁"]),
        ("전지", ["전", "지"]),
    ],
)
def test_words(text, words):
    assert split_words(text) == words


def test_terms_know_their_place():
    assert list(located_terms("C++ lenses")) == [("c++", 0, 3), ("lens", 4, 10)]
