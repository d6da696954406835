"""Opening and closing a library."""

import os
from contextlib import ExitStack
from pathlib import Path
from threading import Lock
from typing import Self

from patentsys.reporting import Reporter
from patentsys.settings import Settings
from patentsys.workspace import Workspace


class Base:
    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        offline: bool = False,
        demo: bool = False,
        reporter: Reporter | None = None,
    ) -> None:
        """`offline` sends no request; `demo` uses the fictional office; `reporter` receives notes and progress."""
        self._workspace = Workspace(Settings.load(home, offline=offline, demo=demo), reporter)
        self._open = ExitStack()
        self._starting = Lock()
        self._serving = False

    @property
    def home(self) -> Path:
        """The library's folder."""
        return self._workspace.settings.home

    @property
    def _online(self) -> Workspace:
        """The workspace for a command that may use the network. The demo's site runs from the first such one."""
        workspace = self._workspace
        with self._starting:
            if workspace.settings.demo and not workspace.settings.offline and not self._serving:
                from patentsys.demo.site import running

                workspace.settings = self._open.enter_context(running(workspace.settings))
                self._serving = True
        return workspace

    def close(self) -> None:
        """Stop the demo's site, if it runs. Nothing else stays open between calls."""
        self._open.close()
        self._serving = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
