"""The one spelling of a CPC or IPC code."""

import re
from functools import lru_cache

_CODE = re.compile(
    r"(?P<subclass>[A-HY](?:\s?\d\d(?:\s?[A-Z])?)?)"
    r"(?:(?<=\d[A-Z])\s*0*(?P<group>\d{1,4})\s*(?:[/:]\s*(?P<subgroup>\d{1,6}))?)?"
    r"(?:\s+\d{8}\b.*|\s*\(\d{4}[.\d]*\).*|\s+[AFILN]\b.*)?",  # the scheme's version and the code's rank
    re.ASCII,
)
_PADDED = re.compile(r"([A-HY]\d\d[A-Z])(\d{4})(\d\d)(\d{4})", re.ASCII)  # WIPO's 14 characters


@lru_cache(maxsize=1 << 17)
def class_code(text: str) -> str | None:
    """`H01L 031/04 (2006.01)` is `H01L31/04`. A section, class, subclass or main group stays one. Else None."""
    written = text.strip().upper()
    if padded := _PADDED.fullmatch(written):
        return f"{padded[1]}{int(padded[2])}/{padded[3]}{padded[4].rstrip('0')}"
    found = _CODE.fullmatch(written)
    if not found:
        return None
    subgroup = "/" + found["subgroup"].ljust(2, "0") if found["subgroup"] else ""
    return "".join(found["subclass"].split()) + (found["group"] or "") + subgroup
