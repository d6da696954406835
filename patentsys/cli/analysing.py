"""Trends and assignee names."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from patentsys.cli.fetching import STRANDED, outcome_line, with_fetching
from patentsys.cli.options import PARTLY_DONE, with_expansion, with_library
from patentsys.errors import PatentsysError, UsageError

if TYPE_CHECKING:
    from patentsys.analysis.names import NameGroup
    from patentsys.analysis.values import Trend
    from patentsys.cli.output import Output
    from patentsys.library import Library

_TABLE_ROWS = 20  # of a ranking, unless --limit says otherwise
_TABLE_GROUPS = 500
_RANKINGS = (
    "assignee",
    "inventor",
    "cpc",
    "ipc",
    "office",
    "risers",
    "entrants",
    "terms",
    "network",
    "citations",
    "pagerank",
)
_OTHERS = ("stage", "assignee-year", "assignee-cpc", "classes", "map", "concentration")


def _filters(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> list[tuple[str, str]]:
    if unfit := [value for value in values if "=" not in value]:
        raise click.BadParameter(f"'{unfit[0]}' is not FACET=VALUE, as in office=EP or year=2015..2020.")
    return [(facet.strip().lower(), value) for facet, _, value in (value.partition("=") for value in values)]


@click.command("trends")
@click.argument("text", required=False)
@click.option(
    "--by", type=click.Choice(["year", *_RANKINGS, *_OTHERS]), metavar="WHAT", help="One of the above. Default: year."
)
@click.option(
    "--count",
    type=click.Choice(["families", "documents"]),
    default="families",
    show_default=True,
    help="What to count.",
)
@click.option(
    "--date",
    type=click.Choice(["priority", "filed", "published"]),
    default="priority",
    show_default=True,
    help="The date that puts each in a year.",
)
@click.option("--versus", multiple=True, metavar="TEXT", help="Another query on the same chart. Repeatable.")
@click.option(
    "--where",
    multiple=True,
    callback=_filters,
    metavar="FACET=VALUE",
    help="Keep one year, assignee, inventor, cpc, ipc, office, stage, term or number. Repeatable.",
)
@click.option(
    "--level",
    type=click.Choice(["section", "class", "subclass", "group", "subgroup"]),
    help="Of cpc or ipc. Default: subclass.",
)
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help="Rows of a ranking. Default: 20 in a table, else all."
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False),
    help="A report (.html), or a network for Pajek (.net) or Gephi (.gexf).",
)
@with_fetching
@with_expansion
@with_library
def trends(library: Library, out: Output, text: str | None, **options: Any) -> int | None:
    """Count the matches of TEXT, fetched as by `query`, or with no TEXT the whole library.

    \b
    --by year, stage                      over time; applications and grants
         assignee, inventor, office, map  who and where
         cpc, ipc, classes                at one --level, or as a tree
         assignee-year, assignee-cpc      the top assignees, spread out
         risers, entrants, terms          the last three whole years' change
         concentration, network           the leaders' share; co-filing
         citations, pagerank              the most influential
    """
    trend = library.trends(text, **options)
    for outcome in trend.sources:
        if outcome.failed or out.format == "table":
            out.note(outcome_line(outcome))
    if out.format == "json":
        out.json(trend)
    if trend.stranded:
        raise PatentsysError(STRANDED)
    if out.format == "csv" or (out.format == "table" and not options["output"]):
        _print(out, trend, options["limit"] or _TABLE_ROWS)
    if options["output"]:
        out.line(f"Wrote {options['output']}: {trend.caption}")
    return PARTLY_DONE if trend.failures else None


def _print(out: Output, trend: Trend, most: int) -> None:
    out.line(f"{trend.title}: {trend.caption}")
    headings, rows = trend.table()
    if out.format == "csv":
        out.csv(headings, rows)
    elif rows:
        shown = rows[:most] if trend.by in _RANKINGS else rows
        out.table(trend.headings(), shown)
        if len(shown) < len(rows):
            out.line(f"The first {len(shown)} of {len(rows):,} rows; --limit shows more.")
    for growth in trend.growth:
        out.line(str(growth))
    for note in trend.notes:
        out.line(note)


@click.command("names")
@click.argument("words", metavar="[TEXT | merge NAME... | split SPELLING...]", nargs=-1)
@click.option("--as", "name", metavar="NAME", help="What a merged group is called. Default: as the first NAME's group.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Groups to list. Default: 500 in a table, else all.")
@with_library
def names(library: Library, out: Output, words: tuple[str, ...], name: str | None, limit: int | None) -> None:
    """Show the groups of assignee names, or those that contain TEXT.

    `names merge` counts several groups as one, and `names split` takes spellings out of their groups.
    Both last, and cover spellings that arrive later. The documents keep their names as written.
    """
    verb = words[0] if words else None
    if name is not None and verb != "merge":
        raise UsageError("--as goes with `names merge`.")
    groups: list[NameGroup]
    if verb == "merge":
        groups = [library.merge_names(*words[1:], name=name)]
    elif verb == "split":
        groups = library.split_names(*words[1:])
    else:
        most = limit or (_TABLE_GROUPS if out.format == "table" else None)
        groups = library.names(" ".join(words), most)
        if not limit and len(groups) == most:
            out.note(f"These are the {most} most mentioned. --limit, or --format csv, lists more.")
    if groups or out.format != "table":
        out.data(groups, ["name", "mentions", "variants"], ((g.name, g.mentions, g.variants) for g in groups))
    else:
        out.line("No assignee's name contains that." if words else "The library holds no assignees.")
