import random
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.names import grouped, labelled, precision_and_recall
from patentsys.analysis import names
from patentsys.errors import UsageError

ONE = [
    ["Example Solar Co., Ltd.", "EXAMPLE SOLAR CO LTD [JP]", "Example Solar Company Limited (JP)", "ExampleSolar K.K."],
    [
        "Kabushiki Kaisha Reibun",
        "REIBUN KK",
        "Reibun Corporation",
        "Reibun Corportaion",
        "Reibun, a Delaware corporation",
    ],
    ["Müller & Söhne G.m.b.H. & Co. KG", "MULLER AND SOHNE GMBH"],
    ["Nowhere International Technologies, Inc.", "NOWHERE INT TECH INC", "Nowhere Intl. Techonlogy"],
    ["Brightwater Turbines Ltd", "Brigthwater Turbines Ltd", "Brightwater Turbine Limited"],
    ["The Regents of the University of Ruritania", "UNIV RURITANIA", "Univeristy of Ruritania"],
    ["Lanzhou University of Fiction", "UNIV LANZHOU FICTION"],
    ["The United States of America as represented by the Secretary of Fiction", "U.S. Department of Fiction"],
    ["Institut Fictif de l'Optique Quantique (IFOQ)", "INST FICTIF OPTIQUE QUANTIQUE"],
    ["虚构能源有限公司", "虚构能源股份有限公司"],
]
TWO = [
    ("The Regents of the University of North Dakota", "The Regents of the University of South Dakota"),
    ("The Regents of the University of Michigan", "The Regents of the University of Minnesota"),
    ("University of Springfield", "Springfield University"),
    ("University of Springfield", "Springfield State University"),
    ("Shanxi Fictional Pump Co Ltd", "Shaanxi Fictional Pump Co Ltd"),
    ("Northeastern Fictional Railway Signal Company", "Northwestern Fictional Railway Signal Company"),
    ("Fictional Ventures Patent Fund VIII LLC", "Fictional Ventures Patent Fund VII LLC"),
    ("Fictional Ventures Fund 11 LLC", "Fictional Ventures Fund 12 LLC"),
    ("Example Electric Co", "Example Electronics Co"),
    ("Example Solar Inc", "Example Solar Europe Inc"),
    ("Synaptix Inc", "Synoptix Inc"),
    ("ANDERSON JOHN A", "ANDERSEN JOHN A"),
    ("LI AN", "LIAN"),
    ("Company Ltd", "Limited Inc"),
    ("虚构能源有限公司", "虚构电源有限公司"),
]


def groups(library):
    return {group.name: set(group.variants) for group in library.names()}


@pytest.mark.parametrize("spellings", ONE, ids=lambda spellings: spellings[0])
def test_one_assignee(spellings):
    assert len(set(grouped(spellings).values())) == 1


@pytest.mark.parametrize("spellings", TWO, ids=" | ".join)
def test_two_assignees(spellings):
    assert len(set(grouped(spellings).values())) == 2


@given(
    st.lists(
        st.text(min_size=1) | st.from_regex(r"((the|co|a|l|univ|inc|,|&|\[JP\]|dept|us) ?){1,6}", fullmatch=True),
        unique=True,
    )
)
def test_any_text_is_grouped_alike_in_either_order(spellings):
    assert grouped(spellings) == grouped(spellings[::-1])


@pytest.mark.parametrize(("file", "precision", "recall"), [("air-umass", 0.98, 0.40), ("nber-subset", 0.90, 0.30)])
def test_precision_and_recall_on_labelled_names(shared, file, precision, recall):
    truth = labelled(shared / f"patents/labels/assignees-{file}.tsv")
    measured = precision_and_recall(grouped(truth), truth)
    assert measured[0] >= precision and measured[1] >= recall


def test_a_group_has_its_most_used_spelling_and_a_placeholder_has_no_group(put, patent, cli):
    spellings = [
        "EXAMPLE CO [JP]",
        "EXAMPLE CO [JP]",
        "Example Co.",
        "Individual",
        "N/A",
        "--",
        "Example Services, Inc.",
    ]
    put(*(patent(assignees=[name]) for name in spellings))
    assert [(group["name"], group["variants"]) for group in cli("names", "--format", "json").json] == [
        ("EXAMPLE CO", ["EXAMPLE CO [JP]", "Example Co."]),
        ("Example Services, Inc.", ["Example Services, Inc."]),
    ]
    assert [group["name"] for group in cli("names", "SERVÍCES", "--format", "json").json] == ["Example Services, Inc."]


@pytest.mark.parametrize("seed", range(2))
def test_groups_are_the_same_in_any_order_and_any_steps(put, patent, held, seed):
    spellings = sorted({name for listed in (*ONE, *TWO) for name in listed})
    at_once = grouped(spellings)
    random.Random(seed).shuffle(spellings)
    for start in range(0, len(spellings), 16):
        put(*(patent(assignees=[name]) for name in spellings[start : start + 16]))
        found = groups(held)
    assert {raw: name for name, raws in found.items() for raw in raws} == at_once


def test_a_spelling_that_is_gone_no_longer_joins_two_others(put, patent, held):
    ends = "Brightwater Mill Ltd", "Brigxtwatxr Mill Ltd"
    put(*(patent(assignees=[name]) for name in ends))
    put(patent(number="US6000001", assignees=["Brigxtwater Mill Ltd"]), fetched=datetime(2020, 1, 1))
    assert len(groups(held)) == 1
    put(patent(number="US6000001", assignees=["Some Other Proprietor Ltd"]), fetched=datetime(2021, 1, 1))
    assert groups(held) == {name: {name} for name in (*ends, "Some Other Proprietor Ltd")}


def test_a_merge_lasts_and_takes_in_later_spellings(put, patent, held, cli, counts, monkeypatch):
    put(patent(assignees=["Alpha Inc"]), patent(assignees=["Beta GmbH"]), patent(assignees=["Gamma AB"]))
    assert len(held.trends(by="assignee").rows) == 3
    assert cli("names", "merge", "alpha inc", "Beta GmbH").status == 0
    put(patent(assignees=["BETA AG [DE]"]))
    assert counts(held.trends(by="assignee")) == {"Alpha Inc": 3, "Gamma AB": 1}
    held.merge_names("Gamma AB", "Beta GmbH", name="Greek Group")
    monkeypatch.setattr(names, "RULES", names.RULES + 1)
    assert groups(held) == {"Greek Group": {"Alpha Inc", "Beta GmbH", "BETA AG [DE]", "Gamma AB"}}


def test_a_split_lasts_and_later_spellings_go_to_the_nearer(put, patent, held, cli):
    put(*(patent(assignees=[name]) for name in ("Twin KGaA", "Twin KGaA", "Twin & Co., Inc.", "TWIN & CO INC")))
    assert cli("names", "split", "Twin KGaA").status == 0
    put(patent(assignees=["TWIN KGAA [DE]"]), patent(assignees=["Twin and Co Inc"]))
    assert groups(held) == {
        "Twin KGaA": {"Twin KGaA", "TWIN KGAA [DE]"},
        "Twin & Co., Inc.": {"Twin & Co., Inc.", "TWIN & CO INC", "Twin and Co Inc"},
    }
    held.merge_names("Twin KGaA", "TWIN & CO INC")
    assert list(groups(held)) == ["Twin KGaA"]


def test_a_split_undoes_a_merge(put, patent, held):
    put(*(patent(assignees=[name]) for name in ("Alpha Inc", "ALPHA INC", "Beta GmbH", "BETA GMBH")))
    before = groups(held)
    held.merge_names("Alpha Inc", "Beta GmbH")
    held.split_names("Beta GmbH")
    assert groups(held) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["merge", "Alpha Inc"], "two or more"),
        (["merge", "Alpha Inc", "Nobody"], "No assignee is written 'Nobody'"),
        (["split"], "Give the spellings"),
        (["split", "Alpha Inc"], "nothing to split"),
        (["--as", "X"], "goes with"),
    ],
)
def test_a_mistake_changes_nothing(put, patent, held, cli, arguments, message):
    put(patent(assignees=["Alpha Inc"]))
    ran = cli("names", *arguments)
    assert ran.status == UsageError.exit_status and message in ran.err
    assert groups(held) == {"Alpha Inc": {"Alpha Inc"}}
