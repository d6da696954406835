"""Stopping every thread of a client at once: on Ctrl-C, a block, a sign-in demand or a spent quota."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")


class Overdue(Exception):
    """Work took longer than it was allowed."""


class Halt:
    def __init__(self) -> None:
        self._event = threading.Event()
        self._cause: Exception | None = None

    def set(self, cause: Exception) -> None:
        self._cause = self._cause or cause
        self._event.set()

    def check(self) -> None:
        if self._cause:
            raise self._cause

    def wait(self, seconds: float) -> bool:
        """Whether it has come to a halt by then."""
        return self._event.wait(seconds)

    def sleep(self, seconds: float) -> None:
        self.wait(seconds)
        self.check()

    def run(self, work: Callable[[], T], seconds: float) -> T:
        """Wait for work that nothing can interrupt, such as a name lookup. If need be, leave it behind."""
        outcome: Future[T] = Future()

        def attempt() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        deadline = time.monotonic() + seconds
        threading.Thread(target=attempt, daemon=True).start()
        while not wait([outcome], timeout=0.05).done:
            self.check()
            if time.monotonic() > deadline:
                raise Overdue
        return outcome.result()
