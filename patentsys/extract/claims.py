"""Tell one claim from the next where a source gives them all as running text."""

import re

# `7.`, `7)`, `1-20.` or `21.-25.`, perhaps after a reissue's mark for deleted or added matter
_NUMBERED = re.compile(
    r"(?:\.?\[\.?|\.Iadd\.|Claims? |\s)*(\d{1,4})(?:\.?\s?(?:[-\u2013]|to)\s?(\d{1,4}))?"
    r"\s?(?:[.):](?!\d)|(?=\([cC]ancel))"
)
_GOES_ON = re.compile(r"(?:[;,:]|\b(?:and|or))$")
_ENDED = (".", ")", "]")
_INSIDE_A_LINE = re.compile(r"(?<=[.):])(?<!FIG\.)(?<!No\.)\s+(?=\d{1,4}\s?(?:\.?-\d+)?\.\s*[A-Z(])")


def split_claims(text: str) -> list[str]:
    """A claim starts at a line with the next number. The numbered steps inside a claim start none."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) == 1:
        lines = _INSIDE_A_LINE.split(lines[0])
    claims: list[list[str]] = []
    last = step = 0
    for line in lines:
        found = _NUMBERED.match(line)
        number = int(found[1]) if found else 0
        previous = claims[-1][-1][-12:] if claims else "."
        if number == 1 and not last:
            claims = []  # what came before is "We claim:"
        elif number == 1 or (step and number == step + 1 and _GOES_ON.search(previous)):
            step, found = number, None
        elif not _follows(number, last, previous):
            found = None
        if found:
            last, step = int(found[2] or number), 0
        if found or not claims:
            claims.append([])
        claims[-1].append(line)
    return [" ".join(claim) for claim in claims]


def _follows(number: int, last: int, previous_line: str) -> bool:
    """The claim before may end in anything, such as the colon before a formula that is a picture."""
    if number == last + 1:
        return not previous_line.endswith(("claim", "claims"))
    return number > last and previous_line.endswith(_ENDED)
