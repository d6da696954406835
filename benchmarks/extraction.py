"""Documents a second on one core, beside the fastest peers, on the real samples in ../shared.

    pip install patpubrender==0.2.1 patent-client-agents==0.31.0
    python benchmarks/extraction.py

Each figure is the best of several rounds in CPU time, with the readers taking turns. All start from a file's bytes.
Ours ends with cleaned records; a peer is asked for the fields that it has. patpubrender has no citations or CPC codes.
"""

import argparse
import io
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import patpubrender
from lxml import html
from patent_client_agents.google_patents.parsers import extract_claims, extract_metadata

from patentsys.extract import markup
from patentsys.records import class_code, parse_date, parse_number

SHARED = Path(__file__).resolve().parents[2] / "shared"
PEER_FIELDS = "publication_number title abstract_text inventors assignees filing_date priority_date ipc_classifications"


def ours(files: list[bytes], descriptions: bool = False) -> int:
    count = 0
    for file in files:
        format = markup.recognise(file[: markup.HEAD_BYTES])
        assert format
        for _, piece in markup.split(io.BytesIO(file), format):
            count += len(markup.read(piece, format, descriptions).patents)
    return count


def documents(file: bytes) -> list[bytes]:
    parts = file.split(b"<?xml ")
    return [part for part in (parts[0], *(b"<?xml " + part for part in parts[1:])) if part]


def uspto_peer(files: list[bytes]) -> int:
    count = 0
    for file in files:
        for text in documents(file):
            with suppress(ValueError):
                document = patpubrender.parse(text.decode())
                fields = [getattr(document, name) for name in PEER_FIELDS.split()]
                count += bool(fields and [claim.text for claim in document.claims])  # a sequence listing has none
    return count


def google_peer(files: list[bytes]) -> int:
    """Its parsing alone, without the Markdown and the models that its client goes on to make."""
    for file in files:
        page = file.decode()
        tree = html.fromstring(page)
        extract_metadata(tree, page, patent_number="US1")
        extract_claims(tree)
    return len(files)


def compare(title: str, files: list[bytes], peer_name: str, peer: Callable[[list[bytes]], int], rounds: int) -> None:
    readers = {peer_name: peer, "patentsys": ours, "with descriptions": partial(ours, descriptions=True)}
    rates, counts = dict.fromkeys(readers, 0.0), {}
    for _ in range(rounds):
        for name, reader in readers.items():
            for spelling in (parse_number, parse_date, class_code):
                spelling.cache_clear()  # or one round would do the next one's work
            start = time.process_time()
            counts[name] = reader(files)
            rates[name] = max(rates[name], counts[name] / (time.process_time() - start))
    print(f"{title} ({sum(map(len, files)) / 1e6:.1f} MB)")
    for name, rate in rates.items():
        print(f"  {name:22}{counts[name]:5} read {rate:8.0f} a second {rate / rates[peer_name]:6.1f}x")


def samples(pattern: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted(SHARED.glob(pattern))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    current = samples("patents/bulk/xml4-*/*")
    utility = [document for file in current for document in documents(file) if b'appl-type="utility"' in document]
    for title, files in (
        ("USPTO XML 4.x, every sample", current),
        ("USPTO XML 4.x, utility documents only", [b"".join(utility)]),
        ("USPTO XML and SGML of 2001 to 2004", samples("patents/bulk/[ps]*/*")),
    ):
        compare(title, files, "patpubrender", uspto_peer, rounds)
    compare("Google Patents", samples("sources/google/detail_*.html"), "patent-client-agents", google_peer, rounds)


if __name__ == "__main__":
    main()
