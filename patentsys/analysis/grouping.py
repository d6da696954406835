"""Which spellings are one assignee. The result depends on the set of spellings alone, never on their order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple
from zlib import crc32

import numpy as np
from rapidfuzz.fuzz import ratio

from patentsys.analysis.spelling import assignee_key, misspelt, slips_allowed, untagged
from patentsys.query.words import split_words

_LONGEST = 300  # beyond this a cell holds many names, or none


class Spelling(NamedTuple):
    raw: str
    documents: int
    key: str
    blocks: list[int]  # two spellings are compared only if they share one


class Placed(NamedTuple):
    cluster: str  # the spellings that the rules join, named by their least key
    name: str | None  # after the user's choices; None for a placeholder


def spelling(raw: str, documents: int) -> Spelling:
    key, organisation = assignee_key(raw)
    return Spelling(raw, documents, key, _blocks(key, organisation))


def group(spellings: Sequence[Spelling], choices: Mapping[str, str]) -> dict[str, Placed]:
    """`choices` gives the name that the user has put a spelling under."""
    clusters = _clusters(spellings)
    members = defaultdict(list)
    for one in spellings:
        members[clusters[one.key]].append(one)
    return {
        one.raw: Placed(cluster, name)
        for cluster, together in members.items()
        for one, name in zip(together, _names(together, choices), strict=True)
    }


def usual(spellings: Iterable[tuple[str, int]]) -> str:
    """The spelling on the most documents. Of equals, one with no country tag that is not all in capitals."""
    return min(spellings, key=lambda one: (-one[1], untagged(one[0]) != one[0], one[0].isupper(), one[0]))[0]


def _names(together: list[Spelling], choices: Mapping[str, str]) -> list[str | None]:
    if not together[0].key:
        return [choices.get(one.raw) for one in together]
    chosen = sorted(one.raw for one in together if one.raw in choices)
    if not chosen:
        return [untagged(usual(one[:2] for one in together))] * len(together)
    # A spelling that arrives after a choice goes where the most similar one was put.
    return [choices.get(one.raw) or choices[_nearest(one.raw, chosen)] for one in together]


def _nearest(raw: str, others: list[str]) -> str:
    return max(others, key=lambda other: ratio(raw, other, processor=lambda name: "".join(split_words(untagged(name)))))


def _blocks(key: str, organisation: bool) -> list[int]:
    """The key without its spaces, and that without each letter, or word, that may be a slip."""
    closed, words = key.replace(" ", "").encode(), key.split()
    blocks, start = {crc32(closed)}, 0
    for place, word in enumerate(words if organisation and key.isascii() and len(key) < _LONGEST else ()):
        end, slips = start + len(word), slips_allowed(words, place)
        if slips:
            blocks.update(crc32(closed[:at] + closed[at + 1 :]) for at in range(start + 1, end))
        if slips > 1:
            blocks.add(crc32(closed[: start + 1] + b"*" + closed[end:]))
        start = end
    return sorted(blocks)


def _clusters(spellings: Sequence[Spelling]) -> dict[str, str]:
    parents = {one.key: one.key for one in spellings}

    def root(key: str) -> str:
        while parents[key] != key:
            parents[key] = parents[parents[key]]
            key = parents[key]
        return key

    for key, other in _candidates(spellings):
        if _closed_up(key, other) or misspelt(key, other):
            first, second = sorted((root(key), root(other)))
            parents[second] = first
    return {key: root(key) for key in parents}


def _closed_up(key: str, other: str) -> bool:
    """Whether only the spaces differ. In a short name, such as LI AN and LIAN, they matter."""
    return key.replace(" ", "") == other.replace(" ", "") and len(key.replace(" ", "")) >= 7


def _candidates(spellings: Sequence[Spelling]) -> Iterator[tuple[str, str]]:
    blocks = np.fromiter((block for one in spellings for block in one.blocks), np.uint32)
    owners = np.repeat(np.arange(len(spellings)), [len(one.blocks) for one in spellings])
    order = np.argsort(blocks)
    blocks, owners = blocks[order], owners[order]
    starts = np.flatnonzero(np.diff(blocks.astype(np.int64), prepend=-1, append=-1))
    shared = np.flatnonzero(np.diff(starts) > 1)
    seen = set()
    for start, end in zip(starts[shared].tolist(), starts[shared + 1].tolist(), strict=True):
        keys = frozenset(spellings[owner].key for owner in owners[start:end].tolist())
        if len(keys) > 1 and keys not in seen:
            seen.add(keys)
            yield from combinations(keys, 2)
