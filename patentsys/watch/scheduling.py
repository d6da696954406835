"""Has the system's own scheduler run `refresh`. Each library gets an entry of its own, and nothing else is touched."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from patentsys.errors import UsageError
from patentsys.reporting import Reporter
from patentsys.settings import Settings
from patentsys.watch.intervals import parse_interval
from patentsys.watch.schedulers import SCHEDULERS, Scheduler


@dataclass(frozen=True)
class Schedule:
    scheduler: str
    installed: bool
    text: str  # the entry as installed, or else as it would be


def install(settings: Settings, reporter: Reporter, name: str | None, every: str) -> Schedule:
    minutes = parse_interval(every).total_seconds() / 60
    if minutes < 1 or 60 % minutes:
        raise UsageError("The scheduler looks for due watches at an interval that divides an hour, such as 15m or 1h.")
    scheduler = _chosen(settings, name, int(minutes))
    settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    scheduler.install()
    if lost := sorted(v for v in os.environ if v.startswith("PATENTSYS_") and v != "PATENTSYS_HOME"):
        reporter.note(f"Scheduled runs will not see {', '.join(lost)}. Put them in {settings.home / 'config.toml'}.")
    return Schedule(scheduler.name, True, scheduler.planned())


def show(settings: Settings, name: str | None) -> Schedule:
    scheduler = _chosen(settings, name)
    current = _current(scheduler)
    return Schedule(scheduler.name, bool(current), current or scheduler.planned())


def remove(settings: Settings, name: str | None) -> Schedule | None:
    """Gives what was removed, if anything was."""
    scheduler = _chosen(settings, name)
    if not (current := _current(scheduler)):
        return None
    scheduler.remove()
    return Schedule(scheduler.name, False, current)


def _chosen(settings: Settings, name: str | None, minutes: int = 60) -> Scheduler:
    """The one named, or the one that has our entry, or the system's own."""
    if name:
        if name not in SCHEDULERS:
            raise UsageError(f"The schedulers are {', '.join(SCHEDULERS)}.")
        return SCHEDULERS[name](settings, minutes)
    has_systemd = Path(os.environ.get("XDG_RUNTIME_DIR", "/run/user"), "systemd", "private").exists()
    own = {"win32": "windows", "darwin": "launchd"}.get(sys.platform, "systemd" if has_systemd else "cron")
    candidates = [SCHEDULERS[kind](settings, minutes) for kind in (own, *SCHEDULERS)]
    return next(filter(_current, candidates), candidates[0])


def _current(scheduler: Scheduler) -> str | None:
    return None if scheduler.name == "cron" and not shutil.which("crontab") else scheduler.current()
