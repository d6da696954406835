"""Which sources there are, and which are used when none is named. Listing them loads none of them."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from patentsys.errors import SourceError, UsageError
from patentsys.query.tree import Node
from patentsys.reporting import Reporter
from patentsys.settings import Settings
from patentsys.sources.narrowing import describe, narrow
from patentsys.sources.protocol import Source

_SHIPPED_SITES = Path(__file__).with_name("sites")  # whether they allow programs is unknown, so off until named
_DEMO_SITE = Path(__file__).parents[1] / "demo" / "demo.toml"
_NOT_SEARCHED = {
    "google": "Google Patents bars programs from searching. It serves `show` and citations, by number.",
    "odp": "odp gives only weekly files: see `watch add --feed`.",
}


def searchable(settings: Settings) -> list[str]:
    return list(_sites(settings)) if settings.demo else ["uspto", "epo", *_sites(settings)]


def for_search(settings: Settings, named: Iterable[str] = ()) -> list[str]:
    """The sources that the user named, checked, or else the default ones."""
    return _checked(settings, named, searchable(settings)) or _defaults(settings)


def for_documents(settings: Settings, named: Iterable[str] = ()) -> list[str]:
    """The sources to ask for a document by its number, in order."""
    google = [] if settings.demo else ["google"]
    chosen = _checked(settings, named, searchable(settings) + google)
    return chosen or _defaults(settings) + [name for name in google if not _is_off(settings, name)]


def open_source(name: str, settings: Settings, reporter: Reporter) -> Source:
    """Makes no request. The caller closes it."""
    if site := _sites(settings).get(name):
        from patentsys.sources.forms import FormSite

        return FormSite(site, settings, reporter)
    from patentsys.sources.epo import Epo
    from patentsys.sources.google import Google
    from patentsys.sources.uspto import Uspto

    offices: dict[str, type[Uspto | Epo | Google]] = {"uspto": Uspto, "epo": Epo, "google": Google}
    return offices[name](settings, reporter)


def translations(settings: Settings, tree: Node) -> dict[str, str]:
    """What each source would be sent, or why it would be sent nothing."""
    texts = {}
    for name in searchable(settings):
        if not _is_off(settings, name):
            with closing(open_source(name, settings, Reporter())) as source:
                texts[name] = _translation(source, tree)
    return texts


def _translation(source: Source, tree: Node) -> str:
    try:
        narrowed = narrow(tree, source)
        if narrowed.sent is None:
            return f"Not sent: {source.name} holds nothing that can match {describe(tree)}."
        return source.translate(narrowed.sent)
    except SourceError as error:
        return f"Not sent: {error}"


def _sites(settings: Settings) -> dict[str, Path]:
    if settings.demo:
        return {_DEMO_SITE.stem: _DEMO_SITE}
    files = [*sorted(_SHIPPED_SITES.glob("*.toml")), *sorted((settings.home / "sites").glob("[!.]*.toml"))]
    for file in files:
        if file.stem in ("uspto", "epo", *_NOT_SEARCHED):
            raise UsageError(f"{file} has the name of a built-in source. Rename it.")
    return {file.stem: file for file in files}


def _defaults(settings: Settings) -> list[str]:
    shipped = {name for name, file in _sites(settings).items() if file.parent == _SHIPPED_SITES}
    waiting = shipped if settings.service("epo").key else shipped | {"epo"}
    return [name for name in searchable(settings) if name not in waiting and not _is_off(settings, name)]


def _checked(settings: Settings, named: Iterable[str], known: list[str]) -> list[str]:
    spelled = {name.lower(): name for name in known}
    names = list(dict.fromkeys(spelled.get(name.lower(), name) for name in named))
    for name in names:
        if name not in known:
            reason = _NOT_SEARCHED.get(name.lower(), f"There is no source '{name}'.")
            raise UsageError(f"{reason} The sources are {', '.join(known)}.")
        if _is_off(settings, name):
            raise UsageError(f"The source {name} cannot be used: its URL is set to 'off'.")
    return names


def _is_off(settings: Settings, name: str) -> bool:
    return settings.service(name).url == "off"
