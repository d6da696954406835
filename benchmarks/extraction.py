"""Documents a second on one core, beside the fastest peers, on the real samples in ../shared.

    pip install patpubrender==0.2.1 patent-client-agents==0.31.0
    python benchmarks/extraction.py

Each figure is the best of several rounds in CPU time, with the readers taking turns. Ours starts from a file's bytes
and ends with cleaned records. A peer is handed each document as text and is asked for the fields that it has.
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


def uspto_peer(documents: list[str]) -> int:
    count = 0
    for text in documents:
        with suppress(ValueError):
            document = patpubrender.parse(text)
            count += bool([getattr(document, name) for name in PEER_FIELDS.split()] + [c.text for c in document.claims])
    return count


def google_peer(pages: list[str]) -> int:
    """Its parsing alone, without the Markdown and the models that its client goes on to make."""
    for page in pages:
        tree = html.fromstring(page)
        extract_metadata(tree, page, patent_number="US1")
        extract_claims(tree)
    return len(pages)


def compare(title: str, files: list[bytes], peer_name: str, peer: Callable[[], int], rounds: int) -> None:
    readers = {peer_name: peer, "patentsys": partial(ours, files), "with descriptions": partial(ours, files, True)}
    rates, counts = dict.fromkeys(readers, 0.0), {}
    for _ in range(rounds):
        for name, reader in readers.items():
            start = time.process_time()
            counts[name] = reader()
            rates[name] = max(rates[name], counts[name] / (time.process_time() - start))
    print(f"{title} ({sum(map(len, files)) / 1e6:.1f} MB)")
    for name, rate in rates.items():
        print(f"  {name:22}{counts[name]:5} read {rate:8.0f} a second {rate / rates[peer_name]:6.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    for title, pattern in (
        ("USPTO XML 4.x, every sample", "xml4-*/*"),
        ("USPTO XML 4.x, parts of weekly files", "xml4-grant/*.small.xml"),
        ("USPTO XML and SGML of every era", "[psx]*/*"),
    ):
        files = [path.read_bytes() for path in sorted((SHARED / "patents/bulk").glob(pattern))]
        documents = [
            "<?xml " + part if "version=" in part[:20] else part
            for file in files
            for part in file.decode().split("<?xml ")
            if part and "<sequence-cwu" not in part
        ]
        compare(title, files, "patpubrender", partial(uspto_peer, documents), rounds)
    files = [path.read_bytes() for path in sorted(SHARED.glob("sources/google/detail_*.html"))]
    compare("Google Patents", files, "patent-client-agents", partial(google_peer, [f.decode() for f in files]), rounds)


if __name__ == "__main__":
    main()
