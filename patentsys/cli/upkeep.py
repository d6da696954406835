"""Looking after the library."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from patentsys.cli.options import PARTLY_DONE, with_library, with_sources

if TYPE_CHECKING:
    from patentsys.cli.output import Output
    from patentsys.library import Library
    from patentsys.status import Status

_COLUMNS = ("documents", "families", "with_abstract", "with_claims", "vectors", "first_published", "last_published")


@click.command()
@click.option("--check", is_flag=True, help="Ask each source for a known document, and say what works.")
@with_sources
@with_library
def status(library: Library, out: Output, check: bool, sources: tuple[str, ...]) -> int:
    """Say what the library holds and whether the sources work."""
    found = library.status(check=check, sources=sources)
    if out.format == "csv":
        out.csv(_COLUMNS, [[getattr(found, name) for name in _COLUMNS]])
    else:
        out.data(found, ["Library", ""], [fact for fact in _facts(found) if fact[1]])
    sections: dict[tuple[str, ...], list[tuple[object, ...]]] = {
        ("Query", "Source", "Fetched", "Reported", "Holds"): [
            (f.text, f.source, f.fetched, f.reported, "all" if f.complete else "a sample") for f in found.fetches
        ],
        ("Watch", "Last run (UTC)", "Status", "Due (UTC)", "Note"): [
            (w.name, w.last_run, w.status, w.due, w.message) for w in found.watches
        ],
        ("Source", "Host", "Status", "Note"): [(p.name, p.host, p.status, p.message) for p in found.sources],
    }
    for headings, rows in sections.items():
        if rows and out.format == "table":
            out.line()
            out.table(headings, rows)
    for probe in found.sources if out.format == "csv" else ():
        out.note(f"{probe.name}: {probe.status}. {probe.message or ''}")
    if not found.documents:
        out.note('The library is empty. Try `patentsys query "solar cell"` or `patentsys import FILE`.')
    return PARTLY_DONE if any(probe.status != "ok" for probe in found.sources) else 0


def _facts(found: Status) -> list[tuple[str, str]]:
    return [
        ("Home", str(found.home)),
        ("Documents", f"{found.documents:,}"),
        ("Families", f"{found.families:,}"),
        ("With an abstract", f"{found.with_abstract:,}"),
        ("With claims", f"{found.with_claims:,}"),
        ("With a vector", f"{found.vectors:,}"),
        ("Published", f"{found.first_published} to {found.last_published}" if found.first_published else ""),
        ("Largest offices", ", ".join(f"{office} {count:,}" for office, count in [*found.offices.items()][:6])),
        ("Waiting to be fetched", f"{found.retry_queue:,}"),
        ("On disk", f"{sum(found.bytes.values()) / 1e6:,.1f} MB"),
    ]


@click.command()
@click.argument("path", required=False, type=click.Path())
@click.option("-o", "--output", type=click.Path(), help="The same as PATH.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@with_library
def backup(library: Library, out: Output, path: str | None, output: str | None, force: bool) -> None:
    """Copy the library to the zip file PATH, or to a dated one in a folder. config.toml is left out, for its keys."""
    copied = library.backup(path or output or ".", force=force)
    out.done(copied, f"Copied {copied.documents:,} documents to {copied.path}.")


@click.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False))
@click.option("--force", is_flag=True, help="Set aside the library that is in the home folder.")
@with_library
def restore(library: Library, out: Output, path: str, force: bool) -> None:
    """Bring a library back from a backup."""
    copied = library.restore(path, force=force)
    aside = f" The library that was there is now in {copied.set_aside}." if copied.set_aside else ""
    out.done(copied, f"Restored {copied.documents:,} documents to {copied.path}.{aside}")


@click.command()
@click.option("--extract", is_flag=True, help="First read every archived page again, as after mending a stylesheet.")
@with_library
def rebuild(library: Library, out: Output, extract: bool) -> int:
    """Build the index again, or read the archived pages again. It makes no request."""
    reread = library.rebuild(extract=extract)
    if not reread:
        out.done({}, "Rebuilt the index.")
        return 0
    out.done(
        reread,
        f"Read {reread.pages:,} pages again ({reread.unreadable:,} unreadable): {reread.added:,} documents added, "
        f"{reread.updated:,} updated.",
    )
    return PARTLY_DONE if reread.unreadable else 0
