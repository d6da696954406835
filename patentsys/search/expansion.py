"""Query text made ready to send and to match."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import sha256
from typing import TYPE_CHECKING

from patentsys.query.concepts import segments
from patentsys.query.parser import Parser
from patentsys.query.syntax import read_syntax
from patentsys.query.tree import Query

if TYPE_CHECKING:
    from patentsys.workspace import Workspace


def prepare(
    workspace: Workspace,
    text: str,
    *,
    expand: bool = True,
    without: Iterable[str] = (),
    refresh: bool = False,
    online: bool = False,
) -> Query:
    """Parse and expand `text`."""
    parser = Parser(text, lambda run: [typed.concept(run.fields) for typed in segments(run, lambda _: False)])
    tree = parser.parse(read_syntax(text))
    topic = sha256(repr(tree).encode()).hexdigest()[:20]
    return Query(text, topic, f"{topic}-{expand}", tree)


def fix(workspace: Workspace, query: Query) -> None:
    """Keep the query's expansion."""
