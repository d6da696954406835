"""Read the common XML that every stylesheet gives. xslt/README.md describes it."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from lxml import etree

from patentsys.errors import BadRecord
from patentsys.extract.claims import split_claims
from patentsys.records import Patent, make_patent, parse_date, parse_number

_FIRST_PATENT_YEAR = 1790
_DIGIT_GROUPING = re.compile(r"[\s,.']")


class Link(NamedTuple):
    href: str
    number: str | None = None  # of the document that it leads to
    text: str = ""


class Rejection(NamedTuple):
    place: str  # within the page, such as "record 3"; empty if it has only one
    reason: str


@dataclass(frozen=True, slots=True)
class Page:
    """What one page, reply or bulk document holds."""

    patents: list[Patent] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)
    total: int | None = None  # the hit count that the page states
    next: str | None = None
    links: list[Link] = field(default_factory=list)  # to detail pages
    error: str | None = None  # as the page states it
    cites: list[Link] = field(default_factory=list)
    cited_by: list[Link] = field(default_factory=list)
    withheld: int = 0  # hits that the source counts but does not give


def read_common(page: etree._Element, number: str | None = None) -> Page:
    """`number` serves for a record that states none."""
    patents, rejected = [], []
    parts: defaultdict[object, list[etree._Element]] = defaultdict(list)
    for element in page:
        parts[element.tag].append(element)

    def first(name: str) -> str:
        return (parts[name][0].text or "").strip() if name in parts else ""

    records = parts["patent"]
    for position, record in enumerate(records, 1):
        try:
            patents.append(_patent(record, number))
        except BadRecord as error:
            rejected.append(Rejection(f"record {position}" if len(records) > 1 else "", str(error)))
    total = _DIGIT_GROUPING.sub("", first("total"))
    if total and not (total.isdecimal() and len(total) < 19):
        raise BadRecord(f"its hit count '{total[:40]}' is not a number")
    return Page(
        patents=patents,
        rejected=rejected,
        total=int(total) if total else None,
        next=first("next") or None,
        links=_links(parts["link"]),
        error=" ".join(first("error").split()) or None,
        cites=_links(parts["cites"]),
        cited_by=_links(parts["cited-by"]),
        withheld=len(parts["withheld"]),
    )


def _patent(record: etree._Element, number: str | None) -> Patent:
    values: defaultdict[object, list[str]] = defaultdict(list)
    for element in record:
        text = "".join(element.itertext()) if len(element) else element.text
        if text and (text := text.strip()):
            values[element.tag].append(text)

    def first(name: str) -> str:
        return values[name][0] if values[name] else ""

    if values["broken"]:
        raise BadRecord(first("broken"))
    if not (number := first("number") or number):
        raise BadRecord("it has no publication number")
    return make_patent(
        number,
        title=first("title"),
        abstract=" ".join(values["abstract"]),
        claims=values["claim"] or split_claims("\n".join(values["claims"])),
        published=parse_date(first("published")),
        filed=parse_date(first("filed")),
        priority=min(filter(None, map(_claimed_date, values["priority"])), default=None),
        assignees=values["assignee"],
        inventors=values["inventor"],
        cpc=values["cpc"],
        ipc=values["ipc"],
        cited=values["cited"],
        family=first("family"),
        application=first("application"),
        priorities=values["priority-application"],
        description="\n".join(filter(None, map(str.strip, "\n".join(values["description"]).splitlines()))),
    )


def _claimed_date(text: str) -> date | None:
    """Applicants supply these dates, and offices print the impossible ones too. Those date nothing."""
    try:
        claimed = parse_date(text)
    except BadRecord:
        return None
    return claimed if claimed and claimed.year >= _FIRST_PATENT_YEAR else None


def _links(elements: list[etree._Element]) -> list[Link]:
    links: dict[str, Link] = {}
    for element in elements:
        number = None
        with suppress(BadRecord):
            number = str(parse_number(element.get("number", "")))
        if href := element.get("href", "").strip():
            links.setdefault(href, Link(href, number, " ".join("".join(element.itertext()).split())))
    return list(links.values())
