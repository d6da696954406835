"""Keeping the library current."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING

from patentsys.library.base import Base

if TYPE_CHECKING:
    from patentsys.watch.changes import Change
    from patentsys.watch.following import Followed
    from patentsys.watch.refreshing import Refreshed
    from patentsys.watch.scheduling import Schedule
    from patentsys.watch.watches import Watch


class Watching(Base):
    def watch_add(
        self,
        name: str,
        text: str | None = None,
        *,
        every: str | None = None,
        feed: str | None = None,
        since: date | None = None,
        sources: Sequence[str] = (),
        expand: bool = True,
        without: Iterable[str] = (),
    ) -> Watch:
        """Save a query with its expansion fixed, or a feed of weekly files. `every` is such as "7d"."""
        from patentsys.watch.watches import add

        return add(
            self._workspace,
            name,
            text,
            every=every,
            feed=feed,
            since=since,
            sources=sources,
            expand=expand,
            without=without,
        )

    def watch_list(self) -> list[Watch]:
        """Every watch, with its last run and when it is next due."""
        from patentsys.watch.watches import watches

        return watches(self._workspace)

    def watch_remove(self, name: str) -> Watch:
        """Forget a watch and its changes. Its documents stay."""
        from patentsys.watch.watches import remove

        return remove(self._workspace, name)

    def watch_changes(
        self, name: str | None = None, *, since: date | None = None, limit: int | None = None
    ) -> list[Change]:
        """What refreshes have found, newest first."""
        from patentsys.watch.changes import changes

        return changes(self._workspace, name, since, limit)

    def watch_atom(self, changes: Sequence[Change], *, document_url: str | None = None) -> str:
        """Those changes as an Atom feed. Each entry links to `document_url` followed by its number."""
        from patentsys.watch.atom import atom

        return atom(changes, document_url)

    def refresh(self, *names: str, all: bool = False) -> Refreshed:
        """Run the named watches, or all, or else those that are due. A source that fails shows in `status`."""
        from patentsys.watch.refreshing import refresh

        return refresh(self._online, names, all=all)

    def refresh_loop(self, *names: str, all: bool = False) -> Iterator[Refreshed]:
        """Refresh, and again whenever a watch is due, without end."""
        from patentsys.watch.refreshing import refresh_forever

        return refresh_forever(self._online, names, all=all)

    def schedule_install(self, scheduler: str | None = None, *, every: str = "1h") -> Schedule:
        """Have the system look for due watches this often."""
        from patentsys.watch.scheduling import install

        return install(self._workspace.settings, self._workspace.reporter, scheduler, every)

    def schedule_show(self, scheduler: str | None = None) -> Schedule:
        """The scheduler's entry for this library, as it is or as it would be."""
        from patentsys.watch.scheduling import show

        return show(self._workspace.settings, scheduler)

    def schedule_remove(self, scheduler: str | None = None) -> Schedule | None:
        """Remove that entry and give it, or None if there was none."""
        from patentsys.watch.scheduling import remove

        return remove(self._workspace.settings, scheduler)

    def follow(
        self,
        text: str,
        *,
        budget: int = 50,
        sources: Sequence[str] = (),
        expand: bool = True,
        without: Iterable[str] = (),
    ) -> Followed:
        """Walk citations out from a query's best matches, with up to `budget` look-ups. It resumes where it stopped."""
        from patentsys.watch.following import follow

        return follow(self._online, text, budget=budget, sources=sources, expand=expand, without=without)
