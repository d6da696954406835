"""Reading the archived pages again, after a stylesheet is mended. Makes no request."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from patentsys.crawl.archive import ArchivedPage, read_archive
from patentsys.errors import SourceError, UsageError
from patentsys.extract.pages import read_page
from patentsys.harvest.quality import is_bare, is_hollow
from patentsys.records.merging import Version
from patentsys.store.adding import add_versions
from patentsys.workspace import Workspace

_BATCH = 5000


@dataclass(frozen=True)
class Reread:
    pages: int
    unreadable: int  # pages that no stylesheet reads; what came from them before is kept
    added: int
    updated: int


def reextract(workspace: Workspace) -> Reread:
    """What a page gives now takes the place of what it gave before."""
    pages = 0
    read: set[tuple[str, datetime]] = set()  # a search's only hit is archived both as a list and as a document
    unread: dict[tuple[str, datetime], str] = {}
    added: set[int] = set()
    updated: set[int] = set()
    archive = read_archive(workspace.settings.home, workspace.reporter.note)
    while True:
        versions: list[Version] = []
        before = pages
        for page in islice(archive, _BATCH):
            pages += 1
            try:
                versions += _versions(page, workspace.settings.descriptions)
            except (SourceError, UsageError) as error:
                unread[page.source, page.fetched] = f"{page.source}: {error}"
            else:
                read.add((page.source, page.fetched))
            workspace.reporter.progress("Reading the archive", pages, None)
            if len(versions) >= _BATCH:
                break
        if pages == before:
            break
        with workspace.store.write() as db:
            stored = add_versions(db, versions)
        added |= stored.added
        updated |= stored.updated
    workspace.reporter.progress("Reading the archive", pages, pages)
    failures = Counter(reason for page, reason in unread.items() if page not in read)
    for failure, count in failures.most_common(5):
        workspace.reporter.note(f"{count:,} of the archived pages were skipped. {failure}")
    workspace.index.catch_up()
    return Reread(pages, failures.total(), len(added), len(updated - added))


def _versions(page: ArchivedPage, descriptions: bool) -> list[Version]:
    read = read_page(page.body, page.layout, encoding=page.encoding, descriptions=descriptions, number=page.number)
    if is_hollow(read.patents):
        raise SourceError("layout-changed", "Its records have no titles.")
    return [Version(patent, page.source, page.fetched) for patent in read.patents if not is_bare(patent)]
