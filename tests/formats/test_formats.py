"""A library stored by any release opens whole."""

import json
import tarfile
from pathlib import Path

import pytest

from patentsys.store.database import MIGRATIONS, Store

FORMATS = sorted({int(script.name[:3]) for script in MIGRATIONS.glob("*.sql")})


def keeps(now, then):
    if isinstance(then, dict):
        return all(key in now and keeps(now[key], value) for key, value in then.items())
    return len(now) == len(then) and all(map(keeps, now, then)) if isinstance(then, list) else now == then


def schema(home):
    with Store(home).read() as db:
        return db.execute("SELECT sql FROM duckdb_tables() UNION SELECT sql FROM duckdb_views() ORDER BY 1").fetchall()


@pytest.mark.parametrize("format", FORMATS)
def test_a_library_of_each_format_opens_whole(format, cli, home, tmp_path):
    with tarfile.open(Path(__file__).with_name(f"format-{format}.tar.xz")) as kept:
        kept.extractall(home, filter="data")
    for question, answer in json.loads((home / "answers.json").read_text()):
        now = cli(*question, "--demo", "--offline", "--format", "json").json
        assert keeps(now, answer), question
    # This fails if a released script was edited, where a new one was needed.
    assert schema(home / "demo") == schema(tmp_path / "new")
