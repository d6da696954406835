"""Writes a Parquet file of any number of made-up patents, recombined from the real ones in ../shared.

Each has a real document as its model, which gives it a field, classes and title words. Its abstract mixes that
document's sentences with those of its neighbours in the classification, so that topics stay as dense as real ones.
"""

import datetime as dt
import random
import re
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import orjson

CORPUS = Path(__file__).resolve().parents[2] / "shared/patents/corpus/patents-*.parquet"
FIRST_DAY, DAYS = dt.date(1996, 1, 1), 30 * 365
FORMS = ["Inc.", "Corporation", "Co., Ltd.", "GmbH", "LLC", "Limited", "S.A.", "AG"]
TRADES = ["Systems", "Technologies", "Industries", "Electronics", "Medical", "Energy", "Labs", "Motors", "Chemical"]
OFFICES = ["US"] * 5 + ["EP", "EP", "CN", "CN", "DE"]


def write_parquet(path, count, seed=0):
    with TemporaryDirectory(dir=path.parent) as folder:
        lines = Path(folder, "patents.jsonl")
        with lines.open("wb") as file:
            file.writelines(orjson.dumps(patent) + b"\n" for patent in patents(count, seed))
        duckdb.read_json(str(lines)).write_parquet(str(path), compression="zstd")


def patents(count, seed=0):
    dice = random.Random(seed)
    models = duckdb.execute(
        """SELECT coalesce(title, left(abstract, 60)), abstract, cpc[:6] FROM read_parquet(?)
           WHERE len(cpc) > 0 ORDER BY cpc[1], number""",
        [str(CORPUS)],
    ).fetchall()
    sentences = [re.split(r"(?<=\.) +", abstract) for _, abstract, _ in models]
    companies, people = names(dice, count // 6)
    sizes = list(accumulate(1 / (rank + 5) for rank in range(len(companies))))  # a few giants and a long tail
    numbers, family = [], None
    for serial in range(count):
        published = FIRST_DAY + dt.timedelta(days=int(DAYS * (serial / count) ** 0.6))
        if not family or dice.random() < 0.6:
            model = dice.randrange(len(models))
            near = [sentences[(model + dice.randint(-20, 20)) % len(models)] for _ in range(2)]
            own = dice.sample(sentences[model], (len(sentences[model]) + 1) // 2)
            family = {
                "title": models[model][0],
                "abstract": " ".join(own + [dice.choice(other) for other in near]),
                "priority": published - dt.timedelta(days=dice.randint(550, 1400)),
                "assignees": dice.choices(companies, cum_weights=sizes, k=1 + (dice.random() < 0.06)),
                "inventors": dice.choices(people, k=dice.randint(1, 4)),
                "cpc": models[model][2],
                "family": f"docdb:{seed}{serial:08}",
            }
        office = dice.choice(OFFICES)
        cited = [numbers[int(serial * dice.random() ** 0.7)] for _ in range(dice.randint(0, 10) if serial else 0)]
        numbers.append(f"{office}{5_000_000 + seed * 2_000_000 + serial}{dice.choice(['A1', 'B1'])}")
        yield family | {
            "number": numbers[-1],
            "published": published,
            "filed": family["priority"] + dt.timedelta(days=dice.randint(0, 365)),
            "assignees": [respelled(dice, name) for name in family["assignees"]],
            "cited": cited,
        }


def names(dice, count):
    """The real companies first, then companies and people made from real surnames."""

    def column(name):
        listed = f"SELECT unnest({name}) AS name FROM read_parquet(?)"
        rows = duckdb.execute(f"SELECT name FROM ({listed}) GROUP BY name ORDER BY count(*) DESC, name", [str(CORPUS)])
        return [value for (value,) in rows.fetchall()]

    words = sorted({word.title() for name in column("inventors") for word in re.findall(r"[A-Za-z]{3,}", name)})
    made = [f"{' '.join(dice.sample(words, 2))} {dice.choice(TRADES)} {dice.choice(FORMS)}" for _ in range(count)]
    return (column("assignees") + made)[:count], [" ".join(dice.sample(words, 2)) for _ in range(count * 3)]


def respelled(dice, name):
    return re.sub(r"[.,]", "", name).upper() + dice.choice(["", " [US]", " [JP]"]) if dice.random() < 0.2 else name
