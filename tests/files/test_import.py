import gzip
import io
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patentsys import Library
from patentsys.errors import PatentsysError, UsageError
from patentsys.files import unpacking


def table(*numbers):
    return ("number,title\n" + "".join(f"US{number},Solar cell {number}\n" for number in numbers)).encode()


def grant(number, end="</us-patent-grant>"):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-grant SYSTEM "us-patent-grant-v45-2014-04-03.dtd" [ ]>
<us-patent-grant><us-bibliographic-data-grant><publication-reference><document-id><country>US</country>
<doc-number>{number}</doc-number><kind>B2</kind><date>20200107</date></document-id></publication-reference>
<invention-title>Lamp {number}</invention-title></us-bibliographic-data-grant>{end}
""".encode()


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(name, content):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def test_counts_and_sources(file, cli, library, held):
    first = cli("import", file(table(1, 2), "a.csv"), "--format", "json")
    assert (first.status, first.json) == (0, {"read": 2, "added": 2, "updated": 0, "rejected": []})
    done = library.import_files([file("number,abstract\nUS2,Thin\nUS3,Thick\n", "b.csv"), file(table(3), "c.csv")])
    assert (done.read, done.added, done.updated) == (3, 1, 1)
    second = held(library)["US2"]
    assert (second.title, second.abstract, second.sources) == ("Solar cell 2", "Thin", ["file:a.csv", "file:b.csv"])


def test_folders_and_nested_archives_are_read_by_content(file, library, held, tmp_path):
    inner = zipped({"../week.xml": grant(5) + grant(6), "__MACOSX/._week.xml": b"\0\5"})
    file(zipped({"a/inner.bin": inner, "t.csv.gz": gzip.compress(table(3))}), "in/outer.dat")
    file(tarred("t.csv", table(4)), "in/deep/t.tgz")
    file(table(1), "in/deep/plain.xml")
    file(b"\0\1", "in/.DS_Store")
    done = library.import_files(tmp_path / "in")
    assert done.rejected == []
    assert {number: patent.sources for number, patent in held(library).items()} == {
        "US1": ["file:plain.xml"],
        "US3": ["file:t.csv"],
        "US4": ["file:t.csv"],
        "US5B2": ["file:week.xml"],
        "US6B2": ["file:week.xml"],
    }


def test_a_broken_document_is_reported_with_its_place(file, cli):
    path = file(zipped({"week.xml": grant(1) + grant(2, end="<broken") + grant(3)}), "week.zip")
    ran = cli("import", path, "--format", "json")
    (rejected,) = ran.json["rejected"]
    assert (ran.status, ran.json["added"]) == (3, 2)
    assert rejected["file"] == f"{path}/week.xml" and rejected["place"] in ("line 6", "line 7")
    assert rejected["place"] in ran.err


@pytest.mark.parametrize("content", [b"%PDF-1.7\n\xe2\xe3\0", b"a,b\n1,2\n", b'{"a": 1}', b"<html><p>Hello", b"{x"])
def test_an_unknown_file_names_the_formats(file, cli, content):
    ran = cli("import", file(content))
    assert ran.status == 1
    assert all(name in ran.err for name in ("APS", "Google Patents", "Parquet", "Espacenet"))


@pytest.mark.parametrize(
    "content",
    [b"", b"PAR1 no more", b"\xd0\xcf\x11\xe0 no more", zipped({"a": table(1)})[:-30], gzip.compress(table(1))[:-9]],
    ids=["empty", "parquet", "xls", "zip", "gz"],
)
def test_a_damaged_file_costs_no_other(file, cli, content):
    ran = cli("import", bad := file(content, "bad"), file(table(2)), "--format", "json")
    assert (ran.status, ran.json["added"], [r["file"] for r in ran.json["rejected"]]) == (3, 1, [str(bad)])


def test_a_download_cut_short_gives_what_it_has(file, read):
    whole = gzip.compress(b"".join(map(grant, range(1, 101))))
    patents, rejected = read(file(whole[: len(whole) * 3 // 4]))
    assert len(patents) > 40 and "cannot be read to the end" in rejected[-1].reason


def test_nesting_has_a_limit(file, read):
    content = table(1)
    for _ in range(unpacking.MAX_DEPTH):
        content = gzip.compress(content)
    assert len(read(file(content))[0]) == 1
    patents, (rejected,) = read(file(zipped({"a": content})))
    assert patents == [] and "limit of 4" in rejected.reason


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a": content, "b": content})])
def test_expansion_has_a_limit(file, read, monkeypatch, pack):
    monkeypatch.setattr(unpacking, "FREE_BYTES", 2**20)
    patents, (rejected,) = read(file(pack(table(1) + b"\n" * 2**24)))
    assert patents == [] and "200 times its size" in rejected.reason


def test_bad_arguments_import_nothing(file, library, held, tmp_path):
    with pytest.raises(PatentsysError, match="no file or folder"):
        library.import_files([file(table(1)), tmp_path / "typo.csv"])
    with pytest.raises(UsageError, match="not an encoding"):
        library.import_files(file(table(1)), encoding="zlib")
    assert held(library) == {}


ROW = st.tuples(
    st.sampled_from(["US7654321", "US 7654321 B2", "EP1000000", "EP1000000A1", "EP1000000B1", "US20060142694A1"]),
    st.sampled_from(["", "Cell", "Lamp", "Solar cell"]),
    st.sampled_from(["", "2000-05-17", "2003-02-12"]),
    st.sampled_from(["", "A Inc.", "A Inc.; B Ltd"]),
    st.sampled_from(["", "US11111111", "EP99203729"]),
    st.sampled_from(["", "19768124", "39582272"]),
)


@settings(max_examples=min(settings.default.max_examples // 10, 500))
@given(st.lists(st.lists(ROW, min_size=1, max_size=4), min_size=2, max_size=3), st.data())
def test_importing_twice_or_in_any_order_gives_the_same_library(held, tables, data):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{place}.csv") for place in range(len(tables))]
        for path, rows in zip(paths, tables, strict=True):
            path.write_text("number,title,published,assignee,application,family\n" + "\n".join(map(",".join, rows)))
        with Library(Path(folder, "once")) as once, Library(Path(folder, "shuffled")) as shuffled:
            once.import_files(paths)
            for path in data.draw(st.permutations(paths)):
                shuffled.import_files(path)
            again = shuffled.import_files(paths)
            assert (again.added, again.updated) == (0, 0)
            assert held(once) == held(shuffled)


def test_import_says_what_it_cannot_be_sure_of(library, file, notes):
    library.import_files(file("number,title\nEP1A1,Café für Müller\n", "clean.csv"))
    assert notes == []
    library.import_files(file("Lens ID,Title\n004-805-490-009-407,Café für Müller\n".encode("cp1252")))
    assert "as cp1252" in notes[0] and "count twice" in notes[1]
