"""One writer for each format of export. None holds more than a few documents in memory."""

import csv
import glob
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Any

import orjson

from patentsys.records import Patent
from patentsys.records.cells import cell_text, spreadsheet_text
from patentsys.store.patents import FIELDS

Patents = Callable[[], Iterator[Patent]]  # may be called again

EXCEL_ROWS = 1_048_576
EXCEL_CELL = 32_767  # in UTF-16 units

_PARQUET_TYPES: dict[object, str] = {list[str]: "VARCHAR[]", date | None: "DATE"}
_FIRST_EXCEL_DAY = date(1900, 3, 1)
_WIDTHS = {"number": 19, "title": 60, "abstract": 60, "claims": 40, "assignees": 32, "inventors": 32}


def _cells(patent: Patent) -> list[str | date | None]:
    return [_joined(value, name) if isinstance(value := getattr(patent, name), list) else value for name in FIELDS]


def _joined(items: list[str], name: str) -> str:
    """Where semicolons would not tell the items apart, each has a line."""
    if name == "claims":
        return "\n".join(items)
    return "\n".join([*items, ""]) if ";" in "".join(items) else "; ".join(items)


def write_csv(patents: Patents, path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel takes it for UTF-8 only with the mark
        writer = csv.writer(file)
        writer.writerow(FIELDS)
        writer.writerows(map(spreadsheet_text, _cells(patent)) for patent in patents())


def write_xlsx(patents: Patents, path: Path) -> None:
    """Text past Excel's limit goes on in further columns, and rows on further sheets. Import joins both."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    spans = [1] * len(FIELDS)
    for patent in patents():
        spans = [max(span, len(_parts(cell))) for span, cell in zip(spans, _cells(patent), strict=True)]
    further = [(place, part) for place, span in enumerate(spans) for part in range(1, span)]
    columns = {key: column for column, key in enumerate([(place, 0) for place in range(len(spans))] + further)}
    headings = [*FIELDS, *(f"{FIELDS[place]} (continued {part})" for place, part in further)]

    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    bold, iso = book.add_format({"bold": True}), book.add_format({"num_format": "yyyy-mm-dd"})

    def new_sheet() -> Any:
        sheet = book.add_worksheet(f"patents {len(book.worksheets()) + 1}".removesuffix(" 1"))
        sheet.freeze_panes(1, 1)
        for column, heading in enumerate(headings):
            sheet.set_column(column, column, _WIDTHS.get(heading, 14))
            sheet.write_string(0, column, heading, bold)
        return sheet

    sheet, row = new_sheet(), 0
    for patent in patents():
        sheet, row = (sheet, row + 1) if row + 1 < EXCEL_ROWS else (new_sheet(), 1)
        for place, cell in enumerate(_cells(patent)):
            if isinstance(cell, date) and cell >= _FIRST_EXCEL_DAY:
                sheet.write_datetime(row, place, cell, iso)
            elif cell:
                for part, text in enumerate(_parts(str(cell))):
                    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML
                        text += " "
                    sheet.write_string(row, columns[place, part], text)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None


def _parts(cell: str | date | None) -> list[str]:
    size = EXCEL_CELL // 2
    if not isinstance(cell, str) or len(cell) < size:
        return [str(cell)]
    size = size if max(cell) > "\uffff" else EXCEL_CELL - 1
    return [cell[start : start + size] for start in range(0, len(cell), size)]


def write_jsonl(patents: Patents, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(orjson.dumps(patent, option=orjson.OPT_APPEND_NEWLINE) for patent in patents())


def write_parquet(patents: Patents, path: Path) -> None:
    import duckdb

    lines = path.with_name("lines.jsonl")
    write_jsonl(patents, lines)
    types = {field.name: _PARQUET_TYPES.get(field.type, "VARCHAR") for field in fields(Patent)}
    config: dict[str, Any] = {"autoinstall_known_extensions": False, "threads": 1, "temp_directory": str(path.parent)}
    try:
        with closing(duckdb.connect(config=config)) as db:
            rows = db.read_json(
                glob.escape(str(lines)),
                columns=types,
                format="newline_delimited",
                hive_partitioning=False,
                maximum_object_size=2**26,
            )
            rows.write_parquet(str(path), compression="zstd", row_group_size=10_000)
    except duckdb.IOException as error:
        raise OSError(str(error)) from error


def write_ris(patents: Patents, path: Path) -> None:
    """With the tags that Zotero and EndNote read for a patent."""
    with path.open("w", encoding="utf-8", newline="\r\n") as file:
        for patent in patents():
            published, filed = patent.published, patent.filed
            tags = [
                ("TY", "PAT"),
                ("TI", patent.title),
                *(("AU", name) for name in patent.inventors),
                ("PB", cell_text(patent.assignees)),
                ("PY", published and published.year),
                ("DA", published and _ris_date(published)),
                ("SN", patent.number),
                ("CY", patent.office),
                ("M1", patent.application),
                ("AB", patent.abstract),
                *(("KW", code) for code in dict.fromkeys(patent.cpc + patent.ipc)),
                ("N1", filed and f"Filed {filed}"),
                ("N1", patent.priority and f"Priority {patent.priority}"),
            ]
            file.writelines(f"{tag}  - {' '.join(str(value).split())}\n" for tag, value in tags if value)
            file.write("ER  - \n\n")


def _ris_date(day: date) -> str:
    return day.isoformat().replace("-", "/")


WRITERS = {".csv": write_csv, ".xlsx": write_xlsx, ".jsonl": write_jsonl, ".parquet": write_parquet, ".ris": write_ris}
