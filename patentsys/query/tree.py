"""A query as a tree. Each source and the local index translate it; none of them reads query text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from datetime import date
from typing import Any, Literal, get_args

TextField = Literal["title", "abstract", "claims", "description", "assignee", "inventor"]
DateField = Literal["published", "filed", "priority"]
DEFAULT_FIELDS: tuple[TextField, ...] = ("title", "abstract", "claims")


@dataclass(frozen=True)
class Phrase:
    """One or more words in a row, in any one of the fields. Plurals match too."""

    words: tuple[str, ...]  # as `words.split_words` gives them; one that ends in * is a prefix
    fields: tuple[TextField, ...] = DEFAULT_FIELDS
    quoted: bool = False


@dataclass(frozen=True)
class Concept:
    """Any one of several ways to say one thing. The first is how the user said it."""

    phrases: tuple[Phrase, ...]


@dataclass(frozen=True)
class Near:
    """Two sides in one field, in either order, with fewer than `distance` words between them.

    A side is a Phrase, a Concept or an Or of those, and all their phrases have the same fields.
    """

    left: Node
    right: Node
    distance: int


@dataclass(frozen=True)
class Code:
    """A value in its normal spelling. `cpc:H01L31` is the prefix `H01L31/`, and `cpc:H04L` the prefix `H04L`."""

    field: Literal["cpc", "ipc", "office", "number"]
    value: str
    prefix: bool = False


@dataclass(frozen=True)
class Dates:
    """A period that includes both its ends. None leaves an end open."""

    field: DateField
    start: date | None
    end: date | None


@dataclass(frozen=True)
class Not:
    part: Node


@dataclass(frozen=True)
class And:
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Or:
    parts: tuple[Node, ...]


Node = Phrase | Concept | Near | Code | Dates | Not | And | Or


@dataclass(frozen=True)
class Term:
    """A term that expansion added to the concept `of`."""

    term: str
    of: str
    origin: str


@dataclass(frozen=True)
class Query:
    """Query text made ready to send and to match."""

    text: str
    topic: str  # identifies the unexpanded tree; judgements are kept under it
    key: str  # identifies that tree and its options; fetches are kept under it
    tree: Node  # expanded
    terms: tuple[Term, ...] = ()
    notes: tuple[str, ...] = ()  # on the expansion; they hold for as long as it does


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case And(parts) | Or(parts):
            return parts
        case Concept(phrases):
            return phrases
        case Near(left, right):
            return left, right
        case Not(part):
            return (part,)
    return ()


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def wanted_phrases(node: Node) -> Iterator[Phrase]:
    """The phrases that a match may hold: all but the excluded ones."""
    if isinstance(node, Phrase):
        yield node
    elif not isinstance(node, Not):
        for child in children(node):
            yield from wanted_phrases(child)


def to_json(value: Any) -> Any:
    """A tree, Term or Query as plain values, for storing."""
    if is_dataclass(value):
        return {"is": type(value).__name__, **{f.name: to_json(getattr(value, f.name)) for f in fields(value)}}
    if isinstance(value, date):
        return {"is": "date", "day": value.isoformat()}
    return [to_json(item) for item in value] if isinstance(value, tuple) else value


def from_json(value: Any) -> Any:
    if isinstance(value, dict):
        return _MAKERS[value["is"]](**{name: from_json(part) for name, part in value.items() if name != "is"})
    return tuple(map(from_json, value)) if isinstance(value, list) else value


_MAKERS: dict[str, Any] = {kind.__name__: kind for kind in (*get_args(Node), Term, Query)}
_MAKERS["date"] = lambda day: date.fromisoformat(day)
