"""What each office is sent."""

from dataclasses import replace

import pytest

from patentsys.errors import UsageError
from patentsys.records import parse_number
from patentsys.settings import Service, Settings
from patentsys.sources import brs, cql, registry

TEXT = ".ti,ab,clm."


@pytest.fixture
def sent(user):
    return lambda text: registry.translations(user.workspace.settings, user.query(text).tree)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gearbox flange", f'("gearbox"{TEXT} AND "flange"{TEXT})'),
        ("valve published:2020", f'("valve"{TEXT} AND @PD>=20200101<=20201231)'),
        ("(cat OR dog) published:2020", f'(("cat"{TEXT} OR "dog"{TEXT}) AND @PD>=20200101<=20201231)'),
        ("cat filed:2020-03-01..", f'("cat"{TEXT} AND @AD>=20200301)'),
        ("cat dog NOT bird", f'(("cat"{TEXT} AND "dog"{TEXT}) NOT "bird"{TEXT})'),
        (
            '"near" "same" "with" "and" "adj2"',
            "(" + " AND ".join(f'"{word}"{TEXT}' for word in ("near", "same", "with", "and", "adj2")) + ")",
        ),
        ('"near field"', f'"near field"{TEXT}'),
        ('title:"nut and bolt*"', '("nut" ADJ "and" ADJ bolt$).ti.'),
        ("batteri*", f'((batteri$) OR "battery"){TEXT}'),
        ('"blind mice"', f'("blind mice" OR "blind mouse"){TEXT}'),
        ("analysis", f'("analysis" OR "analyses"){TEXT}'),
        ("lenses", f'"lenses"{TEXT}'),
        ("C# linter", f'"linter"{TEXT}'),
        ("C++", 'Not sent: uspto cannot search by "c++".'),
        ("photovolt*", f"(photovolt$){TEXT}"),
        ('(cat OR dog) NEAR/3 "food bowl"', f'(("cat" OR "dog") NEAR3 "food bowl"){TEXT}'),
        ("cpc:H04L OR cpc:H01L31 OR ipc:H01L31/04", '(H04L$.cpc. OR H01L31/$.cpc. OR "H01L31/04".ipc.)'),
        ("assignee:wilson office:US", '"wilson".asnm,aanm.'),
        ('inventor:"marie curie"', '("marie curie" OR "curie marie").in.'),
        ("number:US2006142694", '"20060142694".pn.'),
        ("cat priority:2015..2016", f'("cat"{TEXT} AND @AD>=20150101)'),
        ("priority:..2016", "Not sent: uspto cannot search by priority:..2016-12-31."),
    ],
)
def test_uspto(sent, text, expected):
    assert sent(text)["uspto"] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"dry battery"', '(ta="dry battery" or ta="dry batteries")'),
        ("analysis", '(ta="analysis" or ta="analyses")'),
        ("C#", 'Not sent: epo cannot search by "c#".'),
        ("title:lens* NOT assignee:siemens", '(ti="lens*" not pa="siemens")'),
        ("cpc:A01B office:US published:2017..2024", '(cpc=/low A01B and pn=US and pd within "20170101 20241231")'),
        ("cpc:H01L31 OR cpc:H01L31/04", '(cpc=/low "H01L31/00" or cpc="H01L31/04")'),
        ("cpc:H01L31/04*", 'cpc=/low "H01L31/00"'),
        ("cat* NEAR/3 dog*", '(ta="cat*" prox/distance<=3 ta="dog*")'),
        ("cat* filed:2020", '(ta="cat*" and pd within "20200101 20991231")'),
        ("number:US20060142694A1", "pn=US2006142694"),
        ("cat claims:dog", 'Not sent: epo cannot search by claims:"dog".'),
    ],
)
def test_epo(sent, text, expected):
    assert sent(text)["epo"] == expected


def test_numbers_in_each_offices_own_spelling():
    assert brs.citing(parse_number("US6103599A")) == '"6103599".urpn.'
    assert '"2003/0163365".urpn.' in brs.citing(parse_number("US20030163365A1"))
    written = ["WO0112345", "WO03012345", "WO2009085664", "US2024163973"]
    assert [cql.docdb_serial(parse_number(number)) for number in written] == [number[2:] for number in written]


def test_the_default_sources(home):
    settings = Settings.load(home)
    assert registry.for_search(settings) == ["uspto"]
    assert registry.for_search(settings, ["FPO", "fpo"]) == ["fpo"]
    assert registry.for_documents(settings) == ["uspto", "google"]
    (home / "sites").mkdir(parents=True)
    (home / "sites/mine.toml").touch()
    keyed = replace(settings, services={"epo": Service(key="k"), "google": Service(url="off")})
    assert registry.for_search(keyed) == registry.for_documents(keyed) == ["uspto", "epo", "mine"]
    assert registry.for_documents(Settings.load(home, demo=True)) == ["demo"]


@pytest.mark.parametrize(("name", "cause"), [("google", "bars programs"), ("odp", "weekly"), ("ustpo", "no source")])
def test_what_cannot_be_searched_is_named(home, name, cause):
    with pytest.raises(UsageError, match=f"{cause}.*The sources are uspto, epo, fpo"):
        registry.for_search(Settings.load(home), [name])
