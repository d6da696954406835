"""The frontier of a citation crawl. It is stored, so that a crawl resumes and takes no step twice."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from typing import Literal

from patentsys.store.database import Connection


@dataclass(frozen=True)
class Link:
    step: Literal["read", "citers"]
    number: str
    priority: float
    inherited: float  # the relevance that it has from its ancestors
    reason: str
    done: bool = False


class Trail:
    def __init__(self, db: Connection, topic: str) -> None:
        self._topic = topic
        rows = db.execute("SELECT * EXCLUDE topic FROM trail WHERE topic = ?", [topic]).fetchall()
        self._links = {(row[0], row[1]): Link(*row) for row in rows}
        self._unsaved: set[tuple[str, str]] = set()

    def offer(self, links: Iterable[Link]) -> None:
        """A document that several link to keeps the best of their priorities."""
        for link in links:
            known = self._links.get((link.step, link.number))
            if not known or (not known.done and link.priority > known.priority):
                self._keep(link)

    def finish(self, link: Link) -> None:
        self._keep(replace(link, done=True))

    def waiting(self) -> list[Link]:
        """Best first."""
        return sorted((link for link in self._links.values() if not link.done), key=lambda link: -link.priority)

    def save(self, db: Connection) -> None:
        rows = [astuple(self._links[key]) for key in self._unsaved]
        self._unsaved.clear()
        if rows:
            columns = [self._topic, *map(list, zip(*rows, strict=True))]
            db.execute(
                "DELETE FROM trail WHERE topic = ? AND (step, number) IN (SELECT unnest(?), unnest(?))", columns[:3]
            )
            db.execute(f"INSERT INTO trail SELECT ?{', unnest(?)' * len(rows[0])}", columns)

    def _keep(self, link: Link) -> None:
        self._links[link.step, link.number] = link
        self._unsaved.add((link.step, link.number))
