"""A query tree in a form site's own language, written from the templates under [syntax] in its file."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from patentsys.query.tree import DEFAULT_FIELDS, Code, Dates, Near, Node, Not, Or, Phrase, walk
from patentsys.records import Number, parse_number
from patentsys.sources.narrowing import FIRST_PATENT, bracketed
from patentsys.sources.site_file import fill

_DEFAULTS = {"and": "AND", "word": "{words}", "date": "{year}-{mm}-{dd}"}
_OPEN_ENDS = FIRST_PATENT, date(2099, 12, 31)


class Syntax:
    def __init__(self, values: Mapping[str, Any]) -> None:
        given = {key.removeprefix("syntax."): value for key, value in values.items() if key.startswith("syntax.")}
        if not given.keys() & {"text", *DEFAULT_FIELDS}:  # a plain search box
            given["text"] = "{words}"
        self._has = _DEFAULTS | given

    def can_send(self, node: Node) -> bool:
        match node:
            case Phrase(words):
                ends_open = [word.endswith("*") for word in words]
                quoted = len(words) > 1 or self._is_operator(words[0])
                return bool(
                    self._templates(node)
                    and (not quoted or "phrase" in self._has)
                    and (not any(ends_open) or ("wildcard" in self._has and not quoted))
                )
            case Near():
                # An OR of fields on each side would also pair a word of the title with one of the abstract.
                phrases = [part for part in walk(node) if isinstance(part, Phrase)]
                return "near" in self._has and all(len(self._templates(phrase)) == 1 for phrase in phrases)
            case Code(field, _, prefix):
                return field in self._has and (not prefix or "wildcard" in self._has)
            case Dates(field):
                return field in self._has
            case Or():
                return "or" in self._has
            case Not():
                return "not" in self._has
        return True

    def translate(self, tree: Node) -> str:
        if not self._has.keys() & {"or", "not"}:  # such a site would take brackets for text
            leaves = (self._write(node) for node in getattr(tree, "parts", [tree]))
            return (f" {self._has['and']} " if self._has["and"] else " ").join(leaves)
        return bracketed(tree, self._write, (self._has["and"], self._has.get("or", ""), self._has.get("not", "")))

    def citing(self, number: Number) -> str | None:
        return fill_number(self._has["cites"], number) if "cites" in self._has else None

    def _write(self, node: Node) -> str:
        match node:
            case Phrase(words):
                shape = "phrase" if len(words) > 1 or self._is_operator(words[0]) else "word"
                written = fill(self._has[shape], words=" ".join(words).replace("*", self._has.get("wildcard", "")))
                fields = [fill(template, words=written) for template in self._templates(node)]
                return "(" + f" {self._has['or']} ".join(fields) + ")" if fields[1:] else fields[0]
            case Near(left, right, distance):
                sides = {"left": self.translate(left), "right": self.translate(right)}
                return fill(self._has["near"], **sides, distance=distance, between=distance - 1)
            case Code("number", value):
                return fill_number(self._has["number"], parse_number(value))
            case Code(field, value, prefix):
                return fill(self._has[field], code=value + (self._has["wildcard"] if prefix else ""))
            case Dates(field, start, end):
                ends = {"start": self._day(start or _OPEN_ENDS[0]), "end": self._day(end or _OPEN_ENDS[1])}
                return fill(self._has[field], **ends)
        raise AssertionError(node)

    def _templates(self, phrase: Phrase) -> list[str]:
        """One for each field that the phrase is sought in, or none if the site lacks any of them."""
        if phrase.fields == DEFAULT_FIELDS and "text" in self._has:
            return [self._has["text"]]
        needed = {*phrase.fields, *(["or"] if phrase.fields[1:] else [])}
        return [self._has[field] for field in phrase.fields] if needed <= self._has.keys() else []

    def _is_operator(self, word: str) -> bool:
        return word in ("and", "or", "not", "near", *(self._has.get(name, "").lower() for name in ("and", "or", "not")))

    def _day(self, day: date) -> str:
        parts = {"month": day.month, "day": day.day, "mm": f"{day.month:02}", "dd": f"{day.day:02}"}
        return fill(self._has["date"], year=day.year, **parts)


def fill_number(template: str, number: Number) -> str:
    return fill(template, number=number, **number._asdict())
