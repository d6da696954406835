"""What all commands share: their options, an open library, and how they fail."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any

import click

from patentsys.cli.output import Output
from patentsys.errors import PatentsysError

Body = Callable[..., int | None]
PARTLY_DONE = 3

_SHARED = [
    click.option("--demo", is_flag=True, help="Use the built-in fictional office, in a library of its own."),
    click.option("--offline", is_flag=True, help="Send no request to any source."),
    click.option(
        "--home",
        type=click.Path(file_okay=False),
        metavar="DIR",
        help="The library's folder. Default: PATENTSYS_HOME, or your data folder.",
    ),
]
_FORMAT = click.option(
    "--format", type=click.Choice(["table", "json", "csv"]), default="table", show_default=True, help="How to print it."
)


def with_library(body: Body) -> Callable[..., None]:
    """Make `body(library, out, **its_options)` a command's callback. It may return an exit status.

    This goes directly above the function, under the command's own options.
    """

    @functools.wraps(body)
    def run(home: str | None, offline: bool, demo: bool, format: str, **options: Any) -> None:
        from patentsys.library import Library

        out, command = Output(format), click.get_current_context().find_root().invoked_subcommand
        try:
            with out, Library(home, offline=offline, demo=demo, reporter=out) as library:
                status = body(library, out, **options)
                out.flush()
        except BrokenPipeError:
            raise  # click leaves quietly
        except (PatentsysError, OSError) as error:
            status = getattr(error, "exit_status", 1)
            out.note(f"Error: {error}")
            out.failure(command, str(error))
        except (KeyboardInterrupt, Exception) as error:
            if not _is_interrupt(error):
                raise
            status = 130
            out.note("Stopped. What was stored is kept.")
            out.failure(command, "Stopped.")
        if status:
            raise SystemExit(status)

    for option in (_FORMAT, *_SHARED):
        run = option(run)
    return run


def standard_input() -> str:
    """In whatever encoding the shell piped it."""
    from patentsys.extract.text import decode

    return decode(sys.stdin.buffer.read())


def _is_interrupt(error: BaseException | None) -> bool:
    """DuckDB turns a Ctrl-C into an error of its own, and cleaning up after one can raise others."""
    if isinstance(error, KeyboardInterrupt) or (isinstance(error, RuntimeError) and str(error) == "Query interrupted"):
        return True
    return error is not None and _is_interrupt(error.__context__)


def with_expansion(body: Callable[..., None]) -> Callable[..., None]:
    """The options that are part of a query's identity. They arrive as `expand` and `without`."""
    no_expand = click.option("--expand/--no-expand", default=True, help="Add synonyms, or search for the words alone.")
    without = click.option("--without", multiple=True, metavar="TERM", help="Leave out an added term. Repeatable.")
    return no_expand(without(body))


with_sources = click.option(
    "--source", "sources", multiple=True, metavar="NAME", help="Ask only this source. Repeatable."
)
