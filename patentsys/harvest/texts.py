"""Fetching documents one by one from one source, through a queue that outlasts the process."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from patentsys.errors import SourceError
from patentsys.harvest.estimates import announce
from patentsys.harvest.journal import packed, store_batches, unpacked
from patentsys.harvest.ledger import now
from patentsys.harvest.quality import check_document, concerns_one_page
from patentsys.harvest.threads import gathered, threads_for
from patentsys.records import parse_number
from patentsys.sources.protocol import Batch, Source
from patentsys.workspace import Workspace

MOST_FAILURES = 5  # in a row, before the source itself counts as failed
MOST_TURNS = 5  # runs in which one document may fail before it leaves the queue
_BATCH = 1000
_ROWS = unpacked(number="VARCHAR", link="VARCHAR", state="VARCHAR", reason="VARCHAR")

Answer = tuple[str, Batch | SourceError]


@dataclass
class Texts:
    """What came of asking one source for some documents."""

    given: set[str] = field(default_factory=set)
    failed: dict[str, SourceError] = field(default_factory=dict)  # these stay in the queue
    stopped: SourceError | None = None

    @property
    def failure(self) -> SourceError | None:
        if self.stopped or not self.failed:
            return self.stopped
        number, first = next(iter(self.failed.items()))
        which = number if len(self.failed) == 1 else f"{len(self.failed):,} documents, such as {number},"
        return SourceError(first.status, f"The text of {which} could not be had: {first} The same command asks again.")


def fetch_texts(workspace: Workspace, source: Source, links: Mapping[str, str | None]) -> Texts:
    """`links` has each number, with the link that a list gave for it, if any."""
    texts, task, done, in_a_row = Texts(), f"{source.name} documents", 0, 0
    announce(workspace.reporter, source, len(links), "documents", len(links), source.seconds_each(document=True))
    jobs = (_ask(source, number, link) for number, link in links.items())
    try:
        for answers in gathered(jobs, min(len(links), threads_for(source)), _BATCH):
            _keep(workspace, source, answers, links)
            for number, answer in answers:
                if isinstance(answer, SourceError):
                    texts.failed[number] = answer
                elif answer.patents:
                    texts.given.add(number)
                in_a_row = in_a_row + 1 if number in texts.failed else 0
            done += len(answers)
            workspace.reporter.progress(task, done, len(links))
            if in_a_row >= MOST_FAILURES:
                break
    except SourceError as error:
        texts.stopped = error
    finally:
        workspace.reporter.progress(task, done, done)
    return texts


def _ask(source: Source, number: str, link: str | None) -> Iterator[Answer]:
    try:
        batch = source.document(parse_number(number), link)
        check_document(batch, source)
    except SourceError as error:
        if not concerns_one_page(error):
            raise
        yield number, error
    else:
        yield number, batch


def _keep(workspace: Workspace, source: Source, answers: list[Answer], links: Mapping[str, str | None]) -> None:
    held = "described" if workspace.settings.descriptions else "held"
    rows: dict[str, dict[str, str | None]] = {}
    for number, answer in answers:
        if isinstance(answer, SourceError):
            rows[number] = {"number": number, "link": links[number], "state": "waiting", "reason": str(answer)}
            continue
        given = [patent.number for patent in answer.patents if parse_number(number).names(parse_number(patent.number))]
        for spelling in (number, *given):
            state = held if answer.patents else "absent"
            rows[spelling] = {"number": spelling, "link": links[number], "state": state, "reason": None}
    own = {"source": source.name, "rows": packed(list(rows.values()))}
    with workspace.store.write() as db:
        store_batches(db, [answer for _, answer in answers if isinstance(answer, Batch)], source.name)
        db.execute(
            f"""MERGE INTO texts USING {_ROWS} AS new ON texts.source = $source AND texts.number = new.number
                WHEN MATCHED THEN UPDATE SET
                    state = if(new.state = 'waiting' AND failures + 1 >= {MOST_TURNS}, 'absent', new.state),
                    failures = if(new.state = 'waiting', failures + 1, 0), reason = new.reason, asked = $now
                WHEN NOT MATCHED THEN INSERT VALUES
                    ($source, new.number, new.link, new.state, (new.state = 'waiting')::INT, new.reason, $now)""",
            own | {"now": now()},
        )
