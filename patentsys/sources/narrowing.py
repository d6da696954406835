"""Fit a query to what a source can express, so that no match is lost and no clause is dropped in silence."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from patentsys.errors import SourceError
from patentsys.query.tree import DEFAULT_FIELDS, And, Code, Concept, Dates, Near, Node, Not, Or, Phrase, children
from patentsys.records import parse_number
from patentsys.sources.protocol import Source

Fitted = Node | bool  # True is every document and False is none
FIRST_PATENT = date(1790, 1, 1)
_ANY_TIME = Dates("published", FIRST_PATENT, None)


@dataclass(frozen=True)
class Narrowed:
    """`sent` holds no Concept, and a Not only as a part of an And that also has a wanted part."""

    sent: Node | None  # None when the source can hold no match, as with office:EP at USPTO
    residual: Node | None  # the clauses that its results must still pass


def narrow(tree: Node, source: Source) -> Narrowed:
    """Raises SourceError("bad-query") if nothing is left to search for, unless the query asks for all there is."""
    sent, residual = [], []
    for clause in _conjuncts(tree):
        fitter = _Fitter(source)
        sent.append(fitter.fit(clause, wider=True))
        if fitter.inexact:
            residual.append((clause, fitter.inexact[0]))
    whole = _all(sent)
    if whole is False:
        return Narrowed(None, None)
    if whole is True or isinstance(whole, Not):
        # As with office:US at USPTO, all that the source holds is meant, and it can be asked for that by date.
        if residual or not source.can_send(_ANY_TIME):
            raise refusal(source, residual[0][1] if residual else tree)
        whole = _ANY_TIME if whole is True else And((_ANY_TIME, whole))
    clauses = tuple(clause for clause, _ in residual)
    return Narrowed(whole, And(clauses) if len(clauses) > 1 else next(iter(clauses), None))


def within(sent: Node, period: Dates) -> Node:
    """A narrowed tree, limited to a period."""
    return And((*_conjuncts(sent), period))


def refusal(source: Source, node: Node) -> SourceError:
    return SourceError("bad-query", f"{source.name} cannot search by {describe(node)}.")


def describe(node: Node) -> str:
    """A clause, about as the user wrote it."""
    match node:
        case Phrase(words, fields):
            return ("" if fields == DEFAULT_FIELDS else f"{fields[0]}:") + f'"{" ".join(words)}"'
        case Concept(phrases):
            return describe(phrases[0])
        case Code(field, value, prefix):
            return f"{field}:{value}{'*' * prefix}"
        case Dates(field, start, end):
            return f"{field}:{start or ''}..{end or ''}"
        case Near(left, right, distance):
            return f"{describe(left)} NEAR/{distance} {describe(right)}"
        case Not(part):
            return f"NOT {describe(part)}"
    return "(" + (" OR " if isinstance(node, Or) else " AND ").join(map(describe, node.parts)) + ")"


def bracketed(node: Node, write: Callable[[Node], str], operators: tuple[str, str, str] = ("AND", "OR", "NOT")) -> str:
    """Spell a narrowed tree with a binary NOT and no reliance on precedence. `write` spells every other node."""
    both, either, without = (f" {operator} " for operator in operators)

    def group(between: str, parts: Iterable[Node]) -> str:
        texts = [bracketed(part, write, operators) for part in parts]
        return f"({between.join(texts)})" if len(texts) > 1 else texts[0]

    if not isinstance(node, And | Or):
        return write(node)
    if isinstance(node, Or):
        return group(either, node.parts)
    wanted, unwanted = _by_sign(node.parts)
    return f"({group(both, wanted)}{without}{group(either, unwanted)})" if unwanted else group(both, wanted)


def name_orders(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The offices index a person's family name first, and users write it last."""
    return list(dict.fromkeys((words, (words[-1], *words[:-1]))))


def has_signs(phrase: Phrase) -> bool:
    """An office would drop the signs of C++ and C#, or take them for wildcards, and find every C."""
    return any(word.endswith(("+", "#")) for word in phrase.words)


class _Fitter:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.inexact: list[Node] = []

    def fit(self, node: Node, wider: bool) -> Fitted:
        """The node itself if it can be sent. Else something wider or, under a NOT, something narrower."""
        if (known := self._known(node)) is not None:
            return known
        fitted = self._exact(node, wider)
        if fitted is not None:
            return fitted
        self.inexact.append(node)
        if not wider:
            return False
        return True if (looser := _looser(node)) is None else self.fit(looser, wider)

    def _exact(self, node: Node, wider: bool) -> Fitted | None:
        can_send = self.source.can_send
        if isinstance(node, And | Or | Concept):
            parts = [self.fit(part, wider) for part in children(node)]
            joined = _all(parts) if isinstance(node, And) else _any(parts)
            operator = joined.part if isinstance(joined, Not) else joined
            return None if isinstance(operator, Or) and not can_send(operator) else joined
        if not can_send(node):
            return None
        if isinstance(node, Not):
            return _negate(self.fit(node.part, not wider))
        if isinstance(node, Near):
            sides = _Fitter(self.source)
            left, right = sides.fit(node.left, wider), sides.fit(node.right, wider)
            if sides.inexact or isinstance(left, bool) or isinstance(right, bool):
                return None
            return Near(left, right, node.distance)
        return node

    def _known(self, node: Node) -> bool | None:
        """What follows from the offices that the source covers."""
        offices = self.source.offices
        if offices is None or not isinstance(node, Code) or node.prefix or node.field not in ("office", "number"):
            return None
        if (node.value if node.field == "office" else parse_number(node.value).office) not in offices:
            return False
        return True if node.field == "office" and len(offices) == 1 else None


def _looser(node: Node) -> Node | None:
    """The next simpler clause that every match of this one also satisfies."""
    match node:
        case Near(left, right):
            return And((left, right))
        case Phrase(fields=fields) if set(fields) < set(DEFAULT_FIELDS):
            return replace(node, fields=DEFAULT_FIELDS)
        case Phrase(words) if len(words) > 1:
            return And(tuple(replace(node, words=(word,)) for word in words))
        case Code("cpc" | "ipc" as field, value) if "/" in value:
            group, _, subgroup = value.partition("/")
            return Code(field, f"{group}/" if subgroup else value[:4], prefix=True)
        case Dates("priority", start) if start:  # nothing is filed before its priority date
            return Dates("filed", start, None)
        case Dates("filed", start) if start:  # nor published before it is filed
            return Dates("published", start, None)
    return None


def _conjuncts(node: Node) -> Iterator[Node]:
    if isinstance(node, And):
        for part in node.parts:
            yield from _conjuncts(part)
    else:
        yield node


def _by_sign(parts: Iterable[Node]) -> tuple[list[Node], list[Node]]:
    distinct = dict.fromkeys(parts)
    return [p for p in distinct if not isinstance(p, Not)], [p.part for p in distinct if isinstance(p, Not)]


def _negate(node: Fitted) -> Fitted:
    if isinstance(node, bool):
        return not node
    return node.part if isinstance(node, Not) else Not(node)


def _all(parts: Iterable[Fitted]) -> Fitted:
    parts = list(parts)
    if False in parts:
        return False
    wanted, unwanted = _by_sign(clause for part in parts if not isinstance(part, bool) for clause in _conjuncts(part))
    if not wanted:
        return _negate(_any(unwanted))
    return And((*wanted, *map(Not, unwanted))) if wanted[1:] or unwanted else wanted[0]


def _any(parts: Iterable[Fitted]) -> Fitted:
    parts = list(parts)
    if True in parts:
        return True
    nodes = [part for part in parts if not isinstance(part, bool)]
    wanted, unwanted = _by_sign(one for node in nodes for one in (node.parts if isinstance(node, Or) else [node]))
    if unwanted:  # the offices' NOT is binary, so `a OR NOT b` becomes `NOT (b NOT a)`
        return _negate(_all([*unwanted, *map(Not, wanted)]))
    return Or(tuple(wanted)) if wanted[1:] else next(iter(wanted), False)
