"""Who files with whom, and what is cited most."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from itertools import combinations, groupby
from operator import itemgetter

import numpy as np

from patentsys.analysis.facet import distinct
from patentsys.analysis.values import Cited, Link, Row, Trend
from patentsys.analysis.view import View


def co_assignees(view: View) -> Trend:
    """With a limit, the strongest links that stay within that many assignees."""
    assignees = view.landscape.facet("assignee")
    joint = (view.mask & (np.bincount(assignees.units, minlength=len(view.mask)) > 1))[assignees.units]
    # Older US applications name their inventors as applicants, which makes no partnership.
    inventors = view.landscape.facet("inventor")
    people = [value for value in distinct(assignees.values[joint]).tolist() if inventors.find(assignees.labels[value])]
    joint &= ~np.isin(assignees.values, people)
    owned = zip(assignees.units[joint].tolist(), assignees.values[joint].tolist(), strict=True)
    shared = Counter(
        pair for _, owners in groupby(owned, itemgetter(0)) for pair in combinations([o for _, o in owners], 2)
    )
    strongest = sorted(shared, key=lambda pair: (-shared[pair], pair))
    nodes: set[int] = set()
    for pair in strongest:
        if view.limit and len(nodes) + sum(end not in nodes for end in pair) > view.limit:
            break
        nodes.update(pair)
    counts, labels = assignees.counts(view.mask), assignees.labels
    rows = [Row(labels[node], int(counts[node])) for node in sorted(nodes, key=lambda node: (-counts[node], node))]
    links = [Link(labels[one], labels[two], shared[one, two]) for one, two in strongest if {one, two} <= nodes]
    note = f"The {len(links):,} strongest of {len(shared):,} pairs that share {view.unit}."
    notes = ["No two assignees share any."] if not shared else [note] * (len(links) < len(shared))
    notes += ["Applicants who are also inventors here are left out."] * bool(people)
    return view.trend("network", "Co-assignees", rows, notes, links=links)


def most_cited(view: View) -> Trend:
    note = f"Citing {view.unit} anywhere in the library are counted, each once. An office would know of more."
    return _influential(view, "citations", f"Most cited {view.unit}", note)


def by_pagerank(view: View) -> Trend:
    note = f"By the citations among the matching {view.unit}: one from a much cited one weighs more. The average is 1."
    return _influential(view, "pagerank", f"Most influential {view.unit}, by PageRank", note)


def citation_network(view: View, ranked: Trend) -> Trend:
    """All citations among the selected units, with every unit that makes or receives one."""
    landscape, numbers = view.landscape, view.landscape.facet("number")
    number_of = dict(zip(numbers.units.tolist(), (numbers.labels[value] for value in numbers.values), strict=True))
    ends = np.array(landscape.cites).T
    pairs = ends[view.mask[ends].all(axis=1)].tolist()
    nodes = sorted({(number_of[unit], int(landscape.citations[unit])) for pair in pairs for unit in pair})
    links = sorted((number_of[citing], number_of[cited]) for citing, cited in pairs)
    return replace(ranked, rows=[Row(*node) for node in nodes], links=[Link(*link, 1) for link in links])


def _influential(view: View, by: str, title: str, note: str) -> Trend:
    landscape, numbers = view.landscape, view.landscape.facet("number")
    ranks = landscape.pageranks
    cited = landscape.citations if by == "citations" else np.bincount(landscape.cites[1], minlength=len(view.mask))
    shown = np.flatnonzero((view.mask & (cited > 0))[numbers.units])
    units, values = numbers.units[shown], numbers.values[shown]
    score = (cited if by == "citations" else ranks.round(6))[units]
    best = np.lexsort((values, -score))[: view.limit]
    rows = [
        Cited(
            numbers.labels[value],
            int(landscape.citations[unit]),
            landscape.titles[value] or None,
            round(float(ranks[unit]), 4),
        )
        for unit, value in zip(units[best].tolist(), values[best].tolist(), strict=True)
    ]
    none = "None of them is cited by another " + ("in the library." if by == "citations" else "of them.")
    return view.trend(by, title, rows, [note if rows else none])
