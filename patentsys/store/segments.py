"""Whether the index's files are whole. Tantivy writes a checksum into each, but does not check it when reading."""

import mmap
from pathlib import Path
from zlib import crc32

import orjson

Stamps = dict[str, list[int]]  # for each file, its size and the time of its last change
_PARTS = ("idx", "pos", "term", "store", "fast", "fieldnorm")


def stamps(folder: Path) -> Stamps:
    """Those of the files in use. Raises OSError if one is missing."""
    names = []
    for segment in orjson.loads((folder / "meta.json").read_bytes())["segments"]:
        name = segment["segment_id"].replace("-", "")
        names += [f"{name}.{part}" for part in _PARTS]
        if segment["deletes"]:
            names.append(f"{name}.{segment['deletes']['opstamp']}.del")
    return {name: [(stat := (folder / name).stat()).st_size, stat.st_mtime_ns] for name in names}


def is_whole(file: Path) -> bool:
    """A file ends with JSON that holds the checksum of what is before it, then that JSON's length and a constant."""
    with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        footer = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
        with memoryview(content) as whole, whole[:footer] as before:
            return bool(crc32(before) == orjson.loads(content[footer:-8])["crc"])
