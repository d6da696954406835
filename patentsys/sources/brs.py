"""A narrowed tree in BRS, the query language of USPTO's Patent Public Search."""

from patentsys.query.tree import Code, Dates, Near, Node, Phrase, wanted_phrases
from patentsys.query.words import inflections, regular_plural, singular
from patentsys.records import Number, parse_number
from patentsys.sources.narrowing import bracketed, has_signs, name_orders

# An application seldom names an assignee, so its applicant stands for one.
_FIELDS = {"title": "ti", "abstract": "ab", "claims": "clm", "description": "spec"}
_FIELDS |= {"assignee": "asnm,aanm", "inventor": "in"}
_DATES = {"published": "@PD", "filed": "@AD"}


def can_send(node: Node) -> bool:
    if isinstance(node, Phrase):
        return not has_signs(node)
    return not isinstance(node, Dates) or node.field in _DATES


def translate(tree: Node) -> str:
    return bracketed(tree, _clause)


def numbered(number: Number) -> str:
    return f'"{number.serial}".pn.'


def citing(number: Number) -> str:
    """Grants cite an application as 2003/0163365."""
    if number.stage == "application":
        return f'("{number.serial[:4]}/{number.serial[4:]}".urpn. OR "{number.serial}".urpn.)'
    return f'"{number.serial}".urpn.'


def _clause(node: Node) -> str:
    match node:
        case Code("number", value):
            return numbered(parse_number(value))
        case Code(field, value, prefix):
            return f"{value}$.{field}." if prefix else f'"{value}".{field}.'
        case Dates(field, start, end):
            return _DATES[field] + (f">={start:%Y%m%d}" if start else "") + (f"<={end:%Y%m%d}" if end else "")
    return f"{_words(node)}.{','.join(_FIELDS[field] for field in next(wanted_phrases(node)).fields)}."


def _words(node: Node) -> str:
    if isinstance(node, Near):
        return f"({_words(node.left)} NEAR{node.distance} {_words(node.right)})"
    ways = [_in_a_row(words) for phrase in wanted_phrases(node) for words in _ways(phrase)]
    return f"({' OR '.join(ways)})" if len(ways) > 1 else ways[0]


def _ways(phrase: Phrase) -> list[tuple[str, ...]]:
    if phrase.fields == ("inventor",):
        return name_orders(phrase.words)
    *rest, last = phrase.words
    one = singular(last)
    paired = {one, one + "s", regular_plural(one)}  # `plurals` finds any of these by another, but not mice by mouse
    forms = {one if form in paired else form: form for form in reversed(inflections(last))}
    return [(*rest, form) for form in inflections(last) if form in forms.values()]


def _in_a_row(words: tuple[str, ...]) -> str:
    """Always in quotes, or "and", "with", "same" and "near" would be operators. Only a prefix has to go bare."""
    if not any(word.endswith("*") for word in words):
        return f'"{" ".join(words)}"'
    return "(" + " ADJ ".join(word[:-1] + "$" if word.endswith("*") else f'"{word}"' for word in words) + ")"
