import shutil
from contextlib import closing

import pytest

from patentsys.query import lexicon, words
from patentsys.query.expander import MAX_PER_QUERY
from patentsys.query.rdf import compile_thesaurus
from patentsys.query.tables import open_table, shipped_table
from patentsys.search.expansion import fix, prepare


def test_a_concept_matches_its_synonyms_and_not_its_words_apart(workspace, hold):
    held = hold("Solar cells.", "A photovoltaic cell.", "A jail cell with a solar lamp.")
    found = workspace.index.ids(prepare(workspace, "solar cell").tree)
    assert {held[id] for id in found} == {"Solar cells.", "A photovoltaic cell."}


@pytest.mark.parametrize(
    ("text", "term", "origin"),
    [
        ("solar cells", "photovoltaic cell", "thesaurus, wordnet"),
        ("pixel", "picture element", "wordnet"),
        ("colour", "color", "spelling"),
        ("sulfur", "sulphur", "spelling"),
        ("microlitre", "microliter", "spelling"),
        ("tokenisation", "tokenization", "spelling"),
        ("fuel injection", "fuel injector", "word form"),
        ("speech recognition", "recognizing speech", "word form"),
        ("PLA", "polylactic acid", "thesaurus"),
    ],
)
def test_added(added, text, term, origin):
    assert origin in added(text)[term]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("cell", "jail cell"),
        ("cell", "cellphone"),
        ("drone", "monotone"),
        ("battery", "barrage"),
        ("mouse", "black eye"),
        ("display", "exhibit"),
        ("colour", "coloring material"),
        ("diameter", "diametre"),
        ("bearing", "bearer"),
        ("detection", "sleuthing"),
        ("focal plane", "airplane"),
        ("plane", "airplane"),
        ("node", "lymph gland"),
        ("virtual machine", "virtual device"),
        ("electric vehicle", "ev"),
        ("solution", "solver"),
        ("composition", "composer"),
        ("gear transmission", "transmitter"),
        ("blood pressure", "blood pressing"),
        ("computer", "data processing"),
        ("stroller", "baby carrier"),
        ("ball bearing", "roller bearing"),
        ("glass fiber", "optical fiber"),
        ("optical fiber", "glass fiber"),
        ("impedance", "resistivity"),
        ("vacuum pump", "air pump"),
    ],
)
def test_not_added(added, text, term):
    assert term not in added(text)


def test_the_rest_of_the_query_chooses_the_sense(added):
    assert "cellphone" in added("cell radiotelephone")
    assert "cellphone" not in added("cell prison")


def test_capitals_tell_an_abbreviation_from_a_word(workspace, added):
    assert "simultaneous localization and mapping" in added("SLAM")
    assert "simultaneous localization and mapping" not in added("slam")
    assert prepare(workspace, "SLAM").key != prepare(workspace, "slam").key


@pytest.mark.parametrize("text", ['"solar cell"', "assignee:drone", "drone*"])
def test_quotes_names_and_prefixes_are_not_expanded(added, text):
    assert added(text) == {}


def test_without_drops_a_term_with_its_variants_and_brings_in_no_other(added, notes):
    before, after = added("solar cell"), added("solar cell", without=["Photovoltaic-Devices"])
    assert before.keys() - after.keys() == {"photovoltaic device", "photovoltaic apparatus"}
    assert after.keys() < before.keys()
    assert notes == []


def test_without_an_unknown_term_says_so_each_time(workspace, added, notes):
    fix(workspace, prepare(workspace, "solar cell", without=["jail cell"]))
    added("solar cell", without=["jail cell"])
    assert ["'jail cell' is not one of the added terms" in note for note in notes] == [True, True]


def test_a_long_query_stays_within_the_bound(added, notes):
    names = "drone OLED lidar MEMS helicopter motorcycle touchscreen malware encryption cancer loudspeaker projector"
    text = " OR ".join([*names.split(), *(f"x{number}" for number in range(28))])
    assert 30 <= len(added(text)) <= MAX_PER_QUERY
    assert notes == ["The query is long, so each concept gains 3 terms at most."]


def test_identity(workspace):
    def identity(text, **options):
        query = prepare(workspace, text, **options)
        return query.topic, query.key

    topic, key = identity("solar cell")
    assert identity("  The SOLAR Cells ") == (topic, key)
    assert identity("oven OR kiln") == identity("kiln or oven")
    for other in (identity("solar cell", expand=False), identity("solar cell", without=["PV cell"])):
        assert other[0] == topic and other[1] != key
    for text in ('"solar cell"', "solar AND cell", "title:(solar cell)", "solar cell NOT roof"):
        assert identity(text)[0] != topic


@pytest.mark.parametrize(
    ("fetched", "other"),
    [
        ("machine learning", "machine for learning"),
        ("glass fiber", "glass, fiber"),
        ("oven NOT (glass door)", "oven NOT glass door"),
        ("oven NOT glass door", "oven NOT (glass door)"),
    ],
)
def test_a_query_is_not_answered_as_another_with_the_same_words(workspace, fetched, other):
    own = prepare(workspace, other)
    fix(workspace, first := prepare(workspace, fetched))
    assert prepare(workspace, other).tree == own.tree != first.tree
    assert own.topic != first.topic


def test_words_tied_by_a_sign_are_another_search_than_the_same_words_apart(workspace):
    assert prepare(workspace, "H.264").key != prepare(workspace, "H 264").key


def test_a_thesaurus_compiled_under_other_rules_for_words_is_still_found(library, added, tmp_path, monkeypatch):
    (tmp_path / "mine.ttl").write_text(
        '@prefix skos: <http://www.w3.org/2004/02/skos/core#> . <urn:x> skos:prefLabel "frobs"; skos:altLabel "zork" .'
    )
    with monkeypatch.context() as earlier:
        earlier.setattr(words, "VERSION", 0)
        earlier.setattr("patentsys.query.concepts.singular", str)
        library.knowledge_add(tmp_path / "mine.ttl")
    assert added("frob") == {"zork": "mine"}


def test_an_expansion_stays_fixed_until_a_refresh(workspace, hold, added):
    fix(workspace, prepare(workspace, "wobble gate array"))
    fix(workspace, prepare(workspace, "wga"))
    hold("A wobble gate array (WGA).")
    assert added("WGA") == {}
    fix(workspace, prepare(workspace, "wga", refresh=True))
    assert added("WGAs") == {"wobble gate array": "library"}


def test_abbreviations_come_from_the_library(hold, added):
    hold("A reverse osmosis membrane.", "The solid state drive (SSD) is fast.", "Two solid-state drives (SSDs).")
    assert added("solid state drive")["ssd"] == "library"


def test_an_abbreviation_with_other_uses_is_left_alone(hold, added):
    hold("A solid state drive (SSD).", "A sum of squared differences (SSD).", "The SSD of two blocks.")
    assert "ssd" not in added("solid state drive")
    hold("A wobble gate array (WGA).", "Whole genome amplification (WGA).")
    assert added("WGA") == {}


def test_expand_shows_origins_hits_queries_and_classes(cli, hold):
    hold("A photovoltaic cell.", "Photovoltaic cells.", "A jail cell.", cpc=["H01L31/04", "H01L31/18"])
    shown = cli("expand", "solar cell", "--format", "json").json
    assert {"term": "photovoltaic cell", "of": "solar cell", "origin": "thesaurus, wordnet", "hits": 2} in shown[
        "terms"
    ]
    assert '"photovoltaic cell"' in shown["queries"]["uspto"]
    assert [(c["code"], c["matches"]) for c in shown["classes"]] == [("H10F", None), ("H01L31", 2)]
    table = cli("expand", "solar cell").out
    assert "photovoltaic cell" in table and "uspto: " in table and "H10F" in table


def test_a_bad_query_exits_2_and_points(cli):
    ran = cli("expand", "oven (glass")
    assert (ran.status, ran.err.splitlines()[1:]) == (2, ["  oven (glass", "       ^"])


def test_installed_tables_may_be_read_only(tmp_path, monkeypatch, added):
    folder = tmp_path / "site packages #1?"
    folder.mkdir()
    for name in ("wordnet", "thesaurus"):
        shutil.copy(shipped_table(name), folder / name)
        (folder / name).chmod(0o444)
    monkeypatch.setattr(lexicon, "shipped_table", lambda name: folder / name)
    assert "photovoltaic cell" in added("solar cell")
    assert len(list(folder.iterdir())) == 2


def test_the_shipped_tables_are_current(tmp_path):
    """If this fails, run the scripts in scripts/."""
    shipped = shipped_table("thesaurus")
    compile_thesaurus(sorted(shipped.with_suffix("").glob("*.ttl")), tmp_path / "fresh")
    with closing(open_table(shipped)) as old, closing(open_table(tmp_path / "fresh")) as new:
        assert set(old.iterdump()) == set(new.iterdump())
    with closing(open_table(shipped_table("wordnet"))) as table:
        assert table.execute("PRAGMA user_version").fetchone() == (words.VERSION,)
    assert "Princeton University" in shipped.with_name("wordnet-LICENSE.txt").read_text()
