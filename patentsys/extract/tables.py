"""Opens CSV, spreadsheets, JSON Lines and Parquet alike, as headings and rows."""

import codecs
import glob
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from patentsys.errors import BadRecord
from patentsys.extract import delimited
from patentsys.extract.cells import Cells
from patentsys.extract.headings import DATES, HEADING_ROWS, columns, heading_row
from patentsys.extract.text import table_encoding

HEAD_BYTES = 4 * 2**20  # enough to tell the encoding and find the headings
MAX_WHOLE = 512 * 2**20  # a workbook (unpacked) or a JSON array, which are read into memory
MAX_CELLS = 30_000_000  # in one sheet
FORMAT_NAMES = "CSV, XLSX, XLS, ODS, JSON Lines or Parquet"

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}

Row = tuple[int, Cells | BadRecord]


@dataclass(frozen=True)
class Table:
    headings: Sequence[Any]
    rows: Callable[[], Iterator[Row]]  # may be called again
    unit: str  # what the rows' numbers count, such as "line"
    length: int  # the last row's number, roughly
    typed_dates: bool = False  # no date is text, so none can be ambiguous
    code_page: str | None = None  # the encoding of a text that is not Unicode


Opener = Callable[[Path], Iterator[Table]]


def recognise(head: bytes, encoding: str | None = None) -> Opener | None:
    """How to open a file that begins so. For a zip file, ask `is_workbook` first."""
    if head.startswith(b"PAR1"):
        return _parquet
    if head.startswith((_OLD_EXCEL, b"PK\3\4")):
        return _workbook
    encoding = encoding or table_encoding(head)
    text = head[: 2**18].decode(encoding, "replace").lstrip("\ufeff")
    if re.match(r"(?:\s*+(?:#|//|```).*\n)*+\s*+(?:\[\s*)?\{", text):
        return partial(_json, encoding=encoding)
    delimiter = delimited.delimiter(text)
    return partial(_csv, encoding=encoding, delimiter=delimiter) if delimiter else None


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return not _WORKBOOK_PARTS.isdisjoint(archive.namelist())


def _below_headings(rows: Callable[[], Iterator[Row]], unit: str, length: int) -> Iterator[Table]:
    top = [() if isinstance(cells, BadRecord) else cells for _, cells in islice(rows(), HEADING_ROWS)]
    if (place := heading_row(top)) is not None:
        yield Table(top[place], lambda: islice(rows(), place + 1, None), unit, length)


def _lines(path: Path) -> int:
    with path.open("rb") as stream:
        return sum(block.count(b"\n") for block in iter(partial(stream.read, 2**20), b""))


def _csv(path: Path, encoding: str, delimiter: str) -> Iterator[Table]:
    # A row that is not UTF-8 has to be told from the rest. In a code page, the odd byte just stands for nothing.
    name = codecs.lookup(encoding).name
    errors, code_page = ("surrogateescape", None) if name.startswith("utf") else ("replace", name)
    if code_page == "cp1252":
        import ftfy.bad_codecs  # noqa: F401

        encoding = "sloppy-windows-1252"  # as Windows has it, with the five bytes that Python's lacks

    def rows() -> Iterator[Row]:
        with path.open(encoding=encoding, errors=errors) as stream:
            yield from delimited.read_rows(stream, delimiter)

    return (replace(table, code_page=code_page) for table in _below_headings(rows, "line", _lines(path)))


def _json(path: Path, encoding: str) -> Iterator[Table]:
    """One object a line, or else one array of objects, as `show` and `query` print."""

    def by_line() -> Iterator[tuple[int, Any]]:
        with path.open(encoding=encoding, errors="surrogateescape") as stream:
            for number, line in enumerate(iter(partial(stream.readline, delimited.MAX_ROW), ""), 1):
                if line := line.strip("\ufeff \t\n"):
                    yield number, _parsed(line)

    objects, unit = by_line, "line"
    top = [value for _, value in islice(by_line(), 3)]
    if len(top) < 3 or not any(isinstance(value, dict) for value in top) or _is_array(path, encoding):
        if path.stat().st_size > MAX_WHOLE:
            raise BadRecord(f"a JSON array may be {MAX_WHOLE >> 20} MB at most. JSON Lines has no limit")
        whole = _parsed(path.read_text(encoding, "surrogateescape").lstrip("\ufeff"))
        if not isinstance(whole, BadRecord):
            listed = whole.get("results", [whole]) if isinstance(whole, dict) else whole
            objects, unit = lambda: enumerate(listed if isinstance(listed, list) else [], 1), "item"
    keys: dict[str, Any] = {}
    length = 0
    for number, value in objects():
        length = number
        if isinstance(value, dict):
            keys.update(value)
    headings = list(keys)

    def rows() -> Iterator[Row]:
        for number, value in objects():
            if isinstance(value, dict):
                yield number, list(map(value.get, headings))
            else:
                yield number, value if isinstance(value, BadRecord) else BadRecord("it is not a JSON object")

    if columns(headings):
        yield Table(headings, rows, unit, length)


def _is_array(path: Path, encoding: str) -> bool:
    with path.open(encoding=encoding, errors="replace") as stream:
        return stream.read(4096).lstrip("\ufeff \t\n").startswith("[")


def _parsed(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        return BadRecord(f"it is not well-formed JSON: {error.msg}")


def _parquet(path: Path) -> Iterator[Table]:
    import duckdb

    source, file = "FROM read_parquet(?, hive_partitioning = false)", [glob.escape(str(path.absolute()))]

    def run(query: str) -> Iterator[Any]:
        try:
            config: dict[str, Any] = {"autoinstall_known_extensions": False, "threads": 1, "temp_directory": ""}
            with closing(duckdb.connect(config=config)) as db:
                result = db.execute(query, file)
                while batch := result.fetchmany(2048):
                    yield from batch
        except duckdb.Error as error:
            raise BadRecord(f"it is damaged Parquet: {str(error).splitlines()[0]}") from None

    names, types, *_ = zip(*run(f"DESCRIBE {source}"), strict=True)
    found = columns(names)
    if used := sorted({place for places in found.values() for place in places}):
        # Python can be given a time with a zone only through a library that we do without.
        selected = ", ".join(f"#{place + 1}" + ("::VARCHAR" if "TIME" in types[place] else "") for place in used)
        ((length,),) = run(f"SELECT count(*) {source}")
        headings = [names[place] for place in used]
        typed = all(types[place] != "VARCHAR" for field in DATES for place in found.get(field, []))
        yield Table(headings, lambda: enumerate(run(f"SELECT {selected} {source}"), 1), "row", length, typed)


def _workbook(path: Path) -> Iterator[Table]:
    """Every sheet that has the headings."""
    from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

    def rows(sheet: CalamineSheet) -> Iterator[Row]:
        return enumerate(sheet.iter_rows(), 1)

    _check_size(path)
    try:
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            for name in book.sheet_names:
                if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).height:
                    unit = f"sheet '{name}', row" if len(book.sheet_names) > 1 else "row"
                    yield from _below_headings(partial(rows, sheet), unit, sheet.height)
    except CalamineError as error:
        raise BadRecord(f"it cannot be read as a spreadsheet: {error}") from None


def _check_size(path: Path) -> None:
    """A sheet is held as one rectangle, so a single cell in a far corner can ask for all memory."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_WHOLE:
            raise BadRecord(f"it unpacks to more than the limit of {MAX_WHOLE >> 20} MB. Save it as CSV")
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', part.read(4096))
            if corner:
                width = sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(corner[1])))
                if width * int(corner[2]) > MAX_CELLS:
                    raise BadRecord(f"a sheet spans more than the limit of {MAX_CELLS:,} cells. Save it as CSV")
