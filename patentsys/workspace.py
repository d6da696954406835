"""What every feature works with."""

from contextlib import AbstractContextManager

from patentsys.reporting import Reporter
from patentsys.settings import Settings
from patentsys.store.database import Connection, Store
from patentsys.store.index import TextIndex


class Workspace:
    """One home folder, opened. It holds no lock between calls, and threads may share it."""

    def __init__(self, settings: Settings, reporter: Reporter | None = None) -> None:
        self.settings = settings
        self.reporter = Reporter() if reporter is None else reporter
        self.store = Store(settings.home)
        self.index = TextIndex(self.store, self.reporter)

    def reading(self) -> AbstractContextManager[Connection]:
        """One opening of the library for several short reads. The index catches up first, outside the lock."""
        self.index.view()
        return self.store.read()
