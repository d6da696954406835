"""Bytes to text, for every page and file."""

import re

import chardet

# With all that chardet knows, a few accents in English text are often taken for some rare code page.
_WESTERN = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# A spreadsheet saves CSV in its computer's code page, and does not say which.
_WINDOWS = (*_WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "cp949", "gb18030", "big5")
_FOREIGN_WORD = re.compile(rb"[\x80-\xff]{4}")
_GARBLED = re.compile(r"[\xc2-\xf0][\x80-\xbf\u0152-\u02dc\u2013-\u2122]")


def _encoding(body: bytes, likely: tuple[str, ...]) -> str:
    return chardet.detect(body, max_bytes=len(body) + 1, include_encodings=likely)["encoding"] or "utf-8"


def table_encoding(head: bytes) -> str:
    """Patent tables are mostly English, which would drown the few names that are in another script."""
    if b"\0" not in head and _FOREIGN_WORD.search(head):
        head = b"\n".join(cell for cell in re.split(rb"[,;\t\n]", head) if not cell.isascii())
    return _encoding(head, _WINDOWS)


def ungarbled(text: str) -> str:
    """Excel opens UTF-8 that has no mark as Windows-1252, and saves `É` as `Ã‰`."""
    if not _GARBLED.search(text):
        return text
    from ftfy import fix_encoding

    return fix_encoding(text)


def is_encoding(name: str) -> bool:
    try:
        b"1234".decode(name, "replace")  # Python also lists codecs that do not give text
    except (LookupError, ValueError):
        return False
    return True


def decode(body: bytes, encoding: str | None = None) -> str:
    """The text in the encoding stated, if there is such a one, or else in the one that it appears to have."""
    name = encoding if encoding and is_encoding(encoding) else _encoding(body, _WESTERN)
    return body.decode(name, "replace").removeprefix("\ufeff")
