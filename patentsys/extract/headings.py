"""What the columns of a table mean, whoever wrote it. A new vendor's export needs only its headings here."""

import re
from collections.abc import Sequence

Columns = dict[str, list[int]]  # for each field, its columns, the most telling first

# Compared without case, spaces, punctuation or a plural's s. The earlier of two headings is preferred.
ALIASES = {
    "number": """publication number, display key, document id, publication no, pub no, pub number, patent number,
        patent no, document number, doc number, patent id, publication id, pn, number, patent, publication""",
    "id": "id",  # a publication number only if it names its office
    "lens_id": "lens id",
    "wipo_id": "application id",  # PATENTSCOPE's own, but for a WO document its publication number
    "application": "application number, application no, appl no, app no, serial number, application",
    "office": "office, jurisdiction, country code, publication country, authority, country",
    "kind": "kind code, kind, wipo kind",
    "title": "title, invention title, patent title, title english, english title, title localized, ti",
    "abstract": "abstract, patent abstract, abstract english, english abstract, abstract text, abstract localized, ab",
    "claims": "claims, claims text, claim text, claims localized, first claim",
    "description": "description, description text, description localized",
    "published": """published, publication date, date published, date of publication, pub date, patent date,
        issue date, grant date, date""",
    "filed": """filed, filing date, filing/creation date, application date, date filed, date of application,
        application filing date""",
    "priority": "earliest priority date, earliest priority, priority date, priority",
    "year": "publication year, year published",
    "priorities": "priorities, priority numbers, priorities data, priority data",
    "assignees": """assignees, assignee name, original assignee, assignee/applicant, applicant/assignee, applicants,
        applicant name, assignee organization, disambig assignee organization, current assignee""",
    "inventors": "inventors, inventor/author, inventor name",
    "cpc": """cpc, cpci, cpca, cpc classifications, cpc codes, cpc class, cpc group, cpc inventive, cpc additional,
        cooperative patent classification""",
    "ipc": """ipc, ipcr, ipcr classifications, ipc classifications, ipc codes, ipc class, international classification,
        international patent classification""",
    "cited": """cited, cited patents, patent citations, backward citations, citation id, citation patent id,
        patents cited in the search report, patents cited during examination, patents cited by the applicant,
        other patent citations, international search citation, supplementary international search citation""",
    "family": "family, family id, family number, simple family id, docdb family id",
    "family_members": "simple family members",
    "raw_codes": "raw codes",
}
IDENTIFIERS = ("number", "id", "lens_id", "wipo_id", "application")
DATES = ("priority", "filed", "published")  # in the order in which they happen
HEADING_ROWS = 50  # the headings are looked for among this many rows

_VAGUE = {"id", "number", "patent", "publication", "application", "applicationid", "serialnumber", "pn"}
_ABOUT_THE_CITED = ("published", "office", "kind")


def key(heading: object) -> str:
    """PatentsView's first heading is `x"id"`, so quotes count for more than what is outside them."""
    text = re.sub(r'^\w"(.+)"$', r"\1", str(heading))
    return re.sub(r"[\W_]", "", text.casefold()).removesuffix("s")


_FIELDS = {
    key(alias): (field, rank) for field, aliases in ALIASES.items() for rank, alias in enumerate(aliases.split(","))
}


def columns(headings: Sequence[object]) -> Columns:
    """Empty unless these are the headings of a table of patents."""
    keys = [key(heading) for heading in headings]
    found: Columns = {}
    for (field, _), place in sorted((_FIELDS[name], place) for place, name in enumerate(keys) if name in _FIELDS):
        found.setdefault(field, []).append(place)
    identifiers = {keys[place] for field in IDENTIFIERS for place in found.get(field, [])}
    if not identifiers - _VAGUE and (not identifiers or len(found) < 2):
        return {}
    if {"citationid", "citationpatentid"}.intersection(keys):
        return {field: places for field, places in found.items() if field not in _ABOUT_THE_CITED}
    return found


def heading_row(rows: Sequence[Sequence[object]]) -> int | None:
    """Which row holds the headings, below any titles and export details."""
    scores = [len(columns(row)) for row in rows[:HEADING_ROWS]]
    return scores.index(max(scores)) if any(scores) else None
