from patentsys import Library
from patentsys.demo import corpus, site
from patentsys.records import make_patent

SOLAR = "Light falls on a doped silicon wafer whose junction and electrodes collect the current."


def test_held_citations_are_walked_both_ways_offline_and_only_the_relevant_are_kept(put, cli):
    put(
        make_patent("US100", title="Sunstone", abstract=SOLAR, cited=["US1", "US2", "not a number"]),
        make_patent("US1", title="Wafer", abstract=SOLAR),
        make_patent("US2", title="Shoe", abstract="A lace and a heel for a leather boot.", cited=["US3"]),
        make_patent("US3", title="Junction", abstract=SOLAR),
        make_patent("US200", title="Electrodes", abstract=SOLAR, cited=["US100A"]),
        make_patent("US300", title="Uncited", abstract=SOLAR),
    )
    followed = cli("follow", "sunstone", "--offline", "--format", "json").json
    reasons = {find["number"]: find["reason"] for find in followed["found"]}
    assert reasons == {"US1": "cited by US100", "US200": "cites US100", "US3": "cited by US2"}
    assert followed["requests"] == 0
    answer = cli("query", "sunstone", "--offline", "--format", "json").json
    assert answer["matches"] == 1
    assert {result["number"] for result in answer["results"] if not result["match"]} >= reasons.keys()


def test_a_crawl_keeps_its_budget_resumes_and_asks_nothing_twice(home, monkeypatch):
    asked, answer = [], site.Office.answer
    monkeypatch.setattr(site.Office, "answer", lambda self, address: asked.append(address) or answer(self, address))
    with Library(home, demo=True) as library:
        library.query('"perovskite"', details="none")
        asked.clear()
        first, second = library.follow('"perovskite"', budget=12), library.follow('"perovskite"', budget=12)
    looked_up = [address for address in asked if address.startswith(("/patent", "/results"))]
    assert (first.requests, second.requests, len(looked_up), len(set(looked_up))) == (12, 12, 24, 24)
    found = [find.number for find in first.found + second.found]
    classes = {patent.cpc[0][:4] for patent in corpus.patents() if patent.number in found}
    assert len(found) == len(set(found)) > 0
    assert classes <= {"H01L", "H10F", "H10K", "H02S"}


def test_a_held_document_costs_no_request_however_many_wait(put, cli, office, monkeypatch):
    monkeypatch.setattr("patentsys.watch.following.FREE_BATCH", 1)
    cited = [f"US{serial}B2" for serial in range(7_000_001, 7_000_021)]
    put(
        make_patent("US100", title="Sunstone", abstract=SOLAR, cited=cited),
        *(make_patent(number, title="Wafer", abstract=SOLAR, claims=["1. A wafer."]) for number in cited),
    )
    assert cli("follow", "sunstone", "--budget", "8", "--format", "json").json["requests"] == 8
    assert not [call for call in office.handler.seen if "/html" in call]


def test_a_source_that_fails_is_reported_and_its_links_wait(put, cli):
    put(make_patent("US100", title="Sunstone", abstract=SOLAR, cited=["US1"]))
    ran = cli("follow", "sunstone", "--format", "json")
    assert (ran.status, ran.json["failures"]["uspto"], ran.json["waiting"]) == (3, "unreachable", 2)
