"""One run of one watch: it catches up with the sources, enters the news and is logged."""

from dataclasses import dataclass, field
from datetime import datetime

from patentsys.analysis import names as assignee_names
from patentsys.errors import SourceError, UsageError
from patentsys.harvest.collector import collecting
from patentsys.harvest.ledger import now
from patentsys.query.tree import Query
from patentsys.search import matching
from patentsys.sources import registry
from patentsys.store.database import AMONG, Connection
from patentsys.watch import changes, intervals
from patentsys.watch.catching_up import OVERLAP, Bookmark, catch_up
from patentsys.watch.feeds import Feed
from patentsys.watch.watches import Watch, forget
from patentsys.workspace import Workspace


@dataclass(frozen=True)
class Run:
    name: str
    status: str  # 'ok', or how the first source to fail did so; `new` is then only a part
    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    message: str | None = None


def run_watch(workspace: Workspace, watch: Watch) -> Run:
    started = now()
    with workspace.store.write() as db:
        db.execute("INSERT INTO runs VALUES (?, ?, 'unfinished', NULL)", [watch.name, started])
        db.execute("UPDATE watches SET due = ? WHERE name = ?", [started, watch.name])  # until a run completes
        rows = db.execute("SELECT source, newest, gap FROM bookmarks WHERE watch = ?", [watch.name]).fetchall()
    bookmarks = {source: Bookmark(newest, gap) for source, newest, gap in rows}
    try:
        return (_run_feed if watch.feed else _run_query)(workspace, watch, bookmarks, started)
    except UsageError as error:  # such as a wildcard that the library has outgrown; the other watches still run
        run = Run(watch.name, "bad-query", message=str(error))
        with workspace.store.write() as db:
            _finish(db, watch, run, started)
        return run


def _run_feed(workspace: Workspace, watch: Watch, bookmarks: dict[str, Bookmark], started: datetime) -> Run:
    feed, status, remarks = Feed(workspace, watch), "ok", []
    try:
        feed.catch_up(listing_new=bool(bookmarks))
    except SourceError as error:
        status, remarks = error.status, [f"odp: {error}"]
    run = Run(watch.name, status, feed.new, [], " ".join([*remarks, feed.summary]))
    with workspace.store.write() as db:
        if status == "ok" and not bookmarks:
            db.execute("INSERT INTO bookmarks VALUES (?, 'odp', NULL, 0)", [watch.name])
        _finish(db, watch, run, started)
    return run


def _run_query(workspace: Workspace, watch: Watch, bookmarks: dict[str, Bookmark], started: datetime) -> Run:
    query, gaps, failures, remarks = watch.query(workspace), {}, [], []
    try:
        sources = registry.for_search(workspace.settings, watch.sources)
    except UsageError as error:  # one of its sources has since been removed or turned off
        sources, failures, remarks = [], ["unreachable"], [str(error)]
    for source in sources:
        try:
            with collecting(workspace, query, source) as collector:
                gaps[source] = catch_up(collector, query.tree, bookmarks.get(source))
        except SourceError as error:
            failures.append(error.status)
            remarks.append(str(error) if str(error).startswith(source) else f"{source}: {error}")
    remarks += [f"{source} counts {gap:,} that it would not list." for source, gap in gaps.items() if gap > 0]
    news, quiet = _unseen(workspace, watch, query, bookmarks, failed=bool(failures))
    if baseline := [source for source in gaps if source not in bookmarks]:
        remarks.append(f"The baseline at {' and '.join(baseline)} is set; later runs report what is new.")
    assignee_names.catch_up(workspace)
    # One transaction moves the bookmarks and enters the news, so that a kill neither loses nor repeats any.
    with workspace.store.write() as db:
        for source, gap in gaps.items():
            db.execute("DELETE FROM bookmarks WHERE watch = ? AND source = ?", [watch.name, source])
            db.execute(
                """INSERT INTO bookmarks SELECT $1, $2, max(published), $3 FROM patents
                   WHERE id IN (SELECT patent_id FROM hits WHERE query = $4 AND source = $2)""",
                [watch.name, source, gap, query.key],
            )
        changes.record(db, watch.name, started, news, quiet)
        found = changes.read(db, watch.name, started)
        new = sorted(change.number for change in found if change.kind != "assignee")
        changed = sorted(change.number for change in found if change.kind == "assignee")
        run = Run(watch.name, failures[0] if failures else "ok", new, changed, " ".join(remarks) or None)
        _finish(db, watch, run, started)
    return run


def _unseen(
    workspace: Workspace, watch: Watch, query: Query, bookmarks: dict[str, Bookmark], *, failed: bool
) -> tuple[set[int], set[int]]:
    """The matches that are news, and those that are not.

    News is what a source lists after its baseline, and what is newly published and came another way, as by a feed.
    An old export that the user has imported is no news. After a failure, the source may yet list any of the others.
    """
    matches = matching.match_ids(workspace, query)
    returned = matching.standing(workspace, query).returned
    listed = {id for source, _, hits in returned if source in bookmarks for id in hits}
    baseline = {id for source, _, hits in returned if source not in bookmarks for id in hits}
    with workspace.store.read() as db:
        rows = db.execute(
            f"""SELECT id, published >= ? FROM patents WHERE id {AMONG}
               AND id NOT IN (SELECT patent_id FROM seen WHERE watch = ?)""",
            [watch.added.date() - OVERLAP, matches, watch.name],
        ).fetchall()
        begun = db.execute("FROM runs WHERE watch = ? AND status != 'unfinished' LIMIT 1", [watch.name]).fetchall()
    news = {id for id, is_recent in rows if id in listed or (is_recent and begun and id not in baseline)}
    quiet = {id for id, _ in rows} - news
    return news, quiet & baseline if failed and bookmarks else quiet


def _finish(db: Connection, watch: Watch, run: Run, started: datetime) -> None:
    if not db.execute("FROM watches WHERE name = ?", [watch.name]).fetchall():  # removed while it ran
        forget(db, watch.name)
    logged = [run.status, run.message, watch.name, started]
    db.execute("UPDATE runs SET status = ?, message = ? WHERE watch = ? AND started = ?", logged)
    if run.status == "ok":
        db.execute("UPDATE watches SET due = ? WHERE name = ?", [_next_due(db, watch, started), watch.name])


def _next_due(db: Connection, watch: Watch, started: datetime) -> datetime:
    if watch.every:
        return intervals.after_fixed(started, watch.every)
    if watch.feed:
        return intervals.on_publication_day(started + intervals.SHORTEST)
    [(past, found)] = db.execute(
        """SELECT (SELECT count(*) FROM seen JOIN patents ON id = patent_id
                   WHERE watch = $1 AND published BETWEEN $2 AND $3),
                  (SELECT count(*) FROM changes WHERE watch = $1 AND kind != 'assignee')""",
        [watch.name, watch.added - intervals.PAST, watch.added],
    ).fetchall()
    return intervals.on_publication_day(started + intervals.expected_wait(past, found, started - watch.added))
