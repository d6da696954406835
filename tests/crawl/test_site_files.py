import re
from pathlib import Path

import pytest

from patentsys.errors import SourceError, UsageError
from patentsys.search.expansion import prepare
from patentsys.sources.forms import FormSite
from patentsys.sources.narrowing import describe, narrow

LEAST = 'url = "https://site.example"\nform = { page = "/", query = "q" }\npages = { list = "fpo-list" }\n'
FULL = """[syntax]
or = "OR"
not = "ANDNOT"
near = "({left} W{between} {right})"
wildcard = "$"
phrase = '"{words}"'
text = "TAC/{words}"
title = "TTL/{words}"
cpc = "CPC/{code}"
published = "PD/{start}->{end}"
date = "{month}/{day}/{year}"
"""
FIELDS = """[syntax]
or = "OR"
near = "{left} NEAR {right}"
title = "T/{words}"
abstract = "A/{words}"
claims = "C/{words}"
"""


@pytest.fixture
def define(tmp_path, workspace):
    def define(text):
        (tmp_path / "site.toml").write_text(text, encoding="utf-8")
        return FormSite(tmp_path / "site.toml", workspace.settings, workspace.reporter)

    return define


@pytest.mark.parametrize(
    ("syntax", "query", "sent", "checked_here"),
    [
        (FULL, "(wing OR rotor) published:2020", "((TAC/wing OR TAC/rotor) AND PD/1/1/2020->12/31/2020)", None),
        (FULL, 'title:"solar cell" NOT photovolt*', '(TTL/"solar cell" ANDNOT TAC/photovolt$)', None),
        (FULL, "wing NEAR/3 rotor", "(TAC/wing W2 TAC/rotor)", None),
        (FULL, "cpc:H01L31 published:2020..", "(CPC/H01L31/$ AND PD/1/1/2020->12/31/2099)", None),
        (FULL, '"andnot" wing', '(TAC/"andnot" AND TAC/wing)', None),
        (FULL, "abstract:wing", "TAC/wing", 'abstract:"wing"'),
        (FULL, "wing assignee:erewhon", "TAC/wing", 'assignee:"erewhon"'),
        (FIELDS, "wing", "(T/wing OR A/wing OR C/wing)", None),
        (
            FIELDS,
            "wing NEAR/3 fin",
            "((T/wing OR A/wing OR C/wing) AND (T/fin OR A/fin OR C/fin))",
            '"wing" NEAR/3 "fin"',
        ),
        ("", '"solar cell"', "solar AND cell", '"solar cell"'),
        ('syntax.and = ""', "wing rotor NOT fin", "wing rotor", 'NOT "fin"'),
        ('[syntax]\ntitle = "T/{words}"\nor = "OR"\nand = ""', "title:wing title:fin", "(T/wing  T/fin)", None),
    ],
)
def test_a_query_in_the_sites_own_words(define, workspace, syntax, query, sent, checked_here):
    source = define(LEAST + syntax)
    narrowed = narrow(prepare(workspace, query, expand=False).tree, source)
    assert source.translate(narrowed.sent) == sent
    assert (narrowed.residual and describe(narrowed.residual)) == checked_here


def test_what_cannot_be_sent_at_all_is_refused_by_name(define, workspace):
    with pytest.raises(SourceError, match="site cannot search by cpc:H04L"):
        narrow(prepare(workspace, "cpc:H04L").tree, define(LEAST))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("url = ", "cannot be read as TOML"),
        (LEAST.replace(', query = "q"', ""), "'form.query' is missing"),
        (LEAST.replace("https://", ""), "'url' must be an address"),
        (LEAST.replace("fpo-list", "mine.xsl"), "there is no stylesheet"),
        (LEAST.replace("fpo-list", "mine"), "'mine' is not a stylesheet"),
        (LEAST.replace('"fpo-list"', '"fpo-list", follow = true'), "needs 'pages.detail'"),
        (LEAST + "rate = 0", "'rate' must be a number"),
        (LEAST + "rate = nan", "'rate' must be a number"),
        (LEAST + 'offices = "US"', "'offices' must be a list"),
        (LEAST + 'known_document = "soon"', "must be a publication number"),
        (LEAST + 'syntax.titel = "{words}"', "perhaps 'syntax.title' is meant"),
        (LEAST + "[syntax]\nrate = 2", "perhaps 'rate' is meant"),
        (LEAST + 'syntax.title = "TTL/{}"', "'syntax.title' must be written with {words}"),
        (LEAST + 'syntax.filed = "APD/{start}"', "{start}, {end}"),
    ],
)
def test_a_faulty_file_is_explained(define, text, complaint):
    with pytest.raises(UsageError, match=re.escape(complaint)) as raised:
        define(text)
    assert "site.toml" in str(raised.value)


def test_a_file_saved_on_windows(define):
    assert define("\ufeff" + LEAST.replace("\n", "\r\n")).url == "https://site.example"


def test_the_worked_example_in_the_docs(serve, home, cli, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/form-sites.md").read_text(encoding="utf-8")
    search, results, document, *definition = re.findall(r"```(?:html|toml|xml)\n(.*?)```", manual, re.S)
    (home / "sites").mkdir(parents=True)
    for name, text in zip(["register.toml", "register-list.xsl", "register-detail.xsl"], definition, strict=True):
        (home / "sites" / name).write_text(text)
    last = re.sub("<a rel.*", "", results).replace("1000001", "1000002").replace("/doc/1", "/doc/2")
    site = serve(
        {
            "/search": (200, search, {"Set-Cookie": "visit=1"}),
            "/find": results,
            "/more": last,
            "/doc/1": document,
            "/doc/2": document.replace("1000001", "1000002"),
        }
    )
    monkeypatch.setenv("PATENTSYS_REGISTER_URL", site.url)
    monkeypatch.setenv("PATENTSYS_REGISTER_RATE", "1000")

    ran = cli("query", '"solar cell" published:2020', "--source", "register", "--format", "json")

    (posted,) = site.asked("/find")
    assert (ran.status, posted.method, posted.headers["Cookie"]) == (0, "POST", "visit=1")
    assert posted.fields == {"ticket": "7f3a", "words": re.search("is sent `(.*)`", manual)[1]}
    assert {(hit["number"], hit["published"], *hit["assignees"]) for hit in ran.json["results"]} == {
        ("ZZ1000001B1", "2020-03-17", "Erewhon Solar Ltd."),
        ("ZZ1000002B1", "2020-03-17", "Erewhon Solar Ltd."),
    }
