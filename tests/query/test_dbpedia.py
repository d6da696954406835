import json
import shutil
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import pytest

from patentsys.query import dbpedia
from patentsys.query.tree import Concept
from patentsys.search.expansion import prepare
from patentsys.settings import Service

RESOURCE = "http://dbpedia.org/resource/"
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
REDIRECTS = "<http://dbpedia.org/ontology/wikiPageRedirects>"


@pytest.fixture(scope="module")
def oxigraph(shared, require, tmp_path_factory):
    """A SPARQL server with the real redirects. Only pages have labels, as may be so on the real one."""
    program = require(shutil.which("oxigraph", path=Path(sys.executable).parent), "oxigraph")
    folder = tmp_path_factory.mktemp("oxigraph")
    lines = [f'<{RESOURCE}Solar_cell> {LABEL} "太阳能电池"@zh .']  # made up
    for row in (shared / "knowledge/dbpedia/redirects_technology.tsv").read_text().splitlines()[1:]:
        page, alias = (name.capitalize() for name in row.split("\t"))
        lines.append(f"<{RESOURCE}{quote(alias)}> {REDIRECTS} <{RESOURCE}{quote(page)}> .")
        lines.append(f'<{RESOURCE}{quote(page)}> {LABEL} "{page.replace("_", " ")}"@en .')
    (folder / "data.nt").write_text("\n".join(lines), encoding="utf-8")
    subprocess.run([program, "load", "-l", "db", "-f", "data.nt"], cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    command = [program, "serve-read-only", "-l", "db", "-b", f"127.0.0.1:{address[1]}"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with socket.socket() as client:
                    if not client.connect_ex(address):
                        break
                time.sleep(0.02)
            yield f"http://127.0.0.1:{address[1]}/query"
        finally:
            server.kill()


@pytest.fixture
def point(workspace):
    def point(url, **settings):
        workspace.settings = replace(workspace.settings, services={"dbpedia": Service(url)}, **settings)

    return point


@pytest.fixture
def asked(oxigraph, point, added, monkeypatch):
    monkeypatch.setattr(dbpedia, "TIMEOUT", 60)
    point(oxigraph)
    return lambda text: {term for term, origin in added(text, online=True).items() if "dbpedia" in origin}


@pytest.mark.parametrize(
    ("text", "synonyms", "others"),
    [
        (
            "solar cells",
            {"photovoltaic cell", "pv cell", "photo voltaic cell"},
            {"emcore", "photovaltic cell", "selenium cell", "energy pay-back", "infrared photovoltaic cell"},
        ),
        ("unmanned aerial vehicle", {"uninhabited aerial vehicle"}, {"shadow drone", "uav endurance"}),
        ("jet engine", {"jet propulsion engine"}, {"turbo-fan", "duct engine"}),
        ("carbon nanotube", {"buckytube"}, {"nanoknot", "radial carbon nanotube"}),
        ("graetzel cell", {"dye-sensitized solar cell"}, set()),
        ("biofuel", {"bio-fuel"}, {"biofeuls", "biofule", "free fuel", "corn fuel"}),
        ("emcore", set(), {"solar cell"}),
        ("太阳能电池", {"solar cell"}, {"emcore"}),
    ],
)
def test_only_synonyms_are_taken_from_real_redirects(asked, text, synonyms, others):
    found = asked(text)
    assert synonyms <= found and not others & found


def test_a_chinese_concept_reaches_the_thesaurus_too(asked, added):
    asked("太阳能电池")
    assert added("太阳能电池")["solar battery"] == "thesaurus"


def test_a_phrase_that_only_dbpedia_knows_is_one_concept(asked, workspace):
    before = prepare(workspace, "graetzel cell")
    asked("graetzel cell")
    after = prepare(workspace, "graetzel cell")
    assert isinstance(after.tree, Concept) and after.key == before.key


def test_odd_text_stays_text_and_a_long_query_is_posted(asked, notes):
    assert "buckytube" in asked("carbon nanotube o'x\\y}> <z{ #w " + " ".join(f"word{n}" for n in range(15)))
    assert notes[0] == "Asked DBpedia (127.0.0.1) for synonyms."


ROW = {
    "term": {"type": "literal", "xml:lang": "en", "value": "Jet engine"},
    "page": {"type": "uri", "value": RESOURCE + "Jet_engine"},
    "alias": {"type": "uri", "value": RESOURCE + "Thrust_engine"},
}


@pytest.fixture
def endpoint(point):
    """A made-up endpoint whose reply a test can spoil."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            server.awake.wait()
            self.send_response(server.status)
            for name, value in server.extra.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(server.body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.extra, server.awake = [], 200, {}, threading.Event()
        server.body = json.dumps({"results": {"bindings": [ROW]}}).encode()
        server.url = f"http://127.0.0.1:{server.server_port}/sparql"
        server.awake.set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        point(server.url)
        yield server
        server.awake.set()
        server.shutdown()


def test_one_request_serves_a_whole_query_and_is_cached(endpoint, point, added):
    assert "dbpedia" in added("jet engine OR kiln", online=True)["thrust engine"]
    added("kilns", online=True)
    point(endpoint.url, offline=True)
    assert "dbpedia" in added("jet engines", online=True)["thrust engine"]
    assert len(endpoint.requests) == 1


def test_a_redirect_takes_the_words_to_no_other_host(endpoint, added, notes):
    endpoint.status, endpoint.extra = 302, {"Location": endpoint.url.replace("127.0.0.1", "localhost")}
    added("jet engine", online=True)
    assert (len(endpoint.requests), "unreachable" in notes[0]) == (1, True)


def test_nothing_is_sent_offline_or_for_names_and_quotes(endpoint, point, added):
    added("jet engine")
    added('assignee:acme "secret sauce"', online=True)
    added("jet engine", online=True, expand=False)
    point(endpoint.url, offline=True)
    added("jet engine", online=True, refresh=True)
    assert endpoint.requests == []


@pytest.mark.parametrize(
    ("status", "extra"), [(200, {"X-SPARQL-MaxRows": "1"}), (200, {"X-SQL-State": "S1TAT"}), (206, {})]
)
def test_a_partial_reply_is_never_cached(endpoint, added, notes, status, extra):
    endpoint.status, endpoint.extra = status, extra
    assert "dbpedia" not in added("jet engine", online=True).get("thrust engine", "")
    assert "only part" in notes[0]
    endpoint.status, endpoint.extra = 200, {}
    assert "dbpedia" in added("jet engine", online=True)["thrust engine"]


@pytest.mark.parametrize("fault", ["error", "html", "wrong shape", "silence"])
def test_an_outage_costs_one_wait_and_one_note(endpoint, added, notes, monkeypatch, fault):
    if fault == "silence":
        monkeypatch.setattr(dbpedia, "TIMEOUT", 0.5)
        endpoint.awake.clear()
    endpoint.status = 503 if fault == "error" else 200
    endpoint.body = b'{"results": {"bindings": [1]}}' if fault == "wrong shape" else b"<html>Maintenance</html>"
    assert "photovoltaic cell" in added("solar cell", online=True)
    added("drone", online=True)
    assert len(endpoint.requests) <= 1
    assert notes == ["DBpedia (127.0.0.1) is unreachable; going on without it for 15 minutes."]


def test_a_refresh_asks_again_despite_an_outage(endpoint, added):
    endpoint.status = 502
    added("jet engine", online=True)
    endpoint.status = 200
    assert "dbpedia" in added("jet engine", online=True, refresh=True)["thrust engine"]
