import gzip
import json
import socket
import zipfile

import pytest
from rdflib import Graph

from patentsys.query.classes import class_moves, class_names
from patentsys.search.expansion import prepare

SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:x:1> skos:prefLabel "solar cell"@en, "Solarzelle"@de ; skos:altLabel "sun tile", "Sonnenkachel"@de ;
    skos:hiddenLabel "sollar cell"@en-GB .
<urn:x:2> skos:prefLabel "wobble gate" ; skos:altLabel "flutter valve" ; skos:notation "F16K" .
"""
TITLES = "H01L\t\tSEMICONDUCTOR DEVICES\r\nH01L31/00\t0\tDevices sensitive to light\r\nH01L31/04\t1\tAs converters\r\n"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def test_a_users_thesaurus_overrides_ours_until_it_is_removed(cli, write, added):
    ran = cli("knowledge", "add", write("Our terms.ttl", SKOS), "--format", "json")
    assert ran.json == {"name": "Our-terms", "kind": "thesaurus", "entries": 2, "shipped": False}
    assert added("solar cells") == {"sun tile": "Our-terms"}
    assert added("Solarzelle").keys() == added("sollar cell").keys() == {"solar cell", "sun tile"}
    assert [row["name"] for row in cli("knowledge", "list", "--format", "json").json] == ["Our-terms", "thesaurus"]
    assert cli("knowledge", "remove", "Our-terms").status == 0
    assert "photovoltaic cell" in added("solar cells")


def test_a_new_phrase_changes_the_concepts_but_not_the_identity(library, workspace, write):
    before = prepare(workspace, "wobble gate")
    library.knowledge_add(write("mine.ttl", SKOS))
    after = prepare(workspace, "wobble gate")
    assert (after.topic, after.key) == (before.topic, before.key)
    assert [term.term for term in after.terms] == ["flutter valve"]


@pytest.mark.parametrize("name", ["a.nt", "a.rdf", "a.jsonld", "a.trig", "a.nq", "bom.TTL", "a.ttl.gz"])
def test_every_format_gives_the_same(library, write, added, name):
    graph = Graph().parse(data=SKOS)
    formats = {"a.nt": "nt", "a.rdf": "xml", "a.jsonld": "json-ld", "a.trig": "trig", "a.nq": "nt"}
    saved = {"bom.TTL": "\ufeff" + SKOS.replace("\n", "\r\n"), "a.ttl.gz": gzip.compress(SKOS.encode())}
    library.knowledge_add(write(name, saved.get(name) or graph.serialize(format=formats[name])), name="mine")
    assert added("wobble gate") == {"flutter valve": "mine"}


def test_dbpedia_triples_are_sifted_like_the_endpoints(library, write, added):
    triples = """@prefix : <http://dbpedia.org/resource/> . @prefix dbo: <http://dbpedia.org/ontology/> .
    :Thrust_engine dbo:wikiPageRedirects :Jet_engine . :Jet_enjine dbo:wikiPageRedirects :Jet_engine .
    :Acmejet dbo:wikiPageRedirects :Jet_engine .
    :Jet_engine <http://www.w3.org/2000/01/rdf-schema#label> "喷气发动机"@zh ."""
    library.knowledge_add(write("pages.ttl", triples))
    found = {term for term, origin in added("jet engine").items() if "pages" in origin}
    assert found == {"thrust engine"}
    assert added("喷气发动机")["jet engine"].startswith("pages")


def test_real_dbpedia_triples_load(library, shared):
    lines = (shared / "knowledge/dbpedia/lookup_redirects.nt").read_text().splitlines()
    pages = {line.split()[2] for line in lines if line.startswith("<")}
    assert library.knowledge_add(shared / "knowledge/dbpedia/lookup_redirects.nt").entries == len(pages)


def test_nothing_that_a_file_points_to_is_read(cli, write, added):
    secret = write("secret.txt", "leaked")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/context"
        for context in (address, [{"@import": address}], {"p": {"@id": "urn:p", "@context": [address]}}):
            ran = cli("knowledge", "add", write("a.jsonld", json.dumps({"@context": context, "p": {"p": 1}})))
            assert ran.status == 1 and "none is fetched" in ran.err
        xml = f"""<!DOCTYPE r SYSTEM "{address}" [<!ENTITY file SYSTEM "{secret.as_uri()}">]>
        <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2004/02/skos/core#">
        <Concept r:about="urn:x"><prefLabel>wobble</prefLabel><altLabel>flutter &file;</altLabel></Concept></r:RDF>"""
        cli("knowledge", "add", write("b.rdf", xml))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert added("wobble") == {"flutter": "b"}


@pytest.mark.parametrize(
    ("name", "content", "status", "reason"),
    [
        ("mine.ttl", SKOS[:-20], 1, "Cannot read"),
        ("mine.ttl", "<urn:a> <urn:b> <urn:c> .", 1, "no synonyms"),
        ("mine.ttl", SKOS.encode("utf-16"), 1, "utf-8"),
        ("mine.ttl.gz", "not gzip", 1, "Cannot read"),
        ("mine.txt", "oven\tkiln", 1, "no class titles"),
        ("mine.zip", "not zip", 1, "Cannot read"),
        ("mine.parquet", "not parquet", 1, "Cannot read"),
        ("mine.docx", "", 2, "neither RDF"),
    ],
)
def test_a_bad_file_is_refused_and_the_good_one_stays(cli, write, added, name, content, status, reason):
    cli("knowledge", "add", write("mine.ttl", SKOS))
    ran = cli("knowledge", "add", write(name, content))
    assert ran.status == status and reason in ran.err
    assert added("wobble gate") == {"flutter valve": "mine"}


def test_names_stay_inside_the_home(cli, write):
    assert cli("knowledge", "add", write("a.ttl", SKOS), "--name", "../a").status == 2
    assert cli("knowledge", "remove", "thesaurus").status == 2


def test_a_damaged_table_is_named(cli, write, home):
    cli("knowledge", "add", write("mine.ttl", SKOS))
    (home / "knowledge/mine.thesaurus.sqlite").write_text("x" * 5000)
    assert "'mine' is damaged" in cli("expand", "oven").err
    assert cli("knowledge", "remove", "mine").status == 0


@pytest.mark.parametrize("packed", [False, True])
def test_the_official_title_list_names_groups(library, write, tmp_path, home, packed):
    path = write("cpc-section-H_20250101.txt", TITLES)
    assert class_names(home, ["H01L31"]) == {}
    if packed:
        with zipfile.ZipFile(tmp_path / "CPCTitleList.zip", "w") as archive:
            archive.write(path, path.name)
    assert library.knowledge_add(tmp_path / "CPCTitleList.zip" if packed else path).entries == 3
    assert class_names(home, ["H01L31", "H01L31/04", "H01L99"]) == {
        "H01L31": "Devices sensitive to light",
        "H01L31/04": "As converters",
    }


def test_the_real_title_list_loads(library, shared, home):
    assert library.knowledge_add(shared / "patents/cpc/cpc-titles-2022-02.parquet").entries == 260_476
    assert class_names(home, ["F03D1"])["F03D1"].startswith("Wind motors with rotation axis")


def test_a_move_is_found_from_either_end_and_not_from_a_neighbour():
    for code in ("H01L31/04", "H01L31/", "H01L", "H10F", "H10F10/14"):
        assert ("H01L31", "H10F") in [(move.old, move.new) for move in class_moves(code)]
    assert class_moves("H01L3") == class_moves("H") == []
