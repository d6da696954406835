"""The failures we expect. Each message names its cause and is fit to show as it is."""

from typing import Literal

Failure = Literal["unreachable", "blocked", "sign-in", "quota", "bad-query", "layout-changed"]


class PatentsysError(Exception):
    """Something could not be done."""

    exit_status = 1


class UsageError(PatentsysError):
    """An argument or a setting is wrong."""

    exit_status = 2


class QueryError(UsageError):
    """Query text that cannot be searched for. With a position, the message points at it."""

    def __init__(self, reason: str, text: str = "", position: int | None = None) -> None:
        self.reason, self.position = reason, position
        if position is not None:
            start = max(0, position - 40)
            excerpt = "".join(c if c.isprintable() else " " for c in text[start : position + 30])
            reason += f"\n  {excerpt}\n  {' ' * (position - start)}^"
        super().__init__(reason)


class BadRecord(PatentsysError):
    """One record cannot be read. Its neighbours may be fine."""


class SourceError(PatentsysError):
    """A source gave no usable answer, which is never the same as no hits."""

    def __init__(self, status: Failure, message: str) -> None:
        super().__init__(message)
        self.status = status
