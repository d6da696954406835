"""Users' stylesheets work, and neither they nor a document can reach a file or an address."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from patentsys.errors import PatentsysError, SourceError, UsageError
from patentsys.extract import stylesheets, trees
from patentsys.extract.pages import read_page
from tests.extract import made_up

XSL = 'version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"'


@pytest.fixture
def write(tmp_path):
    def write(body, top="", doctype=""):
        path = tmp_path / "site.xsl"
        path.write_text(
            f'{doctype}<xsl:stylesheet {XSL} xmlns:p="urn:patentsys" xmlns:exsl="http://exslt.org/common"'
            f' extension-element-prefixes="exsl">{top}<xsl:template match="/"><page>{body}</page></xsl:template>'
            "</xsl:stylesheet>"
        )
        return path

    return write


@pytest.fixture(params=["path", "file:", "http:"])
def outside(request, tmp_path):
    """The address of a secret, which is also a valid stylesheet. Afterwards, checks that nobody called."""
    secret = tmp_path / "secret.xsl"
    secret.write_text(f'<xsl:stylesheet {XSL}><xsl:variable name="secret">SECRET</xsl:variable></xsl:stylesheet>')
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        http = f"http://127.0.0.1:{server.getsockname()[1]}/secret.xsl"
        yield {"path": str(secret), "file:": secret.as_uri(), "http:": http}[request.param]
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_example_in_the_readme(tmp_path):
    path = tmp_path / "list.xsl"
    path.write_text((stylesheets.FOLDER / "README.md").read_text("utf-8").split("```xml")[1].split("```")[0])
    body = b"""<span id=count>1,204</span><table id=hits><tr><th>No.<tr><td><a href="/d?id=1">EP 1000000 A1</a><td>Kite
        </table><a rel=next href="?page=2">More</a>"""
    page = read_page(body, path)
    assert (page.total, page.next, page.links) == (1204, "?page=2", [("/d?id=1", "EP1000000A1", "")])
    assert [(patent.number, patent.title) for patent in page.patents] == [("EP1000000A1", "Kite")]


def test_json_with_odd_names_and_values(write):
    path = write('<error><xsl:value-of select="concat(json/item/_1_a, json/item/b[2]/item, json/item/c)"/></error>')
    assert read_page(b'[{"1 a": "x\\u0000y", "b": [1, null, [2.5]], "c": true, "d": null}]', path).error == "x y2.5true"


def test_an_edited_stylesheet_is_compiled_again(write):
    assert read_page(b"<a/>", write("<total>1</total>")).total == 1
    assert read_page(b"<a/>", path := write("<total>2</total>")).total == 2
    assert stylesheets.stylesheet(path) is stylesheets.stylesheet(path)


def test_faults_in_a_stylesheet_are_named(write, tmp_path):
    with pytest.raises(UsageError, match=r"missing\.xsl"):
        read_page(b"<a/>", tmp_path / "missing.xsl")
    with pytest.raises(UsageError, match=r"site\.xsl"):
        read_page(b"<a/>", write("<unclosed>"))
    with pytest.raises(SourceError, match="'many' is not a number"):
        read_page(b"<a/>", write("<total>many</total>"))
    for body in (
        '<xsl:apply-templates select="/"/>',
        '<xsl:value-of select="p:unknown()"/>',
        """<xsl:value-of xmlns:re="http://exslt.org/regular-expressions" select="re:test(., '(')"/>""",
    ):
        with pytest.raises(SourceError, match="the stylesheet stopped"):
            read_page(b"<a/>", str(write(body)))


def test_threads_do_not_mix_their_pages():
    def title(number):
        return read_page(made_up.TEXT_VIEW.replace(made_up.TITLE, str(number)).encode(), "uspto-text").patents[0].title

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(title, range(200))) == [str(number) for number in range(200)]


@pytest.mark.parametrize("instruction", ["import", "include"])
def test_only_shared_templates_can_be_imported(write, outside, instruction):
    for address in (outside, "secret.xsl", "shared/../google.xsl", "shared/%2e%2e/google.xsl"):
        with pytest.raises(UsageError, match="shared/"):
            read_page(b"<a/>", write("", top=f'<xsl:{instruction} href="{address}"/>'))


def test_xml_base_does_not_move_shared(write, tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/common.xsl").write_text(f"<xsl:stylesheet {XSL}/>")
    with pytest.raises(UsageError):
        read_page(b"<a/>", write("", top=f'<xsl:import xml:base="{tmp_path.as_uri()}/" href="shared/common.xsl"/>'))


def test_a_stylesheet_cannot_read(write, outside):
    with pytest.raises(SourceError, match="denied"):
        read_page(b"<a/>", write(f"""<error><xsl:value-of select="document('{outside}')"/></error>"""))
    with pytest.raises(UsageError):
        read_page(b"<a/>", write("<error>&e;</error>", doctype=f'<!DOCTYPE x [<!ENTITY e SYSTEM "{outside}">]>'))


def test_a_stylesheet_cannot_write(write, outside, tmp_path):
    with pytest.raises(SourceError):
        read_page(b"<a/>", write(f'<exsl:document href="{outside}.out" method="text">x</exsl:document>'))
    assert not list(tmp_path.glob("*.out"))


@pytest.mark.parametrize(
    "document",
    [
        '<!DOCTYPE a [<!ENTITY e SYSTEM "{}">]><a>&e;</a>',
        '<!DOCTYPE a [<!ENTITY % e SYSTEM "{}"> %e;]><a/>',
        '<!DOCTYPE a SYSTEM "{}"><a/>',
        '<a xmlns:i="http://www.w3.org/2001/XInclude"><i:include href="{}" parse="text"/></a>',
    ],
)
def test_a_document_cannot_read(write, outside, document):
    body = ('<?xml version="1.0"?>' + document.format(outside)).encode()
    with suppress(SourceError):
        assert read_page(body, write('<error><xsl:value-of select="."/></error>')).error is None


def test_a_weekly_file_cannot_read(read_file, outside):
    [patent], _ = read_file(made_up.grant(title="&e;").replace("[ ]", f'[<!ENTITY e SYSTEM "{outside}">]').encode())
    assert patent.title == "&e;"


def test_entity_bombs(write):
    bomb = (
        '<!DOCTYPE a [<!ENTITY e0 "boom">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10)) + "]>"
    )
    with pytest.raises(SourceError, match="amplification"):
        read_page(f'<?xml version="1.0"?>{bomb}<a>&e10;</a>'.encode(), write(""))
    with pytest.raises(UsageError, match="amplification"):
        read_page(b"<a/>", write("&e10;", doctype=bomb))


@pytest.mark.parametrize(
    "body",
    [
        b"<?xml version='1.0'?>" + b"<a>" * 300 + b"</a>" * 300,
        b"<html>" + b"<div>" * 300,
        b'{"a":' * 300 + b"1" + b"}" * 300,
    ],
    ids=["xml", "html", "json"],
)
def test_deep_nesting_is_refused(write, body):
    with pytest.raises(SourceError, match=r"depth|deep"):
        read_page(body, write(""))


def test_a_large_page_is_refused(write, monkeypatch):
    monkeypatch.setattr(trees, "MAX_BYTES", 10)
    with pytest.raises(PatentsysError, match="limit"):
        read_page(b"<html>Too long", write(""))
