"""What is new: the last three whole years against the three before them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from patentsys.analysis.facet import Facet, Integers, Mask
from patentsys.analysis.values import Change, Trend, spoken
from patentsys.analysis.view import View
from patentsys.analysis.years import horizon

PERIOD = 3  # years
_MOSTLY = 0.7
_TERMS = 100  # unless a limit is asked for

_Found = tuple[int, int, int]  # a value, its count now and its count before
_Pick = Callable[[Facet, Mask, Mask], list[_Found]]


def risers(view: View) -> Trend:
    def pick(facet: Facet, recent: Mask, earlier: Mask) -> list[_Found]:
        now, before = facet.counts(recent), facet.counts(earlier)
        return _best(now - before, (now > before) & (before > 0), now, before, view.limit)

    return _compare(view, "risers", "Rising assignees", "assignee", pick, "The largest gains from {0} to {1}.")


def entrants(view: View) -> Trend:
    def pick(facet: Facet, recent: Mask, earlier: Mask) -> list[_Found]:
        years = view.landscape.years
        ever = facet.counts(view.all_years().mask & (years > 0) & (years < horizon(view).hidden_from - PERIOD))
        now = facet.counts(recent)
        return _best(now, (now > 0) & (ever == 0), now, ever, view.limit)

    return _compare(view, "entrants", "New entrants", "assignee", pick, "Counted in {1}, with nothing here before.")


def emerging_terms(view: View) -> Trend:
    def pick(facet: Facet, recent: Mask, earlier: Mask) -> list[_Found]:
        now, before = facet.counts(recent), facet.counts(earlier)
        sizes = [int(np.count_nonzero(facet.having(period))) or 1 for period in (recent, earlier)]
        score = _surprise(now, before, *sizes)
        # 3.84 is the 5% point of the likelihood ratio. A pair of words says more than either, so it wins a tie.
        rising = (now >= 3) & (now * sizes[1] > before * sizes[0]) & (score >= 3.84)
        found = _best(score + np.arange(len(score)) * 1e-12, rising, now, before, 10 * (view.limit or _TERMS))
        return _unrepeated(facet, found, recent, view.limit or _TERMS)

    method = "Words and word pairs whose share of titles rose most surely from {0} to {1}."
    return _compare(view, "terms", "Emerging terms", "term", pick, method)


def _compare(view: View, by: str, title: str, facet: str, pick: _Pick, method: str) -> Trend:
    view = view.all_years()  # a filter on years would cut the periods short
    whole, years = horizon(view).whole, view.landscape.years
    hidden = whole.stop
    starts = hidden - 2 * PERIOD, hidden - PERIOD
    periods = [f"{start}..{start + PERIOD - 1}" for start in starts]
    said = list(map(spoken, periods))
    earlier, recent = (view.mask & (years >= start) & (years < start + PERIOD) for start in starts)
    rows = []
    if not view.coverage.complete:
        note = "Not given while only a part is held, since its years show how it was picked. Fetch all to see this."
    elif starts[0] < whole.start or not earlier.any() or not recent.any():
        note = f"This compares {said[0]} with {said[1]}, and needs the whole of both."
    else:
        values = view.landscape.facet(facet)
        rows = [Change(values.labels[value], now, before) for value, now, before in pick(values, recent, earlier)]
        note = method.format(*said) if rows else f"None stands out between {said[0]} and {said[1]}."
    return view.trend(by, title, rows, [note], hidden_from=hidden, periods=periods)


def _best(score: np.ndarray, eligible: Mask, now: Integers, before: Integers, limit: int | None) -> list[_Found]:
    values = np.flatnonzero(eligible)
    best = values[np.argsort(-score[values], kind="stable")[:limit]]
    return list(zip(best.tolist(), now[best].tolist(), before[best].tolist(), strict=True))


def _surprise(now: Integers, before: Integers, size_now: int, size_before: int) -> np.ndarray:
    """The log-likelihood ratio of two rates against one."""
    rate = np.maximum(now + before, 1) / (size_now + size_before)
    parts = [
        count * np.log(np.maximum(count, 1) / (rate * size)) for count, size in ((now, size_now), (before, size_before))
    ]
    return np.asarray(2 * (parts[0] + parts[1]))


def _unrepeated(facet: Facet, found: list[_Found], recent: Mask, limit: int) -> list[_Found]:
    """Without a word that mostly stands in one of the pairs found, or a term of the same titles as a better one."""
    in_pairs: dict[str, int] = {}
    for value, now, _ in found:
        if " " in facet.labels[value]:
            for word in facet.labels[value].split():
                in_pairs[word] = max(now, in_pairs.get(word, 0))
    among = np.isin(facet.values, [value for value, *_ in found]) & recent[facet.units]
    units, values = facet.units[among], facet.values[among]
    kept: dict[_Found, set[int]] = {}
    for entry in found:
        if len(kept) < limit and in_pairs.get(facet.labels[entry[0]], 0) < _MOSTLY * entry[1]:
            own = set(units[values == entry[0]].tolist())
            if all(len(own & other) < _MOSTLY * max(len(own), len(other)) for other in kept.values()):
                kept[entry] = own
    return list(kept)
