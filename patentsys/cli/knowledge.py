"""Query expansion and the thesauri behind it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from patentsys.cli.options import with_expansion, with_library

if TYPE_CHECKING:
    from patentsys.cli.output import Output
    from patentsys.library import Library
    from patentsys.query.shelf import Knowledge

_KEPT = "A query that has been fetched keeps its terms until you run it with --refresh."


@click.command("expand")
@click.argument("text")
@with_expansion
@click.option("--refresh", is_flag=True, help="Expand afresh, although an earlier fetch has fixed the terms.")
@with_library
def expand_query(
    library: Library, out: Output, text: str, expand: bool, without: tuple[str, ...], refresh: bool
) -> None:
    """Show the terms that a query gains, what each source is sent, and the classes that go with it."""
    found = library.expand(text, expand=expand, without=without, refresh=refresh)
    if found.terms or out.format != "table":
        out.data(found, ["term", "of", "origin", "hits"], [(t.term, t.of, t.origin, t.hits) for t in found.terms])
    else:
        out.line("No terms are added.")
    if out.format != "table":
        return
    for source, sent in found.queries.items():
        out.line(f"\n{source}: {sent}")
    if found.classes:
        out.line()
        out.table(["cpc", "name", "origin", "matches"], [(c.code, c.name, c.origin, c.matches) for c in found.classes])


@click.group("knowledge")
def knowledge() -> None:
    """Add, list and remove thesauri and class titles."""


@knowledge.command("add")
@click.argument("path", type=click.Path())
@click.option("--name", help="What to call it. Default: the file's name.")
@with_library
def add(library: Library, out: Output, path: str, name: str | None) -> None:
    """Load a SKOS thesaurus, DBpedia triples or the CPC title list. It replaces one of the same name."""
    added = library.knowledge_add(path, name=name)
    _show(out, added, [added])
    if added.kind == "thesaurus":
        out.note(_KEPT)


@knowledge.command("list")
@with_library
def list_all(library: Library, out: Output) -> None:
    """List what you have added, and the shipped thesaurus."""
    held = library.knowledge_list()
    _show(out, held, held)


@knowledge.command("remove")
@click.argument("name")
@with_library
def remove(library: Library, out: Output, name: str) -> None:
    """Forget something that you added."""
    library.knowledge_remove(name)
    if out.format == "json":
        out.json({"removed": name})
    out.line(f"Removed {name}.")


def _show(out: Output, value: object, held: list[Knowledge]) -> None:
    rows = [(k.name, k.kind, k.entries, "shipped" if k.shipped else "added") for k in held]
    out.data(value, ["name", "kind", "entries", "from"], rows)
