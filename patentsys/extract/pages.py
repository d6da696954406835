"""Read one page or reply from a source."""

from pathlib import Path

from lxml import etree

from patentsys.errors import BadRecord, SourceError
from patentsys.extract import trees
from patentsys.extract.common import Link, Page, Rejection, read_common
from patentsys.extract.stylesheets import transform

__all__ = ["Link", "Page", "Rejection", "read_page", "read_tree"]


def read_page(
    body: bytes,
    layout: str | Path,
    *,
    encoding: str | None = None,
    descriptions: bool = False,
    number: str | None = None,
) -> Page:
    """Read HTML, XML or JSON with a stylesheet: one in xslt/ by its name, or a user's file.

    `encoding` is the one that the server named, if it did. `number` serves if a detail page states none.
    Raises SourceError for a page that is not of that layout: `blocked` if it turns us away, else `layout-changed`.
    """
    try:
        trees.check_size(body)
        return read_tree(trees.parse(trees.decode(body, encoding)), layout, descriptions=descriptions, number=number)
    except BadRecord as error:
        raise SourceError("layout-changed", f"The page cannot be read as {Path(layout).stem}: {error}") from None


def read_tree(tree: etree._Element, layout: str | Path, *, descriptions: bool, number: str | None = None) -> Page:
    result = transform(tree, layout, descriptions=descriptions)
    if result is not None and result.tag == "blocked":
        raise SourceError("blocked", f"A page that refuses access came instead: {(result.text or '')[:120]}")
    if result is None or result.tag != "page":
        raise BadRecord("it is not laid out as expected")
    return read_common(result, number)
