import random

import pytest

from patentsys.crawl.reply import PageFailed
from patentsys.crawl.scope import Scope
from patentsys.crawl.transport import Bounds

FILE = random.Random(1).randbytes(50_000)


def ranged(content, most=None, tag='"1"'):
    """Serves ranges, and breaks off after `most` bytes."""

    def answer(seen):
        wanted = seen.headers.get("Range") if seen.headers.get("If-Range", tag) == tag else None
        start = int(wanted.removeprefix("bytes=").removesuffix("-")) if wanted else 0
        if start >= len(content):
            return 416, ""
        headers = {"ETag": tag, "Content-Length": len(content) - start}
        span = {"Content-Range": f"bytes {start}-{len(content) - 1}/{len(content)}"} if wanted else {}
        return 206 if wanted else 200, content[start:][:most], headers | span

    return answer


@pytest.fixture
def target(tmp_path):
    return tmp_path / "files/week.zip"


def test_it_carries_on_after_each_break_and_has_no_size_bound(serve, connect, target):
    site = serve({"/week": ranged(FILE, 4000)})
    connect(site, bounds=Bounds(size=1000)).download("/week", target)
    assert target.read_bytes() == FILE
    assert [seen.headers.get("Range") for seen in site.seen[:3]] == [None, "bytes=4000-", "bytes=8000-"]
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize(
    ("later", "content", "asked_from"),
    [
        (ranged(FILE), FILE, "bytes=9000-"),
        (ranged(FILE[::-1], tag='"2"'), FILE[::-1], "bytes=9000-"),
        (FILE, FILE, "bytes=9000-"),
        (ranged(FILE[:100]), FILE[:100], None),
        (ranged(FILE * 2), FILE * 2, None),
    ],
    ids=["same", "changed", "no ranges", "shorter", "longer"],
)
def test_a_later_run_resumes_only_the_same_file(serve, connect, target, later, content, asked_from):
    site = serve({"/week": [ranged(FILE, 9000), (503, "")]})
    with pytest.raises(PageFailed):
        connect(site).download("/week", target)
    assert not target.exists()
    site.pages["/week"] = later
    connect(site).download("/week", target)
    assert target.read_bytes() == content
    assert site.seen[-1].headers.get("Range") == asked_from


def test_a_redirect_to_another_host_is_followed_without_the_key(serve, connect, target, notes):
    store = serve({"/signed": ranged(FILE, 30_000)})
    site = serve({"/week": (302, "", {"Location": f"{store.url}/signed?Signature=a%2Fb%7E"})})
    connect(site).download("/week", target, headers={"X-API-KEY": "made-up-key"})
    assert target.read_bytes() == FILE
    assert [seen.headers.get("X-API-KEY") for seen in site.seen + store.seen] == ["made-up-key"] * 2 + [None] * 2
    assert store.seen[0].fields == {"Signature": "a/b~"}
    assert f"Contacting {store.host} (office)." in notes


def test_an_error_page_never_becomes_the_file(serve, connect, target):
    with pytest.raises(PageFailed, match="HTTP 404"):
        connect(serve({})).download("/week", target)
    assert list(target.parent.iterdir()) == []


def test_a_public_site_cannot_send_a_download_to_this_machine_or_off_https():
    scope = Scope("https://office.example", ())
    assert scope.may_visit("https://files.example/week")
    assert not any(map(scope.may_visit, ["http://files.example/", "https://127.0.0.1/", "https://localhost/"]))
