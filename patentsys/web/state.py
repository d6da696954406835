"""All that a page shows, as its URL holds it."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Self
from urllib.parse import urlencode

from flask import request

from patentsys.analysis.selection import FACETS, Selection, Where
from patentsys.errors import UsageError


@dataclass(frozen=True)
class State:
    selection: Selection = field(default_factory=Selection)
    versus: tuple[str, ...] = ()  # further queries on the chart of years
    page: int = 1

    @classmethod
    def requested(cls) -> Self:
        args: Any = request.args
        page = args.get("page", "1")
        if not (page.isdecimal() and len(page) < 7 and int(page) > 0):
            raise UsageError(f"'{page}' is not a page number.")
        selection = Selection(
            text=args.get("q", "").strip() or None,
            count=args.get("count", "families"),
            date=args.get("date", "priority"),
            filters=tuple((name, value) for name, value in args.items(multi=True) if name in FACETS),
            expand=args.get("expand") != "no",
            without=tuple(args.getlist("without")),
        )
        versus = dict.fromkeys(text.strip() for text in args.getlist("versus"))
        return cls(selection, tuple(filter(None, versus)), int(page))

    def but(self, **changes: Any) -> Self:
        """With fields of its own or of the selection changed. Any change but of the page returns to the first."""
        chosen = {part.name: changes.pop(part.name) for part in fields(Selection) if part.name in changes}
        return replace(self, **{"selection": replace(self.selection, **chosen), "page": 1, **changes})

    def clicked(self, filters: Where) -> Self:
        return self.but(selection=self.selection.clicked(filters))

    def drilled(self, code: str) -> Self:
        """Within this class in place of those above and below it. With no code, within none."""
        filters = self.selection.filters
        kept = [(f, v) for f, v in filters if f != "cpc" or not (v.startswith(code) or code.startswith(v))]
        return self.but(filters=(*kept, *[("cpc", code)] * bool(code)))

    def pairs(self) -> list[tuple[str, str]]:
        """The parameters that differ from their defaults."""
        chosen = self.selection
        pairs = [
            ("q", chosen.text),
            ("expand", None if chosen.expand else "no"),
            *(("without", term) for term in chosen.without),
            *(("versus", text) for text in self.versus),
            *chosen.filters,
            ("count", None if chosen.count == "families" else chosen.count),
            ("date", None if chosen.date == "priority" else chosen.date),
            ("page", None if self.page == 1 else str(self.page)),
        ]
        return [(name, value) for name, value in pairs if value]

    def url(self, path: str | None = None, **more: str) -> str:
        """On the page being shown, unless another is named."""
        query = urlencode([*self.pairs(), *more.items()])
        return (path or request.path) + (query and "?" + query)
