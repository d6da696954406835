"""The demo site's HTML."""

from collections.abc import Sequence
from html import escape

from patentsys.records import Patent


def search_page() -> str:
    return _page(
        "Search",
        '<form action="/results" method="get"><input type="hidden" name="collection" value="fiction">'
        '<input name="q" aria-label="Query" placeholder="text[solar cell] AND cpc[H01L*]">'
        '<select name="order"><option>date</option><option>relevance</option></select><button>Search</button></form>',
    )


def results_page(patents: Sequence[Patent], total: int, following: str | None) -> str:
    link = f'<a rel="next" href="{escape(following)}">Next</a>' if following else ""
    rows = "".join(_article(patent, ()) for patent in patents)
    return _page("Results", f'<main id="results"><p><b id="total">{total}</b> found</p>{rows}{link}</main>')


def document_page(patent: Patent) -> str:
    return _page(patent.number, f'<main id="document">{_article(patent, patent.claims)}</main>')


def error_page(message: str) -> str:
    return _page("Error", f'<main id="error">{escape(message)}</main>')


def _article(patent: Patent, claims: Sequence[str]) -> str:
    facts: dict[str, Sequence[object]] = {
        "published": [patent.published],
        "filed": [patent.filed],
        "priority": [patent.priority],
        "application": [patent.application],
        "priority-application": patent.priorities,
        "family": [patent.family],
        "assignee": patent.assignees,
        "inventor": patent.inventors,
        "cpc": patent.cpc,
        "ipc": patent.ipc,
        "cited": patent.cited,
        "claim": claims,
    }
    listed = "".join(
        f"<dt>{name}</dt>" + "".join(f'<dd class="{name}">{escape(str(value))}</dd>' for value in values)
        for name, values in facts.items()
        if values
    )
    return (
        f'<article><a href="/patent/{patent.number}">{patent.number}</a><h2>{escape(patent.title or "")}</h2>'
        f"<p>{escape(patent.abstract or '')}</p><dl>{listed}</dl></article>"
    )


def _page(title: str, content: str) -> str:
    return (
        f'<!doctype html><html lang="en"><head><title>{title} - Fictional Patent Office</title></head><body>'
        f"<header><h1>Fictional Patent Office (ZZ)</h1><p>All of it is made up.</p></header>{content}</body></html>"
    )
