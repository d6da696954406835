"""What the server works with: the library, and the jobs that use the network."""

import logging
import os
import secrets
from collections.abc import Callable
from functools import partial
from threading import Lock, Thread
from typing import Self

from flask import abort, current_app, g, has_request_context

from patentsys.errors import PatentsysError
from patentsys.harvest.run import Outcome
from patentsys.library import Library
from patentsys.reporting import Reporter

Work = Callable[[Library], list[Outcome]]  # gives what each source answered
FAULT = "This is a fault in patentsys. The terminal that runs the server has the details."
_JOBS_KEPT = 20


class Job(Reporter):
    """Work on a thread of its own, whose progress a page can show."""

    def __init__(self, title: str) -> None:
        self.id, self.title = secrets.token_urlsafe(6), title
        self.running, self.stopping = True, False
        self.tasks: dict[str, tuple[int, int | None]] = {}
        self.notes: list[str] = []
        self.outcomes: list[Outcome] = []
        self.error: str | None = None

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    def progress(self, task: str, done: int, total: int | None) -> None:
        self.tasks = {**self.tasks, task: (done, total)}  # a page may be reading the old one
        if self.stopping and done != total:
            raise KeyboardInterrupt  # which all long work is built to survive

    def run(self, open_library: Callable[..., Library], work: Work) -> None:
        try:
            with open_library(reporter=self) as library:
                self.outcomes = work(library)
        except (PatentsysError, OSError) as error:
            self.error = str(error)
        except KeyboardInterrupt:
            self.error = "Stopped. What was stored is kept, and the same button carries on from there."
        except Exception:
            logging.getLogger("patentsys").exception("%s failed", self.title)
            self.error = FAULT
        finally:
            self.running = False


class _PageNotes(Reporter):
    """A note goes to the page whose request gave rise to it."""

    def note(self, message: str) -> None:
        if has_request_context():
            g.setdefault("notes", {})[message] = None
        else:
            super().note(message)


class Desk:
    """Pages read a library that is opened offline, so no page can send anything. Only a job opens it online."""

    def __init__(self, home: str | os.PathLike[str] | None, *, offline: bool = False, demo: bool = False) -> None:
        self.offline, self.demo = offline, demo
        self.library = Library(home, offline=True, demo=demo, reporter=_PageNotes())
        self.jobs: dict[str, Job] = {}
        self._open_online = partial(Library, home, offline=offline, demo=demo)
        self._starting = Lock()

    def running(self) -> Job | None:
        return next((job for job in list(self.jobs.values()) if job.running), None)

    def start(self, title: str, work: Work) -> Job:
        """One job runs at a time. A second press of the same button joins the first."""
        if self.offline:
            abort(409, "The server was started with --offline, so it sends no request. Start it again without.")
        with self._starting:
            if job := self.running():
                return job if job.title == title else abort(409, f"Wait until this has finished: {job.title}.")
            job = Job(title)
            self.jobs = dict([*self.jobs.items(), (job.id, job)][-_JOBS_KEPT:])
        Thread(target=job.run, args=(self._open_online, work), daemon=True).start()
        return job

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if job := self.running():
            job.stopping = True
        self.library.close()


def desk() -> Desk:
    """That of the app which is answering."""
    found: Desk = current_app.extensions["desk"]
    return found
