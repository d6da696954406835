"""What every feature works with."""

from collections.abc import Iterator
from contextlib import contextmanager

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

    @property
    def has_vectors(self) -> bool:
        """Whether `embed` was ever run. Asking this loads neither numpy nor the model."""
        return (self.settings.home / "vectors").exists()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One opening of the library for several short reads. If the index is behind, it catches up before that."""
        with self.store.read() as db:
            if view := self.index.ready():
                with self.index.pinned(view):
                    yield db
                return
        with self.index.pinned(self.index.view()), self.store.read() as db:
            yield db
