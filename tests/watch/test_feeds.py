import io
import json
import threading
import zipfile
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from patentsys.settings import Settings
from patentsys.sources.odp import Odp

GRANT = """<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant><us-bibliographic-data-grant><publication-reference><document-id><country>US</country>
<doc-number>{serial}</doc-number><kind>B2</kind><date>{day:%Y%m%d}</date></document-id></publication-reference>
<invention-title>Widget</invention-title></us-bibliographic-data-grant></us-patent-grant>
"""


class Portal(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2]
        status, body = 200, b""
        if self.headers["X-API-KEY"] != "right":
            status = 401
        elif name == "PTGRXML":
            bag = [
                {"fileName": file, "fileSize": len(data), "fileTypeText": "Data", "fileDataFromDate": str(day)}
                | {"fileDownloadURI": f"{server.url}/files/{file}"}
                for file, (day, data) in server.files.items()
            ]
            listing = {"bulkDataProductBag": [{"productFileBag": {"count": len(bag), "fileDataBag": bag}}]}
            body = server.recording or json.dumps(listing).encode()
        else:
            server.downloads.append(name)
            body = server.files[name][1]
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def portal(monkeypatch):
    def publish(day, serial):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr(f"ipg{day:%y%m%d}.xml", GRANT.format(serial=serial, day=day))
        server.files[f"ipg{day:%y%m%d}.zip"] = day, packed.getvalue()

    with ThreadingHTTPServer(("127.0.0.1", 0), Portal) as server:
        server.url, server.publish = f"http://127.0.0.1:{server.server_port}", publish
        server.files, server.downloads, server.recording = {}, [], None
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        for name, value in {"ODP_URL": server.url, "ODP_KEY": "right", "ODP_RATE": "1000", "USPTO_URL": "off"}.items():
            monkeypatch.setenv(f"PATENTSYS_{name}", value)
        yield server
        server.shutdown()


def runs(cli):
    return [(run["status"], run["new"]) for run in cli("refresh", "--all", "--format", "json").json["watches"]]


def test_each_weekly_file_is_taken_once_and_feeds_the_query_watches(portal, cli):
    portal.publish(date(2025, 12, 30), 12000000)
    portal.publish(date(2026, 1, 6), 12000001)
    cli("watch", "add", "all", "--feed", "uspto-grants", "--since", "2026-01-01")
    cli("watch", "add", "widgets", "widget")
    assert runs(cli) == [("ok", []), ("ok", [])]
    portal.publish(date.today(), 12000002)
    assert runs(cli) == [("ok", ["US12000002B2"])] * 2
    assert runs(cli) == [("ok", [])] * 2
    assert portal.downloads == ["ipg260106.zip", f"ipg{date.today():%y%m%d}.zip"]


def test_a_damaged_file_fails_the_run_holds_up_no_other_and_is_tried_again(portal, cli):
    portal.publish(date(2026, 1, 6), 12000001)
    portal.files["ipg260113.zip"] = date(2026, 1, 13), b"PK\x03\x04 cut short"
    cli("watch", "add", "all", "--feed", "uspto-grants")
    assert runs(cli) == [("layout-changed", [])]
    portal.publish(date(2026, 1, 13), 12000002)
    assert runs(cli) == [("ok", [])]
    assert cli("status", "--format", "json").json["documents"] == 2


@pytest.mark.parametrize("key", ["", "wrong"])
def test_a_missing_or_wrong_key_is_named(portal, cli, monkeypatch, key):
    monkeypatch.setenv("PATENTSYS_ODP_KEY", key)
    cli("watch", "add", "all", "--feed", "uspto-grants")
    ran = cli("refresh")
    assert (ran.status, "sign-in" in ran.out, "PATENTSYS_ODP_KEY" in ran.out) == (3, True, True)


def test_the_recorded_listing(portal, shared, notes):
    portal.recording = (shared / "sources/odp/product_PTGRXML.json").read_bytes()
    files = Odp(Settings.load(), notes).files("PTGRXML")
    assert (files[0].name, files[0].day, files[0].size) == ("ipg260602.zip", date(2026, 6, 2), 147191020)
    assert len(files) == portal.recording.count(b'"fileTypeText": "Data"')
