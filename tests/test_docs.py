"""The examples in the manual and in docstrings run, and the manual's links lead somewhere."""

import doctest
import importlib
import re
import shlex
import shutil

import pytest

from tests.helpers import DEMOS, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [p for p in sorted((ROOT / "explorer").rglob("*.py")) if ">>> " in p.read_text("utf-8")]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def batch_commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [
        line
        for line in lines
        if re.match("density-explorer (analyze|report|export|cluster|changes)", line)
    ]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(DEMOS, tmp_path / "demo_data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    return tmp_path


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, scratch):
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)


@pytest.mark.parametrize("page", [*filter(batch_commands, PAGES)], ids=lambda page: page.name)
def test_command_examples_run(page, scratch):
    for line in batch_commands(page):
        done = run(*shlex.split(line, comments=True)[1:], cwd=scratch)
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.name)
def test_docstring_examples_hold(path):
    module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    failed, attempted = doctest.testmod(module)
    assert failed == 0
    assert attempted or "+SKIP" in path.read_text("utf-8")


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
