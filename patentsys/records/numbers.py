"""The one spelling of a publication number, however it was written."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from patentsys.errors import BadRecord

APPLICATION_PREFIX = "application:"  # marks a record that has no publication number
NORMAL_US = re.compile(r"US((?:D|RE)?[1-9]\d{0,7}|20\d{9})([A-Z]\d?)?", re.ASCII)  # needs no respelling

_SEPARATORS = re.compile(r"[\s,./_\-\u2010-\u2015\u2212()]")
_US = re.compile(r"(?:US)?(D|DES|RE|PP|H|T|X|RX|AI)?(\d{1,13})([A-Z]\d?)?", re.ASCII)
_FOREIGN = re.compile(r"([A-Z]{2})([A-Z]{0,3}\d{1,15}(?:[A-Z]{1,6}\d{2,7}){0,2}[A-Z]??)([A-Z]\d?)?", re.ASCII)
_LENS_ID = re.compile(r"\d{3}(-\d{3}){3}-\d\d[\dX]", re.ASCII)
_NOT_ZERO = re.compile(r"[1-9]")
_OFFICE = re.compile(r"(?!PI|MU)[A-Z]{2}")  # PI and MU are Brazil's series, not offices
_US_APPLICATION = re.compile(r"US(?:(?:19|20)\d\d(\d{8})[AP]?|(\d{7}))")  # DOCDB puts the year before the series
_STAGES = {"A": "application", "B": "grant", "C": "grant", "U": "utility", "Y": "utility"}
_APART = "JP", "KR"  # they number each stage by itself
# A year and a serial, which people write without its leading zeros.
_BY_YEAR = re.compile(
    r"((WO|JP|KR|US)[ -]?(?:[12]0-)?(?:19|20)\d\d|(WO)[ -]?\d\d)[-/\u2010-\u2015](\d{1,7})(?=[ -]?[A-Z]|$)", re.ASCII
)
_SERIAL_DIGITS = {"WO": 6, "JP": 6, "KR": 7, "US": 7}
_EARLY_IN_ERA = re.compile(r"^(JP[ -]?[HS] ?)(?=\d[-/\u2010-\u2015])", re.ASCII)  # H5-1234 is of the year 05
_BY_ERA = re.compile(r"^([HS]\d\d)0+(?=\d)", re.ASCII)
_CHECK_DIGIT = re.compile(r"(EP\d{8}|CN\d{12}|DE[12]\d{11})[\dX]")
_DOCDB_EP = re.compile(r"EP(?:19|20)(\d\d)0(\d{6})")


class Number(NamedTuple):
    """A publication number. For a record kept under another identifier, that is the serial and the rest is empty."""

    office: str
    serial: str
    kind: str = ""

    def __str__(self) -> str:
        return self.office + self.serial + self.kind

    @property
    def stem(self) -> str:
        """What the publications of one patent have in common: the number without its kind."""
        return self.office + self.serial

    @property
    def stage(self) -> str | None:
        """Such as 'application' or 'grant', else the kind's letter. With the stem, it identifies a document."""
        if self.office == "US":
            return "application" if len(self.serial) >= 11 else "grant"
        if self.office == "WO":
            return "application"
        if self.office in _APART and self.kind.startswith("Y"):
            return "utility grant"
        return _STAGES.get(self.kind[:1], self.kind[:1]) or None

    @property
    def keeps_serial(self) -> bool:
        """Whether an application and a grant with this serial are one case. Elsewhere an equal serial is chance."""
        old_chinese = self.office == "CN" and len(self.serial) == 7
        kept = self.office not in ("", "US", *_APART) and not old_chinese
        return kept and self.stage in (None, "application", "grant")

    def names(self, other: "Number") -> bool:
        """Whether this number, which may lack a kind, can mean the document `other`."""
        return self.stem == other.stem and (self.stage == other.stage or None in (self.stage, other.stage))


@lru_cache(maxsize=1 << 13)  # a number is read at each step from its page to the store
def parse_number(text: str) -> Number:
    """Read a publication number. One that names no office is taken to be a US number."""
    if plain := NORMAL_US.fullmatch(text):
        return Number("US", plain[1], plain[2] or "")
    written = unicodedata.normalize("NFKC", text).strip().upper()
    if _LENS_ID.fullmatch(written):
        return Number("", written)
    compact = (written if written.isalnum() else _SEPARATORS.sub("", _padded(written))).replace("WOWO", "WO")
    if compact.startswith(APPLICATION_PREFIX.upper()) and (rest := compact[len(APPLICATION_PREFIX) :]).isalnum():
        return Number("", APPLICATION_PREFIX + rest)
    if found := _US.fullmatch(compact):
        series, digits = (found[1] or "").replace("DES", "D"), found[2].lstrip("0")
        if not series and len(digits) == 10 and digits.startswith("20"):  # the EPO drops a zero
            digits = f"{digits[:4]}0{digits[4:]}"
        if digits:
            return Number("US", series + digits, found[3] or "")
    elif (found := _FOREIGN.fullmatch(compact)) and found[1] != "US" and found[2].strip("0"):
        return Number(found[1], _serial(found[1], found[2]), found[3] or "")
    raise BadRecord(f"'{text[:40]}' is not a publication number such as US7654321B2 or EP1000000")


def cited_number(text: str) -> Number | None:
    """Applicants cite numbers in forms that no office uses, and those give None."""
    try:
        return parse_number(text)
    except BadRecord:
        return None


def _padded(written: str) -> str:
    """Done while a separator still shows where the year ends."""
    if found := _BY_YEAR.match(written):
        return found[1] + found[4].zfill(_SERIAL_DIGITS[found[2] or found[3]]) + written[found.end() :]
    return _EARLY_IN_ERA.sub(r"\g<1>0", written)


def _serial(office: str, serial: str) -> str:
    if not serial.isdigit():
        return _BY_ERA.sub(r"\1", serial) if office == "JP" else serial  # the EPO writes no zeros after an era's year
    if office == "WO":
        if len(serial) in (7, 8):  # a two-digit year; the PCT began in 1978
            serial = ("19" if serial >= "78" else "20") + serial
        return serial[:4] + serial[4:].zfill(6) if len(serial) == 9 else serial
    serial = serial.lstrip("0")
    if office == "EP":
        return serial.zfill(7)
    if office == "KR" and len(serial) == 13 and serial.startswith(("1019", "1020")):  # 10 marks a patent
        return serial[2:]
    if office == "JP" and len(serial) in (8, 9) and serial.startswith("20"):
        return serial[:4] + serial[4:].zfill(6)
    return serial


def application_number(text: str, office: str = "") -> str | None:
    """Spell an application number so that two mentions of it are equal. `office` serves if the text names none."""
    compact = _SEPARATORS.sub("", text.upper())
    if not _NOT_ZERO.search(compact):
        return None
    if not _OFFICE.match(compact):
        compact = office + compact
    if found := _US_APPLICATION.fullmatch(compact):
        return "US" + (found[1] or "0" + found[2])
    # An older DOCDB number for the US is serial and year. Its kind stays, or it could pass for series and serial.
    if compact.startswith("US"):
        return compact
    compact = re.sub(r"(?<=[\dX])A$", "", compact)
    found = _CHECK_DIGIT.fullmatch(compact)
    return found[1] if found else _DOCDB_EP.sub(r"EP\1\2", compact)
