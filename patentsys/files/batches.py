"""Cuts files into batches, which is cheap, and reads a batch, which is not and may happen anywhere."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from patentsys.errors import BadRecord
from patentsys.extract import markup, tables
from patentsys.extract.cells import Layout
from patentsys.extract.layouts import lay_out
from patentsys.extract.rows import read_row
from patentsys.files.unpacking import DAMAGE, Member, TooLarge, Unopened, Unpacking
from patentsys.records import Patent
from patentsys.reporting import Reporter

BATCH_RECORDS = 2000
BATCH_BYTES = 4 * 2**20

UNKNOWN = (
    f"it is in no format that patentsys reads. Those are: {'; '.join(markup.FORMAT_NAMES)}; and {tables.FORMAT_NAMES} "
    "with a heading such as 'Publication number', as Google Patents, Lens, Espacenet and PATENTSCOPE export. "
    "Any of them may be in a zip, gz or tar file"
)
_LENS_IDS_ALONE = (
    "has Lens IDs but no publication numbers, so a document that also comes from elsewhere will count twice. "
    "Export it from Lens with the column Display Key."
)


@dataclass(frozen=True)
class Options:
    descriptions: bool = False
    date_order: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Rejected:
    file: str
    place: str  # empty for the whole file
    reason: str


@dataclass
class Batch:
    file: str
    source: str = ""
    format: markup.Format | Layout | None = None
    descriptions: bool = False
    unit: str = ""  # what the pieces' places count
    pieces: list[tuple[Any, Any]] = field(default_factory=list)  # a place, and a row or a document or an error
    through: float = 0  # bytes of all the input, up to its end


@dataclass
class Read:
    source: str
    through: float
    patents: list[Patent] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)


def read_batch(batch: Batch) -> Read:
    read, format = Read(batch.source, batch.through), batch.format

    def reject(reason: object, *places: object) -> None:
        read.rejected.append(Rejected(batch.file, ", ".join(filter(None, map(str, places))), str(reason)))

    for place, piece in batch.pieces:
        if isinstance(piece, BadRecord):
            reject(piece, f"{batch.unit}{place}")
        elif isinstance(format, markup.Format):
            page = markup.read(piece, format, batch.descriptions)
            read.patents += page.patents
            for within, reason in page.rejected:
                reject(reason, place, within)
        elif format:
            try:
                read.patents += read_row(piece, format)
            except BadRecord as error:
                reject(error, f"{batch.unit}{place}")
    return read


def batches(files: Iterable[tuple[Path, int]], options: Options, reporter: Reporter) -> Iterator[Batch]:
    """`files` are paths with their sizes. What cannot be read becomes a batch that says so."""
    before = 0
    for path, size in files:
        unpacking = Unpacking(path)
        try:
            for member in unpacking:
                if isinstance(member, Unopened):
                    yield _failure(*member)
                    continue
                try:
                    for batch, share in _cut(member, options, reporter):
                        # A table is read by its path, so its stream says nothing of how far it has got.
                        batch.through = before + (size * share if share and member.path == path else unpacking.consumed)
                        yield batch
                except DAMAGE as error:
                    yield _failure(member.label, error)
        except TooLarge as error:
            yield _failure(unpacking.label, error)
        before += size


def _failure(file: str, error: Exception) -> Batch:
    ours = isinstance(error, BadRecord | TooLarge)
    reason = str(error) if ours else f"it cannot be read to the end: {getattr(error, 'strerror', None) or error}"
    return Batch(file, pieces=[("", BadRecord(reason))])


def _cut(member: Member, options: Options, reporter: Reporter) -> Iterator[tuple[Batch, float | None]]:
    """The batches of one file, and for a table the share of it that is done."""
    batch = partial(Batch, member.label, f"file:{member.name}", descriptions=options.descriptions)
    if not member.head.strip():
        raise BadRecord("it is empty")
    if format := markup.recognise(member.head):
        for pieces in _grouped(markup.split(member.stream, format), len):
            yield batch(format, pieces=pieces), None
        return
    found = False
    if opener := tables.recognise(member.head, options.encoding):
        with member.on_disk() as path:
            for table in opener(path):
                found = True
                layout, rows = lay_out(table, member.name, options.date_order, options.descriptions)
                if table.code_page and not options.encoding and not member.head.isascii():
                    reporter.note(f"Reading {member.label} as {table.code_page}. If names look wrong, give --encoding.")
                if "lens_id" in layout.columns and "number" not in layout.columns:
                    reporter.note(f"{member.label} {_LENS_IDS_ALONE}")
                for pieces in _grouped(rows, _weight):
                    yield batch(layout, unit=f"{table.unit} ", pieces=pieces), pieces[-1][0] / (table.length + 1)
    if not found:
        raise BadRecord(UNKNOWN)


def _weight(cells: Any) -> int:
    """Roughly a row's size. Only text is long, and of lists only the claims."""
    if isinstance(cells, BadRecord):
        return 0
    return sum([len(cell) if type(cell) is str else 200 * len(cell) if type(cell) is list else 0 for cell in cells])


def _grouped(pieces: Iterable[tuple[Any, Any]], weight: Callable[[Any], int]) -> Iterator[list[tuple[Any, Any]]]:
    group, size = [], 0
    try:
        for piece in pieces:
            group.append(piece)
            size += weight(piece[1])
            if size >= BATCH_BYTES or len(group) >= BATCH_RECORDS:
                yield group
                group, size = [], 0
    except DAMAGE:
        yield from filter(None, [group])  # what came before the damage is sound
        raise
    yield from filter(None, [group])
