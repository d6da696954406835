"""Search, collect, rank and chart patents on your own machine. Start with `Library`."""

from typing import TYPE_CHECKING, Any

from patentsys.errors import PatentsysError, QueryError, UsageError
from patentsys.reporting import Reporter

if TYPE_CHECKING:
    from patentsys.library import Library

__all__ = ["Library", "PatentsysError", "QueryError", "Reporter", "UsageError"]


def __getattr__(name: str) -> Any:
    """`Library` loads on first use, so that `patentsys --help` does not pay for it."""
    if name == "Library":
        from patentsys.library import Library

        return Library
    raise AttributeError(f"module 'patentsys' has no attribute '{name}'")
