"""Changes as an Atom feed."""

import re
from collections.abc import Sequence
from datetime import datetime
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from patentsys.watch.changes import Change

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def atom(changes: Sequence[Change], document_url: str | None = None) -> str:
    """With `document_url`, each entry links to that address followed by its number."""
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    latest = max((change.time for change in changes), default=datetime(1970, 1, 1))
    _add(feed, id="urn:patentsys:changes", title="patentsys watches", updated=_moment(latest))
    _add(SubElement(feed, "author"), name="patentsys")
    for change in changes:
        entry = SubElement(feed, "entry")
        facts = (f"{change.watch}: {change.kind}", change.detail, "; ".join(change.assignees), change.published)
        _add(
            entry,
            id=":".join(["urn:patentsys", *map(quote, (change.watch, change.number, change.time.isoformat()))]),
            title=f"{change.number} {change.title or ''}".strip(),
            updated=_moment(change.time),
            content=" · ".join(str(fact) for fact in facts if fact),
        )
        SubElement(entry, "category", term=change.kind)
        if document_url:
            SubElement(entry, "link", href=document_url + quote(change.number))
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(feed, encoding="unicode")


def _add(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = _NOT_XML.sub(" ", text)


def _moment(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%SZ}"
