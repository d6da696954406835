"""A large file that arrives in a `.part` beside its place, and carries on from there after a break."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from patentsys.crawl.reply import Retry


class PartFile:
    def __init__(self, target: Path, progress: Callable[[int, int | None], None]) -> None:
        self._target, self._progress = target, progress
        self._part = target.with_name(target.name + ".part")
        self._version = target.with_name(target.name + ".version")  # of the file that the part is the start of

    @property
    def size(self) -> int:
        return self._part.stat().st_size if self._part.exists() else 0

    def headers(self) -> dict[str, str]:
        """Asks for the rest, on condition that the file is still the same."""
        headers = {"Accept-Encoding": "identity"}
        if self.size and self._version.exists():
            headers["Range"] = f"bytes={self.size}-"
            if version := self._version.read_text(encoding="utf-8").partition("\n")[0]:
                headers["If-Range"] = version
        return headers

    def receive(self, status: int, headers: Mapping[str, str], chunks: Iterator[bytes]) -> None:
        tag = headers.get("ETag", "")
        version = tag if tag.startswith('"') else headers.get("Last-Modified", "")  # a weak tag cannot serve
        if status == 206:
            span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", headers.get("Content-Range", ""))
            if not span or int(span[1]) != self.size or not self._is_of(f"{version}\n{span[2]}"):
                self.discard()
                raise Retry("the file changed during its download")
            total = int(span[2])
        else:
            length = "" if "Content-Encoding" in headers else headers.get("Content-Length", "")
            total = int(length) if length.isdecimal() else 0
            self.discard()
            self._version.write_text(f"{version}\n{total}", encoding="utf-8")
        with self._part.open("ab") as file:
            for chunk in chunks:
                file.write(chunk)
                file.flush()
                self._progress(file.tell(), total or None)
        if self.size < total:
            raise Retry("the reply was cut short")

    def finish(self) -> None:
        self._progress(self.size, self.size)
        self._part.replace(self._target)
        self.discard()

    def discard(self) -> None:
        self._part.unlink(missing_ok=True)
        self._version.unlink(missing_ok=True)

    def _is_of(self, version: str) -> bool:
        return self._version.exists() and self._version.read_text(encoding="utf-8") == version
