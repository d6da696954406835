"""HTML, XML and JSON become an XML tree. Nothing that a document names is ever opened."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import orjson
from lxml import etree

from patentsys.errors import BadRecord
from patentsys.extract import text as encodings

MAX_BYTES = 100_000_000  # of one document
MAX_DEPTH = 256  # libxml2's own limit

_XML_PARSER = etree.XMLParser(encoding="utf-8", resolve_entities="internal", no_network=True, collect_ids=False)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CONTROLS_TO_SPACES = bytes(byte if byte >= 32 or byte in b"\t\n\r" else 32 for byte in range(256))
_CONTROL_REFERENCE = re.compile(rb"&#(?:0*+[12]?\d|0*+3[01]|[xX]0*+1?[\da-fA-F]);")
_HTML = re.compile(r"\s*+(?:(?:<\?.*?>|<!--.*?-->)\s*+)*+<(?:!doctype\s+)?(?:html|head|body)\b", re.I | re.S)
# UTF-8 and Latin-1 are often declared untruly, and are told apart by their bytes anyway.
_CHARSET = re.compile(rb"<(?:meta[^<>]*charset|\?xml[^<>]*encoding)=[\"']?(?!utf|iso-8859-1\b)([\w-]+)", re.I)
_JSON = re.compile(r"\s*[{\[]")
_XML = re.compile(r"\s*<\?xml")
_STRAY_BRACKET = re.compile(r"<(?!/?[a-zA-Z][\w:-]*(?:\s+[\w:-]+=[^<>]*|\s*/?)>)")


def check_size(document: bytes) -> None:
    if len(document) > MAX_BYTES:
        raise BadRecord(f"it is larger than {MAX_BYTES // 10**6} MB, the limit for one document")


def decode(body: bytes, encoding: str | None = None) -> str:
    """A page's text, in the encoding that its server names or else the one that it declares."""
    declared = _CHARSET.search(body, 0, 2048)
    return encodings.decode(body, encoding or (declared[1].decode() if declared else None))


def parse(text: str) -> etree._Element:
    """Read HTML, XML or JSON, whichever it is. Raises BadRecord."""
    if _JSON.match(text):
        return parse_json(text)
    if _HTML.match(text):
        return parse_html(text)
    try:
        return parse_xml(text.lstrip().encode(errors="replace"))
    except BadRecord:
        if _XML.match(text):
            raise
        return parse_html(text)  # a fragment, or a page that leaves out <html>


def parse_xml(utf8: bytes) -> etree._Element:
    try:
        return etree.fromstring(utf8, _XML_PARSER)
    except etree.XMLSyntaxError as error:
        raise BadRecord(f"it is not well-formed XML: {error.msg}") from None


def parse_html(text: str) -> etree._Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, collect_ids=False)
    # HTML lets through control characters, which lxml then refuses in XPath and XSLT.
    cleaned = _CONTROL_REFERENCE.sub(b" ", text.encode(errors="replace").translate(_CONTROLS_TO_SPACES))
    root: etree._Element | None = etree.fromstring(cleaned, parser)
    if root is None:
        raise BadRecord("it is empty")
    if fatal := parser.error_log.filter_from_fatals():  # the parser has stopped early, and the tree lacks the rest
        raise BadRecord(f"its HTML cannot be read to the end: {fatal[0].message.strip()}")
    return root


def parse_json(text: str) -> etree._Element:
    """Under <json>, a member is an element of its name, repeated for each item of a list. Nulls are left out."""
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise BadRecord(f"it is not well-formed JSON: {error}") from None
    root = etree.Element("json")
    _fill(root, value, 1)
    return root


def _fill(element: etree._Element, value: Any, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise BadRecord(f"it is nested more than {MAX_DEPTH} levels deep")
    if isinstance(value, str):
        element.text = xml_text(value)
    elif isinstance(value, dict | list):
        members: Mapping[str, Any] = value if isinstance(value, dict) else {"item": value}
        for key, member in members.items():
            for item in member if isinstance(member, list) else (member,):
                if item is not None:
                    _fill(etree.SubElement(element, _element_name(key)), item, depth + 1)
    else:
        element.text = str(value).lower()


@lru_cache(maxsize=4096)
def _element_name(key: str) -> str:
    return re.sub(r"^(?![A-Za-z_])|[^\w.-]", "_", key, flags=re.ASCII)


def xml_text(text: str) -> str:
    """The text with a space for each character that XML cannot hold."""
    return text if text.isprintable() else _NOT_IN_XML.sub(" ", text)


def plain_text(fragment: str) -> str:
    """The text of HTML that is held in a string, as in JSON. A <br> ends a line."""
    if "<" not in fragment and "&" not in fragment:
        return fragment
    root = parse_html("<body>" + _STRAY_BRACKET.sub("&lt;", fragment))
    for line_break in root.iter("br"):
        line_break.text = "\n"
    return xml_text(etree.tostring(root, method="text", encoding="unicode"))
