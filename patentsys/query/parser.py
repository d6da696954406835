"""A syntax tree to a query tree. What a run of plain words means is left to the caller."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NoReturn, cast, get_args

from lark import ParseTree, Token

from patentsys.errors import QueryError
from patentsys.query import values
from patentsys.query.concepts import Run, Typed, is_filler, typed_word
from patentsys.query.tree import (
    DEFAULT_FIELDS,
    And,
    Concept,
    DateField,
    Near,
    Node,
    Not,
    Or,
    Phrase,
    TextField,
    walk,
    wanted_phrases,
)
from patentsys.query.words import split_words

MAX_DISTANCE = 50
MIN_PREFIX = 2
FIELDS = (*get_args(TextField), "cpc", "ipc", "office", "number", *get_args(DateField))

# Read as plain words, these would quietly turn into a different search from the one that was meant.
_FOREIGN_SYNTAX = [
    (re.compile(pattern), advice)
    for pattern, advice in (
        (r"^[-!][^\W\d]|^!$|^ANDNOT$", "To exclude a term, write NOT before it."),
        (r"\|", "To allow either term, write OR between them."),
        (
            r"^(?:NEAR|ADJ)$|(?i:^(?:(?:near|adj)/?|with|same|w/|pre/)\d+$)|~\d*$",
            "To ask for words close together, write NEAR/3.",
        ),
        (r"\w\?+\w|\w\$\d*$|[a-z]{2}#[a-z]|[a-z]{4}\+$", "The only wildcard is a * at the end of a word."),
        (
            r"(?i)\.(?:ti|ttl|ab|clm|as|in|pn|cpc)\.$|^(?:ti|ttl|ab|abst|cpc|ipc|pa|pn|pd)[=/]",
            "Write a field as title:word.",
        ),
        (r"^\.\.\d*$", "A period has no spaces in it, as in published:2015..2020."),
    )
]


@dataclass
class Parser:
    """`concepts` gives the concepts that a run of plain words holds, in their order."""

    text: str
    concepts: Callable[[Run], list[Node]]
    descriptions: bool = False
    notes: list[str] = field(default_factory=list)

    def parse(self, syntax: ParseTree) -> Node:
        tokens = list(syntax.scan_values(lambda _: True))
        if all(token.type in ("NOT", "NEAR") or (token.type == "WORD" and is_filler(token)) for token in tokens):
            raise QueryError("The query has no words but stopwords. To search for those, put them in quotes.")
        self._check_neighbours(syntax, tokens)
        tree = self._node(syntax, None)
        if not _selects(tree):
            raise QueryError("The query only excludes. Say what to find as well, as in: battery NOT lithium.")
        return tree

    def _check_neighbours(self, syntax: ParseTree, tokens: list[Token]) -> None:
        """What is well formed, but reads as something else than it would be taken for."""
        for token in tokens:
            if token == "-" and self.text[token.end_pos :][:1].strip():  # before a quote or a bracket
                self._refuse("A - does not exclude. To exclude a term, write NOT before it.", token)
        for clause in syntax.find_data("field"):
            label, value = cast(tuple[Token, ParseTree], clause.children)
            if value.data == "words":
                self._check_reach(self._field(label), cast(Token, value.children[0]), tokens)

    def _check_reach(self, name: str, value: Token, tokens: list[Token]) -> None:
        """A field covers one word, and the next may look as if it were covered too."""
        later = (token for token in tokens if (token.start_pos or 0) > (value.start_pos or 0))
        word = next((token for token in later if token.type != "WORD" or not is_filler(token)), None)
        if word is None or word.type != "WORD":
            return
        between = self.text[value.end_pos : word.start_pos]
        is_alternative = between.strip().lower() == "or"
        if self._is_text(name):
            names_then_topic = name in ("assignee", "inventor") and value[0].isupper() and not word[0].isupper()
            if not names_then_topic and not re.search(r"(?i)[()]|\band\b", between):
                whole = " ".join(f"{value}{between}{word}".split())
                self.notes.append(f"{name}: covers only '{value}'. For more words, write {name}:({whole}).")
        elif ")" not in between and (advice := values.misread(name, value, word, is_alternative=is_alternative)):
            self._refuse(f"{name}: covers only '{value}'. {advice} To search for '{word}' as a word, use quotes.", word)

    def _node(self, syntax: ParseTree, name: str | None) -> Node:
        return _joined(And, self._parts(syntax, name))

    def _parts(self, syntax: ParseTree, name: str | None) -> list[Node]:
        """What must all hold. NOT and NEAR take only the concept next to them from a run of plain words."""
        tokens = [child for child in syntax.children if isinstance(child, Token)]
        branches = [child for child in syntax.children if not isinstance(child, Token)]
        match syntax.data:
            case "any":
                return [_joined(Or, [self._node(branch, name) for branch in branches])]
            case "all":
                kept = [b for b in branches if b.data != "words" or not self._is_text(name) or not _is_padding(b)]
                return [part for branch in kept or branches for part in self._parts(branch, name)]
            case "group":
                return [self._node(branches[0], name)]
            case "field":
                return [self._node(branches[0], self._field(tokens[0]))]
            case "exclusion":
                first, *rest = self._parts(branches[0], name)
                return [Not(first), *rest]
            case "near":
                (*before, left), (right, *after) = (self._parts(branch, name) for branch in branches)
                return [*before, self._near(left, right, tokens[0]), *after]
            case "quoted":
                return [self._quoted(tokens[0], name)]
        if not self._is_text(name):
            listed = [self._value(token, token, name) for token in tokens]
            # A document has many classes, but one office, number and date, so a list of those means any of them.
            return listed if name in ("cpc", "ipc") else [_joined(Or, listed)]
        return self._words(tokens, name)

    @staticmethod
    def _is_text(name: str | None) -> bool:
        return name is None or name in get_args(TextField)

    def _field(self, token: Token) -> str:
        name = token[:-1].lower()
        if name == "description" and not self.descriptions:
            self._refuse("Descriptions are not kept. To search them, set descriptions = true in config.toml.", token)
        if name not in FIELDS:
            known = ", ".join(FIELDS)
            self._refuse(f"There is no field '{name}'. The fields are {known}. Text with a : goes in quotes.", token)
        return name

    def _words(self, tokens: list[Token], name: str | None) -> list[Node]:
        parts: list[Node] = []
        for are_numbers, run in groupby(tokens, lambda token: name is None and values.is_pasted_number(token)):
            if are_numbers:  # no document has two numbers, so a pasted list means any of them
                parts.append(_joined(Or, [self._value(token, token, "number") for token in run]))
            elif (typed := tuple(map(self._typed, run))) and any(word.words for word in typed):
                parts += self.concepts(Run(typed, _fields(name)))
        if not parts:
            self._refuse(f"'{tokens[0]}' has no letters or digits to search for.", tokens[0])
        return parts

    def _typed(self, token: Token) -> Typed:
        for pattern, advice in _FOREIGN_SYNTAX:
            if pattern.search(token):
                self._refuse(f"'{token}' is not in the query language. {advice} To search for it, use quotes.", token)
        if token.lower() == "not":
            self.notes.append(f"'{token}' is searched for as a word. To exclude what follows it, write NOT.")
        elif re.fullmatch(r"[A-HY]\d\d[A-Z](?: *\d+(?:/\d+)?)?", token):
            self.notes.append(f"'{token}' is searched for as a word. For the class, write cpc:{token}.")
        elif values.looks_like_number(token):
            self.notes.append(f"'{token}' is searched for as a word. For the document, write number:{token}.")
        return typed_word(token, self._split(token, token))

    def _quoted(self, token: Token, name: str | None) -> Node:
        if not self._is_text(name):
            return self._value(token[1:-1], token, name)
        words = self._split(token[1:-1], token)
        if not words:
            self._refuse("These quotes hold no words.", token)
        return Phrase(words, _fields(name), quoted=True)

    def _split(self, written: str, token: Token) -> tuple[str, ...]:
        *starred, rest = written.split("*")
        words: list[str] = []
        for piece, following in zip(starred, [*starred, rest][1:], strict=True):
            found = split_words(piece)
            if not found or not piece[-1].isalnum() or following[:1].isalnum():
                self._refuse("A * can only end a word, as in photovolt*.", token)
            if len(found[-1]) < MIN_PREFIX and found[-1].isascii():
                self._refuse(f"A * needs at least {MIN_PREFIX} letters before it.", token)
            words += [*found[:-1], found[-1] + "*"]
        return (*words, *split_words(rest))

    def _value(self, written: str, token: Token, name: str | None) -> Node:
        try:
            if name in ("cpc", "ipc"):
                return values.read_class(cast(Literal["cpc", "ipc"], name), written)
            written = written.rstrip(",;")
            if name == "office":
                return values.read_office(written)
            if name == "number":
                return values.read_number(written)
            return values.read_dates(cast(DateField, name), written)
        except ValueError as error:
            self._refuse(str(error), token)

    def _near(self, left: Node, right: Node, token: Token) -> Near:
        distance = token.partition("/")[2]
        if not re.fullmatch("[0-9]{1,3}", distance) or not 1 <= int(distance) <= MAX_DISTANCE:
            self._refuse(f"NEAR needs a distance from 1 to {MAX_DISTANCE}, as in NEAR/3.", token)
        sides = Or((left, right))
        if not all(isinstance(node, Phrase | Concept | Or) for node in walk(sides)):
            self._refuse("Each side of NEAR must be a word, a phrase, or several of those joined by OR.", token)
        if len({phrase.fields for phrase in wanted_phrases(sides)}) > 1:
            self._refuse("Both sides of NEAR must be in one field, as in title:(a NEAR/3 b).", token)
        return Near(left, right, int(distance))

    def _refuse(self, reason: str, token: Token) -> NoReturn:
        raise QueryError(reason, self.text, token.start_pos) from None


def _fields(name: str | None) -> tuple[TextField, ...]:
    return (cast(TextField, name),) if name else DEFAULT_FIELDS


def _is_padding(words: ParseTree) -> bool:
    return all(map(is_filler, cast(list[Token], words.children)))


def _joined(kind: type[And] | type[Or], parts: list[Node]) -> Node:
    flat = tuple(dict.fromkeys(p for part in parts for p in (part.parts if isinstance(part, kind) else [part])))
    return flat[0] if len(flat) == 1 else kind(flat)


def _selects(node: Node) -> bool:
    """Whether every match must have something, and not merely lack something."""
    match node:
        case And(parts):
            return any(map(_selects, parts))
        case Or(parts):
            return all(map(_selects, parts))
    return not isinstance(node, Not)
