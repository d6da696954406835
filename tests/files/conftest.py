import pytest

from patentsys import Library
from patentsys.records import Patent
from patentsys.reporting import Reporter
from patentsys.store.patents import COLUMNS


@pytest.fixture(scope="session")
def held():
    """`held(library)` gives its documents by number."""

    def held(library: Library):
        return {row[0]: Patent(*row) for row in library.sql(f"SELECT {COLUMNS} FROM patents").rows}

    return held


@pytest.fixture(scope="session")
def read():
    """`read(path)` gives a file's documents and rejections as import sees them, with no store."""
    from patentsys.files.batches import Options, batches, read_batch

    def read(path, **options):
        results = list(map(read_batch, batches([(path, path.stat().st_size)], Options(**options), Reporter())))
        return [p for result in results for p in result.patents], [r for result in results for r in result.rejected]

    return read


@pytest.fixture
def file(tmp_path):
    def file(content, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return file
