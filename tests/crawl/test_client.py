import gzip
import itertools
import random
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from patentsys.crawl.reply import Closed, Elsewhere, PageFailed, Retry
from patentsys.crawl.transport import Bounds
from patentsys.errors import SourceError
from patentsys.settings import Settings

CUT = (200, "half", {"Content-Length": 8})


def test_it_says_who_it_is_and_names_each_host_once(serve, connect, notes):
    site = serve({"/a": "text"})
    client = connect(site)
    assert [client.get("/a", params={"q": "a&b c"}).body for _ in range(2)] == [b"text", b"text"]
    assert site.seen[0].fields == {"q": "a&b c"}
    assert site.seen[0].headers["User-Agent"].startswith("patentsys/")
    assert notes == [f"Contacting {site.host} (office)."]


def test_offline_makes_no_request(serve, connect, home, notes, tmp_path):
    site = serve({"/": "text"})
    client = connect(site, Settings(home, offline=True))
    with pytest.raises(SourceError, match="--offline"):
        client.get("/")
    with pytest.raises(SourceError, match="--offline"):
        client.download("/", tmp_path / "file")
    assert site.seen == notes == []


def test_every_page_arrives_when_a_fifth_of_replies_fail(serve, connect):
    dice = random.Random(1)
    site = serve({"/": lambda seen: dice.choice([(503, "busy"), CUT]) if dice.random() < 0.2 else seen.fields["n"]})
    client = connect(site)
    assert [int(client.get("/", params={"n": n}).body) for n in range(150)] == list(range(150))
    assert len(site.seen) > 165


def test_a_compressed_reply_that_is_cut_short_is_asked_for_again(serve, connect):
    text = random.Random(1).randbytes(5000)
    whole = gzip.compress(text)
    coded = {"Content-Encoding": "gzip"}
    site = serve({"/": [(200, whole[:2000], coded | {"Content-Length": len(whole)}), (200, whole, coded)]})
    assert connect(site).get("/").body == text


def test_one_failing_page_leaves_the_others_open(serve, connect):
    client = connect(serve({"/bad": (500, "oops"), "/good": "text"}))
    with pytest.raises(PageFailed, match="/bad: HTTP 500"):
        client.get("/bad")
    assert client.get("/good").body == b"text"


def test_a_host_that_is_not_there_is_named(connect):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(SourceError, match=f"Could not reach {host}") as raised:
            connect(SimpleNamespace(url=f"http://{host}")).get("/")
    assert raised.value.status == "unreachable"
    assert not isinstance(raised.value, PageFailed)


@pytest.mark.parametrize(("code", "status"), [(401, "sign-in"), (403, "blocked")])
def test_a_refusal_ends_all_requests(serve, connect, code, status):
    site = serve({"/a": (code, "no"), "/b": "text"})
    client = connect(site)
    for path in ("/a", "/b"):
        with pytest.raises(SourceError) as raised:
            client.get(path)
        assert raised.value.status == status
    assert len(site.seen) == 1


def test_a_block_page_that_comes_as_503_is_not_retried(serve, connect):
    site = serve({"/": (503, "<html><title>Sorry...</title>Your network may be sending automated queries.</html>")})

    def judge(reply):
        if b"automated" in reply.body:
            raise SourceError("blocked", "Blocked.")

    with pytest.raises(SourceError, match="Blocked"):
        connect(site, judge=judge).get("/")
    assert len(site.seen) == 1


def test_a_judge_can_ask_for_another_try_and_let_an_error_through(serve, connect):
    def judge(reply):
        if reply.body == b"{":
            raise Retry("broken JSON")

    assert connect(serve({"/": ["{", (401, "expired")]}), judge=judge).get("/").status == 401


def test_the_size_bound_applies_after_decompression(serve, connect):
    site = serve({"/": (200, gzip.compress(bytes(3_000_000)), {"Content-Encoding": "gzip"})})
    with pytest.raises(PageFailed, match="more than 1,000,000 bytes"):
        connect(site, bounds=Bounds(size=1_000_000)).get("/")


def test_an_endless_redirect_body_is_bounded_too(serve, connect):
    site = serve({"/": (302, itertools.repeat(bytes(9999)), {"Location": "/next"})})
    with pytest.raises(PageFailed, match="more than"):
        connect(site, bounds=Bounds(size=100_000)).get("/")


def test_a_reply_that_trickles_is_given_up(serve, connect):
    over = threading.Event()
    site = serve({"/": lambda _: (200, (b"x" for _ in iter(lambda: over.wait(0.02), True)))})
    with pytest.raises(PageFailed, match="too long"):
        connect(site, bounds=Bounds(seconds=0.15)).get("/")
    over.set()


def test_redirects_are_followed_but_not_for_ever(serve, connect):
    site = serve({"/a": (303, "", {"Location": "b?x=1"}), "/b": "text", "/loop": (302, "", {"Location": "/loop"})})
    client = connect(site)
    reply = client.post("/a", data={"q": "cell"})
    assert (reply.url, reply.body, site.seen[1].method) == (f"{site.url}/b?x=1", b"text", "GET")
    with pytest.raises(PageFailed, match="more than 5 times"):
        client.get("/loop")
    assert len(site.asked("/loop")) == 6


def test_it_stays_on_the_site(serve, connect):
    other = serve({"/": "text"})
    site = serve({"/away": (302, "", {"Location": other.url}), "/file": (302, "", {"Location": "file:///nothing"})})
    client = connect(site)
    for url in (
        "/away",
        "/file",
        other.url,
        f"http://{site.host}@{other.host}/",
    ):
        with pytest.raises(Elsewhere, match="outside the site"):
            client.get(url)
    assert other.seen == []
    assert connect(site, hosts=(other.host,)).get("/away").body == b"text"


def test_closing_frees_a_thread_that_awaits_a_reply(serve, connect):
    arrived, over = threading.Event(), threading.Event()
    client = connect(serve({"/": lambda _: (arrived.set(), over.wait(), "late")[2]}))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.get, "/")
        arrived.wait()
        client.close()
        failure = waiting.exception(timeout=20)
        over.set()
    assert isinstance(failure, Closed)


def test_the_demo_and_loopback_ignore_a_proxy(serve, connect, home, monkeypatch):
    proxy, site = serve({}), serve({"/": "text"})
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert connect(site, Settings(home, demo=True)).get("/").body == connect(site).get("/").body == b"text"
    assert proxy.seen == []


def test_other_hosts_are_reached_through_the_users_proxy(serve, connect, monkeypatch):
    proxy = serve({"/page": "text"})
    monkeypatch.setenv("http_proxy", proxy.url)
    assert connect(SimpleNamespace(url="http://office.invalid")).get("/page").body == b"text"
    assert proxy.seen[0].target == "http://office.invalid/page"


def test_a_reply_without_a_length_that_is_cut_off_by_closing_is_not_kept(serve, connect, home):
    begun, over = threading.Event(), threading.Event()

    def body():
        yield b"half"
        begun.set()
        over.wait()

    client = connect(serve({"/": lambda _: (200, body())}))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.get, "/", layout="list")
        begun.wait()
        client.close()
        failure = waiting.exception(timeout=20)
        over.set()
    assert isinstance(failure, Closed)
    assert not (home / "archive").exists()
