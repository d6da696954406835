import pytest

from patentsys.extract.claims import split_claims


@pytest.mark.parametrize(
    "claims",
    [
        [],
        ["The ornamental design for a kite."],
        ["1. A kite.", "2. A tail."],
        ["1) A kite.", "2) A tail."],
        ["1-20. (canceled)", "21. A kite.", "22.-25. (canceled)", "26. A tail."],
        ["1. A kite.", "5. A tail."],
        ["7. A kite.", "8. A tail."],
        ["1. A way of:\n1. folding;\n2. gluing; and\n3. flying.", "2. The way of claim\n3. It is quick."],
        ["1. A glue of\n2.5 parts of flour.", "2. A tail."],
        ["1. A dye of the formula:", "2. A tail; and", "3. A line."],
        ["1. A dye: ##STR1##", "2. A tail."],
        ["1. A way that has these steps.\n1. Fold it.", "2. A tail."],
        [".[.1. A kite..].", ".Iadd.2. A tail..Iaddend.", ".Iadd.3. A line..Iaddend."],
    ],
)
def test_claims_on_their_own_lines(claims):
    assert split_claims("\n".join(claims)) == [claim.replace("\n", " ") for claim in claims]


def test_the_opening_words_are_no_claim():
    assert split_claims("What is claimed is:\n1. A kite.") == ["1. A kite."]


def test_a_first_claim_without_a_number_is_kept():
    assert split_claims("A kite.\n2. A tail.") == ["A kite.", "2. A tail."]


def test_claims_on_one_line():
    claims = ["1. A kite as in FIG. 2. It flies.", "2. The kite of claim 1.", "3. A tail of 1.5 m."]
    assert split_claims("We claim: " + " ".join(claims)) == claims
