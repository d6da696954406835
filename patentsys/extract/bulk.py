"""The documents of USPTO's weekly XML and SGML files as trees, without their DTDs."""

import re
from collections.abc import Iterator
from html.entities import html5

from lxml import etree

from patentsys.errors import BadRecord
from patentsys.extract import trees
from patentsys.extract.text import decode

# For each root element: its stylesheet, and the element that holds the description.
ROOTS = {
    b"us-patent-grant": ("bulk-xml", b"description"),
    b"us-patent-application": ("bulk-xml", b"description"),
    b"patent-application-publication": ("bulk-pap", b"subdoc-description"),
    b"PATDOC": ("bulk-sgml", b"SDODE"),
}
# A sequence listing follows its patent as a document, and is passed over.
_ROOT = re.compile(rb"<(%b|sequence-cwu|ST26SequenceListing)[\s>]" % b"|".join(ROOTS))
_DECLARATIONS = re.compile(rb"(?:\s|\x1a|\xef\xbb\xbf|<\?.*?\?>|<!--.*?-->|</?[\w-]+>)*+", re.DOTALL)
_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z][\w.]{0,31});")
_UNREAD = (b"drawings", b"us-field-of-classification-search", b"field-of-search")
_CITATIONS = re.compile(rb"<((?:us-)?references-cited>)")
# A cited patent's <document-id>, as far as the name and the date that follow its number
_CITED = re.compile(
    rb"<patcit[^<>]*+>\s*+(?:<[?!][^<>]*+>\s*+)*+(<document-id[\s>](?:[^<]*+<(?!name>|date>|/document-id>))*+[^<]*+)"
)
_POSITION = re.compile(r",? line \d+(?:, column \d+)?")


def holds_document(text: bytes) -> bool:
    """Whether there is more here than the declarations between documents, or a bare element around them."""
    return not _DECLARATIONS.fullmatch(text)


def documents(piece: bytes) -> Iterator[bytes]:
    """The root element of each document. The DOCTYPE is dropped, with all it could load."""
    position = 0
    while start := _ROOT.search(piece, position):
        closing = b"</%b>" % start[1]
        end = piece.find(closing, start.end())
        if end < 0:
            raise BadRecord(f"it is cut short: there is no {closing.decode()}")
        position = end + len(closing)
        if start[1] in ROOTS:
            yield piece[start.start() : position]
    if holds_document(piece[position:]):
        raise BadRecord("what follows it is no patent document" if position else "it holds no patent document")


def parse_document(document: bytes, *, descriptions: bool) -> tuple[etree._Element, str]:
    """The tree, and the layout that reads it."""
    layout, description = next(parts for root, parts in ROOTS.items() if document.startswith(root, 1))
    if not descriptions:
        document = _without(description, document)  # most of the bytes, and so of the time
    if layout == "bulk-xml":
        document = _with_short_citations(document)
        for name in _UNREAD:
            document = _without(name, document)
    document = _ENTITY.sub(_character, document if document.isascii() else decode(document).encode(errors="replace"))
    if document.startswith(b'<PATDOC DTD="2.4"'):
        document = _with_tags_closed(document.decode()).encode()
    try:
        return trees.parse_xml(document), layout
    except BadRecord as error:
        raise BadRecord(_POSITION.sub("", str(error))) from None  # those are not the file's line numbers


def _with_tags_closed(sgml: str) -> str:
    """The files of 2001 are true SGML, which leaves tags open as HTML does."""
    elements = trees.parse_html(sgml).iter("patdoc")
    xml = "".join(etree.tostring(root, with_tail=False, encoding="unicode") for root in elements)
    return re.sub(r"</?[\w-]+", lambda tag: tag[0].upper(), xml)


def _without(name: bytes, document: bytes) -> bytes:
    start = document.find(b"<" + name)
    end = document.rfind(b"</%b>" % name) if start > 0 else -1
    return document[:start] + document[end + len(name) + 3 :] if start < end else document


def _with_short_citations(document: bytes) -> bytes:
    """Citations are most of a grant's elements. Their categories and classes, and those of literature, are not read."""
    if not (opening := _CITATIONS.search(document)) or (end := document.find(b"</" + opening[1], opening.end())) < 0:
        return document
    start = opening.end()
    cited = b"</document-id>".join([*_CITED.findall(document, start, end), b""]).translate(None, b"\r\n")
    return b"%b<citation><patcit>%b</patcit></citation>%b" % (document[:start], cited, document[end:])


def _character(entity: re.Match[bytes]) -> bytes:
    """An entity that no standard names is kept as text, so that the reader sees that something stood there."""
    name = entity[1].decode()
    characters = html5.get(f"{name};") or _GREEK.get(name) or f"&{name};"
    return b"".join(b"&#%d;" % ord(character) for character in characters)


# ISO 8879's Greek letters, from &agr; to &OHgr;, are the one set of the DTDs that HTML did not take over.
_LETTERS = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_GREEK = {f"{name}gr": chr(code) for code, name in enumerate(_LETTERS.split(), ord("α"))}
_GREEK |= {name[:-2].upper() + "gr": letter.upper() for name, letter in _GREEK.items()}
