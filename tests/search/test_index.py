"""The index says what a plain reading of the tree says, and survives the loss of any file."""

import os
import random
import shutil
from dataclasses import dataclass
from datetime import date

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from patentsys import Library
from patentsys.errors import QueryError
from patentsys.query.tree import DEFAULT_FIELDS, And, Code, Concept, Dates, Near, Not, Or, Phrase
from patentsys.records import make_patent
from patentsys.search.highlight import pieces, spans
from patentsys.settings import Settings
from patentsys.store.adding import add
from patentsys.workspace import Workspace

# Each way to write a word, and the word.
WRITTEN = {"cell": "cell", "Cells": "cell", "cellar": "cellar", "batteries": "battery", "battery,": "battery"}
WRITTEN |= {"café": "cafe", "CAFE": "cafe", "the": "the", "电": "电", "池": "池", "c++": "c++"}
ASKED = {word: {word} for word in WRITTEN.values()} | {"cells": {"cell"}, "absent": set()}
ASKED |= {"cel*": {"cell", "cellar"}, "batteri*": {"battery"}}
CODES = ["H01L31/04", "H01L31/042", "H01L3/04", "H04L9/00"]
DAYS = [date(2019, 12, 31), date(2020, 1, 1), date(2020, 6, 1)]


def made_up(number, dice):
    def text():
        return " ".join(dice.choices(list(WRITTEN), k=dice.randint(0, 7)))

    return make_patent(
        f"{dice.choice(['US', 'EP'])}{5000000 + number}B1",
        title=text(),
        abstract=text(),
        claims=[text(), text()],
        assignees=[text()],
        cpc=dice.sample(CODES, dice.randint(0, 2)),
        published=dice.choice([None, *DAYS]),
    )


def stretches(phrase, patent, field):
    """Where the phrase stands in a field. One empty place parts its values."""
    values = {
        "title": [patent.title],
        "abstract": [patent.abstract],
        "claims": patent.claims,
        "assignee": patent.assignees,
    }
    said = [word for value in values[field] if value for word in (*map(WRITTEN.get, value.split()), None)]
    size = len(phrase.words)
    return [
        (start, start + size)
        for start in range(len(said) - size + 1)
        if all(said[start + at] in ASKED[word] for at, word in enumerate(phrase.words))
    ]


def satisfies(patent, node):
    match node:
        case Phrase():
            return any(stretches(node, patent, field) for field in node.fields)
        case Near(left, right, distance):
            return any(
                0 <= max(one[0] - other[1], other[0] - one[1]) < distance
                for field in DEFAULT_FIELDS
                for first in left.phrases
                for second in right.phrases
                for one in stretches(first, patent, field)
                for other in stretches(second, patent, field)
            )
        case Code("office", value):
            return patent.office == value
        case Code(_, value, prefix):
            return any(code.startswith(value) if prefix else code == value for code in patent.cpc)
        case Dates(_, start, end):
            return bool(patent.published) and (start or date.min) <= patent.published <= (end or date.max)
        case Not(part):
            return not satisfies(patent, part)
        case And(parts):
            return all(satisfies(patent, part) for part in parts)
        case Or(parts) | Concept(parts):
            return any(satisfies(patent, part) for part in parts)


def several(strategy, most):
    return st.lists(strategy, min_size=1, max_size=most).map(tuple)


words = several(st.sampled_from(list(ASKED)), 2)
concepts = st.builds(Concept, several(st.builds(Phrase, words), 2))
days = st.sampled_from([None, *DAYS])
leaves = st.one_of(
    concepts,
    st.builds(Phrase, words, st.sampled_from([("title",), ("abstract",), ("claims",), ("assignee",)])),
    st.builds(Near, concepts, concepts, st.integers(1, 7)),
    st.sampled_from(
        [Code("cpc", "H01L31/04"), Code("cpc", "H01L3/", True), Code("cpc", "H0", True), Code("office", "EP")]
    ),
    st.builds(Dates, st.just("published"), days, days),
)
trees = st.recursive(
    leaves,
    lambda parts: st.builds(Not, parts) | st.builds(And, several(parts, 3)) | st.builds(Or, several(parts, 3)),
    max_leaves=5,
)


@dataclass(repr=False)
class Mixed:
    workspace: Workspace
    held: dict


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    workspace, dice, held = Workspace(Settings(tmp_path_factory.mktemp("mixed"))), random.Random(1), {}
    for batch in (range(80), range(80, 120)):
        patents = [made_up(number, dice) for number in batch]
        with workspace.store.write() as db:
            held |= zip(add(db, patents, "test").ids, patents, strict=True)
        workspace.index.catch_up()
    return Mixed(workspace, held)


@settings(max_examples=max(300, settings.default.max_examples))
@given(trees)
@example(Phrase(("c++", "cel*")))
def test_the_index_agrees_with_a_plain_reading(mixed, tree):
    workspace, held = mixed.workspace, mixed.held
    assert sorted(workspace.index.ids(tree)) == [id for id, patent in held.items() if satisfies(patent, tree)]


@given(words)
def test_a_title_is_marked_exactly_when_it_matches(mixed, asked):
    phrase = Phrase(asked, ("title",))
    for patent in mixed.held.values():
        assert bool(spans(patent.title, phrase, "title")) == satisfies(patent, phrase)


def test_marks_cover_the_words_as_written_and_no_excluded_one():
    tree = And((Phrase(("solar", "cell")), Phrase(("cafe",)), Not(Phrase(("roof",)))))
    assert pieces("Café roof: Solar-Cells, solar", tree, "title") == [
        ("Café", True),
        (" roof: ", False),
        ("Solar-Cells", True),
        (", solar", False),
    ]


def flip(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 8] ^= 0x55
    file.write_bytes(content)


@pytest.mark.parametrize(
    "damage", [os.unlink, flip, lambda file: file.write_bytes(b"")], ids=["lost", "flipped", "empty"]
)
def test_any_damaged_file_of_the_index_is_made_good(shelf, put, home, damage):
    put(make_patent("US1000001", claims=["A nozzle."]))  # a changed document leaves a file of deletions
    whole = shutil.copytree(home / "index", home.parent / "whole")
    for name in (
        {file.suffix: file.name for file in whole.iterdir()}.values()
        | {"meta.json": 0}.keys()
        | {"caught-up.json", ".managed.json"}
    ):
        shutil.rmtree(home / "index")
        shutil.copytree(whole, home / "index")
        if (home / "index" / name).stat().st_size:
            damage(home / "index" / name)
            assert len(Workspace(Settings(home)).index.ids(Phrase(("nozzle",)))) == 7, name


def test_a_deleted_index_is_rebuilt(shelf, home):
    shutil.rmtree(home / "index")
    assert Library(home, offline=True).query("oven").matches == 6


def test_a_copied_home_keeps_its_index(shelf, home):
    copy = shutil.copytree(home, home.parent / "copy", copy_function=shutil.copy)
    assert Library(copy, offline=True).query("oven").matches == 6
    assert {file.name for file in (copy / "index").iterdir()} == {file.name for file in (home / "index").iterdir()}


def test_a_wide_wildcard_gives_a_result_or_a_clear_error(put, found):
    put(
        make_patent(
            "US1000001", title="Codes", description="x", abstract=" ".join(f"ab{n}x end" for n in range(17_000))
        )
    )
    assert found("ab*")[0] == {"US1000001"}
    with pytest.raises(QueryError, match="too many words"):
        found('"ab* end"')
    assert found('"ab169* end"')[0] == {"US1000001"}


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("太阳能电池", "CN100000001A"),
        ("assignee:华为", "CN100000001A"),
        ("リチウム", "JP2020000001A"),
        ("ﾘﾁｳﾑ", "JP2020000001A"),
        ("연료전지", "KR20200000001A"),
        ("inventor:muller", "DE10000001A1"),
        ("inventor:Müller", "DE10000001A1"),
        ("electrode", "DE10000001A1"),
    ],
)
def test_other_scripts_need_no_spaces_and_accents_are_folded(put, found, text, number):
    put(
        make_patent("CN100000001A", title="一种太阳能电池及其制备方法", assignees=["华为技术有限公司"]),
        make_patent("CN100000002A", title="太阳下的电能水池", assignees=["为华公司"]),
        make_patent("JP2020000001A", title="リチウムイオン二次電池"),
        make_patent("KR20200000001A", title="연료전지용 촉매"),
        make_patent("DE10000001A1", title="Électrode", inventors=["Jörg Müller"]),
    )
    assert found(text, expand=False)[0] == {number}


@pytest.mark.parametrize("added", [1, 2])
def test_a_copy_of_the_database_that_is_put_back_and_added_to_gets_its_own_index(put, found, workspace, added):
    put(make_patent("US1", title="Wind turbine"))
    copy = workspace.store.path.read_bytes()
    put(make_patent("US2", abstract="Solar panel"))
    workspace.store.path.write_bytes(copy)
    numbers = ["US2", "US3"][:added]
    put(*(make_patent(number, abstract="Dental floss") for number in numbers))
    assert (found("solar")[0], found("dental")[0]) == (set(), set(numbers))


def test_a_main_group_takes_in_documents_coded_no_finer(put, found):
    put(*(make_patent(f"US{n}", cpc=[code]) for n, code in enumerate(["H01L31", "H01L31/04", "H01L3", "H01L311"], 1)))
    assert found("cpc:H01L31")[0] == {"US1", "US2"}


def test_counts_that_were_kept_during_an_import_end_with_it(put, workspace, offline):
    put(make_patent("US1", title="Valve"))
    with workspace.index.adding():
        with workspace.store.write() as db:
            add(db, [make_patent("US2", title="Valve")], "test")
        assert offline.dashboard("valve").summary.documents == 1
    workspace.index.catch_up()
    assert offline.dashboard("valve").summary.documents == 2
