"""Tell one claim from the next where a source gives them all as running text."""

import re

# `7.`, `7)`, `1-20.` or `21.-25.`, perhaps after a reissue's mark for deleted or added matter
_NUMBERED = re.compile(
    r"(?:\.?\[\.?|\.Iadd\.|Claims? |\s)*(\d{1,4})(?:\.?\s?(?:[-\u2013]|to)\s?(\d{1,4}))?"
    r"\s?(?:[.):](?!\d)|(?=\([cC]ancel))"
)
_GOES_ON = re.compile(r"(?:[;,:]|\b(?:and|or|claims?))$")
_ENDED = (".", ")", "]")
_INSIDE_A_LINE = re.compile(r"(?<=[.):])(?<!FIG\.)(?<!No\.)\s+(?=\d{1,4}\s?(?:\.?-\d+)?\.\s*[A-Z(])")


def split_claims(text: str) -> list[str]:
    """A claim starts at a line with the next number. The numbered steps inside a claim start none."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) == 1:
        lines = _INSIDE_A_LINE.split(lines[0])
    claims: list[list[str]] = []
    last = 0
    for line in lines:
        found = _NUMBERED.match(line)
        if found and not last and int(found[1]) == 1:
            claims = [[line]]  # what came before is "We claim:"
        elif found and _follows(int(found[1]), last, claims[-1][-1] if claims else "."):
            claims.append([line])
        else:
            claims = claims or [[]]
            claims[-1].append(line)
            continue
        last = int(found[2] or found[1])
    return [" ".join(claim) for claim in claims]


def _follows(number: int, last: int, previous_line: str) -> bool:
    if number == last + 1:
        return not _GOES_ON.search(previous_line[-8:])
    return number > last and previous_line.endswith(_ENDED)
