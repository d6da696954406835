"""Reads files into the library."""

import csv
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb

from patentsys.errors import BadRecord, PatentsysError
from patentsys.extract.claims import split_claims
from patentsys.records import Patent, make_patent, parse_date
from patentsys.store.adding import add
from patentsys.workspace import Workspace

_LENS = {
    "Display Key": "number",
    "Lens ID": "lens_id",
    "Title": "title",
    "Abstract": "abstract",
    "Publication Date": "published",
    "Application Date": "filed",
    "Earliest Priority Date": "priority",
    "Application Number": "application",
    "Priority Numbers": "priorities",
    "Applicants": "assignees",
    "Inventors": "inventors",
    "CPC Classifications": "cpc",
    "IPCR Classifications": "ipc",
    "Jurisdiction": "office",
}


@dataclass(frozen=True)
class Rejected:
    file: str
    place: str
    reason: str


@dataclass(frozen=True)
class Imported:
    read: int
    added: int
    updated: int
    rejected: list[Rejected] = field(default_factory=list)


def import_files(workspace: Workspace, paths: Iterable[str | os.PathLike[str]]) -> Imported:
    read, added, updated, rejected = 0, set[int](), set[int](), []
    for path in map(Path, paths):
        if not path.exists():
            raise PatentsysError(f"There is no file or folder {path}.")
        for file in sorted(p for p in path.rglob("*") if p.is_file()) if path.is_dir() else [path]:
            rows = enumerate(_rows(file), 1)
            while batch := list(islice(rows, 10_000)):
                patents = []
                for place, row in batch:
                    try:
                        patents.append(_patent(row))
                    except BadRecord as error:
                        rejected.append(Rejected(str(file), f"row {place}", str(error)))
                with workspace.store.write() as db:
                    stored = add(db, patents, f"file:{file.name}")
                read += len(patents)
                added |= stored.added
                updated |= stored.updated
    workspace.index.catch_up()
    return Imported(read, len(added), len(updated - added), rejected)


def _rows(file: Path) -> Iterator[dict[str, Any]]:
    if file.suffix == ".parquet":
        result = duckdb.connect().execute("FROM read_parquet(?)", [str(file)])
        names = [column[0] for column in result.description]
        while rows := result.fetchmany(10_000):
            yield from (dict(zip(names, row, strict=True)) for row in rows)
    else:
        with file.open(encoding="utf-8-sig", newline="") as text:
            yield from ({_LENS.get(name, name): cell for name, cell in row.items()} for row in csv.DictReader(text))


def _patent(row: dict[str, Any]) -> Patent:
    values = {name: row.get(name) for name in ("title", "abstract", "family", "office", "application")}
    for name in ("published", "filed", "priority"):
        values[name] = parse_date(str(row.get(name) or ""))
    for name in ("assignees", "inventors", "cpc", "ipc", "cited", "priorities"):
        cell = row.get(name) or []
        values[name] = cell.split(";") if isinstance(cell, str) else cell
    claims = row.get("claims") or []
    values["claims"] = split_claims(claims) if isinstance(claims, str) else claims
    return make_patent(row.get("number") or row.get("lens_id") or "", **values)
