"""The pace of requests to one host, shared through a file by all our threads and processes."""

import json
import math
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from patentsys.crawl.halt import Halt
from patentsys.errors import SourceError

MARGIN = 1.04  # requests sent evenly do not arrive evenly, and the host counts arrivals
HEALTHY_SECONDS = 1.0  # replies slower than this stretch the gaps in proportion
LONGEST_WAIT = 300.0  # a host that asks for more has stopped serving us for now
MEMORY_SECONDS = 600.0  # after this long without a request, what we learnt about the host is stale


@dataclass
class _State:
    sent: dict[str, float] = field(default_factory=dict)  # when each lane last sent; "" is the whole host
    told: dict[str, float] = field(default_factory=dict)  # the gap that the host asked for in each lane
    held_until: float = 0.0
    latency: float = 0.0
    strain: float = 1.0  # grows when the host says "too many requests", and wears off


class Pace:
    """Spaces the starts of requests, so that several may be in flight. A lane is a service with a limit of its own."""

    def __init__(self, host: str, rate: float, file: Path | None, halt: Halt) -> None:
        self._host, self._halt = host, halt
        self._gap = 1 / rate
        self._file = file
        self._state = _State()
        self._lock = threading.Lock()
        self._queues: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        if self._file:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file_lock = FileLock(f"{self._file}.lock", thread_local=False)

    def wait(self, lane: str = "") -> None:
        """Return when a request may start. No turn is booked ahead, so a late or killed process upsets nobody."""
        with self._queues[lane]:
            while (seconds := self._take_turn(lane)) > 0:
                self._halt.sleep(seconds)

    def gap(self, lane: str = "") -> float:
        """The seconds between requests at present."""
        with self._shared() as state:
            return max(self._gaps(state, lane).values())

    def at_least(self, gap: float) -> None:
        self._gap = max(self._gap, gap)

    def tell(self, rate: float, lane: str) -> None:
        with self._shared() as state:
            state.told[lane] = 1 / rate

    def hold(self, seconds: float) -> None:
        with self._shared() as state:
            state.held_until = max(state.held_until, time.time() + min(seconds, 86400))

    def observe(self, status: int, seconds: float) -> None:
        with self._shared() as state:
            # An error page comes fast because no work was done, so it may lengthen the gaps but never shorten them.
            if status < 400 or seconds > state.latency:
                state.latency += (seconds - state.latency) / 4
            if status == 429:
                state.strain = min(state.strain * 1.25, 16)
            elif status < 400:
                state.strain = max(state.strain * 0.99, 1)

    def _gaps(self, state: _State, lane: str) -> dict[str, float]:
        own = self._gap * max(1, state.latency / max(HEALTHY_SECONDS, self._gap))
        gaps = {lane: state.told.get(lane, 0), "": max(own, state.told.get("", 0))}
        return {name: gap * state.strain * MARGIN for name, gap in gaps.items()}

    def _take_turn(self, lane: str) -> float:
        with self._shared() as state:
            now = time.time()
            if state.held_until - now > LONGEST_WAIT:
                minutes = math.ceil((state.held_until - now) / 60)
                raise SourceError("quota", f"{self._host} asks for no more requests for {minutes} minutes.")
            state.sent = {name: min(sent, now) for name, sent in state.sent.items()}  # the clock may be set back
            if now - state.sent.get("", now) > MEMORY_SECONDS:
                state.told, state.latency, state.strain = {}, 0.0, 1.0
            due = max(state.held_until, *(state.sent.get(n, 0) + gap for n, gap in self._gaps(state, lane).items()))
            if due <= now:
                state.sent |= {"": now, lane: now}
            return due - now

    @contextmanager
    def _shared(self) -> Iterator[_State]:
        with self._lock:
            if not self._file or not self._gap:  # with pacing off there is nothing to share
                yield self._state
                return
            with self._file_lock.acquire(poll_interval=0.001):
                try:
                    state = _State(**json.loads(self._file.read_bytes()))
                except (FileNotFoundError, ValueError, TypeError):  # new, or cut short by a kill
                    state = _State()
                yield state
                # Written over in place: some file systems flush a file that is emptied and then refilled.
                with self._file.open("r+b" if self._file.exists() else "wb") as file:
                    file.write(json.dumps(vars(state)).encode())
                    file.truncate()
