"""Files in, files out, and SQL."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from patentsys.cli.options import PARTLY_DONE, standard_input, with_expansion, with_library

if TYPE_CHECKING:
    from patentsys.cli.output import Output
    from patentsys.library import Library

_SHOWN = 20  # rejections


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False), metavar="PATH...")
@click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False),
    help="How to read dates such as 01/02/2024, where a table does not show it.",
)
@click.option("--encoding", metavar="NAME", help="The encoding of text tables, such as cp1251. Default: detected.")
@click.option("--cluster", metavar="ADDRESS", help="Share the work among the workers of this Dask scheduler.")
@with_library
def import_files(library: Library, out: Output, paths: tuple[str, ...], **options: str | None) -> int | None:
    """Read bulk files, saved pages and exports.

    A PATH is a file, a folder, or a zip, gz or tar archive. Formats are recognised by content. A broken record is
    reported with its place, and the rest are stored.
    """
    done = library.import_files(paths, **options)
    for rejection in done.rejected[:_SHOWN]:
        out.note(f"Rejected {', '.join(filter(None, [rejection.file, rejection.place]))}: {rejection.reason}.")
    if len(done.rejected) > _SHOWN:
        out.note(f"{len(done.rejected) - _SHOWN:,} more were rejected. --format json lists them all.")
    counts = [done.read, done.added, done.updated, len(done.rejected)]
    out.data(done, ["read", "added", "updated", "rejected"], [counts])
    if not done.rejected:
        return None
    return PARTLY_DONE if done.read or any(rejection.place for rejection in done.rejected) else 1


@click.command("export")
@click.argument("text", required=False)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False),
    help="Ends in .csv, .xlsx, .jsonl, .parquet or .ris.",
)
@with_expansion
@with_library
def export(
    library: Library, out: Output, text: str | None, output: str, expand: bool, without: tuple[str, ...]
) -> None:
    """Write the matches of TEXT, or the whole library, to a file. Nothing is fetched."""
    done = library.export(output, text, expand=expand, without=without)
    out.done(done, f"Wrote {done.documents:,} document{'s' * (done.documents != 1)} to {done.file}.")


@click.command("sql")
@click.argument("statement")
@with_library
def sql(library: Library, out: Output, statement: str) -> None:
    """Run read-only SQL over the library. With - the statement comes from standard input.

    The views are documents, families, assignees, inventors, classes and citations. DESCRIBE lists a view's columns.
    """
    answer = library.sql(standard_input() if statement == "-" else statement)
    out.data(answer.records() if out.format == "json" else None, answer.columns, answer.rows)
