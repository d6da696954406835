"""Commands that find, read and judge documents."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from patentsys.cli.options import PARTLY_DONE, with_expansion, with_library
from patentsys.cli.results import print_documents, print_results, print_terms
from patentsys.errors import PatentsysError

if TYPE_CHECKING:
    from patentsys.cli.output import Output
    from patentsys.harvest.run import Outcome
    from patentsys.library import Library

_limit = click.option("--limit", type=click.IntRange(0), default=20, show_default=True, help="Documents to show.")


def _count_or_all(_context: click.Context, _option: click.Parameter, value: str) -> int | None:
    if value.lower() != "all" and not (value.isascii() and value.isdigit()):
        raise click.BadParameter(f"'{value}' is neither a whole number nor 'all'.")
    return None if value.lower() == "all" else int(value)


@click.command("query")
@click.argument("text")
@_limit
@click.option(
    "--fetch", default="500", show_default=True, callback=_count_or_all, metavar="N|all", help="Records a source."
)
@click.option("--source", "sources", multiple=True, metavar="NAME", help="Ask this source. Repeatable.")
@with_expansion
@click.option("--refresh", is_flag=True, help="Expand and fetch again, even within a day of the last time.")
@click.option(
    "--details",
    type=click.Choice(["all", "shown", "none"]),
    default="shown",
    show_default=True,
    help="Whose abstract and claims to fetch, at one request each.",
)
@click.option("--matches-only", is_flag=True, help="Hide related documents.")
@click.option(
    "--ranking",
    type=click.Choice(["words", "feedback", "neighbours", "meaning"]),
    default="meaning",
    help="The last stage of ranking to run. Default: all that the library allows.",
)
@click.option("--why", is_flag=True, help="Say in the table why each result is there.")
@with_library
def query(library: Library, out: Output, text: str, why: bool, **options: Any) -> int | None:
    """Search the offices and the library for TEXT, and rank what is found.

    TEXT is plain words, with "phrases", AND, OR, NOT, NEAR/3, prefix* and fields such as
    assignee:, cpc: and published:2015..2020 where you need them.
    """
    answer = library.query(text, **options)
    failures = answer.failures
    stranded = not answer.matches and bool(failures) and len(failures) == len(answer.sources)
    if out.format == "json":
        out.json(answer)
    else:
        print_terms(out, answer.terms)
    for outcome in answer.sources:
        (out.note if outcome in failures else out.line)(_outcome_line(outcome))
    if out.format != "json":
        if answer.results or out.format == "csv":
            print_results(out, answer.results, answer._tree, why)
        if not stranded:
            held = " in the library; a source failed, so there may be more" if failures else ""
            count = {0: "No matches", 1: "1 match"}.get(answer.matches, f"{answer.matches:,} matches")
            out.line(f"{count}{held}.")
    if stranded:
        raise PatentsysError(
            "No source could be searched, and the library holds no match. Load files with `patentsys import`, "
            "or add --demo to try the built-in fictional office."
        )
    short = any(outcome.status == "ok" and (outcome.rejected or outcome.missing) for outcome in answer.sources)
    return PARTLY_DONE if failures or short else None


def _outcome_line(outcome: Outcome) -> str:
    counts = f"{outcome.fetched:,}" + ("" if outcome.reported is None else f" of {outcome.reported:,}") + " fetched"
    if not outcome.failed:
        summary = counts + (" (cached)" if outcome.status == "cached" else "")
    else:
        summary = outcome.status + (f", {counts}" if outcome.fetched else "")
    return f"{outcome.name}: {summary}. {outcome.message or ''}".rstrip()


@click.command("show")
@click.argument("numbers", metavar="NUMBER...", nargs=-1, required=True)
@with_library
def show(library: Library, out: Output, numbers: tuple[str, ...]) -> int | None:
    """Print documents in full, fetching those that the library lacks."""
    from patentsys.search.documents import NotHeld

    try:
        print_documents(out, library.show(*numbers))
    except NotHeld as error:
        print_documents(out, error.found)
        if not error.found:
            raise
        out.note(str(error))
        return PARTLY_DONE
    return None
