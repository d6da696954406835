"""Cutting off exchanges that are overdue or halted. A socket's own timeout starts afresh with every byte."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from urllib3.connection import HTTPConnection

from patentsys.crawl.halt import Halt, Overdue

CONNECT_SECONDS = 4.0
_PATROL_SECONDS = 0.1


class Watchdog:
    def __init__(self, halt: Halt) -> None:
        self._halt = halt
        self._deadlines: dict[int, float] = {}  # by thread, as are the sockets
        self._sockets: dict[int, Any] = {}
        self._unstarted = threading.Lock()

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        """Raises Overdue, or the halt's cause, if this thread's exchange had to be cut off."""
        if self._unstarted.acquire(blocking=False):
            threading.Thread(target=self._patrol, daemon=True).start()
        thread = threading.get_ident()
        deadline = self._deadlines[thread] = time.monotonic() + seconds
        try:
            yield
        finally:
            del self._deadlines[thread]
            # Whatever came of a cut connection is void: half a body can look like a whole one.
            if not self._sockets.pop(thread, True):
                self._halt.check()
            if time.monotonic() > deadline:
                raise Overdue

    def watched(self, base: type[HTTPConnection]) -> type[HTTPConnection]:
        """A kind of connection that this watchdog can cut."""
        halt, sockets = self._halt, self._sockets

        class Connection(base):  # type: ignore[valid-type,misc]
            def connect(self) -> None:
                halt.run(super().connect, 5 * CONNECT_SECONDS)  # a host may have several addresses to try

            def getresponse(self) -> Any:
                sockets[threading.get_ident()] = getattr(self.sock, "socket", self.sock)  # under TLS within TLS
                halt.check()
                return super().getresponse()

        return Connection

    def _patrol(self) -> None:
        halted = False
        while not halted:
            halted = self._halt.wait(_PATROL_SECONDS)
            for thread, deadline in list(self._deadlines.items()):
                if (halted or time.monotonic() > deadline) and (connection := self._sockets.get(thread)):
                    self._sockets[thread] = None
                    with suppress(OSError):
                        socket.socket.shutdown(connection, socket.SHUT_RDWR)  # and not TLS's, which is not thread-safe
