"""A value as the text of one cell."""

from datetime import datetime, timedelta

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, list | tuple):
        return "; ".join(map(cell_text, value))
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, timedelta):
        return str(value).removesuffix(", 0:00:00")
    return str(value)


def spreadsheet_text(value: object) -> str:
    """For CSV, where a leading apostrophe is the only way to keep a spreadsheet from running text as a formula."""
    text = cell_text(value)
    return "'" + text if text.lstrip("'").startswith(FORMULA_STARTS) and isinstance(value, str | list | tuple) else text
