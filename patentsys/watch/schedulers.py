"""How each system's scheduler spells, installs and removes our entry."""

import os
import plistlib
import shlex
import subprocess
import sys
from abc import ABC, abstractmethod
from hashlib import sha256
from html import escape
from pathlib import Path

from patentsys.errors import PatentsysError, UsageError
from patentsys.settings import Settings


class Scheduler(ABC):
    name: str

    def __init__(self, settings: Settings, minutes: int = 60) -> None:
        self.home, self.minutes = settings.home, minutes
        self.label = "patentsys-" + sha256(os.fsencode(settings.home)).hexdigest()[:10]
        self.log = settings.home / "refresh.log"
        where = ["--demo", "--home", str(self.home.parent)] if settings.demo else ["--home", str(self.home)]
        # -P, or a folder named patentsys in the user's home would be imported in our place.
        self.command = [sys.executable, "-P", "-m", "patentsys", "refresh", *where]
        if not all(part.isprintable() for part in self.command):
            raise UsageError("A path with a line break or other control character cannot be scheduled.")

    @abstractmethod
    def planned(self) -> str: ...

    @abstractmethod
    def current(self) -> str | None: ...

    @abstractmethod
    def install(self) -> None: ...

    @abstractmethod
    def remove(self) -> None: ...


class Cron(Scheduler):
    name = "cron"

    def planned(self) -> str:
        line = f"{shlex.join(self.command)} >> {shlex.quote(str(self.log))} 2>&1"
        if "\\" in line:
            raise UsageError("cron changes backslashes, so it cannot be given a path that has one.")
        minute = f"*/{self.minutes}" if self.minutes < 60 else int(self.label[-4:], 16) % 60  # not all on the hour
        return f"{minute} * * * * " + line.replace("%", "\\%") + f" # {self.label}\n"

    def current(self) -> str | None:
        return os.fsdecode(b"".join(line for line in self._table() if self._is_ours(line))) or None

    def install(self) -> None:
        others = self._others()
        _call("crontab", "-", input=others + b"\n" * (others[-1:] not in b"\n") + os.fsencode(self.planned()))

    def remove(self) -> None:
        _call("crontab", "-", input=self._others())

    def _others(self) -> bytes:
        return b"".join(line for line in self._table() if not self._is_ours(line))

    def _is_ours(self, line: bytes) -> bool:
        return line.rstrip().endswith(f"# {self.label}".encode())

    def _table(self) -> list[bytes]:
        """Only "no crontab" means an empty one. After any other failure, writing would destroy the user's."""
        return _call("crontab", "-l", harmless=(b"no crontab", b"No such file")).splitlines(keepends=True)


class _InFiles(Scheduler):
    """A scheduler whose entries are files."""

    encoding = "utf-8"

    @abstractmethod
    def files(self) -> dict[Path, str]: ...

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop(self) -> None: ...

    def planned(self) -> str:
        return "\n".join(self.files().values())

    def current(self) -> str | None:
        return "\n".join(path.read_text(self.encoding) for path in self.files() if path.exists()) or None

    def install(self) -> None:
        if self.current():
            self.remove()
        for path, text in self.files().items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, self.encoding)
        try:
            self.start()
        except PatentsysError:
            self._delete()
            raise

    def remove(self) -> None:
        self.stop()
        self._delete()

    def _delete(self) -> None:
        for path in self.files():
            path.unlink(missing_ok=True)


class Systemd(_InFiles):
    name = "systemd"

    def files(self) -> dict[Path, str]:
        folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd" / "user"
        program, *arguments = (part.replace("\\", "\\\\").replace('"', '\\"') for part in self.command)
        words = [program, *(argument.replace("$", "$$") for argument in arguments)]
        command, log = (text.replace("%", "%%") for text in (" ".join(f'"{word}"' for word in words), str(self.log)))
        unit = "[Unit]\nDescription=Refresh patentsys watches\n\n"
        times = "hourly\nRandomizedDelaySec=5min" if self.minutes == 60 else f"*:0/{self.minutes}"
        return {
            folder / f"{self.label}.service": (
                f"{unit}[Service]\nType=oneshot\nExecStart={command}\nStandardOutput=append:{log}\n"
            ),
            folder / f"{self.label}.timer": (
                f"{unit}[Timer]\nOnCalendar={times}\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n"
            ),
        }

    def start(self) -> None:
        _call("systemctl", "--user", "daemon-reload")
        _call("systemctl", "--user", "enable", "--now", f"{self.label}.timer")

    def stop(self) -> None:
        _call("systemctl", "--user", "disable", "--now", f"{self.label}.timer")


class Launchd(_InFiles):
    name = "launchd"

    def files(self) -> dict[Path, str]:
        job = {"Label": self.label, "ProgramArguments": self.command, "StartInterval": self.minutes * 60}
        job |= dict.fromkeys(("StandardOutPath", "StandardErrorPath"), str(self.log))
        return {Path.home() / "Library" / "LaunchAgents" / f"{self.label}.plist": plistlib.dumps(job).decode()}

    def start(self) -> None:
        _call("launchctl", "load", "-w", *map(str, self.files()))

    def stop(self) -> None:
        _call("launchctl", "unload", *map(str, self.files()))


class TaskScheduler(_InFiles):
    name = "windows"
    encoding = "utf-16"

    def files(self) -> dict[Path, str]:
        python = Path(self.command[0])
        windowless = python.with_name("pythonw.exe")
        text = Path(__file__).with_name("task.xml").read_text("utf-8")
        return {
            self.home / f"{self.label}.xml": text.format(
                minutes=self.minutes,
                program=escape(f'"{windowless if windowless.exists() else python}"', quote=False),
                arguments=escape(subprocess.list2cmdline(self.command[1:]), quote=False),
            )
        }

    def start(self) -> None:
        _call("schtasks", "/Create", "/F", "/TN", self.label, "/XML", *map(str, self.files()))

    def stop(self) -> None:
        _call("schtasks", "/Delete", "/F", "/TN", self.label, harmless=(b"cannot find",))


SCHEDULERS: dict[str, type[Scheduler]] = {kind.name: kind for kind in (Systemd, Cron, Launchd, TaskScheduler)}


def _call(*command: str, input: bytes = b"", harmless: tuple[bytes, ...] = ()) -> bytes:
    try:
        done = subprocess.run(command, input=input, capture_output=True, env=os.environ | {"LC_ALL": "C"})
    except FileNotFoundError:
        raise PatentsysError(f"This system has no {command[0]}. Run `patentsys refresh --loop` instead.") from None
    if done.returncode and not any(sign in done.stderr for sign in harmless):
        raise PatentsysError(f"`{shlex.join(command)}` failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
