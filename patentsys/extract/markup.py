"""Files of markup: USPTO's weekly files of every era, and saved pages and replies.

`recognise` tells the format, `split` cheaply cuts a file into documents, and `read` does the costly rest.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import IO

from patentsys.errors import BadRecord, SourceError
from patentsys.extract import bulk, trees
from patentsys.extract.aps import parse_aps
from patentsys.extract.common import Page, Rejection
from patentsys.extract.pages import read_tree
from patentsys.extract.text import decode

HEAD_BYTES = 1 << 16
_BLOCK_BYTES = 1 << 17
_WIDE_ENCODINGS = [(codecs.BOM_UTF32_LE, "utf-32"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16")]


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    layout: str | None  # None where each document's root element tells
    opening: bytes = b""  # what each document begins with, if a file may hold many
    wide_encoding: str | None = None  # UTF-16 or UTF-32, which must be recoded before the file can be split


_ROOTS = b"|".join(bulk.ROOTS).decode()
# The text that a file begins with, and a mark in its head. Where several marks occur, the first in the file counts.
_MARKS = [
    ("HHHHH PATN", r"PATN *\r?\nWKU ", Format("USPTO bulk APS text", "bulk-aps", b"\nPATN")),
    ("{", r'"numFound"\s*:|"patents"\s*:\s*\[\s*\{\s*"guid"', Format("Patent Public Search results", "uspto-list")),
    ("{", r'"guid"\s*:\s*"US-', Format("Patent Public Search document", "uspto-document")),
    ("<", rf"<(?:!DOCTYPE\s+)?(?:{_ROOTS})[\s>]", Format("USPTO bulk XML or SGML", None, b"<!DOCTYPE")),
    ("<", r"<ops:world-patent-data\b", Format("EPO OPS XML", "ops")),
    ("<", r"- Patent Public Search \| USPTO", Format("Patent Public Search text view", "uspto-text")),
    ("<", r"- Google Patents\s*</", Format("Google Patents page", "google")),
    ("<", r"<(?i:title)>\s*United States Patent[\w ]*:", Format("PatFT or AppFT document", "patft-detail")),
    ("<", r"<(?i:title)>[\w ]* Database Search Results", Format("PatFT or AppFT results", "patft-list")),
    ("<", r"listing_table\b", Format("FreePatentsOnline results", "fpo-list")),
    ("<", r"disp_elm_title\b", Format("FreePatentsOnline document", "fpo-detail")),
]
FORMAT_NAMES = tuple(format.name for _, _, format in _MARKS)


def recognise(head: bytes) -> Format | None:
    """The format of the file whose first HEAD_BYTES these are, or None if it is none of ours."""
    wide = next((name for mark, name in _WIDE_ENCODINGS if head.startswith(mark)), None)
    text = head[:HEAD_BYTES].decode(wide or "utf-8-sig", "replace").lstrip()  # every mark is in ASCII
    known = None
    for beginnings, mark, format in _MARKS:
        if text.startswith(tuple(beginnings.split())) and (found := re.search(mark, text)):
            known, text = format, text[: found.end()]
    if known and known.layout is None and "<!DOCTYPE" not in text:  # stripped, as people do to make one XML file
        known = replace(known, opening=text[text.rindex("<") : -1].encode())
    return known and replace(known, wide_encoding=wide)


def split(stream: IO[bytes], format: Format) -> Iterator[tuple[str, bytes]]:
    """Each document with its place in the file. No more than one is held in memory."""
    blocks: Iterable[bytes] = iter(partial(stream.read, _BLOCK_BYTES), b"")
    if format.wide_encoding:
        blocks = map(str.encode, codecs.iterdecode(blocks, format.wide_encoding, "replace"))
    for line, piece in _cut(blocks, format.opening):
        if line > 1 or not _only_header(piece):
            yield f"line {line}", piece


def read(piece: bytes, format: Format, descriptions: bool = False) -> Page:
    """Read what `split` gave. What is broken is in the page's `rejected`; nothing is raised for it."""
    pages: list[Page] = []
    try:
        trees.check_size(piece)
        for document in [piece] if format.layout else bulk.documents(piece):
            pages.append(_read_document(document, format.layout, descriptions))
    except BadRecord as error:
        pages.append(_refused(error))
    if len(pages) == 1:
        return pages[0]
    return Page([p for page in pages for p in page.patents], [r for page in pages for r in page.rejected])


def _read_document(document: bytes, layout: str | None, descriptions: bool) -> Page:
    try:
        if layout is None:
            tree, layout = bulk.parse_document(document, descriptions=descriptions)
        else:
            tree = (parse_aps if layout == "bulk-aps" else trees.parse)(decode(document))
        page = read_tree(tree, layout, descriptions=descriptions)
    except (BadRecord, SourceError) as error:
        return _refused(error)
    return _refused(f"it holds an error: {page.error}") if page.error else page


def _refused(reason: object) -> Page:
    return Page(rejected=[Rejection("", str(reason))])


def _only_header(piece: bytes) -> bool:
    """An XML declaration or the label of an APS tape comes before the first document."""
    return piece.removeprefix(codecs.BOM_UTF8).startswith(b"HHHHH") or not bulk.holds_document(piece)


def _cut(blocks: Iterable[bytes], opening: bytes) -> Iterator[tuple[int, bytes]]:
    """Cut before each opening, and give each piece's first line. Of one past the size limit, the middle is dropped."""
    newline = opening.startswith(b"\n")  # which stays with the piece before
    held, line, dropped_lines = bytearray(), 1, 0
    for block in blocks:
        start, searched = 0, max(not newline, len(held) - len(opening) + 1)
        held += block
        while opening and (found := held.find(opening, searched)) >= 0:
            piece = bytes(memoryview(held)[start : found + newline])
            yield line, piece
            line += piece.count(b"\n") + dropped_lines
            start, searched, dropped_lines = found + newline, found + len(opening), 0
        del held[:start]
        if len(held) > trees.MAX_BYTES + len(opening):
            if not opening:
                break
            dropped_lines += held.count(b"\n", trees.MAX_BYTES + 1, -len(opening))
            del held[trees.MAX_BYTES + 1 : -len(opening)]
    yield line, bytes(held)
