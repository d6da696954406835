"""Settings: `config.toml` in the home folder, overridden by the environment."""

from __future__ import annotations

import math
import os
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from patentsys.errors import UsageError


@dataclass(frozen=True)
class Service:
    """What the user has set for one source, or for DBpedia. None leaves the source's own default."""

    url: str | None = None
    rate: float | None = None  # requests a second
    key: str | None = field(default=None, repr=False)
    secret: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Settings:
    home: Path
    offline: bool = False
    demo: bool = False
    descriptions: bool = False
    model: str | None = None  # a folder that holds the embedding model
    archive: bool = True  # off for probes, whose pages must not enter the library at a rebuild
    services: dict[str, Service] = field(default_factory=dict)

    def service(self, name: str) -> Service:
        return self.services.get(name.replace("-", "_"), Service())

    @classmethod
    def load(cls, home: str | os.PathLike[str] | None = None, *, offline: bool = False, demo: bool = False) -> Settings:
        folder = Path(home or os.environ.get("PATENTSYS_HOME") or _default_home()).expanduser().absolute()
        if demo:
            # A library of its own and none of the user's services, so that fiction and fact never meet.
            return cls(folder / "demo", offline, demo, services={"dbpedia": Service(url="off")})
        file = folder / "config.toml"
        config = _read(file)
        tables = {name.replace("-", "_"): table for name, table in config.items() if isinstance(table, dict)}
        plain = {name: value for name, value in config.items() if not isinstance(value, dict)}
        for name, value in plain.items():
            if type(value) is not {"descriptions": bool, "model": str}.get(name):
                raise UsageError(
                    f"{file}: cannot use '{name}'. The settings are descriptions = true or false, "
                    'model = "FOLDER", and a table for each source, such as [uspto].'
                )
        for variable, value in os.environ.items():
            name, _, option = variable.removeprefix("PATENTSYS_").lower().rpartition("_")
            if variable.startswith("PATENTSYS_") and name and option in _OPTIONS and value:
                tables.setdefault(name, {})[option] = value
        return cls(folder, offline, demo, services={n: _service(n, t) for n, t in tables.items()}, **plain)


_OPTIONS = [option.name for option in fields(Service)]


def _default_home() -> str:
    import platformdirs

    return platformdirs.user_data_dir("patentsys", appauthor=False)


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except NotADirectoryError:
        raise UsageError(f"The home {file.parent} is a file, not a folder.") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{file} is not TOML in UTF-8: {error}") from None


def _service(name: str, table: dict[str, Any]) -> Service:
    if unknown := table.keys() - _OPTIONS:
        raise UsageError(f"[{name}] in config.toml has no setting '{min(unknown)}'. It takes {', '.join(_OPTIONS)}.")
    url, rate, key, secret = (str(table[option]).strip() if option in table else None for option in _OPTIONS)
    try:
        pace = None if rate is None else float(rate)
    except ValueError:
        pace = math.nan
    if pace is not None and not pace > 0:
        raise UsageError(f"The rate for {name} must be a number of requests a second above 0, not '{rate}'.")
    if url not in (None, "off") and not is_web_address(str(url)):
        raise UsageError(f"The URL for {name} must begin with http:// or https:// and name a host.")
    return Service(url, pace, key, secret)


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
