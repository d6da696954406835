"""A token that several threads share, renewed when the source stops taking it."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from patentsys.crawl.reply import Reply
from patentsys.errors import SourceError

Token = TypeVar("Token")


class Session(Generic[Token]):
    def __init__(self, start: Callable[[], Token], expired: Callable[[Reply], bool], refusal: str) -> None:
        self._start, self._expired, self._refusal = start, expired, refusal
        self._lock = threading.Lock()
        self._token: Token | None = None
        self._tokens_left = 2  # a refusal of the second token in a row is no expiry
        self._failure: SourceError | None = None

    def send(self, request: Callable[[Token], Reply]) -> Reply:
        token = self._renewed(None)
        while self._expired(reply := request(token)):
            token = self._renewed(token)
        self._tokens_left = 4  # more, once one has worked: other threads may use a token up before this one's turn
        return reply

    def _renewed(self, refused: Token | None) -> Token:
        with self._lock:
            if self._failure:
                raise self._failure
            if self._token is None or self._token is refused:
                try:
                    if not self._tokens_left:
                        raise SourceError("sign-in", self._refusal)
                    self._token = self._start()
                    self._tokens_left -= 1
                except SourceError as error:
                    self._failure = SourceError(error.status, str(error))  # of the source, and not of one page
                    raise self._failure from None
            return self._token
