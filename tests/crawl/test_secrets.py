import gzip

import pytest

from patentsys.crawl.archive import archive_files, read_archive
from patentsys.crawl.reply import PageFailed
from patentsys.errors import SourceError
from patentsys.settings import Service, Settings

KEY, TOKEN = "made+up/key-0123456789", "made-up-token-9876543210"


@pytest.fixture
def keyed(home):
    return Settings(home, services={"office": Service(key=KEY)})


def test_none_reaches_the_archive(serve, connect, home, keyed):
    handed_out = {"X-Access-Token": TOKEN, "Set-Cookie": "session=made-up-cookie"}
    site = serve({"/token": (200, f'{{"token": "{TOKEN}"}}', handed_out), "/page": (200, f"hi {TOKEN}", handed_out)})
    client = connect(site, keyed)
    client.post("/token")
    client.get("/page", params={"k": KEY, "requestToken": "t1"}, headers={"X-API-KEY": KEY}, layout="list")
    (page,) = read_archive(home)
    assert page.url == f"{site.url}/page?k=[hidden]&requestToken=[hidden]"
    assert b"made" not in gzip.decompress(archive_files(home)[0].read_bytes())


def test_a_short_key_does_not_eat_words_of_a_patent(serve, connect, home):
    client = connect(
        serve({"/": "a secret sharing scheme"}), Settings(home, services={"office": Service(key="secret")})
    )
    assert client.get("/", layout="list").body == b"a secret sharing scheme"


def test_none_reaches_an_error(serve, connect, keyed, caplog):
    def judge(reply):
        raise SourceError("bad-query", reply.body.decode())

    caplog.set_level("DEBUG")
    client = connect(serve({"/": lambda seen: f"Bad {seen.headers['Authorization']} for {KEY}"}), keyed, judge=judge)
    with pytest.raises(SourceError, match=r"^Bad Bearer \[hidden\] for \[hidden\]$"):
        client.get("/", headers={"Authorization": f"Bearer {TOKEN}"})
    with pytest.raises(PageFailed, match="malformed") as raised:
        client.get("/", headers={"X-API-KEY": f"{KEY}\nmore"})
    assert "made" not in str(raised.value) + caplog.text


def test_none_reaches_another_host_of_the_site(serve, connect, keyed):
    other = serve({"/": "text"})
    site = serve(
        {
            "/plain": (302, "", {"Location": other.url, "Set-Cookie": "session=1"}),
            "/echo": (302, "", {"Location": f"{other.url}/?t={TOKEN}"}),
            "/repost": (307, "", {"Location": other.url}),
        }
    )
    client, headers = connect(site, keyed, hosts=(other.host,)), {"X-Access-Token": TOKEN, "X-Custom": KEY}
    assert client.get("/plain", headers=headers).body == b"text"
    for method, path in (("GET", "/echo"), ("POST", "/repost")):
        with pytest.raises(PageFailed, match="private data"):
            client.request(method, path, headers=headers)
    (seen,) = other.seen
    assert seen.headers.keys() == {"Host", "User-Agent", "Accept", "Accept-Encoding"}
