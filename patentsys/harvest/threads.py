"""Requests on threads, so that neither a slow reply nor a write to the store lowers the pace."""

import math
import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TypeVar

from patentsys.sources.protocol import Source
from patentsys.sources.registry import open_source
from patentsys.workspace import Workspace

T = TypeVar("T")

GATHER_SECONDS = 0.4  # a write costs much the same for one page as for hundreds
_USUAL_LATENCY = 0.3


@contextmanager
def opened(workspace: Workspace, names: Iterable[str], *, archive: bool = True) -> Iterator[list[Source]]:
    with ExitStack() as stack:
        sources = []
        for name in names:
            sources.append(open_source(name, replace(workspace.settings, archive=archive), workspace.reporter))
            stack.callback(sources[-1].close)
        yield sources


def side_by_side(sources: Sequence[Source], work: Callable[[Source], T]) -> list[T]:
    """On Ctrl-C the sources are closed, and each thread stores what has arrived before it ends."""
    with ThreadPoolExecutor(max(1, len(sources))) as pool:
        try:
            return list(pool.map(work, sources))
        except KeyboardInterrupt:
            for source in sources:
                source.close()
            raise


def threads_for(source: Source) -> int:
    return min(8, math.ceil(min(source.rate, 100) * _USUAL_LATENCY) + 1)


def gathered(jobs: Iterable[Iterator[T]], threads: int, most: int) -> Iterator[list[T]]:
    """Run the jobs and give what they yield, in lists of up to `most`. While that many are unhandled, the jobs wait.

    After an error no job is started. What the running ones yield is given, and then the error is raised.
    """
    arrivals: queue.Queue[tuple[T] | None] = queue.Queue()
    room = threading.Semaphore(most)
    waiting, taking = iter(jobs), threading.Lock()
    errors: list[BaseException] = []

    def work() -> None:
        try:
            while not errors:
                with taking:
                    job = next(waiting, None)
                if job is None:
                    break
                for result in job:
                    arrivals.put((result,))
                    room.acquire()
                    if errors:
                        break
        except BaseException as error:
            errors.append(error)
        finally:
            arrivals.put(None)

    for _ in range(threads):
        threading.Thread(target=work, daemon=True).start()
    running = threads
    try:
        while running:
            results: list[T] = []
            deadline = time.monotonic() + GATHER_SECONDS  # so at a slow pace each result is given at once
            while running and len(results) < most:
                try:
                    arrival = arrivals.get(timeout=max(0, deadline - time.monotonic()) if results else None)
                except queue.Empty:
                    break
                if arrival is None:
                    running -= 1
                else:
                    results += arrival
            if results:
                yield results
                room.release(len(results))
        if errors:
            raise errors[0]
    finally:
        errors.append(GeneratorExit())
        room.release(threads + 1)
