"""The frontier of a citation crawl. It is stored, so that a crawl resumes and takes no step twice."""

from dataclasses import astuple, dataclass, replace
from typing import Any, Literal

from patentsys.records import parse_number
from patentsys.store.database import Connection

_FLOOR = 0.1  # a title that looks irrelevant is weak evidence, so it only scales a priority down this far
_TEXT = 0.25  # asking for a text brings one document, where asking who cites it brings several
_UNKNOWN = 0.5  # the relevance of a bare number
_FORWARD = 0.3  # a document found by citing is younger, and fewer cite it in turn, than one found by being cited

# A source is asked who cites a document and then, unless that is held, for its text and what it cites.
Step = Literal["citers", "text", "done"]


@dataclass(frozen=True)
class Link:
    stem: str
    number: str
    step: Step  # the next one
    visited: bool  # judged by its text, which costs nothing once it is held
    inherited: float  # summed over its parents, so that what many relevant documents cite comes first
    own: float | None  # the relevance of its text, if any is known
    reason: str

    @property
    def priority(self) -> float:
        worth = _TEXT if self.step == "text" else 1.0
        return worth * self.inherited * (_FLOOR + (1 - _FLOOR) * (_UNKNOWN if self.own is None else self.own))


class Trail:
    def __init__(self, db: Connection, topic: str) -> None:
        self._topic = topic
        rows = db.execute("SELECT * EXCLUDE topic FROM trail WHERE topic = ?", [topic]).fetchall()
        self._links = {row[0]: Link(*row) for row in rows}
        self._unsaved: set[str] = set()

    def offer_cited(self, number: str, inherited: float, reason: str) -> None:
        link = self._link(number, reason)
        self.change(link, inherited=link.inherited + inherited)

    def offer_citing(self, number: str, inherited: float, own: float, reason: str) -> None:
        """Citing much says little of a document, so it inherits from its best parent only."""
        link = self._link(number, reason)
        self.change(link, inherited=max(link.inherited, _FORWARD * inherited), own=max(link.own or 0.0, own))

    def _link(self, number: str, reason: str) -> Link:
        stem = parse_number(number).stem
        return self._links.setdefault(stem, Link(stem, number, "citers", False, 0.0, None, reason))

    def change(self, link: Link, **values: Any) -> None:
        self._links[link.stem] = replace(self._links[link.stem], **values)
        self._unsaved.add(link.stem)

    def waiting(self) -> list[Link]:
        """Best first."""
        return sorted((link for link in self._links.values() if link.step != "done"), key=lambda link: -link.priority)

    def save(self, db: Connection) -> None:
        rows = [astuple(self._links[stem]) for stem in self._unsaved]
        self._unsaved.clear()
        if rows:
            columns = [self._topic, *map(list, zip(*rows, strict=True))]
            db.execute("DELETE FROM trail WHERE topic = ? AND stem IN (SELECT unnest(?))", columns[:2])
            db.execute(f"INSERT INTO trail SELECT ?{', unnest(?)' * len(rows[0])}", columns)
