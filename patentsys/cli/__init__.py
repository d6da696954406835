"""The command line. Commands call `Library` and render what it returns."""

import gc
import os
import sys
from importlib import import_module
from itertools import pairwise
from typing import Any

import click

# The overview stands here so that `--help` need load no command.
_COMMANDS = {
    "query": ("searching", "Search the offices and the library, and rank what is found."),
    "expand": ("knowledge", "Show the terms that a query gains, and what each source is sent."),
    "show": ("searching", "Print documents in full."),
    "similar": ("searching", "Find prior art for a document or a paragraph."),
    "trends": ("analysing", "Count by year, assignee or class, or write a report."),
    "serve": ("serving", "Search and chart in a browser."),
    "import": ("files", "Read bulk files, saved pages and exports."),
    "export": ("files", "Write CSV, XLSX, JSON Lines, Parquet or RIS."),
    "mark": ("searching", "Judge documents relevant or irrelevant to a query."),
    "screen": ("searching", "Learn from those judgements and sort the rest."),
    "follow": ("watching", "Walk the citations around a query's best matches."),
    "names": ("analysing", "Show, merge and split groups of assignee names."),
    "watch": ("watching", "Save queries to keep current, and see what changed."),
    "refresh": ("watching", "Run the watches that are due."),
    "schedule": ("watching", "Have the system run refresh."),
    "embed": ("searching", "Compute vectors, so that ranking goes by meaning too."),
    "knowledge": ("knowledge", "Add, list and remove thesauri and class titles."),
    "status": ("upkeep", "Say what the library holds and whether the sources work."),
    "sql": ("files", "Run read-only SQL over the library."),
    "backup": ("upkeep", "Copy the library to one file."),
    "restore": ("upkeep", "Bring a library back from a backup."),
    "rebuild": ("upkeep", "Build the index again, or read the archived pages again."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        members = vars(import_module(f"patentsys.cli.{_COMMANDS[cmd_name][0]}")).values()
        return next((m for m in members if isinstance(m, click.Command) and m.name == cmd_name), None)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        ctx.meta["json"] = "--format=json" in args or ("--format", "json") in pairwise(args)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:  # raised before --format has been read
            if ctx.meta.get("json"):
                from patentsys.cli.output import Output

                Output("json").failure(ctx.invoked_subcommand, error.format_message())
            raise

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="patentsys")
def patentsys() -> None:
    """Search, collect, rank and chart patents. To try it with no internet: patentsys query "solar cell" --demo"""


def main() -> None:
    for name in ("stdout", "stderr"):
        if stream := getattr(sys, name):  # a Windows pipe would otherwise refuse most of the world's names
            stream.reconfigure(encoding="utf-8", errors="replace")
        else:  # pythonw, which Task Scheduler runs, has none
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    gc.set_threshold(100_000)  # loading modules makes many objects and no garbage
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # numpy's idle threads would spin, and starve DuckDB's
    try:
        patentsys(prog_name="patentsys", windows_expand_args=False)  # a * in a query is not a file pattern
    finally:
        gc.freeze()  # spares a last collection at exit
