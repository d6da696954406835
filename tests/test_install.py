"""The wheel holds all that the main job needs, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_main_job_runs_from_a_wheel(tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "tests", "*.egg-info", "__pycache__"))
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    shutil.rmtree(source)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), target, "zip")

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(target)}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    where = "import patentsys.xslt as a, patentsys.knowledge as b, patentsys.dashboards as c; print(a, b, c)"
    assert run("-c", where).count(str(target)) == 3
    answer = json.loads(run("-m", "patentsys", "query", "solar cell", "--demo", "--format", "json"))
    assert "photovoltaic cell" in [term["term"] for term in answer["terms"]]
    assert answer["matches"] == answer["sources"][0]["reported"] > 0
    run("-m", "patentsys", "trends", "solar cell", "--demo", "-o", "report.html")
    assert "Plotly" in (tmp_path / "report.html").read_text(encoding="utf-8")
