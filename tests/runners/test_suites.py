"""Many files in one run, with each runner."""

import contextlib
import json
import os
import re
import shutil

import pytest

from paredown.core.test_id import TestId
from paredown.engine.engine import Budget
from paredown.jobs.control import Control
from paredown.jobs.job import open_job
from paredown.jobs.progress import ProgressReporter
from paredown.jobs.project import Project
from paredown.jobs.requests import Triage
from paredown.jobs.triage.finding import open_suite
from paredown.jobs.triage.running import SuiteRunner
from tests.projects import REPOSITORY
from tests.runners.test_javascript import with_packages
from tests.toolchains import need

heavy = pytest.mark.heavy


@contextlib.contextmanager
def suite_of(project, **options):
    found = Project.of(Triage(directory=str(project.root), options=options))
    with (
        open_suite(found, [], lambda: False) as session,
        open_job(session, Control(), ProgressReporter(lambda _: None), Budget()) as job,
    ):
        yield SuiteRunner(job)


def endings(results):
    """Of the tests, and of the files that fail as a whole."""
    return {
        str(test): outcome.failure.type if outcome.failure else outcome.kind.value
        for test, outcome in results.items()
        if test.name or outcome.failure
    }


def everything(runner):
    return endings(runner.everything([*map(TestId, runner.suite.kinds)], as_configured=True))


def named(runner, *tests):
    return [*endings(runner.run(map(TestId.parse, tests))).values()]


def runs(runner):
    return runner.job.session.local.runs


def test_pytest_finds_and_deselects_as_configured_and_goes_on_after_a_hang_and_an_exit(project):
    settings = (
        "[pytest]\ntestpaths = a\npython_files = test_* check_*\naddopts = -x -m 'not slow'\n"
    )
    tests = """
        import os, time, pytest
        def test_hangs(): time.sleep(600)
        def test_exits(): os._exit(3)
        @pytest.mark.slow
        def test_slow(): assert False
        @pytest.mark.parametrize("x", ["p::q", "r"])
        def test_row(x): assert x == "r"
    """
    project.write({"pytest.ini": settings, "a/test_one.py": tests, "a/test_lost.py": "import lost"})
    project.write({"a/check_z.py": "def test_z(): 1 / 0", "b/test_not.py": "def test_n(): 1 / 0"})
    with suite_of(project, timeout=5) as runner:
        assert everything(runner) == {
            "a/check_z.py::test_z": "ZeroDivisionError",
            "a/test_lost.py": "ModuleNotFoundError",
            "a/test_one.py::test_hangs": "Hang",
            "a/test_one.py::test_exits": "Exit",
            "a/test_one.py::test_row[p::q]": "AssertionError",
            "a/test_one.py::test_row[r]": "passed",
        }
        assert runs(runner) == 3
        assert {test.name for test in runner.fatal} == {"test_hangs", "test_exits"}


def test_a_broken_conftest_fails_every_file_in_one_run(project):
    files = {f"tests/test_{name}.py": "def test_it(): pass" for name in "abc"}
    with suite_of(project.write({"tests/conftest.py": "import lost", **files})) as runner:
        assert everything(runner) == dict.fromkeys(files, "ModuleNotFoundError")
        assert runs(runner) == 1


HEADS = {
    "jest": "",
    "mocha": "const test = it;",
    "node": 'const { test } = require("node:test");',
    "vitest": 'import { test } from "vitest";',
    "playwright": 'const { test } = require("@playwright/test");',
}


@pytest.mark.parametrize("kind", ["node", "mocha", "jest", pytest.param("vitest", marks=heavy)])
def test_javascript_tells_namesakes_and_an_unloadable_file_apart(project, kind):
    head = HEADS[kind]
    with_packages(project, devDependencies={kind: "*"}).write({
        "test/a.test.js": f'{head} test("same", () => {{}}); test("a", () => {{ null.x; }});',
        "test/b.test.js": f'{head} test("same", () => {{ lost; }}); test("b", () => {{}});',
        "test/c.test.js": f'{head} throw new Error("no"); test("c", () => {{}});',
    })  # fmt: skip
    with suite_of(project) as runner:
        assert everything(runner) == {
            "test/a.test.js::same": "passed",
            "test/a.test.js::a": "TypeError",
            "test/b.test.js::same": "ReferenceError",
            "test/b.test.js::b": "passed",
            "test/c.test.js": "Error",
        }
        assert named(runner, "test/a.test.js::a", "test/b.test.js::b") == ["TypeError", "passed"]
        assert runs(runner) == 2


@heavy
@pytest.mark.parametrize("kind", ["node", "mocha", "jest"])
def test_javascript_finds_the_test_that_never_ends(project, kind):
    head = HEADS[kind]
    with_packages(project, devDependencies={kind: "*"}).write({
        "test/a.test.js": f'{head} test("spins", () => {{ for (;;); }}); test("a", () => {{}});',
        "test/b.test.js": f'{head} test("b", () => {{ null.x; }});',
    })  # fmt: skip
    with suite_of(project, timeout=8) as runner:
        assert everything(runner) == {
            "test/a.test.js::spins": "Hang",
            "test/a.test.js::a": "passed",
            "test/b.test.js::b": "TypeError",
        }


@heavy
def test_playwright(project):
    head = HEADS["playwright"]
    with_packages(project).write({
        "a.spec.js": f'{head} test("same", () => {{}});',
        "b.spec.js": f'{head} test("same", () => {{ null.x; }});',
    })  # fmt: skip
    with suite_of(project) as runner:
        assert everything(runner) == {"a.spec.js::same": "passed", "b.spec.js::same": "TypeError"}
        assert runs(runner) == 1


def test_go_goes_on_after_a_panic_and_past_a_package_that_does_not_build(project):
    need("go")
    head = 'package {}\nimport "testing"\n'.format
    project.write({
        "go.mod": "module example.com/m\n\ngo 1.21\n",
        "a/a_test.go": head("a") + 'func TestPanics(t *testing.T) { panic("no") }',
        "a/z_test.go": head("a") + "func TestSame(t *testing.T) { t.Fail() }",
        "b/b_test.go": head("b") + "func TestSame(t *testing.T) {}",
        "c/c_test.go": head("c") + "func TestLost(t *testing.T) { lost() }",
    })  # fmt: skip
    with suite_of(project) as runner:
        assert everything(runner) == {
            "a/a_test.go::TestPanics": "panic",
            "a/z_test.go::TestSame": "FAIL",
            "b/b_test.go::TestSame": "passed",
            "c/c_test.go": "error",
        }
        assert (runs(runner), runner.fatal) == (2, {TestId("a/a_test.go", "TestPanics")})


def test_each_runner_of_a_project_runs_unless_it_is_not_installed(project):
    need("node")
    project.write({
        "package.json": json.dumps({"devDependencies": {"jest": "*"}}),
        "old.test.js": 'test("unrun", () => {});',
        "new.test.js": f'{HEADS["node"]} test("js", () => {{ null.x; }});',
        "test_it.py": "def test_py(): 1 / 0",
    })  # fmt: skip
    with suite_of(project) as runner:
        assert everything(runner) == {
            "new.test.js::js": "TypeError",
            "test_it.py::test_py": "ZeroDivisionError",
        }
        assert "jest is not installed" in runner.job.progress.notes[0]


@heavy
@pytest.mark.parametrize(
    ("case", "runner_name", "program"),
    [
        ("cargo", "cargo", "cargo"),
        ("maven", "maven", "mvn"),
        ("maven", "gradle", "gradle"),
        ("testthat", "testthat", "Rscript"),
        ("cmake", "cmake", "cmake"),
    ],
)
def test_a_suite_has_the_failure_of_every_case_of_the_corpus(
    project, monkeypatch, case, runner_name, program
):
    monkeypatch.setenv("PATH", str(need(program).parent), prepend=os.pathsep)
    cases = REPOSITORY / "tests/cases"
    shutil.copytree(cases / case / "workspace", project.root, dirs_exist_ok=True)
    goldens = (file.read_text() for file in (cases / runner_name).glob("*/*/golden.txt"))
    wanted = {json.loads(re.search(r"(?m)^test: (.*)", golden)[1]) for golden in goldens}
    with suite_of(project, runner=runner_name) as runner:
        failing = {test for test, ending in everything(runner).items() if ending != "passed"}
    assert wanted
    assert {test for test in wanted if {test, TestId.parse(test).file}.isdisjoint(failing)} == set()
