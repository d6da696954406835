"""Keeping keys and tokens out of the archive, out of messages and away from other hosts."""

import re
from collections import deque
from collections.abc import Mapping
from urllib.parse import quote, quote_plus

_SECRET_NAME = r"[\w-]*(?:authorization|token|api[-_]?key|secret|password|signature|session_?id)[\w-]*"
_SECRET_HEADER = re.compile(_SECRET_NAME, re.IGNORECASE)
_SECRET_IN_URL = re.compile(rf"([?&;](?:{_SECRET_NAME}|key)=)[^&;#]*", re.IGNORECASE)
_USER_IN_URL = re.compile(r"(?<=://)[^/?#@\s]*@")
_HIDDEN = "[hidden]"
_UNMISTAKABLE = 12  # a shorter secret could also be a word of a patent, which must stay as it is


class Secrets:
    def __init__(self, *keys: str | None) -> None:
        self._keys = [spelling for key in keys for spelling in _spellings(key)]
        self._tokens: deque[str] = deque(maxlen=200)  # those that drop out have long expired

    @property
    def _known(self) -> list[str]:
        return [*self._keys, *self._tokens.copy()]

    def add(self, token: str | None) -> None:
        if token not in self._known:
            self._tokens.extend(_spellings(token))

    def learn(self, headers: Mapping[str, str]) -> None:
        for name, value in headers.items():
            if _SECRET_HEADER.fullmatch(name):
                self.add(value.rpartition(" ")[2])  # what follows "Bearer" or "Basic"

    def occur_in(self, text: str) -> bool:
        return any(secret in text for secret in self._known)

    def hide(self, text: str) -> str:
        """A message or an address, made fit to show or keep."""
        for secret in sorted(self._known, key=len, reverse=True):
            text = text.replace(secret, _HIDDEN)
        return _SECRET_IN_URL.sub(rf"\1{_HIDDEN}", _USER_IN_URL.sub("", text))

    def hide_in_page(self, body: bytes) -> bytes:
        for secret in self._known:
            if len(secret) >= _UNMISTAKABLE:
                body = body.replace(secret.encode(), _HIDDEN.encode())
        return body


def _spellings(secret: str | None) -> set[str]:
    return {secret, quote(secret, safe=""), quote_plus(secret)} if secret and len(secret) > 4 else set()
