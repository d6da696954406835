import os
import re
import socket
import subprocess
import sys
from collections import Counter
from contextlib import closing
from importlib.resources import files
from pathlib import Path

import duckdb
import pytest

from patentsys.demo.corpus import patents
from patentsys.demo.engine import Engine
from patentsys.demo.site import running
from patentsys.records import make_patent, parse_number
from patentsys.reporting import Reporter
from patentsys.search.expansion import prepare
from patentsys.settings import Settings
from patentsys.sources.forms import FormSite
from patentsys.sources.narrowing import narrow
from patentsys.sources.protocol import Search


def says(patent, pattern):
    return any(re.search(pattern, text, re.I) for text in (patent.title, patent.abstract, *patent.claims))


def numbers(test):
    return {patent.number for patent in patents() if test(patent)}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    definition = Path(str(files("patentsys.demo") / "demo.toml"))
    with (
        running(Settings.load(tmp_path_factory.mktemp("home"), demo=True)) as settings,
        closing(FormSite(definition, settings, Reporter())) as source,
    ):
        yield source


def test_the_patents_are_fictional_and_consistent():
    held = {patent.number: patent for patent in patents()}
    assert 3000 < len(held) == len(patents())
    for patent in patents():
        assert patent.number.startswith("ZZ")
        assert patent.priority <= patent.filed < patent.published
        assert all(held[cited].published < patent.priority for cited in patent.cited)


def test_they_give_the_charts_something_to_show():
    assert max(Counter(patent.family for patent in patents()).values()) >= 5
    assert max(Counter(cited for patent in patents() for cited in patent.cited).values()) >= 40
    assert {"Erewhon Solar Co., Ltd.", "EREWHON SOLAR CO LTD"} < {name for p in patents() for name in p.assignees}
    assert {len(patent.assignees) for patent in patents()} == {0, 1, 2}
    assert {code[:4] for p in patents() if says(p, "solar cell") for code in p.cpc} >= {"H01L", "H10F"}


def test_they_are_the_same_in_every_process():
    code = "from patentsys.demo.corpus import patents; print(ascii(patents()))"
    other = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True)
    assert hash(other.strip()) == hash(ascii(patents()))


def test_the_class_codes_are_real(shared):
    listed = duckdb.execute("SELECT code FROM read_parquet(?)", [str(shared / "patents/cpc/*.parquet")]).fetchall()
    unlisted = {code for patent in patents() for code in patent.cpc + patent.ipc} - {code for (code,) in listed}
    assert all(code.startswith(("H10F", "H10K", "H04L9/50")) for code in unlisted)  # newer than that list


@pytest.mark.parametrize(
    ("query", "test"),
    [
        ('"solar cells"', lambda p: says(p, r"\bsolar cell\b")),
        ("title:photovolt* NOT perovskite", lambda p: "photovolt" in p.title.lower() and not says(p, "perovskite")),
        ("(drone OR qubit) published:2020", lambda p: says(p, r"\b(drone|qubit)\b") and p.published.year == 2020),
        ("bearing NEAR/4 yaw", lambda p: says(p, r"bearing\W+(\w+\W+){0,3}yaw|yaw\W+(\w+\W+){0,3}bearing")),
        ("cpc:G06N10 filed:..2021", lambda p: any("G06N10/" in code for code in p.cpc) and p.filed.year <= 2021),
        ("cpc:G06N3/08", lambda p: "G06N3/08" in p.cpc),
        ("assignee:laputa priority:2019", lambda p: "Laputa" in str(p.assignees) and p.priority.year == 2019),
        ("inventor:zoe", lambda p: "Zoë" in str(p.inventors)),
        ("number:ZZ7000001", lambda p: p.number == "ZZ7000001B2"),
    ],
)
def test_the_site_answers_the_query_language(source, workspace, query, test):
    narrowed = narrow(prepare(workspace, query, expand=False).tree, source)
    batches = [source.page(Search(narrowed.sent))]
    while batches[-1].next:
        batches.append(source.page(Search(narrowed.sent, link=batches[-1].next)))
    found = [patent.number for batch in batches for patent in batch.patents]
    assert narrowed.residual is None
    assert found and sorted(found) == sorted(numbers(test))
    assert batches[0].total == len(found)


def test_a_document_arrives_whole(source):
    sent = next(p for p in patents() if p.priorities and p.cited and p.assignees[1:])
    assert list(source.document(parse_number(sent.number)).patents) == [sent]
    assert source.document(parse_number(source.known_document)).patents
    assert not source.document(parse_number("ZZ1")).patents


def test_who_cites_a_number(source):
    ((famous, _),) = Counter(cited for patent in patents() for cited in patent.cited).most_common(1)
    citing = [patent for page in source.citing(parse_number(famous)).pages() for patent in page.patents]
    assert {patent.number for patent in citing} == numbers(lambda patent: famous in patent.cited)


@pytest.mark.parametrize("query", ["", "cell", "(text[a]", "text[a])", "text[a] text[b]", "no[a]", "number[?]"])
def test_the_site_refuses_what_it_cannot_read(query):
    with pytest.raises(ValueError):
        Engine([make_patent("ZZ1", title="a")]).search(query, False)


def test_the_main_job_is_complete_and_contacts_only_its_own_site(cli, home, monkeypatch):
    contacted, connect = set(), socket.socket.connect
    monkeypatch.setattr(socket.socket, "connect", lambda self, to: (contacted.add(to), connect(self, to))[1])
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")
    wanted = numbers(lambda patent: says(patent, "(solar|photovoltaic) cell"))

    first = cli("query", "solar cell", "--demo", "--format", "json")
    again = cli("query", "solar cell", "--demo", "--format", "json")
    held = cli("query", "solar cell", "--demo", "--offline", "--limit", 1000, "--format", "json")

    assert wanted > numbers(lambda patent: says(patent, "solar cell"))
    assert {hit["number"] for hit in held.json["results"] if hit["match"]} == wanted
    outcomes = [(o["status"], o["reported"], o["fetched"]) for ran in (first, again) for o in ran.json["sources"]]
    assert outcomes == [("ok", len(wanted), len(wanted)), ("cached", len(wanted), len(wanted))]
    ((host, port),) = contacted
    assert host == "127.0.0.1" and port != 9
    assert [path.name for path in home.iterdir()] == ["demo"]


def test_later_publications_can_be_hidden(cli, monkeypatch):
    monkeypatch.setenv("PATENTSYS_DEMO_UNTIL", "2012-12-31")
    matches = cli("query", '"heat pump"', "--demo", "--format", "json").json["matches"]
    assert matches == len(numbers(lambda patent: says(patent, "heat pump") and patent.published.year <= 2012)) > 0
    monkeypatch.setenv("PATENTSYS_DEMO_UNTIL", "soon")
    assert cli("query", "drone", "--demo").status == 2
