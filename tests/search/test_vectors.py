import shutil
import subprocess
import sys

import numpy as np
import pytest

from patentsys import Library, Reporter
from patentsys.records import make_patent
from patentsys.search import embedding, vectors
from patentsys.search.embedding import count_vectors


def stored(home, name):
    return next(home.glob(f"vectors/*/{name}"))


def test_meaning_finds_what_shares_no_word(shelf, offline, found, model):
    assert found("bakery pastry") == (set(), set())
    assert offline.embed(model=model).embedded == 24
    assert {result.number[:3] for result in offline.query("bakery pastry", limit=6).results} == {"US4"}
    assert {result.number[:3] for result in offline.similar("irrigating grass by sprinkler", limit=6)} == {"US3"}
    assert found("bakery pastry NOT dough")[1].isdisjoint(f"US400000{place}" for place in range(1, 7))


def test_new_and_changed_documents_get_theirs_with_no_model_but_the_librarys(
    shelf, put, offline, workspace, model, tmp_path
):
    own = shutil.copytree(model, tmp_path / "model")
    offline.embed(model=own)
    shutil.rmtree(own)
    put(make_patent("US5000001", title="Submarine"), make_patent("US5000002", title="Thing"))
    assert offline.query("underwater vessel", expand=False).results[0].number == "US5000001"
    put(make_patent("US5000002", abstract="A violin and a cello with strings and a bow."))
    assert offline.query("musical instrument", expand=False).results[0].number == "US5000002"
    assert (count_vectors(workspace), offline.embed().embedded) == (26, 0)


def test_a_kill_in_mid_row_costs_only_that_row(shelf, offline, home, model):
    offline.embed(model=model)
    whole = {name: stored(home, name).read_bytes() for name in ("keys", "values")}
    stored(home, "values").write_bytes(whole["values"][: 384 * 20 + 100])
    assert Library(home, offline=True).query("solar cell").matches == 6
    assert offline.embed().embedded == 4
    assert {name: stored(home, name).read_bytes() for name in whole} == whole


@pytest.mark.parametrize("kept", [0, 1])
def test_a_partly_embedded_library_favours_neither_part(shelf, offline, home, model, kept):
    offline.embed(model=model)
    for name in ("keys", "values"):
        rows = np.fromfile(stored(home, name), np.uint8).reshape(24, -1)
        stored(home, name).write_bytes(rows[kept::2].tobytes())
    results = Library(home, offline=True).query("solar cell", limit=12).results
    assert [result.number[:3] for result in results] == ["US1"] * 6 + ["US2"] * 6
    halves = [
        np.mean([result.score for result in results[:6] if int(result.number[-1]) % 2 == half]) for half in (0, 1)
    ]
    assert halves[0] == pytest.approx(halves[1], rel=0.1)


def test_signs_shortlist_the_nearest(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "_SHORTLIST", 50)
    points = np.random.default_rng(0).normal(size=(2000, 100))
    state = vectors.State("made-up", 100, 0)
    (tmp_path / "vectors/made-up").mkdir(parents=True)
    vectors.Vectors(tmp_path, state).append(range(1, 2001), [1] * 2000, points)
    assert list(vectors.Vectors(tmp_path, state).nearest(points[41] + points[7] / 1.3, 2)) == [42, 8]


def test_damaged_vectors_cost_a_note_and_embed_mends_them(shelf, offline, home, model, notes):
    offline.embed(model=model)
    (home / "vectors/current.json").write_text("{")
    assert offline.query("oven").matches == 6
    assert "without the library's vectors" in notes[-1]
    assert offline.embed(model=model).embedded == 0
    stored(home, "model.onnx").write_bytes(b"broken")
    command = [sys.executable, "-m", "patentsys", "query", "oven", "--offline"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.returncode, "without the library's vectors" in ran.stderr) == (0, True)


def test_a_folder_that_is_no_model_is_refused(cli, tmp_path, model):
    assert "not a model's folder" in cli("embed", "--model", tmp_path).err
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    ran = cli("embed", "--model", tmp_path)
    assert (ran.status, "not a sentence model" in ran.err) == (2, True)


def test_without_the_extra_embed_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setattr(embedding, "is_installed", lambda: False)
    assert ".[semantic]" in cli("embed").err


def test_a_cluster_gives_the_same_vectors_though_a_worker_is_killed(shelf, cluster, home, model, monkeypatch):
    address, workers = cluster

    class Killer(Reporter):
        def progress(self, task, done, total):
            if 0 < done < total:
                workers[0].kill()

    monkeypatch.setattr(embedding, "_CLUSTER_JOB", 2)
    alone = shutil.copytree(home, home.parent / "alone")
    Library(alone, offline=True).embed(model=model)
    assert Library(home, offline=True, reporter=Killer()).embed(model=model, cluster=address).embedded == 24
    assert workers[0].wait(10) and workers[1].poll() is None
    assert stored(home, "values").read_bytes() == stored(alone, "values").read_bytes()
