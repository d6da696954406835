from dataclasses import replace

import pytest

from patentsys.errors import UsageError
from patentsys.records import make_patent
from patentsys.search import pool
from patentsys.search.expansion import prepare
from patentsys.search.results import search


def numbers(subject, places=range(1, 7)):
    return {f"US{subject}00000{place}" for place in places}


def test_documents_that_avoid_the_words_are_found_as_related(shelf, found, offline):
    assert found("solar cell") == (numbers(1), numbers(2))
    assert found("solar cell", matches_only=True) == (numbers(1), set())
    answer = offline.query("solar cell")
    assert answer.matches == 6
    assert [result.match for result in answer.results] == [True] * 6 + [False] * 6
    assert answer.results[0].why == "title: solar cell"
    assert answer.results[-1].why.startswith("shares: ")


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("solar cell NOT copper", [2, 3, 4, 5, 6]),
        ('solar cell "silver busbar"', [2]),
        ("solar cell assignee:odd", [1, 3, 5]),
        ("solar cell published:2015..", [5, 6]),
        ("solar cell (abstract:thin OR abstract:curved)", [3, 4]),
        ("solar cell coated NEAR/1 busbar", [5]),
    ],
)
def test_related_documents_obey_all_but_plain_words(shelf, found, text, places):
    assert found(text) == (numbers(1, places), numbers(2, places))


@pytest.mark.parametrize("text", ['"solar cell"', "title:solar"])
def test_quotes_and_fields_alone_leave_nothing_related(shelf, found, text):
    assert found(text) == (numbers(1), set())


def test_brief_results_are_the_same_documents_with_fewer_fields(shelf, offline):
    whole, brief = (offline.query("solar cell", brief=brief).results for brief in (False, True))
    assert brief == [replace(result, abstract=None, office=None, sources=[], why="") for result in whole]
    assert whole[0].abstract and brief[0].title == "Solar cell"


def test_an_unknown_word_finds_nothing(shelf, found):
    assert found("xyzzy") == (set(), set())


def test_an_empty_library_has_no_results(found):
    assert found("solar cell") == (set(), set())


def test_a_lone_match_comes_before_all_that_is_related(shelf, put, offline):
    put(make_patent("US9000001", title="Perovskite solar cell"))
    assert offline.query("perovskite solar cell").results[0].number == "US9000001"


def test_filters_alone_give_the_newest_first(shelf, offline):
    assert [result.published.year for result in offline.query("assignee:odd", limit=5).results] == [2015] * 4 + [2013]


def test_every_match_is_reachable_beyond_the_pool_in_one_order(put, workspace, monkeypatch):
    monkeypatch.setattr(pool, "SIZE", 20)
    stored = put(*(make_patent(f"US{7000000 + n}", title=f"Valve {'seat ' * (n % 7)} type{n % 9}") for n in range(70)))
    query = prepare(workspace, "valve")
    whole = search(workspace, query, limit=10**12)
    assert (whole.matches, whole.total, len({result.number for result in whole.results})) == (70, 70, 70)
    scores = [result.score for result in whole.results]
    assert scores == sorted(scores, reverse=True)
    pages = [search(workspace, query, limit=15, offset=offset).results for offset in range(0, 70, 15)]
    assert [result for page in pages for result in page] == whole.results
    some = search(workspace, query, limit=70, within=stored.ids[:9])
    assert {result.number for result in some.results} == {f"US{7000000 + n}" for n in range(9)}


def test_what_citations_found_is_related_and_obeys_the_filters(shelf, workspace, offline):
    topic = prepare(workspace, "solar cell assignee:odd").topic
    with workspace.store.write() as db:
        db.execute(
            "INSERT INTO related SELECT ?, id, 0.4, 'cited by US1000001' FROM patents WHERE number LIKE 'US400000%'",
            [topic],
        )
    results = offline.query("solar cell assignee:odd").results
    assert {result.number for result in results if result.why == "cited by US1000001"} == numbers(4, [1, 3, 5])
    assert sum(result.match for result in results) == 3


@pytest.mark.parametrize("options", [{"limit": -1}, {"fetch": "some"}, {"details": "few"}, {"ranking": "best"}])
def test_bad_options_are_named(offline, options):
    with pytest.raises(UsageError, match=next(iter(options))):
        offline.query("valve", **options)


def test_similar_leaves_out_the_document_and_its_family(shelf, put, offline):
    put(*(make_patent(number, family="docdb:1") for number in ("US3000001", "US3000002")))
    assert {result.number for result in offline.similar("US 3,000,001", limit=4)} == numbers(3, [3, 4, 5, 6])


def test_similar_takes_a_paragraph_and_a_date(shelf, cli):
    ran = cli("similar", "Loaves of dough are baked with steam.", "--before", "2013-06-01", "--format", "json")
    assert {result["number"] for result in ran.json["results"]} == numbers(4, [1, 2])


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [(["US9999999"], 1, "does not hold"), (["of the"], 2, "no words"), (["oven", "--before", "May"], 2, "not a date")],
)
def test_similar_names_what_is_wrong(shelf, cli, arguments, status, message):
    ran = cli("similar", *arguments)
    assert (ran.status, message in ran.err) == (status, True)


def test_similar_finds_the_only_document_with_a_paragraphs_words(shelf, put, offline):
    put(make_patent("US9000001", title="Tardigrade trehalose cryopreservation"))
    assert offline.similar("Cryopreservation with trehalose, in a hose")[0].number == "US9000001"
