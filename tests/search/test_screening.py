import pytest

from patentsys.search.expansion import prepare
from patentsys.search.matching import match_ids

BOTH = "hose OR oven"


def test_judgements_always_apply_whatever_the_expansion(shelf, cli, found, workspace):
    assert cli("mark", "solar cell", "US1000001", "1000002", "--irrelevant").status == 0
    cli("mark", "Solar Cells", "US2000001", "--relevant")
    expected = {"US1000003", "US1000004", "US1000005", "US1000006", "US2000001"}
    for expand in (True, False):
        matches, related = found("solar cell", expand=expand)
        assert (matches, related & {"US1000001", "US1000002"}) == (expected, set())
    assert len(match_ids(workspace, prepare(workspace, "solar cell"))) == 5
    assert "US1000001" in found("busbar")[0]


def test_a_judgement_can_be_changed_and_cleared(shelf, offline):
    offline.mark("oven", "US4000001", relevant=True)
    assert offline.mark("oven", "US4000001", relevant=False).relevant == 0
    assert offline.query("oven").matches == 5
    offline.mark("oven", "US4000001", relevant=None)
    assert offline.query("oven").matches == 6


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["US4000001", "US9999999", "--irrelevant"], 1),
        (["US4000001"], 2),
        (["US4000001", "--irrelevant", "--clear"], 2),
    ],
)
def test_a_bad_mark_changes_nothing(shelf, cli, offline, arguments, status):
    assert cli("mark", "oven", *arguments).status == status
    assert offline.query("oven").matches == 6


def test_predictions_apply_only_once_accepted(shelf, offline, found, cli):
    offline.mark(BOTH, ["US3000001", "US3000002", "US3000003"], relevant=True)
    offline.mark(BOTH, ["US4000001", "US4000002", "US4000003"], relevant=False)
    screened = offline.screen(BOTH, suggest=2, matches_only=True)
    assert [(result.number[:3], result.match) for result in screened.results] == [("US3", True)] * 3 + [
        ("US4", False)
    ] * 3
    assert (screened.accuracy.accuracy, len(screened.next), offline.query(BOTH).matches) == (1, 2, 9)
    assert "accuracy 100%" in cli("screen", BOTH, "--accept", "--matches-only").out
    assert found(BOTH)[0] == {f"US300000{place}" for place in range(1, 7)}
    assert offline.screen(BOTH, matches_only=True).predicted_irrelevant == 3
    offline.mark(BOTH, "US4000006", relevant=True)
    assert offline.query(BOTH).matches == 7
    cli("screen", BOTH, "--withdraw")
    assert offline.query(BOTH).matches == 9


def test_without_judgements_it_offers_some_and_predicts_nothing(shelf, cli):
    screened = cli("screen", BOTH, "--suggest", 4, "--format", "json").json
    assert (screened["accuracy"], screened["results"], len(screened["next"])) == (None, [], 4)
    assert cli("screen", BOTH, "--accept").status == 2
    assert cli("screen", "xyzzy").status == 0
