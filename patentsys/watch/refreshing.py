"""Runs the watches that are due, one at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from time import sleep

from filelock import FileLock, Timeout

from patentsys.errors import PatentsysError, UsageError
from patentsys.harvest.ledger import now
from patentsys.watch.running import Run, run_watch
from patentsys.watch.watches import watches
from patentsys.workspace import Workspace

LOOP_SECONDS = 3600.0  # the longest sleep, and the wait before a failed watch is tried again


@dataclass(frozen=True)
class Refreshed:
    watches: list[Run]


def refresh(workspace: Workspace, names: Sequence[str] = (), *, all: bool = False) -> Refreshed:
    if workspace.settings.offline:
        raise UsageError("refresh asks the sources, so it cannot run with --offline.")
    watches(workspace, names)
    try:
        lock = FileLock(workspace.settings.home / "refresh.lock").acquire(timeout=0)
    except Timeout:
        raise PatentsysError(f"Another refresh of {workspace.settings.home} is running.") from None
    with lock:
        due = [watch for watch in watches(workspace, names) if all or names or watch.due <= now()]
        return Refreshed([run_watch(workspace, watch) for watch in due])


def refresh_forever(workspace: Workspace, names: Sequence[str] = (), *, all: bool = False) -> Iterator[Refreshed]:
    """The names and `all` apply to the first round. After it, each watch runs when it is due."""
    while True:
        try:
            yield refresh(workspace, names, all=all)
            names, all = (), False
            waits = [(one.due - now()).total_seconds() for one in watches(workspace) if one.status in (None, "ok")]
        except UsageError:
            raise
        except PatentsysError as error:  # a notebook or another refresh will be gone by the next round
            workspace.reporter.note(str(error))
            waits = []
        sleep(max(1.0, min([LOOP_SECONDS, *waits])))
