"""The manual's examples run, and every command has help and docs."""

import re
import shlex
from pathlib import Path

import click
import pytest

from patentsys import Library
from patentsys.cli import patentsys

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLES = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def commands(group=patentsys, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield " ".join((*path, name)), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLES.search(PAGES[page])], ids=lambda page: page.name)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, block in EXAMPLES.findall(PAGES[page]):
        if kind == "python":
            exec(block, names)
        for line in re.findall(r"^\$ patentsys (.*)", block, re.MULTILINE):
            ran = cli(*shlex.split(line, comments=True))
            assert ran.status == 0, f"{line}\n{ran.err}"


@pytest.mark.parametrize(
    ("name", "command"), list(commands()), ids=lambda value: value if isinstance(value, str) else ""
)
def test_a_command_has_help_and_docs(name, command):
    assert command.help
    assert [one.name for one in command.params if isinstance(one, click.Option) and not one.help] == []
    assert any(re.search(rf"(patentsys |`){name}\b", text) for text in PAGES.values())


def test_every_method_has_a_docstring_and_docs():
    for name in (name for name in dir(Library) if not name.startswith("_")):
        assert getattr(Library, name).__doc__, name
        assert re.search(rf"[`.]{name}\b", PAGES[ROOT / "docs/python.md"]), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", PAGES[page])
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"pip install -e .* && pytest -n auto", PAGES[ROOT / "README.md"])
    assert command in (ROOT / ".ci/run").read_text()
