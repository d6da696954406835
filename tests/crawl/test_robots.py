import os

import pytest

from patentsys.crawl.robots import Barred
from patentsys.errors import SourceError


def test_the_longest_match_decides(serve, connect):
    site = serve({"/robots.txt": "\ufeffUser-agent: *\nDisallow: /*\nAllow: /$\nAllow: /patent/\n"})
    client = connect(site, robots=True)
    for barred in ("/xhr/query?url=q", "/?q=cell"):
        with pytest.raises(Barred, match=r"robots\.txt"):
            client.get(barred)
    client.get("/")
    client.get("/patent/US1/en")
    assert [seen.target for seen in site.seen] == ["/robots.txt", "/", "/patent/US1/en"]


def test_rules_for_us_by_name_apply_to_redirects_too(serve, connect):
    rules = "User-agent: patentsys\nDisallow: /private\n\nUser-agent: *\nAllow: /"
    site = serve({"/robots.txt": rules, "/": (302, "", {"Location": "/private"})})
    with pytest.raises(Barred):
        connect(site, robots=True).get("/")
    assert not site.asked("/private")


@pytest.mark.parametrize("answer", [(500, ""), (503, ""), (501, ""), (200, "User", {"Content-Length": 99})])
def test_a_file_that_cannot_be_had_is_no_permission_and_is_not_remembered(serve, connect, answer):
    site = serve({"/robots.txt": answer, "/": "text"})
    with pytest.raises(SourceError, match="no permission"):
        connect(site, robots=True).get("/")
    assert not site.asked("/")
    del site.pages["/robots.txt"]
    assert connect(site, robots=True).get("/").body == b"text"


def test_it_is_kept_on_disk_for_a_day(serve, connect, home):
    site = serve({"/robots.txt": "User-agent: *\nAllow: /", "/": "text"})
    for _ in range(2):
        connect(site, robots=True).get("/")
    assert len(site.asked("/robots.txt")) == 1
    for file in (home / "cache/robots").iterdir():
        os.utime(file, (0, file.stat().st_mtime - 86401))
    connect(site, robots=True).get("/")
    assert len(site.asked("/robots.txt")) == 2


def test_crawl_delay_overrides_a_faster_rate(serve, connect):
    client = connect(serve({"/robots.txt": "User-agent: *\nCrawl-delay: 0.2"}), robots=True, rate=1000)
    client.get("/")
    assert 0.2 <= client.seconds_each() < 0.3
