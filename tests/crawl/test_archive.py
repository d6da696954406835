import gzip
import shutil
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from warcio.archiveiterator import ArchiveIterator

from patentsys.crawl.archive import Archive, archive_files, moment, read_archive
from patentsys.crawl.reply import Reply
from patentsys.settings import Settings

WRITE = """
import pathlib, sys
from patentsys.crawl.archive import Archive, moment
from patentsys.crawl.reply import Reply
archive = Archive(pathlib.Path(sys.argv[1]), "office")
for page in range(50):
    archive.add(Reply("http://office/", 200, {}, f"{sys.argv[2]}-{page}".encode(), moment()), "list", None)
"""


def write(home, *bodies, layout="list"):
    archive = Archive(home, "office")
    for body in bodies:
        archive.add(Reply("http://office/", 200, {}, body, moment()), layout, None)
    archive.close()
    return archive_files(home)[0]


def test_a_page_comes_back_as_it_was_fetched(serve, connect, home):
    body = "Müller\r\n\r\n".encode("latin-1")
    headers = {"Content-Type": "text/html; charset=ISO-8859-1", "Content-Encoding": "gzip"}
    site = serve({"/doc": (200, gzip.compress(body), headers)})
    client = connect(site)
    reply = client.get("/doc", layout="detail", number="US1234567")
    client.get("/doc")
    connect(site, Settings(home, archive=False)).get("/doc", layout="detail")
    client.get("/missing", layout="detail")
    (page,) = read_archive(home)
    assert (page.source, page.layout, page.number, page.url) == ("office", "detail", "US1234567", f"{site.url}/doc")
    assert (page.body, page.encoding, page.fetched) == (body, "iso-8859-1", reply.fetched)


def test_other_warc_tools_can_read_it(home):
    fetched = datetime(2027, 1, 2, 3, 4, 5, 678, UTC)
    archive = Archive(home, "office")
    archive.add(Reply("http://office/", 200, {}, b"text", fetched), "list", None)
    archive.close()
    with archive_files(home)[0].open("rb") as file:
        record = next(iter(ArchiveIterator(file, check_digests="raise")))
        assert record.content_stream().read() == b"text"
    assert (record.rec_headers.protocol, record.rec_headers["WARC-Date"]) == ("WARC/1.1", "2027-01-02T03:04:05.000678Z")


def test_a_folded_header_leaves_the_record_whole(home):
    archive = Archive(home, "office")
    headers = {"Content-Type": "text/html;\r\n charset=cp1252\r\n"}
    archive.add(Reply("http://office/", 200, headers, b"text", moment()), "list", None)
    archive.close()
    assert [(page.body, page.encoding) for page in read_archive(home)] == [(b"text", "cp1252")]


def test_no_two_pages_share_a_time():
    assert len({moment() for _ in range(5000)}) == 5000


@pytest.mark.parametrize("lost", [1, 9, 100])
def test_a_damaged_tail_loses_one_record(home, lost):
    file = write(home, b"one", b"two", b"three")
    file.write_bytes(file.read_bytes()[:-lost])
    write(home, b"four")
    damage = []
    assert sorted(page.body for page in read_archive(home, damage.append)) == [b"four", b"one", b"two"]
    assert len(damage) == 1 and file.name in damage[0]


def test_damage_in_the_middle_loses_one_record(home):
    file = write(home, b"one", b"two", b"three")
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 0xFF
    file.write_bytes(data)
    assert [page.body for page in read_archive(home)] == [b"one", b"three"]


def test_processes_write_side_by_side(home):
    writers = [subprocess.Popen([sys.executable, "-c", WRITE, home, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert {page.body.decode() for page in read_archive(home)} == {f"{n}-{p}" for n in "abc" for p in range(50)}


def test_a_users_stylesheet_is_found_after_the_home_has_moved(home, tmp_path):
    write(home, b"text", layout=home / "sites/büro list.xsl")
    moved = shutil.move(home, tmp_path / "moved")
    assert next(read_archive(moved)).layout == moved / "sites/büro list.xsl"
