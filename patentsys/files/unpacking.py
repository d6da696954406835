"""Finds the files inside folders and archives, within stated limits."""

import gzip
import io
import os
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple, cast

from patentsys.errors import BadRecord, PatentsysError
from patentsys.extract.tables import HEAD_BYTES, is_workbook

MAX_DEPTH = 4  # archives inside one another; a .tar.gz counts as two
MAX_RATIO = 200  # bytes unpacked for each byte read; patents reach about 10
FREE_BYTES = 128 * 2**20  # unpacked before the ratio applies
MAX_MEMBERS = 1_000_000  # files unpacked from one archive

_ARCHIVE_ERRORS = (zlib.error, zipfile.BadZipFile, tarfile.TarError, NotImplementedError)  # the last from zipfile
DAMAGE = (BadRecord, OSError, EOFError, UnicodeError, *_ARCHIVE_ERRORS)


class TooLarge(PatentsysError):
    """An archive is past a limit, so that nothing more of it is read."""


class Unopened(NamedTuple):
    label: str
    error: Exception


@dataclass
class Member:
    """One file to read. It is open until the next is asked for."""

    label: str  # its path, through any archives
    head: bytes
    stream: IO[bytes]
    path: Path | None  # if it lies on disk as it is

    @property
    def name(self) -> str:
        return Path(self.label).name.removesuffix(".gz")

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For the formats that cannot be read in one pass."""
        if self.path:
            yield self.path
            return
        with tempfile.TemporaryDirectory(prefix="patentsys-") as folder:
            path = Path(folder, "member")
            with path.open("wb") as copy:
                shutil.copyfileobj(self.stream, copy)
            self.path = path
            yield path


def find(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The files named, and those in the folders named."""
    files = []
    for path in (Path(path).expanduser() for path in paths):
        if not path.exists():
            raise PatentsysError(f"There is no file or folder {path}. Nothing was imported.")
        found = list(_walk(path)) if path.is_dir() else [path]
        if not found:
            raise PatentsysError(f"The folder {path} holds no files. Nothing was imported.")
        files += found
    return files


def _walk(folder: Path) -> Iterator[Path]:
    entries = sorted(path for path in folder.iterdir() if not _is_clutter(path.name))
    beside_pages = {f"{path.stem}_files" for path in entries if path.suffix in (".html", ".htm")}  # a browser's
    for path in entries:
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and path.name not in beside_pages:
            yield from _walk(path)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


class Unpacking:
    """The members of one file on disk: itself, unless it is an archive."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.label = os.fsencode(path).decode(errors="replace")  # a name from an old disk need not be UTF-8
        self._unpacked = self._members = 0
        self.consumed = 0  # bytes of the file
        self._position: Callable[[], int] | None = None  # in a zip file, which is not read as a stream

    def __iter__(self) -> Iterator[Member | Unopened]:
        """Raises TooLarge, as may a member's stream."""
        return self._open(self.label, lambda: self._path.open("rb"), 0)

    def _open(self, label: str, opener: Callable[[], Any], depth: int) -> Iterator[Member | Unopened]:
        try:
            with opener() as raw:
                stream = _Counted(raw, self._count_unpacked if depth else self._count_consumed)
                on_disk = self._path if not depth and self._path.is_file() else None
                yield from self._unpack(Member(label, stream.head, cast("IO[bytes]", stream), on_disk), depth)
        except DAMAGE as error:
            yield Unopened(label, error)

    def _unpack(self, member: Member, depth: int) -> Iterator[Member | Unopened]:
        if member.head.startswith((b"PK\3\4", b"PK\5\6")):
            yield from self._unzip(member, depth)
        elif member.head[257:262] == b"ustar":
            with tarfile.open(fileobj=member.stream, mode="r|") as tar:
                for entry in tar:
                    if entry.isfile() and self._admits(entry.name, depth):
                        yield from self._open(
                            f"{member.label}/{entry.name}", partial(tar.extractfile, entry), depth + 1
                        )
        elif not member.head.startswith(b"\x1f\x8b"):
            yield member
        elif self._admits("", depth):
            yield from self._open(member.label, partial(gzip.open, member.stream), depth + 1)

    def _unzip(self, member: Member, depth: int) -> Iterator[Member | Unopened]:
        with member.on_disk() as path, path.open("rb") as raw, zipfile.ZipFile(raw) as archive:
            if is_workbook(archive):
                yield member
                return
            if not depth:
                self._position = raw.tell
            for entry in sorted(archive.infolist(), key=lambda entry: entry.header_offset):
                if not entry.is_dir() and self._admits(entry.filename, depth):
                    opener = partial(_open_entry, archive, entry)
                    yield from self._open(f"{member.label}/{entry.filename}", opener, depth + 1)

    def _admits(self, name: str, depth: int) -> bool:
        self._members += 1
        if depth >= MAX_DEPTH:
            raise TooLarge(f"its archives are nested deeper than the limit of {MAX_DEPTH}")
        if self._members > MAX_MEMBERS:
            raise TooLarge(f"it holds more than the limit of {MAX_MEMBERS:,} files")
        return not any(_is_clutter(part) for part in PurePosixPath(name).parts if part != "..")

    def _count_consumed(self, size: int) -> None:
        self.consumed += size

    def _count_unpacked(self, size: int) -> None:
        self._unpacked += size
        self.consumed = self._position() if self._position else self.consumed
        if self._unpacked > FREE_BYTES + MAX_RATIO * self.consumed:
            raise TooLarge(f"it unpacks to more than the limit of {MAX_RATIO} times its size. Unpack it yourself")


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise BadRecord("it needs a password. Unpack it yourself")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without bound
        raise BadRecord("it is compressed by a method other than Deflate. Unpack it yourself")
    return archive.open(entry)


class _Counted:
    """A stream that tells how much is taken from it, shows its head first, and gives all that precedes any damage."""

    def __init__(self, stream: io.BufferedIOBase, count: Callable[[int], None]) -> None:
        self._stream, self._count = stream, count
        self._damage: Exception | None = None
        self._ahead = io.BytesIO()
        self.head = self.read(HEAD_BYTES)
        self._ahead = io.BytesIO(self.head)

    def read(self, size: int) -> bytes:
        data = bytearray(self._ahead.read(size))
        try:
            while len(data) < size and not self._damage and (block := self._stream.read1(size - len(data))):
                self._count(len(block))
                data += block
        except DAMAGE as error:
            self._damage = error
        if self._damage and not data:
            raise self._damage
        return bytes(data)
