"""The long statements, which stand in files beside this one."""

from pathlib import Path

# The documents that have changed, or gone, since the change $1.
CHANGED = "id IN (SELECT id FROM patents WHERE seq > $1 UNION ALL SELECT id FROM tombstones WHERE seq > $1)"


def statement(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8")
