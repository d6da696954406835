"""What the columns of a table mean, whoever wrote it. A new vendor's export needs only its headings here."""

import re
from collections.abc import Sequence

Columns = dict[str, list[int]]  # for each field, its columns, the most telling first

# Compared without case, spaces, punctuation or a plural's s. The earlier of two headings is preferred.
ALIASES = {
    "number": """publication number, display key, document id, publication no, pub no, pub number, patent number,
        patent no, document number, doc number, patent id, publication id, pn, patent, publication, number""",
    "id": "id",  # a publication number only if it names its office
    "lens_id": "lens id",
    "wipo_id": "application id",  # PATENTSCOPE's own, but for a WO document its publication number
    "application": "application number, application no, appl no, app no, serial number, application",
    "office": "office, patent office, jurisdiction, publication country, authority",
    "country": "country code, country",  # the office only if the table shows it: it may be an assignee's or inventor's
    "kind": "kind code, kind, wipo kind",
    "title": "title, invention title, patent title, title english, english title, title localized, ti",
    "abstract": "abstract, patent abstract, abstract english, english abstract, abstract text, abstract localized, ab",
    "claims": "claims, claims text, claim text, claims localized, first claim",
    "description": "description, description text, description localized",
    "published": "published, publication date, date published, date of publication, pub date, date",
    "granted": "grant date, issue date, patent date, date of patent",
    "filed": """filed, filing date, filing/creation date, application date, date filed, date of application,
        application filing date""",
    "priority": "earliest priority date, earliest priority, priority date earliest, priority date, priority",
    "year": "publication year, year published",
    "priorities": "priorities, priority numbers, priorities data, priority data",
    "assignees": """assignees, assignee name, original assignee, assignee/applicant, applicant/assignee, applicants,
        applicant name, assignee organization, disambig assignee organization, current assignee""",
    "inventors": "inventors, inventor/author, inventor name",
    "cpc": """cpc, cpci, cpca, cpc classifications, cpc codes, cpc class, cpc group, cpc inventive, cpc additional,
        cpc current, cooperative patent classification""",
    "ipc": """ipc, ipcr, ipcr classifications, ipc classifications, ipc codes, ipc class, international classification,
        ipc current, international patent classification""",
    "cited": """cited, cited patents, patent citations, backward citations, citation id, citation patent id,
        patents cited in the search report, patents cited during examination, patents cited by the applicant,
        other patent citations, international search citation, supplementary international search citation""",
    "docdb": "docdb family id, docdb family number, docdb family, docdb id",
    "family": "simple family id, family id, family number, family",  # the user's own ids, unless the table shows more
    "family_members": "simple family members",
    "raw_codes": "raw codes",
}
IDENTIFIERS = ("number", "id", "lens_id", "wipo_id", "application")
EVENTS = ("priority", "filed", "published")  # in the order in which they happen
DATES = (*EVENTS, "granted")
LISTS = {"cited", "cpc", "ipc", "assignees", "inventors"}  # a table may spread each over several columns or rows
HEADING_ROWS = 50  # the headings are looked for among this many rows

_VAGUE = {"id", "number", "patent", "publication", "application", "applicationid", "serialnumber", "pn"}
_ABOUT_THE_CITED = ("published", "granted", "office", "country", "kind")
_GRANT_NUMBER = {"patentnumber", "patentno"}


def key(heading: object) -> str:
    """PatentsView's first heading is `x"id"`, so quotes count for more than what is outside them."""
    text = re.sub(r'^\w"(.+)"$', r"\1", str(heading))
    return re.sub(r"[\W_]", "", text.casefold()).removesuffix("s")


_FIELDS = {
    key(alias): (field, rank) for field, aliases in ALIASES.items() for rank, alias in enumerate(aliases.split(","))
}


def _unnumbered(key: str) -> str:
    """`Inventor 2` is another column of inventors."""
    stem = key.rstrip("0123456789").removesuffix("s")
    return stem if stem != key and stem in _FIELDS and _FIELDS[stem][0] in LISTS else key


def twins(headings: Sequence[object]) -> list[list[int]]:
    """The columns that share one list, such as `Inventor 1` and `Inventor 2`."""
    keys = [_unnumbered(key(heading)) for heading in headings]
    shared = (name for name in dict.fromkeys(keys) if keys.count(name) > 1 and _FIELDS.get(name, " ")[0] in LISTS)
    return [[place for place, other in enumerate(keys) if other == name] for name in shared]


def columns(headings: Sequence[object]) -> Columns:
    """Empty unless these are the headings of a table of patents."""
    keys = [_unnumbered(key(heading)) for heading in headings]
    found: Columns = {}
    for (field, _), place in sorted((_FIELDS[name], place) for place, name in enumerate(keys) if name in _FIELDS):
        found.setdefault(field, []).append(place)
    identifiers = {keys[place] for field in IDENTIFIERS for place in found.get(field, [])}
    if not identifiers - _VAGUE and (not identifiers or len(found) < 2):
        return {}
    if numbers := found.get("number"):
        # Of the other columns that may hold a number, only a grant's is safe to read: `Number` may count the rows.
        found["number"] = numbers[:1]
        if keys[numbers[0]] not in _GRANT_NUMBER and (grant := [at for at in numbers if keys[at] in _GRANT_NUMBER]):
            found["grant"] = grant
    if {"citationid", "citationpatentid"}.intersection(keys):
        return {field: places for field, places in found.items() if field not in _ABOUT_THE_CITED}
    return found


def identifier_column(found: Columns) -> int:
    """The column that tells which document a row is of."""
    return next(found[field][0] for field in IDENTIFIERS if field in found)


def heading_row(rows: Sequence[Sequence[object]]) -> int | None:
    """Which row holds the headings, below any titles and export details."""
    scores = [len(columns(row)) for row in rows[:HEADING_ROWS]]
    return scores.index(max(scores)) if any(scores) else None
