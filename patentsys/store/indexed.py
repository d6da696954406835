"""What the index is told of one document."""

from binascii import b2a_base64
from collections.abc import Sequence
from datetime import date
from typing import Any

import orjson

from patentsys.query import words
from patentsys.records import parse_number
from patentsys.store import gist

COLUMNS = """id, number, office, cpc, ipc, published, filed, priority,
             title, abstract, claims, description, assignees, inventors"""


def document(row: Sequence[Any]) -> str:
    """As JSON, from a row of those columns."""
    id, written, office, cpc, ipc, published, filed, priority, title, abstract, claims, description, *names = row
    number = parse_number(written)
    title_terms, body_terms = words.terms(title or ""), words.terms(gist.body(abstract, claims))
    marks = gist.gist(title_terms, body_terms, cpc or ipc)
    values = {
        "id": id,
        "recency": (published or filed or date.min).toordinal() << 32 | id,
        "number": [number.stem, f"{number.stem} {number.stage}"],
        "office": [office] if office else [],
        "cpc": cpc,
        "ipc": ipc,
        "title": " ".join(title_terms),
        "abstract": " ".join(body_terms) if abstract else [],
        "stems": gist.spelled(marks),
        "gist": b2a_base64(marks, newline=False).decode(),
        "digest": gist.digest(gist.summary(title, abstract, claims)),
    }
    for name, day in (("published", published), ("filed", filed), ("priority", priority)):
        if day:
            values[name] = day.toordinal()
    texts = claims, [description] if description else [], *names
    for name, listed in zip(("claims", "description", "assignee", "inventor"), texts, strict=True):
        values[name] = [" ".join(words.terms(value)) for value in listed]
    return orjson.dumps(values).decode()
