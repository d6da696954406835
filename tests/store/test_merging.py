from datetime import UTC, date, datetime
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patentsys.query.tree import Code, Phrase
from patentsys.records import make_patent, parse_number
from patentsys.records.merging import Version
from patentsys.settings import Settings
from patentsys.store.adding import add_versions
from patentsys.store.patents import find, load
from patentsys.workspace import Workspace

MONDAY, TUESDAY = datetime(2024, 1, 1, tzinfo=UTC), datetime(2024, 1, 2, tzinfo=UTC)


def held(workspace):
    with workspace.store.read() as db:
        ids = [id for (id,) in db.execute("SELECT id FROM patents ORDER BY number").fetchall()]
        return list(load(db, ids).values())


def families(workspace):
    return {patent.number: patent.family for patent in held(workspace)}


def test_a_poorer_record_erases_nothing(workspace, put):
    put(make_patent("US7654321B2", title="Cell", abstract="A cell.", inventors=["A", "B"]), fetched=MONDAY)
    stored = put(make_patent("7,654,321", inventors=["A"], filed=date(2006, 1, 1)), source="uspto", fetched=TUESDAY)
    [patent] = held(workspace)
    assert (patent.number, patent.abstract, patent.inventors) == ("US7654321B2", "A cell.", ["A", "B"])
    assert (patent.filed, patent.sources) == (date(2006, 1, 1), ["test", "uspto"])
    assert (stored.added, stored.updated) == (set(), set(stored.ids))


def test_between_equals_the_later_fetch_wins_and_a_file_loses(workspace, put):
    for name, fetched in (("Bravo", TUESDAY), ("Yankee", MONDAY), ("Zulu", None)):
        put(make_patent("US1", assignees=[name]), fetched=fetched)
    assert held(workspace)[0].assignees == ["Bravo"]


def test_the_same_record_again_changes_nothing(put):
    put(make_patent("US1", title="Cell"))
    stored = put(make_patent("US1", title="Cell"), source="another")
    assert (stored.added, stored.updated) == (set(), set())


def test_a_page_read_again_replaces_its_own_reading_only(workspace, put):
    put(make_patent("US1", assignees=["Right"]), source="file:a.csv")
    put(make_patent("US1", title="Wrong words", assignees=["Cited", "Also cited"]), source="google", fetched=MONDAY)
    put(make_patent("US1", title="Cell"), source="google", fetched=MONDAY)
    [patent] = held(workspace)
    assert (patent.title, patent.assignees) == ("Cell", ["Right"])
    assert workspace.index.ids(Phrase(("wrong",))) == []


def test_an_application_and_its_grant_are_two_documents_of_one_family(workspace, put):
    put(make_patent("EP1000000A1"), make_patent("EP1000000B1"), make_patent("JP3192792U"), make_patent("JP3192792B2"))
    local = "local:EP1000000A1"
    assert families(workspace) == {"EP1000000A1": local, "EP1000000B1": local, "JP3192792B2": None, "JP3192792U": None}
    with workspace.store.read() as db:
        assert [len(ids) for ids in find(db, map(parse_number, ["EP1000000", "EP1000000B1", "EP2"])).values()] == [
            2,
            1,
            0,
        ]


def test_a_kindless_record_joins_the_document_of_its_day_and_takes_its_hits_along(workspace, put):
    [kindless] = put(make_patent("EP1000000", title="Bricks", published=date(2003, 2, 12))).ids
    with workspace.store.write() as db:
        db.execute("INSERT INTO hits (query, source, patent_id) VALUES ('q', 's', ?)", [kindless])
    [grant] = put(make_patent("EP1000000B1", published=date(2003, 2, 1)), fetched=MONDAY).ids
    assert len(held(workspace)) == 2
    put(make_patent("EP1000000B1", published=date(2003, 2, 12)), fetched=TUESDAY)
    assert [(patent.number, patent.title) for patent in held(workspace)] == [("EP1000000B1", "Bricks")]
    assert workspace.index.ids(Code("office", "EP")) == [grant]
    with workspace.store.read() as db:
        assert db.execute("SELECT patent_id FROM hits").fetchall() == [(grant,)]


def test_families_join_on_an_application_or_identical_priorities_but_docdb_ids_are_final(workspace, put):
    put(
        make_patent("US20200000001A1", application="16/000,001"),
        make_patent("US1", priorities=["JP1", "JP2"]),
        make_patent("US2", priorities=["JP1"]),
        make_patent("US3", priorities=["JP9"], family="docdb:3"),
    )
    put(
        make_patent("US11000000B2", application="US 201816000001 A", family="docdb:7"),
        make_patent("EP1A1", priorities=["JP2", "JP1"]),
        make_patent("US4", priorities=["JP9"], family="docdb:4"),
    )
    assert families(workspace) == {
        **dict.fromkeys(["US20200000001A1", "US11000000B2"], "docdb:7"),
        **dict.fromkeys(["US1", "EP0000001A1"], "local:EP0000001A1"),
        **{"US2": None, "US3": "docdb:3", "US4": "docdb:4"},
    }


def test_a_family_parts_when_its_link_proves_wrong(workspace, put):
    put(make_patent("US1", priorities=["JP1"]), make_patent("US2", priorities=["JP1"]))
    put(make_patent("US2", priorities=["JP1", "JP2"]))
    assert families(workspace) == {"US1": None, "US2": None}


patents = st.builds(
    make_patent,
    st.sampled_from(["US1", "US1B1", "US2B2", "US3", "EP1", "EP1A1", "EP1A2", "EP1B1"]),
    title=st.sampled_from([None, "a", "b", "a b"]),
    published=st.sampled_from([None, date(2020, 1, 1), date(2021, 1, 1)]),
    assignees=st.lists(st.sampled_from("XY"), max_size=2),
    family=st.sampled_from([None, None, "docdb:1", "docdb:2", "uspto:1"]),
    application=st.sampled_from([None, "JP1", "JP2"]),
    priorities=st.lists(st.sampled_from(["JP1", "JP3"]), max_size=2),
)
versions = st.lists(st.tuples(patents, st.sampled_from(["epo", "file:a"]), st.booleans()), min_size=2, max_size=6)


@settings(max_examples=settings().max_examples // 4)
@given(versions, st.randoms())
def test_any_order_and_any_repetition_give_the_same_library(drawn, random):
    versions = [
        Version(p, source, datetime(2024, 1, day + 1) if timed else None)
        for day, (p, source, timed) in enumerate(drawn)
    ]
    shuffled = random.sample([*versions, versions[0]], len(versions) + 1)
    libraries = []
    for batches in ([versions], [[version] for version in shuffled]):
        with TemporaryDirectory() as home:
            workspace = Workspace(Settings.load(home))
            with workspace.store.write() as db:
                for batch in batches:
                    add_versions(db, batch)
            libraries.append(held(workspace))
    assert libraries[0] == libraries[1]


@pytest.mark.parametrize("step", [1, -1])
def test_a_document_keeps_the_kind_and_day_of_its_first_publication(workspace, put, step):
    first = make_patent("WO2012000001A2", title="Cell", published=date(2012, 1, 5))
    corrected = make_patent("WO2012000001A8", title="Solar cell", published=date(2014, 1, 3))
    others = make_patent("WO2012000001A3"), make_patent("WO2012000001", published=date(2014, 1, 3))
    misdated = make_patent("WO2012000001A9", published=date(1915, 1, 1))
    for patent, fetched in [(first, None), (corrected, MONDAY), *((one, TUESDAY) for one in (*others, misdated))][
        ::step
    ]:
        put(patent, source=patent.number, fetched=fetched)
    [patent] = held(workspace)
    assert (patent.number, patent.published, patent.title) == ("WO2012000001A2", date(2012, 1, 5), "Solar cell")


def test_equal_serials_of_series_that_run_apart_are_strangers(workspace, put):
    apart = ["CN1100000A", "CN1100000C", "JPS6012345U", "JPS6012345Y2"]
    put(*map(make_patent, [*apart, "CN102000000A", "CN102000000B"]))
    assert families(workspace) == dict.fromkeys(apart) | dict.fromkeys(
        ["CN102000000A", "CN102000000B"], "local:CN102000000A"
    )


@pytest.mark.parametrize("step", [1, -1])
def test_a_record_that_learns_its_kind_keeps_its_id_and_so_its_judgements(put, step):
    [id] = put(make_patent("EP1000000", published=date(2003, 2, 12))).ids
    both = (
        make_patent("EP1000000A1", published=date(2000, 5, 17)),
        make_patent("EP1000000B1", published=date(2003, 2, 12)),
    )
    application, grant = put(*both[::step]).ids[::step]
    assert grant == id != application
