"""Files in, files out, and SQL."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from patentsys.cli.options import PARTLY_DONE, with_library

if TYPE_CHECKING:
    from patentsys.cli.output import Output
    from patentsys.library import Library


@click.command("import")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@with_library
def import_files(library: Library, out: Output, paths: tuple[str, ...]) -> int | None:
    """Read bulk files, saved pages and exports."""
    done = library.import_files(paths)
    out.data(
        done, ["read", "added", "updated", "rejected"], [[done.read, done.added, done.updated, len(done.rejected)]]
    )
    return PARTLY_DONE if done.rejected else None
