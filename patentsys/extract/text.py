"""Bytes to text, for every page and file."""

import chardet

# With all that chardet knows, a few accents in English text are often taken for some rare code page.
WESTERN = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# A spreadsheet saves CSV in its computer's code page, and does not say which.
WINDOWS = (*WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "cp949", "gb18030", "big5")


def encoding_of(body: bytes, likely: tuple[str, ...] = WESTERN) -> str:
    return chardet.detect(body, max_bytes=len(body) + 1, include_encodings=likely)["encoding"] or "utf-8"


def is_encoding(name: str) -> bool:
    try:
        b"1234".decode(name, "replace")  # Python also lists codecs that do not give text
    except (LookupError, ValueError):
        return False
    return True


def decode(body: bytes, encoding: str | None = None) -> str:
    """The text in the encoding stated, if there is such a one, or else in the one that it appears to have."""
    name = encoding if encoding and is_encoding(encoding) else encoding_of(body)
    return body.decode(name, "replace").removeprefix("\ufeff")
