import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentsys.errors import QueryError
from patentsys.query.tree import from_json, to_json, wanted_phrases
from patentsys.query.words import split_words
from patentsys.search.expansion import prepare
from patentsys.sources.registry import translations

MEANINGS = {
    "Solar Cells": "solar-cells",
    "the cooling of a solar cell": "(cooling AND solar-cell)",
    "Lithium-Ion": "lithium-ion|lithiumion",
    "lithium–ion battery": "lithium-ion-battery|lithiumion-battery",
    "CAN bus": "can-bus",
    "T cell": "t-cell",
    "3-D": "3-d|3d",
    "vitamin A": "vitamin-a",
    "protein A resin": "(protein-a AND resin)",
    "Oven For Baking A Cake": "(oven AND baking AND cake)",
    "internet of things": "internet-of-things",
    "IT outsourcing": "(it AND outsourcing)",
    "C++ linter": "(c++ AND linter)",
    "锂电池 充电": "(锂-电-池 AND 充-电)",
    "“jail cell”": '"jail-cell"',
    '"the who"': '"the-who"',
    'ovens for "rye bread"': '(ovens AND "rye-bread")',
    "x OR y z": "(x OR (y AND z))",
    "x or y And z": "(x OR (y AND z))",
    "x NOT y z": "(x AND NOT y AND z)",
    "x AND NOT y OR z": "((x AND NOT y) OR z)",
    "x NOT y NEAR/2 z": "(x AND NOT (y NEAR/2 z))",
    "glass NOT solar cell": "(glass AND NOT solar-cell)",
    "cheap solar cell near/3 glass roof": "(cheap AND (solar-cell NEAR/3 glass) AND roof)",
    "title:((x OR y) NEAR/1 z)": "((title:x OR title:y) NEAR/1 title:z)",
    "android orbit": "(android AND orbit)",
    "photovolt*": "photovolt*",
    '"thin photovolt* film"': '"thin-photovolt*-film"',
    "Title: oven door": "(title:oven AND door)",
    'assignee:"Example Solar Co., Ltd."': 'assignee:"example-solar-co-ltd"',
    "inventor:(An Li)": "(inventor:an AND inventor:li)",
    "cpc:H04L": "cpc:H04L*",
    "cpc:h01l31": "cpc:H01L31/*",
    "cpc:H01L 31/04": "cpc:H01L31/04",
    "cpc:H01L31/04*": "cpc:H01L31/04*",
    "ipc:H01L31/0*": "ipc:H01L31/0*",
    "office:(us OR EP)": "(office:US OR office:EP)",
    'number:"US 7,654,321 B2"': "number:US7654321B2",
    "number:US 7,654,321 B2": "number:US7654321B2",
    "number:2006/0142694": "number:US20060142694",
    "US7654321 EP1000000": "(number:US7654321 OR number:EP1000000)",
    "published:2020": "published:2020-01-01..2020-12-31",
    "filed:2015..2020-02": "filed:2015-01-01..2020-02-29",
    "priority:2020-03-01..": "priority:2020-03-01..",
    "filed:..1999": "filed:..1999-12-31",
    "x and/or y": "(x OR y)",
    "solar & wind": "(solar AND wind)",
    "+solar +wind": "(solar AND wind)",
    "NOT lithium charger": "(NOT lithium AND charger)",
    "driver's seat": "(driver-s|driver AND seat)",
    "inventor:O’Brien": "inventor:o-brien|inventor:obrien",
    "via hole": "(via AND hole)",
    "filling a via quickly": "(filling AND via AND quickly)",
    "baking via steam": "(baking AND steam)",
    "assignee:(The University of Utah)": "(assignee:university AND assignee:utah)",
    "office:(US, EP)": "(office:US OR office:EP)",
    "office:US EV": "(office:US AND ev)",
    "number:(7654321 7654322)": "(number:US7654321 OR number:US7654322)",
    "number:7654321 OR US7654322": "(number:US7654321 OR number:US7654322)",
    "US7654321; USD939807": "(number:US7654321 OR number:USD939807)",
    "filed:(2019 2020)": "(filed:2019-01-01..2019-12-31 OR filed:2020-01-01..2020-12-31)",
    "cpc:(H04L G06N)": "(cpc:H04L* AND cpc:G06N*)",
    "(a OR b) published:2020": "((a OR b) AND published:2020-01-01..2020-12-31)",
}


@pytest.mark.parametrize("text", MEANINGS)
def test_meaning(parsed, text):
    assert parsed(text) == MEANINGS[text]


@pytest.mark.parametrize(
    ("text", "reason", "position"),
    [
        ("  ", "empty", None),
        ("of the", "stopwords", None),
        ("NOT glass", "only excludes", None),
        ("oven OR NOT glass", "only excludes", None),
        ("oven (glass", "never closed", 5),
        ("oven) glass", "closes nothing", 4),
        ('oven "glass', "quote is never closed", 5),
        ('oven ""', "no words", 5),
        ("oven AND", "must follow 'AND'", 5),
        ("OR oven", "before 'OR'", 0),
        ("oven titel:door", "no field 'titel'", 5),
        ("description:oven", "descriptions = true", 0),
        ("oven -glass", "write NOT", 5),
        ('oven -"glass door"', "write NOT", 5),
        ("oven -(glass OR door)", "write NOT", 5),
        ("oven near3 door", "NEAR/3", 5),
        ("oven W/3 door", "NEAR/3", 5),
        ("comput+", "only wildcard", 0),
        ("Nd:YAG laser", "goes in quotes", 0),
        ("office:UK", "office:GB", 7),
        ("office:US OR EP", r"office:\(US OR EP\)", 13),
        ("cpc:H04L OR G06N", r"cpc:\(H04L OR G06N\)", 12),
        ("cpc:H04L 9", "cpc:H04L9", 9),
        ("filed:2015 to 2020", "filed:2015..2020", 14),
        ("number:7654321 US7654322", "covers only", 15),
        ("oven | kiln", "write OR", 5),
        ("oven ADJ2 door", "NEAR/3", 5),
        ("oven NEAR/0 door", "distance", 5),
        ("x NEAR/2 y NEAR/2 z", "two terms", 11),
        ("x NEAR/2 cpc:H04L", "Each side", 2),
        ("title:x NEAR/2 y", "one field", 8),
        ("TTL/oven", "title:word", 0),
        ("colo?r", "only wildcard", 0),
        ("*voltaic", "only end a word", 0),
        ("a*", "at least 2", 0),
        ("cpc:solar", "class code", 4),
        ("office:Japan", "two letters", 7),
        ("number:oven", "publication number", 7),
        ("published:2020-02-30", "not a date", 10),
        ("published:2020..2015", "ends before", 10),
        ("published:2015 ..2020", "no spaces", 15),
        pytest.param("(" * 21 + "oven" + ")" * 21, "20 deep", 20, id="depth"),
        pytest.param("x " * 301, "300 terms", 600, id="terms"),
        pytest.param("x" * 10_001, "10,000", None, id="length"),
    ],
)
def test_a_refusal_names_its_cause_and_place(parsed, text, reason, position):
    with pytest.raises(QueryError, match=reason) as refusal:
        parsed(text)
    assert refusal.value.position == position


def test_descriptions_are_searched_once_they_are_kept(workspace, parsed):
    workspace.settings = replace(workspace.settings, descriptions=True)
    assert parsed("description:oven") == "description:oven"


def test_a_lower_case_not_is_a_word_and_a_note_says_so(parsed, notes):
    assert parsed("oven not glass") == "(oven AND not AND glass)"
    assert notes == ["'not' is searched for as a word. To exclude what follows it, write NOT."]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("assignee:General Electric", ["assignee:(General Electric)."]),
        ("title:oven OR kiln", ["title:(oven OR kiln)."]),
        ("7,654,321", ["number:7,654,321."]),
        ("assignee:Siemens turbine", []),
        ("title:oven AND door", []),
    ],
)
def test_a_note_says_where_a_field_may_have_been_meant(parsed, notes, text, advice):
    parsed(text)
    assert [note.partition("write ")[2] for note in notes] == advice


@pytest.mark.parametrize(("code", "other"), [("H01L31", "H10F"), ("H10F", "H01L31"), ("H01L51/50", "H10K")])
def test_a_moved_class_points_to_the_other(parsed, notes, code, other):
    parsed(f"cpc:{code}")
    assert len(notes) == 1 and f"cpc:{other}" in notes[0]


def test_no_note_when_both_ends_of_a_move_are_asked_for(parsed, notes):
    parsed("cpc:(H01L31 OR H10F)")
    assert not any("H01L31 moved to H10F" in note for note in notes)


@pytest.mark.parametrize("expand", [True, False])
def test_a_hyphen_finds_all_three_spellings(workspace, hold, expand):
    held = hold("A lithium ion pack.", "Lithium-ion packs.", "A lithiumion pack.", "An ion trap and lithium.")
    found = workspace.index.ids(prepare(workspace, "Lithium-Ion", expand=expand).tree)
    assert {held[id] for id in found} == set(held.values()) - {"An ion trap and lithium."}


PIECES = r"""( ) " “ * - : AND or NOT not NEAR/2 NEAR/ title: cpc: filed: number: office: assignee: .. / \ ' &
    solar cell a A the H01L 31/04 2020 9999-12 US C++ 电池 ² İ"""
SOUP = st.lists(st.tuples(st.sampled_from(PIECES.split()), st.sampled_from(["", " "])).map("".join), max_size=9)


@given(st.text(max_size=30) | SOUP.map("".join))
def test_any_text_gives_a_usable_tree_or_a_query_error(workspace, text):
    try:
        query = prepare(workspace, text)
    except QueryError as error:
        assert error.position is None or 0 <= error.position < len(text)
        return
    assert from_json(to_json(query)) == query
    for phrase in wanted_phrases(query.tree):
        assert phrase.words and all(len(split_words(word)) == 1 for word in phrase.words)
    assert workspace.index.ids(query.tree) == []
    assert all(translations(workspace.settings, query.tree).values())


def test_an_offline_query_loads_no_heavy_library_and_builds_no_parser():
    program = """
import sys, lark.lark
from patentsys.search.expansion import prepare
from patentsys.workspace import Settings, Workspace
if sys.argv[1] == "warm":
    lark.lark.load_grammar = None
prepare(Workspace(Settings.load(offline=True)), "solar cell OR drone")
print({"nltk", "rdflib", "SPARQLWrapper", "requests"} & sys.modules.keys())
"""
    for state in ("cold", "warm"):
        assert subprocess.check_output([sys.executable, "-c", program, state], text=True).strip() == "set()"
