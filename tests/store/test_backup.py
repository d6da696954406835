import zipfile

import pytest

from patentsys import Library, PatentsysError
from patentsys.records import make_patent


def test_a_restore_brings_back_documents_judgements_names_watches_and_archive(cli, tmp_path):
    def seen(*where):
        commands = [
            ["sql", "FROM patents ORDER BY number"],
            ["trends", "drone", "--offline"],
            ["names"],
            ["watch", "list"],
        ]
        return [cli(*command, "--demo", "--format", "json", *where).json for command in commands]

    [first, *_] = cli("query", "drone", "--demo", "--format", "json").json["results"]
    cli("mark", "drone", first["number"], "--irrelevant", "--demo")
    names = [group["name"] for group in cli("names", "--demo", "--format", "json").json]
    assert cli("names", "merge", *names[:2], "--demo").status == 0
    cli("watch", "add", "w", "drone", "--demo")
    assert cli("backup", tmp_path / "copy.zip", "--demo").status == 0
    there = "--home", tmp_path / "other"
    cli("status", "--demo", *there)  # makes an empty library, which is no obstacle
    assert cli("restore", tmp_path / "copy.zip", "--demo", *there).status == 0
    assert seen(*there) == seen()
    shown = cli("query", "drone", "--demo", "--offline", "--format", "json", *there).json["results"]
    assert first["number"] not in [result["number"] for result in shown]
    reread = cli("rebuild", "--extract", "--demo", "--format", "json", *there).json
    assert (reread["pages"] > 1, reread["added"], reread["updated"]) == (True, 0, 0)


def test_nothing_is_overwritten_unasked_and_what_is_replaced_is_kept(library, put, tmp_path):
    put(make_patent("US1", title="Old"))
    library.backup(tmp_path / "copy.zip")
    put(make_patent("US2", title="Later"))
    with pytest.raises(PatentsysError, match="--force"):
        library.backup(tmp_path / "copy.zip")
    with pytest.raises(PatentsysError, match="There is a library"):
        library.restore(tmp_path / "copy.zip")
    aside = library.restore(tmp_path / "copy.zip", force=True).set_aside
    put(make_patent("US3", title="Other"))
    assert [Library(library.home, offline=True).query(word).matches for word in ("old", "later", "other")] == [1, 0, 1]
    assert Library(aside).status().documents == 2


def test_a_damaged_backup_touches_nothing(library, put, tmp_path):
    put(make_patent("US1"))
    whole = library.backup(tmp_path).path.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:9000] + b"x" + whole[9001:], b"text"):
        (tmp_path / "bad.zip").write_bytes(damaged)
        with pytest.raises(PatentsysError, match="damaged"):
            library.restore(tmp_path / "bad.zip", force=True)
    assert library.status().documents == 1


def test_keys_stay_out_of_a_backup(library, put, home, tmp_path):
    put(make_patent("US1"))
    (home / "config.toml").write_text('[epo]\nkey = "hush"')
    assert "config.toml" not in zipfile.ZipFile(library.backup(tmp_path).path).namelist()
