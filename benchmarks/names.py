"""Pairwise precision and recall of assignee grouping on the labelled files of ../shared: python benchmarks/names.py"""

import csv
from collections import Counter
from math import comb
from pathlib import Path

from patentsys.analysis.grouping import group, spelling

LABELS = Path(__file__).resolve().parents[2] / "shared/patents/labels"
FILES = ["assignees-air-umass.tsv", "assignees-nber-subset.tsv"]


def labelled(path):
    with path.open(encoding="utf-8", newline="") as file:
        return {row["raw_name"]: row["organisation_id"] for row in csv.DictReader(file, delimiter="\t")}


def grouped(raws):
    placed = group([spelling(raw, 1) for raw in raws], {})
    return {raw: place.name or raw for raw, place in placed.items()}


def without_suffixes(raws):
    """The baseline: case, punctuation and the commonest legal forms."""
    forms = {"inc", "corp", "corporation", "co", "company", "ltd", "limited", "llc", "gmbh", "ag", "sa"}
    words = {raw: "".join(c if c.isalnum() else " " for c in raw.lower().replace(".", "")).split() for raw in raws}
    return {raw: " ".join(word for word in its if word not in forms) for raw, its in words.items()}


def precision_and_recall(found, truth):
    def pairs(keys):
        return sum(comb(size, 2) for size in Counter(keys).values())

    right = pairs((found[raw], truth[raw]) for raw in truth)
    return right / pairs(found.values()), right / pairs(truth.values())


def main():
    print(f"{'file':28}{'names':>7}  {'method':18}{'precision':>10}{'recall':>8}")
    for name in FILES:
        truth = labelled(LABELS / name)
        for label, method in {"patentsys": grouped, "suffixes stripped": without_suffixes}.items():
            precision, recall = precision_and_recall(method(truth), truth)
            print(f"{name:28}{len(truth):>7,}  {label:18}{precision:>10.3f}{recall:>8.3f}")


if __name__ == "__main__":
    main()
