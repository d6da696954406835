"""Commands that find, read and judge documents."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from patentsys.cli.fetching import STRANDED, outcome_line, with_fetching
from patentsys.cli.options import PARTLY_DONE, standard_input, with_expansion, with_library
from patentsys.cli.results import print_documents, print_results, print_terms
from patentsys.errors import PatentsysError, UsageError

if TYPE_CHECKING:
    from patentsys.cli.output import Output
    from patentsys.library import Library

_ENOUGH_JUDGED = 10
_limit = click.option(
    "--limit", type=click.IntRange(0), metavar="N", default=20, show_default=True, help="Documents to show."
)
_why = click.option("--why", is_flag=True, help="Say in the table why each result is there.")
_matches_only = click.option("--matches-only", is_flag=True, help="Leave out related documents.")


@click.command("query")
@click.argument("text")
@_limit
@with_fetching
@with_expansion
@click.option(
    "--details",
    type=click.Choice(["all", "shown", "none"]),
    default="shown",
    show_default=True,
    help="Whose abstract and claims to fetch, at one request each.",
)
@_matches_only
@click.option(
    "--ranking",
    type=click.Choice(["words", "feedback", "neighbours", "meaning"]),
    default="meaning",
    help="The last stage of ranking to run. Default: all that the library allows.",
)
@_why
@with_library
def query(library: Library, out: Output, text: str, why: bool, **options: Any) -> int | None:
    """Search the offices and the library for TEXT, and rank what is found.

    TEXT is plain words, with "phrases", AND, OR, NOT, NEAR/3, prefix* and fields such as
    assignee:, cpc: and published:2015..2020 where you need them.
    """
    answer = library.query(text, brief=out.format == "table" and not why, **options)
    failures = answer.failures
    stranded = not answer.matches and bool(failures) and len(failures) == len(answer.sources)
    if out.format == "json":
        out.json(answer)
    else:
        print_terms(out, answer.terms)
    for outcome in answer.sources:
        (out.note if outcome in failures else out.line)(outcome_line(outcome))
    if out.format != "json":
        if answer.results or out.format == "csv":
            print_results(out, answer.results, answer._tree, why)
        if not stranded:
            held = " in the library; a source failed, so there may be more" if failures else ""
            count = {0: "No matches", 1: "1 match"}.get(answer.matches, f"{answer.matches:,} matches")
            out.line(f"{count}{held}.")
    if stranded:
        raise PatentsysError(STRANDED)
    short = any(outcome.status == "ok" and (outcome.rejected or outcome.missing) for outcome in answer.sources)
    return PARTLY_DONE if failures or short else None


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


@click.command("similar")
@click.argument("subject", metavar="NUMBER|TEXT", nargs=-1, required=True)
@_limit
@click.option("--before", metavar="DATE", help="Only documents published before this day, month or year.")
@_why
@with_library
def similar(library: Library, out: Output, subject: tuple[str, ...], why: bool, **options: Any) -> None:
    """Find the library's documents that are most like one of them, or like a paragraph (- reads standard input).

    Nothing leaves this machine.
    """
    text = standard_input() if subject == ("-",) else " ".join(subject)
    results = library.similar(text.strip(), **options)
    if out.format == "json":
        out.json({"results": results})
    elif results or out.format == "csv":
        print_results(out, results, None, why)
    else:
        out.line("The library holds nothing similar.")


@click.command("embed")
@click.option(
    "--model", type=click.Path(), metavar="DIR", help="A folder with an ONNX sentence model, in place of the hub's."
)
@click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler to send the work to.")
@with_library
def embed(library: Library, out: Output, **options: Any) -> None:
    """Compute a vector for each document, so that ranking goes by meaning too. Stop it at any time; it carries on."""
    done = library.embed(**options)
    if out.format == "table":
        out.line(f"Embedded {done.embedded:,}; all {done.documents:,} documents with text have their vector.")
    else:
        out.data(done, ["documents", "embedded"], [[done.documents, done.embedded]])


@click.command("mark")
@click.argument("text")
@click.argument("numbers", metavar="NUMBER...", nargs=-1, required=True)
@click.option("--relevant", is_flag=True, help="They count as matches from now on.")
@click.option("--irrelevant", is_flag=True, help="They are left out of results, counts and exports.")
@click.option("--clear", is_flag=True, help="Withdraw their judgements.")
@with_library
def mark(library: Library, out: Output, text: str, numbers: tuple[str, ...], **verdicts: bool) -> None:
    """Judge documents relevant or irrelevant to the query TEXT."""
    if sum(verdicts.values()) != 1:
        raise UsageError("Give one of --relevant, --irrelevant and --clear.")
    done = library.mark(text, numbers, relevant=None if verdicts["clear"] else verdicts["relevant"])
    if out.format == "table":
        verb = "Cleared" if verdicts["clear"] else "Marked"
        out.line(
            f"{verb} {done.marked:,}. The query has {done.relevant:,} relevant and {done.irrelevant:,} irrelevant."
        )
    else:
        out.data(done, ["marked", "relevant", "irrelevant"], [[done.marked, done.relevant, done.irrelevant]])


@click.command("screen")
@click.argument("text")
@_limit
@click.option(
    "--suggest",
    type=click.IntRange(0),
    metavar="N",
    default=10,
    show_default=True,
    help="Documents to offer for judging.",
)
@click.option("--accept", is_flag=True, help="Apply the predictions to the query's counts, charts and exports.")
@click.option("--withdraw", is_flag=True, help="Forget the predictions that were accepted.")
@_matches_only
@with_expansion
@with_library
def screen(library: Library, out: Output, text: str, withdraw: bool, **options: Any) -> None:
    """Learn from the judgements on the query TEXT, sort its other results, and offer the next to judge."""
    if withdraw and options["accept"]:
        raise UsageError("Give --accept or --withdraw, not both.")
    if withdraw:
        out.line(f"Withdrew {library.withdraw_predictions(text):,} predictions.")
    screened = library.screen(text, **options)
    if out.format == "json":
        out.json(screened)
        return
    out.line(f"Judged: {screened.judged_relevant:,} relevant, {screened.judged_irrelevant:,} irrelevant.")
    if figures := screened.accuracy:
        out.line(
            f"Predicted: {screened.predicted_relevant:,} relevant, {screened.predicted_irrelevant:,} irrelevant. "
            + ("They now count." if screened.accepted else "--accept makes them count.")
        )
        judged = screened.judged_relevant, screened.judged_irrelevant
        out.line(
            f"Cross-validated accuracy {figures.accuracy:.0%} on {sum(judged):,} judgements: precision "
            f"{figures.precision:.0%}, recall {figures.recall:.0%}, F1 {figures.f1:.2f}."
        )
        if min(judged) < _ENOUGH_JUDGED:
            out.line(f"With fewer than {_ENOUGH_JUDGED} of each kind, those figures and the predictions are rough.")
    else:
        out.line("To learn, it needs at least 2 of each: patentsys mark TEXT NUMBER... --relevant|--irrelevant")
    if screened.results or out.format == "csv":
        print_results(out, screened.results, None, why=True)
    if screened.next and out.format == "table":
        out.line("Judge these next:")
        print_results(out, screened.next, None, why=False)
