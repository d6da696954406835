"""The demo's patents, the same on every run. Office ZZ, its firms and its inventors do not exist."""

import math
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any, TypeVar

from patentsys.demo import prose
from patentsys.records import Patent

T = TypeVar("T")

SEED = 1
YEARS = range(2002, 2026)  # of first filings
LAST_DAY = date(2026, 12, 29)  # of publication; fixed, so that the demo's answers do not drift


@dataclass
class _Family:
    """One invention, with the documents that it gives rise to."""

    priority: date
    line: dict[str, Any]
    firm: str | None
    documents: list[Patent] = field(default_factory=list)
    cites: list["_Family"] = field(default_factory=list)
    fame: float = 1.0


@cache
def patents() -> list[Patent]:
    """Newest first."""
    return _Generator().run()


class _Generator:
    def __init__(self) -> None:
        self.world = tomllib.loads(files(__package__).joinpath("world.toml").read_text(encoding="utf-8"))
        self.dice = Random(SEED)
        self.filings: Counter[int] = Counter()
        people = [f"{a} {b}" for a in self.world["given_names"].split() for b in self.world["surnames"].split()]
        self.dice.shuffle(people)
        firms = [*self.world["firms"], None]
        self.staff = {firm: people[place :: len(firms)] for place, firm in enumerate(firms)}

    def run(self) -> list[Patent]:
        topics = [list(self._families(topic)) for topic in self.world["topics"]]
        families = [family for topic in topics for family in topic]
        for topic in topics:
            self._choose_citations(topic, families)
        documents = sorted((d for family in families for d in family.documents), key=lambda d: d.published or LAST_DAY)
        _number(documents)
        for place, family in enumerate(families, 1):
            for document in family.documents:
                document.family = f"demo:{place}"
                # An examiner adds to what the applicant cited.
                cited = family.cites if document.number.endswith("B2") else family.cites[::2]
                document.cited = [other.documents[0].number for other in cited]
        return documents[::-1]

    def _families(self, topic: dict[str, Any]) -> Iterator[_Family]:
        dice, lines = self.dice, topic["lines"]
        weights = [math.exp(-(((year - topic["peak"]) / topic["spread"]) ** 2) / 2) for year in YEARS]
        years = dice.choices(YEARS, weights, k=topic["families"])
        days = sorted(date(year, 1, 1) + timedelta(dice.randrange(365)) for year in years)
        for place, day in enumerate(days):
            stage = dice.gauss(place / len(days), 0.25) * len(lines)
            firms = [firm for firm in topic["firms"] if self._is_filing(firm, day.year)]
            firm = self._favouring_first(firms) if firms and dice.random() > 0.04 else None
            family = _Family(day, lines[max(0, min(int(stage), len(lines) - 1))], firm, fame=dice.paretovariate(1.3))
            partners = [other for other in firms if other != firm]
            owners = [firm, dice.choice(partners)] if firm and partners and dice.random() < 0.1 else [firm]
            family.documents = list(self._documents(family, topic, [owner for owner in owners if owner]))
            family.documents.sort(key=lambda document: document.published or LAST_DAY)
            if family.documents:
                yield family

    def _documents(self, family: _Family, topic: dict[str, Any], owners: list[str]) -> Iterator[Patent]:
        dice, name = self.dice, self._favouring_first(topic["names"])
        team = [self._favouring_first(self.staff[family.firm]) for _ in range(dice.randint(1, 4))]
        team += [self._favouring_first(self.staff[partner]) for partner in owners[1:]]
        codes = family.line["cpc"][: dice.randint(2, 3)]
        if dice.random() < 0.15:
            codes = [*codes, dice.choice(dice.choice(topic["lines"])["cpc"])]
        first = self._application(family.priority)
        filings = [(family.priority, first)]
        while dice.random() < 0.16:  # a continuation or a divisional
            day = filings[-1][0] + timedelta(dice.randint(300, 1100))
            filings.append((day, self._application(day)))
        for filed, application in filings:
            text = prose.write(dice, topic, name, family.line["parts"])
            laid_open = max(family.priority + timedelta(548), filed + timedelta(120))
            granted = laid_open + timedelta(dice.randint(200, 1100)) if dice.random() < 0.6 else date.max
            for kind, day in (("A1", laid_open), ("B2", granted)):
                if day > LAST_DAY:
                    continue
                published = day + timedelta((1 - day.weekday()) % 7)  # the gazette comes out on Tuesdays
                cpc = list(dict.fromkeys(self._as_classed(code, published.year) for code in codes))
                yield Patent(
                    number=kind,
                    title=text.title,
                    abstract=text.abstract,
                    claims=text.claims if kind == "A1" else text.claims[:-1],
                    published=published,
                    filed=filed,
                    priority=family.priority,
                    assignees=[self._favouring_first(self.world["firms"][owner]["spellings"]) for owner in owners],
                    inventors=list(dict.fromkeys(team)),
                    cpc=cpc,
                    ipc=[cpc[0].partition("/")[0] + "/00"],
                    office="ZZ",
                    application=application,
                    priorities=[] if application == first else [first],
                )

    def _choose_citations(self, topic: list[_Family], everything: list[_Family]) -> None:
        """Mostly the famous, in the same line of work or of the same firm; now and then anything."""
        for family in topic:
            known = [other for other in topic if _is_prior_art(other, family)]
            weights = [
                o.fame * (5 if o.line is family.line else 1) * (2 if o.firm == family.firm else 1) for o in known
            ]
            cited = self.dice.choices(known, weights, k=self.dice.randint(1, 7)) if known else []
            if _is_prior_art(stranger := self.dice.choice(everything), family) and self.dice.random() < 0.3:
                cited.append(stranger)
            family.cites = list({id(other): other for other in cited}.values())

    def _application(self, day: date) -> str:
        self.filings[day.year] += 1
        return f"ZZ{day:%y}{self.filings[day.year]:06}"

    def _as_classed(self, code: str, year: int) -> str:
        new, since = self.world["moves"].get(code, (code, 0))
        return str(new) if year >= since else code

    def _is_filing(self, firm: str, year: int) -> bool:
        details = self.world["firms"][firm]
        return bool(details.get("first", year) <= year <= details.get("last", year))

    def _favouring_first(self, choices: Sequence[T]) -> T:
        return choices[int(len(choices) * self.dice.random() ** 2)]


def _is_prior_art(earlier: _Family, later: _Family) -> bool:
    return (earlier.documents[0].published or LAST_DAY) < later.priority


def _number(documents: list[Patent]) -> None:
    """Until now each has held just its kind. Applications are numbered within their year, grants in one series."""
    counts: Counter[int] = Counter()
    for document in documents:
        series = (document.published or LAST_DAY).year * 10**6 if document.number == "A1" else 7 * 10**6
        counts[series] += 1
        document.number = f"ZZ{series + counts[series]}{document.number}"
