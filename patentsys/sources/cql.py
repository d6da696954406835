"""A narrowed tree in CQL, the query language of the EPO's Open Patent Services."""

from itertools import product

from patentsys.query.tree import Code, Dates, Near, Node, Phrase, wanted_phrases
from patentsys.query.words import inflections
from patentsys.records import Number, parse_number
from patentsys.sources.narrowing import bracketed, has_signs, name_orders

_INDEXES = {"title": "ti", "abstract": "ab", "assignee": "pa", "inventor": "in"}


def has_index(phrase: Phrase) -> bool:
    return bool(_INDEXES.keys() & phrase.fields)


def can_send(node: Node) -> bool:
    match node:
        case Phrase():
            return not has_signs(node)
        case Dates(field):
            return field == "published"
        case Code(value=value, prefix=True):
            return not value.partition("/")[2]  # the scheme's levels can be searched, the digits of a subgroup cannot
        case Near():  # it joins two words, and neither phrases nor alternatives
            return [len(phrase.words) for phrase in wanted_phrases(node)] == [1, 1]
    return True


def translate(tree: Node) -> str:
    return bracketed(tree, _clause, ("and", "or", "not"))


def docdb_serial(number: Number) -> str:
    """The EPO drops a zero from US applications, and the century from WO numbers before 2004."""
    serial = number.serial
    if number.office == "US" and number.stage == "application" and serial[4] == "0":
        return serial[:4] + serial[5:]
    if number.office == "WO" and len(serial) == 10 and serial < "2004":
        return serial[2:4] + (serial[5:] if serial <= "2002051230" else serial[4:])
    return serial


def _clause(node: Node) -> str:
    match node:
        case Code("office", value):
            return f"pn={value}"
        case Code("number", value):
            number = parse_number(value)
            return f"pn={number.office}{docdb_serial(number)}{'' if number.office in ('US', 'WO') else number.kind}"
        case Code("cpc", value, True):
            return f'cpc=/low "{value}00"' if "/" in value else f"cpc=/low {value}"
        case Code(field, value):
            return f'{field}="{value.removesuffix("/")}"'
        case Dates(_, start, end):
            first, last = f"{start:%Y%m%d}" if start else "17000101", f"{end:%Y%m%d}" if end else "20991231"
            return f'pd within "{first} {last}"'
        case Near(distance=distance):
            pairs = product(*map(_terms, wanted_phrases(node)))
            return _either([f"({one} prox/distance<={distance} {other})" for one, other in pairs])
    assert isinstance(node, Phrase)
    return _either(_terms(node))


def _terms(phrase: Phrase) -> list[str]:
    indexes = [_INDEXES[field] for field in phrase.fields if field in _INDEXES]
    if indexes == ["in"]:
        ways = name_orders(phrase.words)
    elif indexes == ["pa"]:
        ways = [phrase.words]
    else:  # the EPO does not match plurals by itself
        ways = [(*phrase.words[:-1], last) for last in inflections(phrase.words[-1])]
    return [
        f'{index}="{" ".join(words)}"' for index in (["ta"] if indexes == ["ti", "ab"] else indexes) for words in ways
    ]


def _either(terms: list[str]) -> str:
    return f"({' or '.join(terms)})" if len(terms) > 1 else terms[0]
