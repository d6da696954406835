"""A source is sent all that can match, and what it was not sent is kept for checking."""

from datetime import date
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentsys.errors import SourceError
from patentsys.query.tree import And, Code, Concept, Dates, Near, Not, Or, Phrase, children, walk
from patentsys.sources.narrowing import bracketed, narrow
from patentsys.sources.protocol import Source

a, b, c, d = (Phrase((word,)) for word in "abcd")


class Limited(Source):
    name = "limited"

    def __init__(self, *cannot, offices=None):
        self.cannot, self.offices = cannot, offices

    def can_send(self, node):
        return node not in self.cannot and type(node) not in self.cannot

    def translate(self, tree):
        return bracketed(tree, lambda phrase: phrase.words[0])

    def page(self, search):
        raise AssertionError("narrowing makes no request")


def holds(node, words):
    if isinstance(node, Phrase):
        return node in words
    if isinstance(node, Not):
        return not holds(node.part, words)
    return (all if isinstance(node, And) else any)(holds(part, words) for part in children(node))


trees = st.recursive(
    st.sampled_from([a, b, c, d, Concept((a, b))]),
    lambda inner: (
        inner.map(Not)
        | st.builds(
            lambda kind, parts: kind(tuple(parts)), st.sampled_from([And, Or]), st.lists(inner, min_size=2, max_size=3)
        )
    ),
    max_leaves=8,
)


@given(trees, st.sets(st.sampled_from([c, d, Or, Not])))
def test_what_is_sent_and_what_is_checked_mean_the_query(tree, cannot):
    tree, source = And((Phrase(("e",)), tree)), Limited(*cannot)
    narrowed = narrow(tree, source)
    assert all(source.can_send(node) and not isinstance(node, Concept) for node in walk(narrowed.sent))
    assert source.translate(narrowed.sent)
    for present in product((True, False), repeat=4):
        words = {Phrase(("e",)), *(word for word, there in zip((a, b, c, d), present, strict=True) if there)}
        passes = holds(narrowed.sent, words) and (not narrowed.residual or holds(narrowed.residual, words))
        assert passes == holds(tree, words)


@pytest.mark.parametrize(
    ("tree", "sent", "residual"),
    [
        (And((a, Not(b))), "(a NOT b)", None),
        (And((a, Or((b, Not(d))))), "(a NOT (d NOT b))", None),
        (And((a, Not(Or((b, c))))), "(a NOT b)", Not(Or((b, c)))),
        (And((a, Not(And((b, c))))), "a", Not(And((b, c)))),  # "a NOT b" would lose those with b but no c
        (And((a, Or((b, c)))), "a", Or((b, c))),
        (And((a, Not(Near(b, d, 2)))), "a", Not(Near(b, d, 2))),
        (Near(a, b, 2), "(a AND b)", Near(a, b, 2)),
    ],
)
def test_under_not_a_clause_is_sent_narrower(tree, sent, residual):
    source = Limited(c, Near)
    narrowed = narrow(tree, source)
    assert (source.translate(narrowed.sent), narrowed.residual) == (sent, residual)


def test_a_priority_date_is_sent_as_the_filing_date_that_it_implies():
    period = Dates("priority", date(2015, 1, 1), date(2016, 12, 31))
    narrowed = narrow(And((a, period)), Limited(period))
    assert (narrowed.sent, narrowed.residual) == (And((a, Dates("filed", date(2015, 1, 1), None))), period)


def test_a_query_of_which_nothing_can_be_sent_is_refused_by_name():
    with pytest.raises(SourceError, match=r"limited cannot search by cpc:H04L\*") as refusal:
        narrow(Or((a, Code("cpc", "H04L", prefix=True))), Limited(Code))
    assert refusal.value.status == "bad-query"


def test_a_query_for_all_that_a_source_holds_is_sent_as_an_open_period():
    office, ever = Code("office", "US"), Dates("published", date(1790, 1, 1), None)
    source = Limited(Code, offices=frozenset({"US"}))
    assert vars(narrow(office, source)) == {"sent": ever, "residual": None}
    assert vars(narrow(And((office, Not(a))), source)) == {"sent": And((ever, Not(a))), "residual": None}
    with pytest.raises(SourceError, match="limited cannot search by office:US"):
        narrow(office, Limited(Code, Dates, offices=frozenset({"US"})))


def test_a_source_knows_its_own_offices():
    source = Limited(Code, offices=frozenset({"US"}))
    assert vars(narrow(And((a, Code("office", "US"))), source)) == {"sent": a, "residual": None}
    assert vars(narrow(And((a, Not(Code("office", "EP")))), source)) == {"sent": a, "residual": None}
    assert narrow(And((a, Code("office", "EP"))), source).sent is None
    assert narrow(Code("number", "EP1000000"), source).sent is None
