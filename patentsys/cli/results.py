"""How ranked results and whole documents are printed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from patentsys.cli.output import Output
from patentsys.records.cells import cell_text

if TYPE_CHECKING:
    from patentsys.query.tree import Node, Term
    from patentsys.records import Patent
    from patentsys.search.results import Result

_FACTS = ("published", "filed", "priority", "assignees", "inventors", "cpc", "ipc", "family", "cited")


def print_terms(out: Output, terms: Sequence[Term]) -> None:
    by_concept: dict[str, dict[str, list[str]]] = {}
    for term in terms:
        by_concept.setdefault(term.of, {}).setdefault(term.origin, []).append(term.term)
    for concept, origins in by_concept.items():
        out.line(f"Added to {concept}: " + "; ".join(f"{', '.join(added)} ({by})" for by, added in origins.items()))


def print_results(out: Output, results: Sequence[Result], tree: Node | None, why: bool) -> None:
    """CSV has a row for each document. The table puts each family together, where its best member ranks."""
    if out.format == "csv":
        columns = ("number", "published", "assignees", "title", "family", "score", "match", "why")
        out.csv(columns, ([getattr(result, name) for name in columns] for result in results))
        return
    from patentsys.cli.tables import Styled
    from patentsys.search.highlight import pieces

    families: dict[str, list[Result]] = {}
    for result in results:
        families.setdefault(result.family or result.number, []).append(result)
    rows = []
    for place, members in enumerate(families.values(), 1):
        for result in members:
            marked = pieces(result.title, tree, "title") if tree else [(result.title or "", False)]
            flag = [(" [related]", "dim")] if tree and not result.match else []
            title = Styled([(text, "bold yellow" if mark else "") for text, mark in marked] + flag)
            row = [place if result is members[0] else "+", result.number, result.published, result.assignees, title]
            rows.append([*row, result.why] if why else row)
    out.line()
    out.table(["#", "Number", "Date", "Assignee", "Title", *(["Why"] if why else [])], rows)
    out.line()
    if len(families) < len(results):
        out.line("+ is another document of the same family.")


def print_documents(out: Output, patents: Sequence[Patent]) -> None:
    if out.format != "table":
        columns = ("number", "title", *_FACTS, "abstract", "claims")
        out.data(patents, columns, ([getattr(patent, name) for name in columns] for patent in patents))
        return
    for place, patent in enumerate(patents):
        if place:
            out.line()
        out.line(f"{patent.number}  {patent.title or ''}".rstrip())
        out.line()
        for name in (*_FACTS, "sources"):
            if value := getattr(patent, name):
                out.line(f"{name.upper() if len(name) == 3 else name.title():<11}{cell_text(value)}")
        texts = {"Abstract": patent.abstract, "Claims": "\n".join(patent.claims), "Description": patent.description}
        for heading, text in texts.items():
            if text:
                for paragraph in ("", heading, *text.splitlines()):
                    out.line(paragraph)
