"""Refusals that say where the fault is, and how to put it right there."""

import pytest

from paredown.adapters.launch import Launch
from paredown.adapters.loading import cannot_load
from paredown.adapters.python.installing import how_to_install
from paredown.core.outcome import Kind, Outcome
from paredown.core.version import Source
from paredown.jobs.requests import Minimize
from paredown.languages.registry import parse
from paredown.syntax.faults import unclosed_bracket
from tests.projects import events_of

UNCLOSED = {
    "a.py": "def test_a():\n    b = 1\n    c = f(b\n    assert c\n\ndef test_d():\n    f()\n",
    "a.js": "it('a', () => {\n  f('(');\n  if (b) {\n    c();\n});\nit('d', () => {});\n",
    "a.ts": "it('a', () => {\n  f(`${1}`);\n  const b = [1, 2;\n});\n",
    "a.go": "package a\nfunc A() {\n\tif b {\n\t\tc()\n}\n\nfunc D() {\n}\n",
    "a.rs": "#[test]\nfn a() {\n    assert!(f(1);\n}\n",
    "A.java": "class A {\n  @Test\n  void a() {\n    f();\n\n  @Test void b() {\n  }\n}\n",
    "a.cpp": "TEST(A, B) {\n  int a;\n  EXPECT_EQ(f(1), 2;\n}\n",
    "a.R": "test_that('a', {\n  b <- 1\n  expect_equal(f(b, 2)\n})\n",
}


@pytest.mark.parametrize("path", UNCLOSED)
def test_an_unclosed_bracket_is_found_where_it_opens(path):
    assert unclosed_bracket(parse(path, Source.original(UNCLOSED[path].encode()))).line == 3


def test_the_place_is_the_last_in_the_project_that_the_runner_names(tmp_path):
    said = (
        "t/test_a.py:2: in <module>\n/copy/lib/b.py:7: in <module>\n"
        '  File "/env/site-packages/lib/b.py", line 9\nE   KeyError: 1\n'
    )
    own = parse("t/test_a.py", Source.original(b""))
    error = cannot_load(
        "pytest", Outcome(Kind.DID_NOT_BUILD, detail=said), tmp_path, own, ["lib/b.py"]
    )
    assert error.words.cause == "pytest cannot build or load t/test_a.py (lib/b.py:7: KeyError: 1)."
    assert error.place == (str(tmp_path / "lib/b.py"), 7)


def test_pytest_gives_the_line_of_a_syntax_error(project):
    project.write({"test_a.py": "def test_a():\n    b = 1\n    c = = b\n"})
    failed = events_of(project, Minimize(directory=str(project.root), file="test_a.py"))[-1]
    assert failed.place == (str(project.root / "test_a.py"), 3)
    assert "(line 3: SyntaxError: invalid syntax)" in failed.message


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({}, ".venv/bin/python -m pip install pytest"),
        ({".venv/pyvenv.cfg": ""}, "pip --python .venv install pytest"),
        ({"uv.lock": ""}, "uv add --dev pytest"),
        ({"poetry.lock": ""}, "poetry add --group dev pytest"),
        ({".venv/pyvenv.cfg": "uv = 0.9\n"}, "uv pip install -p .venv pytest"),
        ({".venv/conda-meta/history": ""}, "conda install -p .venv pytest"),
    ],
)
def test_pytest_is_to_be_installed_in_the_environment_that_lacks_it(project, files, command):
    root = project.write(files).root
    assert how_to_install("pytest", root / ".venv/bin/python", Launch(root, file="a.py")) == command
