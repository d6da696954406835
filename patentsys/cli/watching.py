"""Keeping the library current."""

from __future__ import annotations

import signal
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from patentsys.cli.options import PARTLY_DONE, with_expansion, with_library, with_sources

if TYPE_CHECKING:
    from patentsys.cli.output import Output
    from patentsys.library import Library
    from patentsys.watch.refreshing import Refreshed
    from patentsys.watch.scheduling import Schedule
    from patentsys.watch.watches import Watch

_DAY = click.DateTime(["%Y-%m-%d"])
_scheduler = click.option(
    "--scheduler", type=click.Choice(["systemd", "cron", "launchd", "windows"]), help="Default: the system's own."
)


@click.group()
def watch() -> None:
    """Save queries to keep current, and see what changed."""


@watch.command("add")
@click.argument("name")
@click.argument("text", required=False)
@click.option("--every", metavar="7d", help="Hours (h), days (d) or weeks (w). Default: as often as news is likely.")
@click.option("--feed", type=click.Choice(["uspto-grants", "uspto-applications"]), help="Copy every weekly file.")
@click.option("--since", type=_DAY, metavar="DATE", help="A feed's first week. Default: the earliest there is.")
@with_sources
@with_expansion
@with_library
def add_watch(library: Library, out: Output, since: datetime | None, **options: Any) -> None:
    """Save a query with its expansion fixed, or a feed of all US publications."""
    added = library.watch_add(since=since.date() if since else None, **options)
    _watches(out, added, [added])
    if added.terms:
        out.line()
        out.line(f"Added terms: {', '.join(added.terms)}")
    out.note("`patentsys refresh` sets its baseline, and `patentsys schedule install` keeps it current.")


@watch.command("list")
@with_library
def list_watches(library: Library, out: Output) -> None:
    """List the watches, with the last run of each."""
    watches = library.watch_list()
    _watches(out, watches, watches)


@watch.command("remove")
@click.argument("name")
@with_library
def remove_watch(library: Library, out: Output, name: str) -> None:
    """Forget a watch and its changes. Its documents stay."""
    out.done(library.watch_remove(name), f"Removed the watch '{name}'.")


@watch.command("changes")
@click.argument("name", required=False)
@click.option("--since", type=_DAY, metavar="DATE", help="Only what was found from this day on.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only this many, newest first.")
@click.option("--atom", type=click.Path(dir_okay=False, path_type=Path), help="Write an Atom feed to this file.")
@with_library
def list_changes(library: Library, out: Output, since: datetime | None, atom: Path | None, **options: Any) -> None:
    """List new families, new members, grants and changed assignees."""
    changes = library.watch_changes(since=since, **options)
    if atom:
        atom.write_text(library.watch_atom(changes), encoding="utf-8")
        out.done(changes, f"Wrote {len(changes):,} changes to {atom}.")
    else:
        rows = [(c.time.date(), c.watch, c.kind, c.number, c.assignees, c.title, c.detail) for c in changes]
        out.data(changes, ["Found", "Watch", "Change", "Number", "Assignee", "Title", "Detail"], rows)
    for one in library.watch_list():
        if one.status not in (None, "ok") and options["name"] in (None, one.name):
            out.note(f"The last run of '{one.name}' ended as {one.status}, so changes may be missing.")


@click.command()
@click.argument("names", nargs=-1)
@click.option("--all", is_flag=True, help="Run every watch, due or not.")
@click.option("--loop", is_flag=True, help="Keep running, for a container with no scheduler.")
@with_library
def refresh(library: Library, out: Output, names: tuple[str, ...], all: bool, loop: bool) -> int:
    """Run the watches that are due, or those named."""
    if loop:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # a container's first process would ignore it
        for refreshed in library.refresh_loop(*names, all=all):
            if refreshed.watches:
                _runs(out, refreshed)
            out.flush()
    refreshed = library.refresh(*names, all=all)
    _runs(out, refreshed)
    return PARTLY_DONE if any(run.status != "ok" for run in refreshed.watches) else 0


@click.group()
def schedule() -> None:
    """Have the system run refresh."""


@schedule.command("install")
@_scheduler
@click.option("--every", default="1h", show_default=True, help="How often to look for watches that are due.")
@with_library
def install_schedule(library: Library, out: Output, scheduler: str | None, every: str) -> None:
    """Add this library's entry to the system's scheduler."""
    _schedule(out, library.schedule_install(scheduler, every=every))


@schedule.command("show")
@_scheduler
@with_library
def show_schedule(library: Library, out: Output, scheduler: str | None) -> None:
    """Print the entry, as installed or as it would be."""
    _schedule(out, library.schedule_show(scheduler))


@schedule.command("remove")
@_scheduler
@with_library
def remove_schedule(library: Library, out: Output, scheduler: str | None) -> None:
    """Remove the entry, and nothing else."""
    removed = library.schedule_remove(scheduler)
    out.done(removed, f"Removed from {removed.scheduler}." if removed else "Nothing was scheduled for this library.")


@click.command()
@click.argument("text")
@click.option(
    "--budget", type=click.IntRange(0), default=50, metavar="N", help="The most look-ups to make. Default: 50."
)
@with_sources
@with_expansion
@with_library
def follow(library: Library, out: Output, **options: Any) -> int:
    """Walk the citations around a query's best matches, and add what is relevant as related documents."""
    followed = library.follow(**options)
    rows = [(find.number, round(find.score, 2), find.reason, find.title) for find in followed.found]
    out.data(followed, ["Number", "Score", "Found as", "Title"], rows)
    out.line()
    out.line(
        f"{len(followed.found):,} related documents from {followed.requests:,} look-ups. "
        f"{followed.waiting:,} links are left" + ("; the same command carries on." if followed.waiting else ".")
    )
    return PARTLY_DONE if followed.failures else 0


def _watches(out: Output, value: object, watches: list[Watch]) -> None:
    rows = [
        (w.name, w.text or f"feed {w.feed}", w.every or "adaptive", w.documents, w.last_run, w.status, w.due)
        for w in watches
    ]
    out.data(value, ["Watch", "Query", "Every", "Documents", "Last run (UTC)", "Status", "Due (UTC)"], rows)


def _runs(out: Output, refreshed: Refreshed) -> None:
    if not refreshed.watches and out.format == "table":
        out.line("No watch is due. `--all` runs them anyway, and `patentsys watch list` shows them.")
        return
    out.note(f"Refreshed at {datetime.now():%Y-%m-%d %H:%M}.")  # for the log of a scheduled run
    rows = [
        (
            run.name,
            run.status,
            *((len(run.new), len(run.changed)) if run.status == "ok" or run.new else (None, None)),
            run.message,
        )
        for run in refreshed.watches
    ]
    out.data(refreshed, ["Watch", "Status", "New", "Changed", "Note"], rows)
    if any(run.new or run.changed for run in refreshed.watches):
        out.note("`patentsys watch changes` lists them.")


def _schedule(out: Output, entry: Schedule) -> None:
    state = "Installed in" if entry.installed else "Not installed. `patentsys schedule install` would add this to"
    out.done(entry, f"{state} {entry.scheduler}:\n{entry.text.rstrip()}")
