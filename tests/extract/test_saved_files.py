"""A file gives the same record however a browser or an editor has saved it."""

import codecs
import json
import re

import pytest

from patentsys.extract import markup
from patentsys.extract.pages import read_page
from tests.extract import made_up
from tests.extract.plain import samples

FILES = {
    "xml": made_up.grant(title=made_up.TITLE) + made_up.grant("09000002"),
    "aps": made_up.aps(title=made_up.TITLE) + made_up.aps("049000025"),
    **{name: getattr(made_up, name) for name in ("TEXT_VIEW", "DOCUMENT_JSON", "GOOGLE", "OPS", "PATFT", "FPO")},
}
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("file", FILES)
def test_the_same_records(read_file, file, saved):
    clean = read_file(FILES[file].encode())
    assert clean[0][0].title == made_up.TITLE
    assert read_file(SAVED[saved](FILES[file])) == clean


@pytest.mark.parametrize("file", ["TEXT_VIEW", "GOOGLE", "PATFT", "FPO"])
def test_a_browser_adds_a_comment_and_table_bodies(read_file, file):
    saved = "<!-- saved from url=(0014)about:internet -->\n" + re.sub("(?i)<table>", "<table><tbody>", FILES[file])
    assert read_file(saved.encode()) == read_file(FILES[file].encode())


@pytest.mark.parametrize("name", [*samples("sources/ppubs/doc_US-7*.json"), *samples("sources/ppubs/search_t*.json")])
def test_json_sorted_and_indented(shared, read_file, name):
    content = (shared / name).read_bytes()
    assert read_file(json.dumps(json.loads(content), indent=2, sort_keys=True).encode()) == read_file(content)


@pytest.mark.parametrize("encoding", ["shift_jis", "no-such-encoding"])
def test_the_encoding_that_a_server_names(encoding):
    body = made_up.FPO.replace(made_up.TITLE, "凧の尾").encode(encoding if encoding == "shift_jis" else "utf-8")
    assert read_page(body, "fpo-detail", encoding=encoding).patents[0].title == "凧の尾"


def test_the_encoding_that_a_page_declares():
    body = made_up.FPO.replace(made_up.TITLE, "凧の尾").replace("<body>", '<meta charset="Shift_JIS"><body>')
    assert read_page(body.encode("shift_jis"), "fpo-detail").patents[0].title == "凧の尾"


@pytest.mark.parametrize(
    "head",
    [
        b"",
        b"PK\x03\x04",
        b"number,title\nUS1,<us-patent-grant > - Google Patents</",
        b'{"number": "US1", "title": "Kite"}\n',
        b"<html><title>Kites</title>",
        b"<?xml version='1.0'?><rss/>",
    ],
)
def test_other_files_are_not_claimed(head):
    assert markup.recognise(head) is None
