"""Asks each source for a document that it is known to have, and says what works."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from patentsys.crawl.reply import Closed, host_of
from patentsys.errors import Failure, SourceError, UsageError
from patentsys.harvest.quality import check_document, check_list
from patentsys.harvest.threads import opened, side_by_side
from patentsys.query.tree import Code, Node, Phrase
from patentsys.records import parse_number
from patentsys.sources import registry
from patentsys.sources.protocol import Search, Source
from patentsys.workspace import Workspace

PATIENCE = 9.0  # seconds


@dataclass(frozen=True)
class Probe:
    name: str
    host: str
    status: Literal["ok"] | Failure
    message: str
    seconds: float


def check(workspace: Workspace, sources: Sequence[str] = ()) -> list[Probe]:
    """All at once, and within ten seconds. Nothing is stored."""
    if workspace.settings.offline:
        raise UsageError("The sources cannot be checked with --offline.")
    searched = registry.searchable(workspace.settings)
    with opened(workspace, registry.for_documents(workspace.settings, sources), archive=False) as offices:
        return side_by_side(offices, lambda source: _probe(source, source.name in searched))


def _probe(source: Source, searched: bool) -> Probe:
    host, start, works = host_of(source.url), time.monotonic(), []
    status: Literal["ok"] | Failure = "ok"
    timer = threading.Timer(PATIENCE, source.close)
    timer.start()
    try:
        if searched:
            _search(source)
            works.append("Search works.")
        if source.known_document:
            _document(source, source.known_document)
            works.append(f"{source.known_document} reads in full.")
    except SourceError as error:
        status = error.status
        works.append(str(error))
    except Closed:
        status = "unreachable"
        works.append(f"{host} gave no usable reply within {PATIENCE:.0f} s.")
    finally:
        timer.cancel()
    return Probe(source.name, host, status, " ".join(works), round(time.monotonic() - start, 2))


def _search(source: Source) -> None:
    tree: Node = Code("number", source.known_document or "")
    if not (source.known_document and source.can_send(tree)):
        tree = Phrase(("device",))
    total = None if source.pages_state_total else source.count(tree)
    batch = source.page(Search(tree))
    check_list(batch, source)
    if isinstance(tree, Code) and (total == 0 or not (batch.patents or batch.details)):
        raise SourceError("layout-changed", f"A search for {tree.value} finds nothing.")


def _document(source: Source, number: str) -> None:
    batch = source.document(parse_number(number))
    check_document(batch, source)
    patents = [patent for page in batch.pages() for patent in page.patents]
    if not patents:
        raise SourceError("layout-changed", f"{number} is not where it used to be.")
    for field in ("title", "published", "abstract", "claims"):
        if not any(getattr(patent, field) for patent in patents):
            raise SourceError("layout-changed", f"{number} is read without its field '{field}'.")
