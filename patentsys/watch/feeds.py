"""A whole local copy of US publications, from the weekly files."""

from contextlib import closing
from datetime import date

from patentsys.errors import SourceError
from patentsys.files.importing import import_files
from patentsys.sources.odp import Odp, WeeklyFile
from patentsys.watch.watches import FEEDS, Watch
from patentsys.workspace import Workspace


class Feed:
    """One run of a feed. What it has done stands even if `catch_up` raises."""

    def __init__(self, workspace: Workspace, watch: Watch) -> None:
        self._workspace, self._watch = workspace, watch
        self._files = self._added = self._rejected = 0
        self.new: list[str] = []

    @property
    def summary(self) -> str:
        rejected = f" {self._rejected:,} records could not be read." if self._rejected else ""
        return f"{self._files:,} weekly files added {self._added:,} documents.{rejected}"

    def catch_up(self, *, listing_new: bool) -> None:
        workspace, damaged = self._workspace, []
        with workspace.store.read() as db:
            done = set(db.execute("SELECT name, size FROM weekly_files").fetchall())
        with closing(Odp(workspace.settings, workspace.reporter)) as portal:
            offered, since = portal.files(FEEDS[str(self._watch.feed)]), self._watch.since or date.min
            wanted = [file for file in offered if file.day >= since and (file.name, file.size) not in done]
            if wanted:
                size = sum(file.size for file in wanted) / 1e9
                workspace.reporter.note(f"{len(wanted):,} weekly files to fetch, {size:,.1f} GB. Ctrl-C loses nothing.")
            for file in wanted:
                if not self._take(portal, file, listing_new):
                    damaged.append(file.name)
        if damaged:
            raise SourceError("layout-changed", f"Could not read {', '.join(damaged)}; the next run tries again.")

    def _take(self, portal: Odp, file: WeeklyFile, listing_new: bool) -> bool:
        workspace = self._workspace
        path = workspace.settings.home / "cache" / "downloads" / file.name
        if not path.exists():
            portal.download(file, path)
        with workspace.store.read() as db:
            [(last_id,)] = db.execute("SELECT last_id FROM library").fetchall()
        imported = import_files(workspace, [path])
        for rejected in imported.rejected:
            workspace.reporter.note(f"{file.name}, {rejected.place}: {rejected.reason}")
        whole = imported.read > 0 and all(rejected.place for rejected in imported.rejected)  # no place: the file itself
        with workspace.store.write() as db:
            if whole:
                db.execute("INSERT INTO weekly_files VALUES (?, ?)", [file.name, file.size])
            if listing_new:
                rows = db.execute(
                    "SELECT number FROM patents WHERE id > ? AND sources[1] LIKE 'file:%' ORDER BY number", [last_id]
                )
                self.new += [number for (number,) in rows.fetchall()]
        path.unlink()
        self._files += whole
        self._added += imported.added
        self._rejected += len(imported.rejected)
        return whole
