"""The TOML file that defines a form site. docs/form-sites.md describes it."""

import difflib
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, get_args

from patentsys.errors import BadRecord, UsageError
from patentsys.query.tree import DateField, TextField
from patentsys.records import parse_number

PLACE = re.compile(r"\{(\w*)\}")
_NUMBER = ("number", "office", "serial", "kind")
# Each template, with the places that it may have.
_TEMPLATES = {
    "pages.document": _NUMBER,
    **{f"syntax.{field}": ("words",) for field in ("text", "phrase", "word", *get_args(TextField))},
    **{f"syntax.{field}": ("code",) for field in ("cpc", "ipc", "office")},
    **{f"syntax.{field}": ("start", "end") for field in get_args(DateField)},
    "syntax.number": _NUMBER,
    "syntax.cites": _NUMBER,
    "syntax.near": ("left", "right", "distance", "between"),
    "syntax.date": ("year", "month", "day", "mm", "dd"),
}
_REQUIRED = ("url", "form.page", "form.query", "pages.list")


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _is_values(value: Any) -> bool:
    return isinstance(value, dict) and all(_is_text(one) or _is_texts(one) for one in value.values())


def _is_number(value: Any) -> bool:
    try:
        return bool(_is_text(value) and parse_number(value))
    except BadRecord:
        return False


def _matches(pattern: str) -> Callable[[Any], bool]:
    return lambda value: _is_text(value) and bool(re.fullmatch(pattern, value))


def _all_match(pattern: str) -> Callable[[Any], bool]:
    return lambda value: _is_texts(value) and all(map(_matches(pattern), value))


_HOST = r"(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?"
_TEXT = (_is_text, "text in quotes")
_VALUES = (_is_values, 'a table of texts, such as { sort = "date" }')
_SWITCH = (lambda value: isinstance(value, bool), "true or false")
_KEYS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "url": (_matches(rf"https?://{_HOST}(/\S*)?"), "an address that begins with http:// or https://"),
    "rate": (lambda value: type(value) in (int, float) and value > 0, "a number of requests a second above 0"),
    "hosts": (_all_match(_HOST), 'a list of host names, such as ["images.example.org"]'),
    "offices": (lambda value: value and _all_match("[A-Z]{2}")(value), 'a list of office codes, such as ["US"]'),
    "cap": (lambda value: type(value) is int and value > 0, "a whole number above 0"),
    "known_document": (_is_number, "a publication number"),
    **dict.fromkeys(("form.page", "form.query", "form.name", "pages.list", "pages.detail"), _TEXT),
    **dict.fromkeys(("form.values", "form.by_date", "form.by_relevance"), _VALUES),
    **dict.fromkeys(("pages.follow", "syntax.plurals"), _SWITCH),
    **dict.fromkeys(("syntax.and", "syntax.or", "syntax.not", "syntax.wildcard", *_TEMPLATES), _TEXT),
}


@dataclass(frozen=True)
class SiteFile:
    path: Path
    values: Mapping[str, Any]  # by dotted key, such as "form.page"
    list_layout: str | Path
    detail_layout: str | Path | None


def read_site_file(path: Path) -> SiteFile:
    """Raises UsageError, naming the file and the key."""
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"{path} cannot be read as TOML in UTF-8: {error}") from None
    values: dict[str, Any] = {}
    for name, value in document.items():
        is_table = name in ("form", "pages", "syntax") and isinstance(value, dict)
        values |= {f"{name}.{key}": inner for key, inner in value.items()} if is_table else {name: value}
    try:
        _check(values)
        detail = _layout(path, values["pages.detail"]) if "pages.detail" in values else None
        return SiteFile(path, values, _layout(path, values["pages.list"]), detail)
    except ValueError as error:
        raise UsageError(f"{path}: {error}.") from None


def fill(template: str, **places: object) -> str:
    """One pass, so that braces in what is put in stay text."""
    return PLACE.sub(lambda found: str(places[found[1]]), template)


def _check(values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        if key not in _KEYS:
            misplaced = [known for known in _KEYS if known.rpartition(".")[2] == key.rpartition(".")[2]]
            similar = misplaced or difflib.get_close_matches(key, _KEYS, 1)
            raise ValueError(f"there is no key '{key}'" + (f"; perhaps '{similar[0]}' is meant" if similar else ""))
        is_valid, wanted = _KEYS[key]
        if not is_valid(value):
            raise ValueError(f"'{key}' must be {wanted}")
        if key in _TEMPLATES:
            _check_places(key, set(PLACE.findall(value)))
    for key in _REQUIRED:
        if key not in values:
            raise ValueError(f"'{key}' is missing")
    for key in ("pages.follow", "pages.document"):
        if values.get(key) and "pages.detail" not in values:
            raise ValueError(f"'{key}' needs 'pages.detail', the stylesheet for a document's page")


def _check_places(key: str, found: set[str]) -> None:
    allowed = _TEMPLATES[key]
    needed = {"start", "end", "left", "right", "year"}.intersection(allowed)
    if not found or found - set(allowed) or needed - found:
        raise ValueError(f"'{key}' must be written with {', '.join(f'{{{place}}}' for place in allowed)}")


def _layout(site: Path, name: str) -> str | Path:
    """A stylesheet beside the site's file, or one of ours by its name."""
    if name.endswith((".xsl", ".xslt")):
        if (site.parent / name).is_file():
            return site.parent / name
        raise ValueError(f"there is no stylesheet {site.parent / name}")
    if re.fullmatch(r"[\w-]+", name) and files("patentsys.xslt").joinpath(f"{name}.xsl").is_file():
        return name
    raise ValueError(f"'{name}' is not a stylesheet that comes with patentsys; name a file of your own with its .xsl")
