"""What the commands that fetch a query share: their options, and how each source's outcome is told."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from patentsys.cli.options import with_sources

if TYPE_CHECKING:
    from patentsys.harvest.run import Outcome

STRANDED = (
    "No source could be searched, and the library holds no match. Load files with `patentsys import`, "
    "or add --demo to try the built-in fictional office."
)


def with_fetching(body: Callable[..., None]) -> Callable[..., None]:
    """The options arrive as `fetch`, `sources` and `refresh`."""
    fetch = click.option(
        "--fetch",
        default="500",
        show_default=True,
        callback=_count_or_all,
        metavar="N|all",
        help="How many records to fetch from each source.",
    )
    refresh = click.option(
        "--refresh", is_flag=True, help="Expand and fetch again, even within a day of the last time."
    )
    return fetch(with_sources(refresh(body)))


def outcome_line(outcome: Outcome) -> str:
    counts = f"{outcome.fetched:,}" + ("" if outcome.reported is None else f" of {outcome.reported:,}") + " fetched"
    if not outcome.failed:
        summary = counts + (" (cached)" if outcome.status == "cached" else "")
    else:
        summary = outcome.status + (f", {counts}" if outcome.fetched else "")
    return f"{outcome.name}: {summary}. {outcome.message or ''}".rstrip()


def _count_or_all(_context: click.Context, _option: click.Parameter, value: str) -> int | None:
    if value.lower() != "all" and not (value.isascii() and value.isdigit()):
        raise click.BadParameter(f"'{value}' is neither a whole number nor 'all'.")
    return None if value.lower() == "all" else int(value)
