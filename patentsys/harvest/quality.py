"""Notices that a source has changed its pages, before anything hollow is stored."""

from collections.abc import Sequence

from patentsys.crawl.reply import PageFailed
from patentsys.crawl.robots import Barred
from patentsys.errors import SourceError
from patentsys.records import Patent
from patentsys.sources.protocol import Batch, Source

FULL_TEXT_SINCE = 1980  # the offices hold little more than numbers and classes for many older documents
WELL_KEPT = ("US", "EP", "WO")  # the EPO has no title for many recent documents of other offices
TELLING_ROWS = 20  # fewer say nothing about a fill rate


def is_bare(patent: Patent) -> bool:
    """Whether nothing is known of it but its number."""
    return not (patent.title or patent.published or has_text(patent) or patent.cpc or patent.ipc)


def has_text(patent: Patent) -> bool:
    return bool(patent.abstract or patent.claims or patent.description)


def is_hollow(patents: Sequence[Patent]) -> bool:
    """Whether a page's records lack what those of any source have."""
    rows = _modern([patent for patent in patents if patent.office in WELL_KEPT and not is_bare(patent)])
    return bool(rows) and not any(row.title or row.claims or row.description for row in rows)


def concerns_one_page(error: SourceError) -> bool:
    return isinstance(error, PageFailed | Barred) or error.status in ("layout-changed", "bad-query")


def check_list(batch: Batch, source: Source) -> None:
    for page in batch.pages():
        _check_rows(page, source)


def _check_rows(batch: Batch, source: Source) -> None:
    if len(batch.rejected) > max(len(batch.patents), len(batch.details), 2):
        raise _changed(source, f"{len(batch.rejected)} records cannot be read ({batch.rejected[0]})")
    rows = _modern([patent for patent in batch.patents if patent.number not in batch.details])
    _check_filled(rows, source.required_fields, 0.5 if len(rows) >= TELLING_ROWS else 0, source)
    if len(telling := [row for row in rows if row.office in WELL_KEPT]) >= TELLING_ROWS:
        _check_filled(telling, source.usual_fields, 0.1, source)


def _check_filled(rows: list[Patent], fields: Sequence[str], share: float, source: Source) -> None:
    for field in fields:
        filled = sum(bool(getattr(row, field)) for row in rows)
        if rows and filled <= share * len(rows):
            raise _changed(source, f"{len(rows) - filled} of {len(rows)} records lack the field '{field}'")


def check_document(batch: Batch, source: Source) -> None:
    if batch.rejected and not batch.patents:
        raise _changed(source, f"a document cannot be read ({batch.rejected[0]})")
    for patent in _modern(batch.patents):
        if lacking := [field for field in source.required_fields if not getattr(patent, field)]:
            raise _changed(source, f"{patent.number} lacks the field '{lacking[0]}'")
        if source.gives_text and not has_text(patent):
            raise _changed(source, f"{patent.number} has neither abstract nor claims")


def _modern(patents: Sequence[Patent]) -> list[Patent]:
    return [patent for patent in patents if not patent.published or patent.published.year >= FULL_TEXT_SINCE]


def _changed(source: Source, sign: str) -> SourceError:
    return SourceError("layout-changed", f"The pages of {source.name} seem to have changed: {sign}.")
