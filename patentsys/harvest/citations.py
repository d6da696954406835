"""The documents that cite a given one, or that it cites, from the sources that can say."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from patentsys.errors import SourceError
from patentsys.harvest.journal import store_batches
from patentsys.harvest.quality import check_document, check_list, concerns_one_page
from patentsys.harvest.threads import opened
from patentsys.records import Number, Patent
from patentsys.sources import registry
from patentsys.sources.protocol import Batch, Source
from patentsys.store.patents import find, load
from patentsys.workspace import Workspace


@dataclass(frozen=True)
class Citing:
    source: str
    patents: list[Patent]  # as listed. Those of which a source gives only number and title are not stored.
    total: int | None  # if the source says; a long list is cut after its first page


@contextmanager
def citations(workspace: Workspace, sources: Sequence[str] = ()) -> Iterator["Citations"]:
    """All calls share one session with each source. What they store is searchable afterwards."""
    names = [] if workspace.settings.offline else registry.for_documents(workspace.settings, sources)
    with opened(workspace, names) as offices:
        try:
            yield Citations(workspace, offices)
        finally:
            workspace.index.catch_up()


class Citations:
    """A source that fails is noted, entered in `failures`, and not asked again. `asked` counts the look-ups."""

    def __init__(self, workspace: Workspace, sources: list[Source]) -> None:
        self._workspace, self._sources = workspace, sources
        self.failures: dict[str, SourceError] = {}
        self.asked = 0

    def citing(self, number: Number) -> Citing | None:
        """From the first source that can say, or None."""
        for source, batch in self._answers(number, _citing):
            self._store(source, [page for page in batch.pages() if page.fetched])
            pages = batch.pages() if batch.fetched else [batch]
            return Citing(source.name, [patent for page in pages for patent in page.patents], batch.total)
        return None

    def document(self, number: Number) -> Patent | None:
        """The document with its text and, in `cited`, what it cites. None if no source gives it."""
        for source, batch in self._answers(number, _document):
            self._store(source, [batch])
            with self._workspace.store.read() as db:
                return next(iter(load(db, find(db, [number])[number]).values()), None)
        return None

    def _answers(self, number: Number, ask: Callable[[Source, Number], Batch | None]) -> Iterator[tuple[Source, Batch]]:
        for source in self._sources:
            if source.may_hold(number) and source.name not in self.failures:
                self.asked += 1
                try:
                    batch = ask(source, number)
                except SourceError as error:
                    self._workspace.reporter.note(f"{source.name}: {error.status}. {error}")
                    if not concerns_one_page(error):
                        self.failures[source.name] = error
                    continue
                if batch is not None:
                    yield source, batch

    def _store(self, source: Source, batches: list[Batch]) -> None:
        if any(batch.patents for batch in batches):
            with self._workspace.store.write() as db:
                store_batches(db, batches, source.name)


def _citing(source: Source, number: Number) -> Batch | None:
    batch = source.citing(number)
    if batch and batch.fetched:
        check_list(batch, source)
    return batch


def _document(source: Source, number: Number) -> Batch | None:
    batch = source.document(number)
    check_document(batch, source)
    return batch if batch.patents else None
