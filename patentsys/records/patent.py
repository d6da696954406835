"""The record that every source and file is read into."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from operator import attrgetter
from typing import Any

from patentsys.records.codes import class_code
from patentsys.records.numbers import NORMAL_US, application_number, cited_number, parse_number

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ufeff]")


@dataclass(slots=True)
class Patent:
    """One published document. What is unknown is None, or an empty list."""

    number: str
    title: str | None = None
    abstract: str | None = None
    claims: list[str] = field(default_factory=list)
    published: date | None = None
    filed: date | None = None
    priority: date | None = None
    assignees: list[str] = field(default_factory=list)  # as the source wrote them
    inventors: list[str] = field(default_factory=list)
    cpc: list[str] = field(default_factory=list)
    ipc: list[str] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)
    family: str | None = None  # with its scheme, as in docdb:19768124
    office: str | None = None
    application: str | None = None
    priorities: list[str] = field(default_factory=list)  # the applications whose priority it claims
    raw_codes: list[str] = field(default_factory=list)  # class codes as written, where cleaning changed them
    description: str | None = None
    sources: list[str] = field(default_factory=list)  # set by the store

    def __reduce__(self) -> tuple[Any, ...]:
        """Each passes between processes during an import. By its values it pickles three times as fast."""
        return type(self), attrgetter(*self.__match_args__)(self)


def make_patent(
    number: str,
    *,
    title: str | None = None,
    abstract: str | None = None,
    claims: Iterable[str] = (),
    published: date | None = None,
    filed: date | None = None,
    priority: date | None = None,
    assignees: Iterable[str] = (),
    inventors: Iterable[str] = (),
    cpc: Sequence[str] = (),
    ipc: Sequence[str] = (),
    cited: Iterable[str] = (),
    family: str | None = None,
    office: str | None = None,
    application: str | None = None,
    priorities: Iterable[str] = (),
    raw_codes: Iterable[str] = (),
    description: str | None = None,
) -> Patent:
    """Clean what a reader found. Every reader ends here, so that all spell alike. Raises BadRecord."""
    parsed = parse_number(number)
    office = parsed.office or _line(office).upper() or None
    return Patent(
        number=str(parsed),
        title=_line(title) or None,
        abstract=_line(abstract) or None,
        claims=list(filter(None, map(_line, claims))),
        published=published,
        filed=filed,
        priority=min(priority, filed) if priority and filed else priority,
        assignees=[name for name in _distinct(map(_line, assignees)) if name.lower() != "individual"],
        inventors=_distinct(map(_line, inventors)),
        cpc=_distinct(map(class_code, cpc)),
        ipc=_distinct(map(class_code, ipc)),
        cited=_distinct(map(_citation, cited)),
        family=_line(family) or None,
        office=office,
        application=application_number(application, office or "") if application else None,
        priorities=sorted(_distinct(application_number(claimed, office or "") for claimed in priorities)),
        raw_codes=sorted(_distinct([*raw_codes, *(_line(code) for code in (*cpc, *ipc) if class_code(code) != code)])),
        description=(description or "").strip() or None,
    )


def _line(text: str | None) -> str:
    if not text:
        return ""
    line = text.replace("\n", " ").strip()
    if "  " in line or not line.isprintable():  # as no other white space is; most text need not be taken apart
        line = " ".join(_CONTROLS.sub(" ", line).split())
    return unicodedata.normalize("NFC", line)  # macOS keeps accents apart from their letters


def _distinct(values: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, values)))


def _citation(text: str) -> str:
    """One that cannot be read is kept as written."""
    return text if NORMAL_US.fullmatch(text) else str(cited_number(text) or _line(text))
