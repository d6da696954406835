"""Filling in a search form as a browser would."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import urlencode, urljoin

from lxml import etree
from urllib3 import encode_multipart_formdata

from patentsys.crawl.reply import charset
from patentsys.errors import BadRecord, SourceError
from patentsys.extract import trees
from patentsys.extract.text import is_encoding

Values = Mapping[str, str | list[str]]  # an empty list clears a field, as for a checkbox
_CONTENT_TYPE = "string(//meta[@http-equiv]/@content[contains(., 'charset')])"


@dataclass(frozen=True)
class Form:
    method: str
    action: str
    fields: tuple[tuple[str, str], ...]  # what it sends if nothing is typed
    multipart: bool
    encoding: str

    def fill(self, values: Values) -> tuple[str, bytes | None, dict[str, str]]:
        """The address, body and headers that submit it."""
        pairs = [(name, value) for name, value in self.fields if name not in values]
        pairs += [
            (name, one) for name, value in values.items() for one in ([value] if isinstance(value, str) else value)
        ]
        try:
            encoded = [(name, value.encode(self.encoding)) for name, value in pairs]
        except UnicodeEncodeError as error:
            wrong = error.object[error.start : error.end]
            raise SourceError(
                "bad-query", f"The site's form takes only {self.encoding}, which lacks '{wrong}'."
            ) from None
        if self.method == "GET":
            return f"{self.action.partition('?')[0]}?{urlencode(encoded)}", None, {}
        if self.multipart:
            body, content_type = encode_multipart_formdata(encoded)
            return self.action, body, {"Content-Type": content_type}
        return self.action, urlencode(encoded).encode(), {"Content-Type": "application/x-www-form-urlencoded"}


def find_form(body: bytes, url: str, encoding: str | None, box: str, name: str | None) -> Form | None:
    """The first form that has the input `box` and, if one is given, the name or id `name`."""
    try:
        page = trees.parse_html(trees.decode(body, encoding))
    except BadRecord:
        return None
    for form, controls in _forms(page):
        named = name in (None, form.get("name"), form.get("id"))
        if named and any(c.get("name") == box and _kind(c) != "hidden" for c in controls):
            stated = page.xpath("string(//meta/@charset)") or charset(page.xpath(_CONTENT_TYPE))
            charsets = [*form.get("accept-charset", "").split(), encoding, stated, "utf-8"]
            action = form.get("action", "").strip()
            return Form(
                method="POST" if form.get("method", "").strip().upper() == "POST" else "GET",
                action=(urljoin(base_of(body, url), action) if action else url).partition("#")[0],
                fields=tuple(_fields(controls)),
                multipart=form.get("enctype", "").lower() == "multipart/form-data",
                encoding=next(name for name in charsets if name and is_encoding(name)),
            )
    return None


def base_of(body: bytes, url: str) -> str:
    """The address that a page's links are relative to."""
    if b"<base" not in body.lower():
        return url
    return urljoin(url, etree.fromstring(body, etree.HTMLParser()).xpath("string(//base/@href)"))


def _forms(page: etree._Element) -> list[tuple[etree._Element, list[etree._Element]]]:
    """Each form with its controls. Old sites open a form in one table cell and carry on with it in the next."""
    forms: list[tuple[etree._Element, list[etree._Element]]] = []
    for element in page.iter("form", "input", "select", "textarea", "button"):
        if element.tag == "form":
            forms.append((element, []))
        elif forms and not element.get("form"):
            forms[-1][1].append(element)
    for form, controls in forms:
        controls += page.xpath("//*[@form = $id]", id=form.get("id", ""))
    return forms


def _fields(controls: list[etree._Element]) -> Iterator[tuple[str, str]]:
    pressed = next((control for control in controls if _kind(control) in ("submit", "image")), None)
    for control in controls:
        name, kind = control.get("name"), _kind(control)
        if not name or "disabled" in control.attrib:
            continue
        if kind == "select":
            options = control.xpath(".//option[@selected]" + " | (.//option)[1]" * ("multiple" not in control.attrib))
            for option in options if "multiple" in control.attrib else options[-1:]:
                yield name, option.get("value", (option.text or "").strip())
        elif kind in ("checkbox", "radio"):
            if "checked" in control.attrib:
                yield name, control.get("value", "on")
        elif kind == "image" and control is pressed:
            yield from ((f"{name}.x", "0"), (f"{name}.y", "0"))
        elif kind not in ("submit", "image", "button", "reset", "file") or control is pressed:
            yield name, (control.text or "") if kind == "textarea" else control.get("value", "")


def _kind(control: etree._Element) -> str:
    if control.tag in ("select", "textarea"):
        return str(control.tag)
    return control.get("type", "submit" if control.tag == "button" else "text").lower()
