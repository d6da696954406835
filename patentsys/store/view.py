"""The index at one moment, and all that can be asked of it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import tantivy

from patentsys.errors import PatentsysError, QueryError
from patentsys.store.translate import among

_REMEMBERED = 50_000


class Entry(NamedTuple):
    gist: bytes
    digest: int


class View:
    def __init__(self, searcher: tantivy.Searcher, seq: int, discard: Callable[[], None]) -> None:
        self.searcher = searcher
        self.seq = seq  # the last change in it
        self.size = searcher.num_docs
        self._discard = discard
        self._frequencies: dict[str, int] = {}
        self._addresses: dict[int, tantivy.DocAddress] = {}  # of recent hits, whose entries are asked for next

    def count(self, query: tantivy.Query) -> int:
        with self._explained():
            return int(self.searcher.search(query, 1, order_by_field="id").count)  # type: ignore[attr-defined]

    def ids(self, query: tantivy.Query) -> list[int]:
        return [id for id, _ in self._hits(query, self.count(query), "id")]

    def newest(self, query: tantivy.Query, limit: int) -> list[int]:
        return [recency & 0xFFFFFFFF for recency, _ in self._hits(query, limit, "recency")]

    def best(self, query: tantivy.Query, limit: int) -> dict[int, float]:
        """The ids with the highest scores, in that order."""
        hits = self._hits(query, limit)
        addresses = [address for _, address in hits]
        ids = self._values("id", addresses)
        if len(self._addresses) > _REMEMBERED:
            self._addresses = {}
        self._addresses.update(zip(ids, addresses, strict=True))
        return dict(zip(ids, [score for score, _ in hits], strict=True))

    def entries(self, ids: Collection[int]) -> dict[int, Entry]:
        """Those of the ids that it holds, by rising id."""
        known = self._addresses
        places = {id: known[id] for id in ids if id in known}
        if unknown := [id for id in ids if id not in places]:
            found = [address for _, address in self._hits(among(unknown), len(unknown))]
            places.update(zip(self._values("id", found), found, strict=True))
        held = sorted(places)
        addresses = [places[id] for id in held]
        with self._explained():
            gists = [self.searcher.doc(address).get_first("gist") or b"" for address in addresses]
        return dict(zip(held, map(Entry, gists, self._values("digest", addresses)), strict=True))

    def frequencies(self, stems: Iterable[str]) -> list[int]:
        """In how many documents each stem stands."""
        known, ask = self._frequencies, self.searcher.doc_freq
        with self._explained():
            return [known.get(stem) or known.setdefault(stem, ask("stems", stem)) for stem in stems]

    def _hits(self, query: tantivy.Query, limit: int, order: str | None = None) -> list[tuple[Any, tantivy.DocAddress]]:
        limit = min(limit, self.size)
        with self._explained():
            return self.searcher.search(query, limit, False, order).hits if limit else []

    def _values(self, field: str, addresses: list[tantivy.DocAddress]) -> list[Any]:
        with self._explained():
            return self.searcher.fast_field_values(field, addresses)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:  # a panic in Rust is no Exception
            if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
                raise
            if "max expansions" in str(error):
                raise QueryError(
                    "A * in a phrase or beside NEAR stands for too many words. Give more letters before it."
                ) from None
            if "regex" in str(error).lower():
                raise QueryError("A word with * is too long to search for.") from None
            self._discard()
            raise PatentsysError(f"The index is damaged ({error}). The next command rebuilds it.") from error
