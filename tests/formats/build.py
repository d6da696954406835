"""Keeps a library of the current format for later releases to open: python tests/formats/build.py

Run it once for each new format, and never again for one that is released.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

# What must outlast every migration. A later release may add keys to these answers, and must keep those that are here.
QUESTIONS = [
    ["sql", "FROM documents ORDER BY number"],
    ["trends", "drone published:2019..2021", "--by", "assignee"],
    ["names"],
    ["watch", "list"],
    ["watch", "changes"],
    ["expand", "frobnitz"],
    ["rebuild", "--extract"],
]
THESAURUS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:example:1> a skos:Concept; skos:prefLabel "frobnitz"@en; skos:altLabel "gizmotron"@en ."""


def run(home, *arguments, until="2026-12-31"):
    command = [sys.executable, "-m", "patentsys", *arguments, "--demo", "--home", home, "--format", "json"]
    environment = os.environ | {"PATENTSYS_DEMO_UNTIL": until}
    return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def lasting(answer):
    """Without the wording, which any release may change."""
    keys = [key for key in ("rows", "terms") if key in answer] if isinstance(answer, dict) else []
    return {keys[0]: answer[keys[0]]} if keys else answer


def main():
    with TemporaryDirectory() as home:
        text = QUESTIONS[1][1]
        run(home, "watch", "add", "drones", text, "--every", "7d")
        run(home, "refresh", until="2021-06-30")
        run(home, "refresh", "--all")
        run(home, "mark", text, run(home, "query", text, "--limit", "3")["results"][0]["number"], "--irrelevant")
        run(home, "follow", text, "--budget", "2")
        run(home, "names", "merge", *(group["name"] for group in run(home, "names")[:2]))
        Path(home, "mine.ttl").write_text(THESAURUS)
        run(home, "knowledge", "add", Path(home, "mine.ttl"))
        answers = [[question, lasting(run(home, *question, "--offline"))] for question in QUESTIONS]
        shutil.rmtree(Path(home, "demo/cache"))
        Path(home, "answers.json").write_text(json.dumps(answers))
        kept = Path(__file__).with_name(f"format-{run(home, 'status')['format']}")
        shutil.make_archive(kept, "xztar", home)


if __name__ == "__main__":
    main()
