import socket
from urllib.parse import parse_qs, urlsplit

import pytest
import requests

from patentsys.web.guards import RateLimit, own_address

TOKEN = "a-token-that-is-long-enough"
JUDGEMENT = {"document": "US9000002B2", "verdict": "irrelevant"}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("127.0.0.1", 200),
        ("[::1]:8000", 200),
        ("other.example:8000", 403),
        ("localhost.other.example", 403),
        ("localhost:80@other.example", 403),
    ],
)
def test_only_this_machines_names_are_answered(visit, host, status):
    assert visit().client.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("origin", [None, "null", "http://other.example", "http://localhost:9999"])
def test_a_form_from_elsewhere_changes_nothing(visitor, origin):
    reply = visitor.client.post("/mark?q=solar+cell", data=JUDGEMENT, headers={"Origin": origin} if origin else {})
    assert reply.status_code == 403
    assert visitor.page("/search?q=solar+cell").heading == "26 families"


@pytest.mark.parametrize(("mode", "status"), [("navigate", 200), ("no-cors", 403)])
def test_another_site_may_link_to_a_page_but_not_load_it(visit, mode, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": mode}
    assert visit().client.get("/", headers=headers).status_code == status


@pytest.mark.parametrize("path", ["/mark", "/fetch", "/fetch/document", "/watches/add", "/watches/remove"])
def test_a_get_does_nothing(visit, path):
    assert visit().client.get(path + "?q=solar").status_code == 405


@pytest.mark.parametrize("back", ["//other.example", "http://other.example/", "/\\other.example", "/\t/other", ""])
def test_a_form_returns_only_to_this_server(back):
    assert own_address(back) == "/"


def test_pages_may_load_nothing_foreign_and_are_not_cached(visit):
    client = visit().client
    headers = client.get("/").headers
    assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
    assert "unsafe-inline" not in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"
    with client.get("/static/plotly.min.js") as script:
        assert script.cache_control.max_age == 365 * 24 * 3600


@pytest.mark.parametrize("path", ["/", "/search?q=solar", "/export/patents.csv", "/watches/feed.atom", "/?token=é"])
def test_without_the_token_nothing_is_shown(patents, visit, path):
    reply = visit(TOKEN).client.get(path)
    assert reply.status_code == 401
    assert "Alder" not in reply.text


def test_the_link_signs_in_and_drops_the_token_from_the_address(visit):
    client = visit(TOKEN).client
    reply = client.get(f"/search?q=solar&token={TOKEN}")
    assert reply.location == "/search?q=solar"
    assert "HttpOnly" in reply.headers["Set-Cookie"]
    assert TOKEN not in reply.headers["Set-Cookie"]
    assert client.get("/search?q=solar").status_code == 200


def test_the_form_signs_in(visit):
    visitor = visit(TOKEN)
    assert "That is not the token" in visitor.press("/sign-in", 401, token="wrong").text
    assert visitor.press("/sign-in", token=TOKEN, back="/search").heading == "Your library is empty"


def test_programs_give_the_token_with_each_request(visit):
    client = visit(TOKEN).client
    assert client.get("/", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
    assert client.get("/watches/feed.atom", auth=("reader", TOKEN)).status_code == 200
    assert client.get(f"/watches/feed.atom?token={TOKEN}").status_code == 200
    assert client.get("/", auth=("reader", "wrong")).status_code == 401


def test_each_client_has_its_own_limit(visit, monkeypatch):
    monkeypatch.setattr(RateLimit, "seconds", 3600)
    client = visit(TOKEN).client
    replies = [client.get("/", environ_base={"REMOTE_ADDR": "127.0.0.5"}) for _ in range(101)]
    assert [reply.status_code for reply in replies] == [401] * 100 + [429]
    assert replies[-1].headers["Retry-After"] == "3600"
    assert client.get("/", environ_base={"REMOTE_ADDR": "127.0.0.6"}).status_code == 401
    monkeypatch.setattr(RateLimit, "seconds", 0)
    assert client.get("/", environ_base={"REMOTE_ADDR": "127.0.0.5"}).status_code == 401


def test_any_other_host_gets_a_token(serving):
    with serving("--host", "127.0.0.2") as link, requests.Session() as session:
        session.trust_env = False
        assert len(parse_qs(urlsplit(link).query)["token"][0]) >= 32
        assert session.get(link.partition("?")[0]).status_code == 401
        assert "Your library is empty" in session.get(link).text


def test_a_short_token_is_refused(cli):
    ran = cli("serve", "--port", 0, "--token", "secret")
    assert (ran.status, "at least 16 characters" in ran.err) == (2, True)


def test_a_busy_port_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        ran = cli("serve", "--port", port)
    assert ran.status == 1
    assert f"Port {port} on 127.0.0.1 is in use" in ran.err
