"""The vectors on disk. They take hours to compute, so their files only ever grow, or are replaced whole.

`vectors/current.json` names the model in use. That model's folder has the model itself and two files of rows:
`values` has a byte for each dimension, and `keys` the document, its text's digest and the sign of each dimension.
A row counts once both files have all of it, and a document's last row holds.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import orjson

from patentsys.errors import PatentsysError, UsageError
from patentsys.search.gists import Floats, Places, highest, unit
from patentsys.search.model import NETWORK, TOKENIZER, Model, from_folder

_SHORTLIST = 12_000  # signs alone pick this many, whose values are then compared
_BLOCK = 1 << 14  # rows that stay in the processor's cache


@dataclass(frozen=True)
class State:
    model: str
    dimensions: int
    seq: int  # later changes to the library get their vectors unasked; earlier ones are left to `embed`

    @staticmethod
    def read(home: Path) -> State | None:
        try:
            return State(**orjson.loads((home / "vectors/current.json").read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError) as error:
            raise PatentsysError(f"{home / 'vectors/current.json'} is damaged; `patentsys embed` mends it.") from error

    def write(self, home: Path) -> None:
        _replace(home / "vectors/current.json", orjson.dumps(asdict(self)))


class Vectors:
    def __init__(self, home: Path, state: State) -> None:
        self._folder = home / "vectors" / state.model
        self._dimensions = state.dimensions
        self._key = np.dtype([("id", "<u4"), ("digest", "<u4"), ("signs", "<u8", (-(-state.dimensions // 64),))])
        self._files = {self._folder / "keys": self._key, self._folder / "values": np.dtype(("i1", state.dimensions))}
        self.size = self._whole_rows()
        self._keys, self._values = (
            np.asarray(np.memmap(file, row, "r", shape=self.size)) if self.size else np.zeros(0, row)
            for file, row in self._files.items()
        )
        self._last = np.full(int(self._keys["id"].max(initial=0)) + 2, -1, np.intp)
        np.maximum.at(self._last, self._keys["id"], np.arange(self.size))

    def documents(self) -> int:
        return int((self._last >= 0).sum())

    def model(self) -> Model:
        with suppress(UsageError):
            if (model := from_folder(self._folder)).name == self._folder.name:
                return model
        raise PatentsysError(f"The model in {self._folder} is damaged; `patentsys embed` mends it.")

    def keep_model(self, model: Model) -> None:
        """With its own copy, the library never needs a download again."""
        _replace(self._folder / NETWORK, model.network)
        _replace(self._folder / TOKENIZER, model.tokenizer)

    def rows(self, ids: Sequence[int], digests: Sequence[int]) -> Places:
        """Each document's row, or -1 if it has none for the text with that digest."""
        rows = self._last[np.minimum(np.array(ids, np.intp), len(self._last) - 1)]
        return np.where(self._keys["digest"][rows] == digests, rows, -1) if self.size else rows

    def read(self, rows: Places) -> Floats:
        return unit(self._values[rows].astype(np.float32))

    def mean(self) -> Floats:
        return self.read(np.arange(0, self.size, self.size // 2000 + 1)).mean(0)  # type: ignore[no-any-return]

    def nearest(self, aim: Floats, count: int) -> dict[int, float]:
        """Documents with their cosines, the closest first."""
        rows = np.arange(self.size)
        if self.size > _SHORTLIST:
            signs, wanted = self._keys["signs"], self._signs(aim[None])[0]
            distances = np.zeros(self.size, np.uint16)
            for start in range(0, self.size, _BLOCK):
                for word, bits in enumerate(wanted):
                    distances[start : start + _BLOCK] += np.bitwise_count(signs[start : start + _BLOCK, word] ^ bits)
            rows = np.sort(np.argpartition(distances, _SHORTLIST)[:_SHORTLIST])
        rows = rows[self._last[self._keys["id"][rows]] == rows]
        cosines = self.read(rows) @ aim
        best = highest(cosines, count)
        return dict(zip(self._keys["id"][rows[best]].tolist(), cosines[best].tolist(), strict=True))

    def append(self, ids: Sequence[int], digests: Sequence[int], vectors: Floats) -> None:
        """The caller holds the lock. What a kill left of a row is written over."""
        keys = np.zeros(len(ids), self._key)
        keys["id"], keys["digest"], keys["signs"] = ids, digests, self._signs(vectors)
        values = np.rint(vectors * (127 / np.abs(vectors).max(1, keepdims=True))).astype(np.int8)
        start = self._whole_rows()
        for file, row in self._files.items():
            with file.open("ab") as stream:
                if stream.tell() > start * row.itemsize:
                    stream.truncate(start * row.itemsize)
        for file, rows in zip(self._files, (keys, values), strict=True):
            with file.open("ab") as stream:
                stream.write(rows.tobytes())
                stream.flush()
                os.fsync(stream.fileno())

    def _whole_rows(self) -> int:
        return min(file.stat().st_size // row.itemsize if file.exists() else 0 for file, row in self._files.items())

    def _signs(self, vectors: Floats) -> np.ndarray:
        return np.packbits(np.pad(vectors > 0, ((0, 0), (0, -self._dimensions % 64))), axis=1).view("<u8")


def _replace(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(".new")
    with draft.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)
