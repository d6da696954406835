from itertools import count

import pytest

from patentsys.query.tree import DEFAULT_FIELDS, And, Code, Concept, Dates, Near, Not, Or, Phrase
from patentsys.records import make_patent
from patentsys.search.expansion import prepare


def spell(node):
    """A tree in a form short enough to write out by hand."""
    match node:
        case Phrase(words, fields, quoted):
            text = "-".join(words)
            return ("" if fields == DEFAULT_FIELDS else f"{fields[0]}:") + (f'"{text}"' if quoted else text)
        case Concept(phrases):
            return "|".join(map(spell, phrases))
        case Code(field, value, prefix):
            return f"{field}:{value}{'*' * prefix}"
        case Dates(field, start, end):
            return f"{field}:{start or ''}..{end or ''}"
        case Not(part):
            return f"NOT {spell(part)}"
        case Near(left, right, distance):
            return f"({spell(left)} NEAR/{distance} {spell(right)})"
        case And(parts) | Or(parts):
            return "(" + f" {type(node).__name__.upper()} ".join(map(spell, parts)) + ")"


@pytest.fixture
def parsed(workspace):
    return lambda text: spell(prepare(workspace, text, expand=False).tree)


@pytest.fixture
def added(workspace):
    """`added(text)` is each added term, in lower case, with its origin."""
    return lambda text, **options: {t.term.lower(): t.origin for t in prepare(workspace, text, **options).terms}


@pytest.fixture
def hold(put):
    """Stores one document for each abstract, and gives the abstracts by id."""
    serials = count(1000)

    def hold(*abstracts, **fields):
        patents = [make_patent(number=f"ZZ{next(serials)}A1", abstract=text, **fields) for text in abstracts]
        return dict(zip(put(*patents).ids, abstracts, strict=True))

    return hold
