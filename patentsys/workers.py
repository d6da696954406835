"""Runs one function over many jobs: in this process, on all cores, or on a Dask cluster."""

import gc
import logging
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from itertools import chain
from typing import Self, TypeVar

from patentsys.errors import PatentsysError, UsageError
from patentsys.reporting import Reporter

Job = TypeVar("Job")
Result = TypeVar("Result")

# Batches are many small lists with no cycles. At Python's default of 700, looking for some takes a sixth of an import.
_COLLECT_EVERY = 500_000


class Workers:
    """`with Workers(reporter, cluster) as workers: for result in workers.map(work, jobs): ...`

    `work` is a module-level function, and jobs and results can be pickled. A job carries its data, since a
    cluster's workers do not see this machine's files.
    """

    head_start = 1.0  # seconds of work done here before processes are worth their start-up
    heavy = 0.5  # the share of this process's time from which the work is worth pickling, even with no core to spare
    patience = 10.0  # seconds to wait for a cluster

    def __init__(self, reporter: Reporter, cluster: str | None = None) -> None:
        self._reporter, self._cluster = reporter, cluster
        self._open = ExitStack()
        self._executor: Executor | None = None
        self._large = bool(cluster)
        self._width = 0
        self._cluster_width: Callable[[], int] | None = None
        self._helper: Executor | None = None
        self._errand: Future[None] | None = None

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """The results in order. Only a few jobs are taken ahead, so memory stays bounded."""
        waiting, spent, began = iter(jobs), 0.0, time.process_time()
        for job in waiting:
            self._large = self._large or spent >= self.head_start
            heavy = spent >= self.heavy * (time.process_time() - began)
            if self._executor or (self._large and (heavy or _cores() > 2)):  # the caller and the errand take two
                yield from self._spread(work, chain([job], waiting))
                return
            started = time.process_time()
            result = work(job)
            spent += time.process_time() - started
            yield result

    def meanwhile(self, errand: Callable[[Job], None], job: Job) -> None:
        """Start an errand in a process on this machine, unless the last still runs or the input is small."""
        if self._large and (not self._errand or self._errand.done()):
            self.settle()
            self._helper = self._helper or self._open.enter_context(_processes(1))
            self._errand = self._submit(self._helper, errand, job)

    def settle(self) -> None:
        """Wait for the errand."""
        if self._errand:
            self._result(self._errand)

    def _spread(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        if not self._executor:
            self._width = _cores()
            self._executor = self._open.enter_context(_processes(self._width))
        running: deque[Future[bytes]] = deque()
        for job in jobs:
            running.append(self._submit(self._executor, partial(_pickled, work), pickle.dumps(job)))
            if len(running) > 2 * self._width + 4:
                yield pickle.loads(self._result(running.popleft()))
        while running:
            yield pickle.loads(self._result(running.popleft()))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except PatentsysError:
            raise
        except BrokenExecutor as error:
            raise PatentsysError(
                "A worker process died, perhaps for lack of memory. What was stored is kept."
            ) from error
        except Exception as error:
            if not self._cluster:
                raise
            raise PatentsysError(
                f"The cluster at {self._cluster} failed with {error!r}. Is it still running, with this version of "
                "patentsys on its workers? What was stored is kept."
            ) from error

    def _submit(self, executor: Executor, work: Callable[[Job], Result], job: Job) -> Future[Result]:
        with self._explained(), _deaf_children():
            return executor.submit(work, job)

    def _result(self, future: Future[Result]) -> Result:
        with self._explained():
            while self._cluster_width and not wait([future], self.patience).done:
                if not self._cluster_width():
                    self._reporter.note(f"The cluster at {self._cluster} has no workers left. Waiting for one.")
            return future.result()

    def __enter__(self) -> Self:
        if self._cluster:
            self._reporter.note(f"Sending the work to the cluster at {self._cluster}.")
            self._executor, self._cluster_width = self._open.enter_context(_dask(self._cluster, self.patience))
            self._width = self._cluster_width()
        if (usual := gc.get_threshold())[0] not in (0, _COLLECT_EVERY):
            self._open.callback(gc.set_threshold, *usual)
            gc.set_threshold(_COLLECT_EVERY)
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()


@cache
def _cores() -> int:
    from loky import cpu_count

    return int(cpu_count())


def _pickled(work: Callable[[Job], Result], job: bytes) -> bytes:
    """Left to themselves, both executors use cloudpickle, which looks at each object in Python."""
    return pickle.dumps(work(pickle.loads(job)))


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    # Unlike multiprocessing, loky neither forks threads nor runs the caller's script again.
    from loky import ProcessPoolExecutor

    if os.name == "posix":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # started later, it would undo `_deaf_children`
    executor = ProcessPoolExecutor(count, initializer=_follow, initargs=(os.getpid(),))
    try:
        yield executor
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _deaf_children() -> Iterator[None]:
    """A process started meanwhile does not hear Ctrl-C, which would end its start-up in a traceback."""
    with ExitStack() as after:
        if hasattr(signal, "pthread_sigmask"):
            after.callback(
                signal.pthread_sigmask, signal.SIG_SETMASK, signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            )
        yield


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    import psutil

    def watch() -> None:
        while psutil.Process().ppid() == first and psutil.pid_exists(parent):
            time.sleep(0.3)
        os._exit(1)

    first = psutil.Process().ppid()
    gc.set_threshold(_COLLECT_EVERY)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _dask(address: str, patience: float) -> Iterator[tuple[Executor, Callable[[], int]]]:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise UsageError("--cluster needs the cluster extra: in a clone, pip install '.[cluster]'") from None
    for name in ("distributed", "distributed.client"):  # they log a traceback for errors that they also raise
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        get_address_host_port(address)  # the client would keep trying what is no address
        client = Client(address, timeout=patience, set_as_default=False)
    except ValueError:
        raise UsageError(f"'{address}' is not a scheduler's address such as tcp://127.0.0.1:8786.") from None
    except OSError as error:
        raise PatentsysError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=patience)
        except TimeoutError:
            raise PatentsysError(f"The Dask scheduler at {address} has no workers.") from None
        yield client.get_executor(pure=False), lambda: sum(client.nthreads().values())
