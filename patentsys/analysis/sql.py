"""The long statements, which stand in files beside this one."""

from pathlib import Path


def statement(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8")
