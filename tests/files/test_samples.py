"""Real exports. Counts are those of ORIGINS.tsv, and values were read from the raw files."""

from datetime import date

import pytest

EXPORTS = "patents/exports/"
SAMPLES = [
    (
        EXPORTS + "google-patents/google_autonomous_search.csv",
        316,
        {
            "number": "US5686888A",
            "title": "Use of mutter mode in asset tracking for gathering data from cargo sensors",
            "assignees": ["General Electric Company"],
            "inventors": ["Brakeley Welles II Kenneth", "John Erik Hershey"],
            "priority": date(1995, 6, 7),
            "published": date(1997, 11, 11),
        },
    ),
    (
        EXPORTS + "google-patents/gp-search-20231104-190214.csv",
        1054,
        {
            "number": "EP4194979A1",
            "inventors": ["P. V. Sudev Nair", "Vincent Malik", "Jürgen ZETTNER"],
            "filed": date(2021, 12, 9),
            "published": date(2023, 6, 14),
        },
    ),
    (
        EXPORTS + "google-patents/gp-search-machine-learning.csv",
        736,
        {"number": "US7197497B2", "assignees": ["Overture Services, Inc."], "published": date(2007, 3, 27)},
    ),
    (
        "sources/google/export_2024.csv",
        40,
        {"number": "KR20210085366A", "assignees": ["주식회사 유비온", "주식회사 에듀니티랩"]},
    ),
    (
        "sources/google/export_deep_learning_2018.csv",
        771,
        {"number": "US20150112182A1", "priority": date(2013, 10, 17), "filed": date(2014, 10, 16)},
    ),
    (
        EXPORTS + "lens-csv/lens-export.csv",
        130,
        {
            "number": "US9833479B2",
            "assignees": ["SANGAMO THERAPEUTICS INC"],
            "inventors": ["CONWAY ANTHONY", "COST GREGORY J", "HOLMES MICHAEL C", "URNOV FYODOR"],
            "application": "US15458258",
            "priorities": ["US14813924", "US15458258", "US62030942"],
            "priority": date(2014, 7, 30),
        },
    ),
    (
        EXPORTS + "lens-csv/Set-Metal-Textiles.csv",
        202,
        {"number": "KR100862133B1", "ipc": ["D02G3/36", "D02G3/12"], "family": "lens:069-650-255-660-210"},
    ),
    (
        EXPORTS + "lens-csv/lens_autonomous_search.csv",
        863,
        {
            "number": "DE102014219223A1",
            "published": date(2015, 4, 2),
            "filed": date(2014, 9, 24),
            "priority": date(2013, 9, 30),
            "priorities": ["US14042670"],
        },
    ),
    (
        EXPORTS + "lens-csv/battery_raw_patents.csv",
        797,
        {"number": "005-634-116-685-723", "office": "EP", "title": "VENTED BATTERY MODULE AND METHOD"},
    ),
    (
        EXPORTS + "patentscope/pizza_small.xls",
        26,  # one of its 25 rows has an application and its grant
        {
            "number": "US20150056336A1",
            "assignees": ["ELWHA LLC [US]", "ELWHA LLC"],
            "cpc": ["A21C11/004", "A21D13/007"],
            "published": date(2015, 2, 26),
            "priority": date(2013, 8, 23),
        },
    ),
    (
        EXPORTS + "patentscope/wipoResults.xls",
        2396,
        {
            "number": "application:BRMU8901749",
            "office": "BR",
            "filed": date(2009, 2, 5),
            "ipc": ["B01J8/00", "B01J19/00"],
        },
    ),
    (EXPORTS + "patentscope/wipoResults.xls", 2396, {"number": "WO2019053316", "filed": date(2018, 9, 14)}),
    (
        EXPORTS + "patentsview/patent.tsv",
        9,
        {"number": "US10000008B2", "title": "Bracelet mold and method of use", "published": date(2018, 6, 19)},
    ),
    (
        EXPORTS + "patentsview/uspatentcitation.tsv",
        9,
        {
            "number": "USD674253",
            "cited": ["USD519335"],
            "published": None,
        },  # the row's date and kind are the cited one's
    ),
    (
        EXPORTS + "uspto-public-search/my-patents-excerpt.csv",
        6,
        {"number": "US11113127B2", "published": date(2021, 9, 7), "family": "docdb:44070991"},
    ),
    (
        "patents/corpus/titles-only.parquet",
        9148,
        {"number": "EP2135119B8"},  # written with its date, as EP2135119B820161012
    ),
]


@pytest.mark.parametrize(("name", "count", "values"), SAMPLES, ids=[name.split("/")[-1] for name, *_ in SAMPLES])
def test_sample(shared, read, name, count, values):
    patents, rejected = read(shared / name)
    assert (len(patents), rejected) == (count, [])
    found = next(patent for patent in patents if patent.number == values["number"])
    assert {field: getattr(found, field) for field in values} == values


def test_an_export_with_no_hits_is_no_failure(shared, cli):
    ran = cli("import", shared / "sources/google/export_empty.csv", "--format", "json")
    assert (ran.status, ran.json) == (0, {"read": 0, "added": 0, "updated": 0, "rejected": []})


def test_espacenet_rows_give_an_application_and_its_grant(shared, read):
    patents, rejected = read(shared / EXPORTS / "espacenet/Espacenet_search_result_20250510_1442.csv")
    found = {patent.number: patent for patent in patents}
    assert (len({patent.family for patent in patents}), rejected) == (307, [])
    first = found["EP2525365A1"]
    assert (first.published, first.priority) == (date(2012, 11, 21), date(2011, 5, 20))
    assert (first.assignees, first.family) == (["AREVA NP [FR]"], "docdb:44546021")
    assert first.cpc[:3] == ["G21C3/332", "G21C3/34", "G21C3/3566"]
    assert found["EP2192591A2"].published == date(2010, 6, 2)
    assert found["EP2192591B1"].published == date(2013, 5, 29)
    assert "EP2192591A3" not in found
    assert found["EP4075075B1"].published == date(2024, 9, 4)
    assert any("COMEX NUCLÉAIRE [FR]" in patent.assignees for patent in patents)  # UTF-8 amid Windows-1252
    assert any("nucléaire" in (patent.abstract or "") for patent in patents)


def test_corpus_claims_are_split(shared, read):
    patents, rejected = read(shared / "patents/corpus/patents-01.parquet")
    found = next(patent for patent in patents if patent.number == "US4658370A")
    assert (len(patents), rejected) == (26_314, [])
    assert found.claims[0].startswith("1. A knowledge engineering tool comprising a computer")
    assert (found.assignees, found.filed) == (["Teknowledge, Inc."], date(1984, 6, 7))


def test_a_folder_of_weekly_files_of_every_era(shared, library):
    done = library.import_files(shared / "patents/bulk")
    origins = [line.split("\t") for line in (shared / "patents/ORIGINS.tsv").read_text().splitlines()]
    assert (done.read, done.rejected) == (sum(int(row[6]) for row in origins if row[0].startswith("bulk/")), [])
