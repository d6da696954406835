"""Compile and run stylesheets, ours and users' alike, with no way out to files or the network."""

import re
import threading
from importlib.resources import files
from pathlib import Path
from typing import Any

from lxml import etree

from patentsys.errors import BadRecord, UsageError
from patentsys.extract.trees import plain_text

FOLDER = Path(str(files("patentsys.xslt")))
_BASE = "patentsys:/"  # every stylesheet seems to live here, so that shared/ means the same to all
_FUNCTIONS: dict[Any, Any] = {("urn:patentsys", "html-string"): lambda _context, html: plain_text(html)}


class _SharedTemplatesOnly(etree.Resolver):
    def resolve(self, system_url: str | None, public_id: str | None, context: Any) -> Any:
        for path in FOLDER.glob("shared/*.xsl"):
            if system_url == f"{_BASE}shared/{path.name}":
                return self.resolve_string(path.read_bytes(), context, base_url=system_url)
        # Returning nothing would hand the address to libxml2's own loader.
        raise PermissionError(f"it may import only the templates in shared/, not {system_url}".replace(_BASE, ""))


class _Compiled(threading.local):
    """Each thread has its own, since a compiled stylesheet keeps the errors of its last run."""

    def __init__(self) -> None:
        self.stylesheets: dict[str | Path, tuple[bytes | None, etree.XSLT]] = {}


_compiled = _Compiled()


def transform(tree: etree._Element, layout: str | Path, *, descriptions: bool = False) -> etree._Element | None:
    """The root of what the layout's stylesheet makes of the tree. Raises BadRecord if the run fails."""
    compiled = stylesheet(layout)
    try:
        return compiled(tree, descriptions="true()" if descriptions else "false()").getroot()
    except (etree.LxmlError, PermissionError, re.error, TypeError, ValueError) as error:  # some come from functions
        raise BadRecord(f"the stylesheet stopped: {error}") from None


def stylesheet(layout: str | Path) -> etree.XSLT:
    """One of ours by its name, or a user's by its path. A user's is compiled again when it has been edited."""
    try:
        source = None if layout in LAYOUTS else Path(layout).read_bytes()
        known = _compiled.stylesheets.get(layout)
        if known is None or known[0] != source:
            compiled = _compile((FOLDER / f"{layout}.xsl").read_bytes() if source is None else source)
            known = _compiled.stylesheets[layout] = (source, compiled)
    except (OSError, etree.LxmlError) as error:
        raise UsageError(f"The stylesheet {layout} cannot be used: {error}") from None
    return known[1]


def _compile(source: bytes) -> etree.XSLT:
    parser = etree.XMLParser(resolve_entities="internal", no_network=True)
    parser.resolvers.add(_SharedTemplatesOnly())
    return etree.XSLT(
        etree.fromstring(source, parser, base_url=_BASE + "layout.xsl"),
        access_control=etree.XSLTAccessControl.DENY_ALL,
        extensions=_FUNCTIONS,
    )


LAYOUTS = frozenset(path.stem for path in FOLDER.glob("*.xsl"))
