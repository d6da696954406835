"""What a library holds, and how its fetches and watches stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from patentsys.harvest import ledger
from patentsys.watch import watches
from patentsys.workspace import Workspace

if TYPE_CHECKING:
    from patentsys.harvest.probe import Probe


@dataclass(frozen=True)
class Fetch:
    text: str
    source: str
    reported: int | None
    fetched: int
    complete: bool


@dataclass(frozen=True)
class Status:
    documents: int
    families: int
    with_abstract: int
    with_claims: int
    first_published: date | None
    last_published: date | None
    offices: dict[str, int]
    vectors: int
    retry_queue: int
    home: Path
    format: int
    bytes: dict[str, int]
    fetches: list[Fetch]
    watches: list[watches.Watch]
    sources: "list[Probe]"  # empty unless they were checked


def status(workspace: Workspace, *, check: bool, sources: Sequence[str]) -> Status:
    from patentsys.search.embedding import count_vectors

    probes = []
    if check:
        from patentsys.harvest import probe

        probes = probe.check(workspace, sources)
    with workspace.store.read() as db:
        [totals] = db.execute(
            """SELECT count(*), count(DISTINCT coalesce(family, number)), count(abstract),
                      count(*) FILTER (claims != []), min(published), max(published) FROM patents"""
        ).fetchall()
        offices = db.execute("SELECT coalesce(office, '?'), count(*) n FROM patents GROUP BY 1 ORDER BY n DESC, 1")
        by_office = dict(offices.fetchall())
        [(waiting, format)] = db.execute(
            "SELECT (SELECT count(*) FROM texts WHERE state = 'waiting'), format FROM library"
        ).fetchall()
        fetches = [Fetch(one.text, one.source, one.reported, one.held, one.complete) for one in ledger.accounts(db)]
        saved = watches.read(db)
    home = workspace.settings.home
    sizes = {name: _size(home / name) for name in ("patents.duckdb", "index", "archive", "vectors")}
    rest: list[Any] = [by_office, count_vectors(workspace), waiting, home, format, sizes, fetches, saved, probes]
    return Status(*totals, *rest)


def _size(path: Path) -> int:
    try:
        return sum(map(_size, path.iterdir())) if path.is_dir() else path.stat().st_size
    except FileNotFoundError:
        return 0
