"""Takes apart the cells that hold several names, codes or numbers."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress

SEPARATORS = (";;", "|", "\n", ";")  # the first that a cell holds is the one that it uses

_BETWEEN_CODES = re.compile(r"[;|\n]|,(?![^()]*\))|\s(?=[A-HY]\d\d[A-Z])")
_CLASSIFIED_BY = re.compile(r"\([A-Z, ]*\)")  # Espacenet's "(EP,US)"
_BETWEEN_NUMBERS = re.compile(r"[;|\n]|,(?!\d{3}\b|\d+E\+)|(?<=[\d)]) +(?=[A-Z]{2}\d{4})")
_LEGAL_FORMS = (
    "inc|incorporated|corp|corporation|co|company|ltd|limited|llc|llp|lllp|lp|lc|pllc|plc|pbc|pc|na|gmbh|mbh|ag|kg|kgaa"
    "|se|sa|sas|sarl|sl|slu|sau|spa|srl|sro|bv|nv|cv|ab|as|aps|oy|oyj|kk|pty|pte|pvt|ltda|lda|ulc|ev|sdn|bhd|de cv"
    "|インコーポレイテッド|インコーポレーテッド|インク|リミテッド|エルエルシー|인크|엘티디|엘엘씨|리미티드|인코포레이티드|инк|ллк|ллс|лтд"
)
_HAS_LEGAL_FORM = re.compile(rf"\s(?:{_LEGAL_FORMS}|university|institute)$")
_GOES_ON = re.compile(
    rf"(?:(?:{_LEGAL_FORMS}|jr|sr|ii|iii|iv|phd|md|dr|esq|et al|the|usa)(?: |$))+$"
    r"|(?:inc|ltd|llc|an|as|at|and|by|for|of|on behalf|through|represented|acting|dba)\b(?![&'-])(?! \w+$)"
    r"|a .*(?:corporat|company|partnership|body|division)|university(?: of)?$|\d{4,5} "
)
_ONE_WORD = re.compile(r"[a-z\u00e0-\u024f'-]+")  # in the Latin alphabet, where one word is seldom a whole name
_UNFINISHED = re.compile(r"(?:the )?(?:board of )?(?:regents|trustees|supervisors|governors)$")


def _items(cell: str) -> list[str] | None:
    """The items of a list that a dataframe wrote as `['a', 'b']`."""
    if cell.startswith(("['", '["', "[]")) and cell.endswith("]"):
        with suppress(ValueError, SyntaxError, RecursionError):
            return [str(item) for item in ast.literal_eval(cell) if item]
    return None


def codes(cell: str) -> list[str]:
    if (items := _items(cell)) is None:
        items = _BETWEEN_CODES.split(cell)
    return [code for item in items if (code := _CLASSIFIED_BY.sub("", item).strip())]


def numbers(cell: str) -> list[str]:
    if (items := _items(cell)) is None:
        items = _BETWEEN_NUMBERS.split(cell)
    return [number for item in items if (number := item.strip())]


def names(cell: str, separators: Sequence[str]) -> list[str]:
    if (items := _items(cell)) is None:
        separator = next((separator for separator in separators if separator in cell), None)
        items = _comma_joined(cell) if separator == "," else cell.split(separator) if separator else [cell]
    return [name for item in items if (name := item.strip().removesuffix("et al.").strip(";, \r"))]


def _comma_joined(cell: str) -> list[str]:
    """A comma also stands inside names: `Example Services, Inc.`, `Querze, III`, `Ford, Esther`."""
    found: list[str] = []
    before = ""
    pieces = cell.split(",")
    for place, piece in enumerate(pieces, 1):
        plain = piece.replace(".", "").strip().casefold()
        surname = _ONE_WORD.fullmatch(before) and not _HAS_LEGAL_FORM.search(plain)
        given_name = place == len(pieces) and _ONE_WORD.fullmatch(plain) and not _HAS_LEGAL_FORM.search(before)
        if found and (surname or (before and given_name) or _GOES_ON.match(plain) or _UNFINISHED.match(before)):
            found[-1] += "," + piece
            before = ""
        else:
            found.append(piece)
            before = plain
    return found
