import io

import pytest

from patentsys.extract import markup


@pytest.fixture(scope="session")
def read_file():
    """`read_file(bytes)` gives the patents, and the place and reason of each rejection."""

    def read_file(content, descriptions=False):
        format = markup.recognise(content[: markup.HEAD_BYTES])
        assert format, "not recognised"
        pages = [
            (place, markup.read(piece, format, descriptions))
            for place, piece in markup.split(io.BytesIO(content), format)
        ]
        return (
            [patent for _, page in pages for patent in page.patents],
            [(place, rejection.reason) for place, page in pages for rejection in page.rejected],
        )

    return read_file
