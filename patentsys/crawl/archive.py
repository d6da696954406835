"""Every page that was fetched, kept as WARC 1.1, so that it can be read again without a request."""

import io
import threading
import uuid
import zlib
from base64 import b32encode
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha1
from http.client import responses
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from isal import igzip

from patentsys.crawl.reply import Reply, charset

FOLDER = "archive"
FILE_SIZE = 256 << 20
_OWN_FILE = "file:"  # marks a layout that is the user's stylesheet, and not one of ours
_clock_lock = threading.Lock()
_last_moment = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class ArchivedPage:
    source: str
    layout: str | Path
    url: str
    status: int
    fetched: datetime
    encoding: str | None
    body: bytes
    number: str | None  # of the document that was asked for, since its page may not state it


def moment() -> datetime:
    """Now, but never the same twice, however coarse the clock: a source and a time identify a page."""
    global _last_moment
    with _clock_lock:
        _last_moment = max(datetime.now(UTC), _last_moment + timedelta(microseconds=1))
        return _last_moment


class Archive:
    """Writes files that no one else writes, so that processes need no lock and nothing follows a damaged record."""

    def __init__(self, home: Path, source: str) -> None:
        self._home, self._source = home, source
        self._file: io.BufferedWriter | None = None
        self._lock = threading.Lock()

    def add(self, reply: Reply, layout: str | Path, number: str | None) -> None:
        member = igzip.compress(self._record(reply, layout, number), compresslevel=1)
        with self._lock:
            file, self._file = self._file or self._new_file(reply.fetched), None
            try:
                file.write(member)
                file.flush()
                if file.tell() < FILE_SIZE:
                    self._file = file
            finally:
                if not self._file:
                    file.close()

    def close(self) -> None:
        with self._lock:
            if self._file:
                self._file.close()
            self._file = None

    def _new_file(self, now: datetime) -> io.BufferedWriter:
        folder = self._home / FOLDER
        folder.mkdir(parents=True, exist_ok=True)
        return (folder / f"{now:%Y%m%dT%H%M%S}-{self._source}-{uuid.uuid4().hex[:8]}.warc.gz").open("xb")

    def _record(self, reply: Reply, layout: str | Path, number: str | None) -> bytes:
        if isinstance(layout, Path):  # relative where it can be, so that a home folder can be moved
            path = layout.relative_to(self._home) if layout.is_relative_to(self._home) else layout
            layout = _OWN_FILE + quote(path.as_posix())
        # No other header is kept: that is where tokens and cookies travel.
        headers = {"Content-Type": reply.headers.get("Content-Type", ""), "Content-Length": len(reply.body)}
        block = _head(f"HTTP/1.1 {reply.status} {responses.get(reply.status, '')}", headers) + reply.body
        fields = {
            "WARC-Type": "response",
            "WARC-Record-ID": f"<{uuid.uuid4().urn}>",
            "WARC-Target-URI": reply.url,
            "WARC-Date": f"{reply.fetched:%Y-%m-%dT%H:%M:%S.%fZ}",
            "WARC-Payload-Digest": "sha1:" + b32encode(sha1(reply.body, usedforsecurity=False).digest()).decode(),
            "Patentsys-Source": self._source,
            "Patentsys-Layout": layout,
            **({"Patentsys-Number": number} if number else {}),
            "Content-Type": "application/http; msgtype=response",
            "Content-Length": len(block),
        }
        return _head("WARC/1.1", fields) + block + b"\r\n\r\n"


def _head(first_line: str, fields: Mapping[str, object]) -> bytes:
    """A server may fold a value over several lines. Here none can end its line."""
    lines = [f"{name}: {' '.join(str(value).splitlines())}\r\n" for name, value in fields.items()]
    return f"{first_line}\r\n{''.join(lines)}\r\n".encode(errors="replace")


def archive_files(home: Path) -> list[Path]:
    return sorted((home / FOLDER).glob("*.warc.gz"))


def read_archive(home: Path, damaged: Callable[[str], None] = lambda message: None) -> Iterator[ArchivedPage]:
    """Every whole page. `damaged` is told of each record that is not, such as one that a kill cut short."""
    for file in archive_files(home):
        for member in _members(file):
            if page := member and _page(home, member):
                yield page
            else:
                damaged(f"{file} holds a damaged page, which was skipped.")


def _members(file: Path) -> Iterator[bytes | None]:
    """Each gzip member, checked against its CRC. None stands for a damaged stretch."""
    data, at, lost = file.read_bytes(), 0, False
    while 0 <= at < len(data):
        inflater, end, parts = zlib.decompressobj(31), at, []
        try:
            while not inflater.eof and end < len(data):
                parts.append(inflater.decompress(data[end : end + 16384]))
                end = min(end + 16384, len(data))
        except zlib.error:
            pass
        if inflater.eof:
            yield b"".join(parts)
        elif not lost:
            yield None
        lost = not inflater.eof
        at = data.find(b"\x1f\x8b\x08", at + 1) if lost else end - len(inflater.unused_data)


def _page(home: Path, member: bytes) -> ArchivedPage | None:
    from warcio.archiveiterator import ArchiveIterator  # slow to load, and a crawl only writes
    from warcio.exceptions import ArchiveLoadFailed
    from warcio.statusandheaders import StatusAndHeadersParserException

    try:
        record: Any = next(iter(ArchiveIterator(io.BytesIO(member))))
        layout = record.rec_headers["Patentsys-Layout"]
        return ArchivedPage(
            source=record.rec_headers["Patentsys-Source"],
            layout=home / unquote(layout.removeprefix(_OWN_FILE)) if layout.startswith(_OWN_FILE) else layout,
            url=record.rec_headers["WARC-Target-URI"],
            status=int(record.http_headers.get_statuscode()),
            fetched=datetime.fromisoformat(record.rec_headers["WARC-Date"]),
            encoding=charset(record.http_headers.get_header("Content-Type", "")),
            body=record.raw_stream.read(),
            number=record.rec_headers["Patentsys-Number"],
        )
    except (ArchiveLoadFailed, StatusAndHeadersParserException, StopIteration, AttributeError, ValueError):
        return None  # not a record of ours
