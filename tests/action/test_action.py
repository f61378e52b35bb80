"""The action's own script, run by bash as GitHub would. The steps around it are only linted."""

import subprocess
import sys

import pytest
import yaml

from action.minimize_failures import _target_of
from paredown.languages.tests import find_tests
from paredown.readers.junit import ReportedCase
from tests.projects import NOISY_TEST, REDUCED_TEST, REPOSITORY, text
from tests.toolchains import need

STEPS = yaml.safe_load((REPOSITORY / "action.yml").read_text())["runs"]["steps"]
(MINIMIZE,) = (step for step in STEPS if step.get("id") == "minimize")


def run_step(project, **inputs):
    given = {"PYTHON": sys.executable, "MAX_SECONDS": "600", "MAX_TESTS": "1", "OPTIONS": ""}
    assert (given | inputs).keys() == MINIMIZE["env"].keys()
    github = {
        "RUNNER_TEMP": project.home,
        "GITHUB_ACTION_PATH": REPOSITORY,
        "GITHUB_OUTPUT": project.home / "output",
        "GITHUB_STEP_SUMMARY": project.home / "summary",
    }
    command = ["bash", "-eo", "pipefail", "-c", MINIMIZE["run"]]
    env = project.env | github | given | inputs
    return subprocess.run(command, cwd=project.root, env=env, capture_output=True, text=True)


def test_actionlint_accepts_the_workflows_and_the_action_that_they_use():
    workflows = sorted(REPOSITORY.glob(".github/workflows/*.yml"))
    subprocess.run([need("actionlint"), *workflows], cwd=REPOSITORY, check=True)


def test_failing_tests_reach_the_summary_and_the_results(project):
    project.regress({"test_calc.py": NOISY_TEST, "test_more.py": "def test_more():\n    1 / 0\n"})
    pytest_run = [sys.executable, "-m", "pytest", "--junitxml=a report.xml"]
    subprocess.run(pytest_run, cwd=project.root, env=project.env, capture_output=True)
    done = run_step(project, JUNIT="*.xml", OPTIONS="--keep '$(touch pwned)'")
    assert done.returncode == 0, done.stderr
    summary = (project.home / "summary").read_text()
    assert text(REDUCED_TEST) in summary
    assert "    test_more.py::test_more\n    The budget was spent." in summary
    results = (project.home / "output").read_text().strip().removeprefix("results=")
    assert project.run("check", f"{results}/1").status == 0
    assert not (project.root / "pwned").exists()


def test_the_summary_has_no_secret_and_no_ignored_test(project):
    project.env["API_TOKEN"] = token = "tk-9fQ2mX7vLp4Rw8Zs1Yb6"
    skips = "import os, pytest\ndef test_y():\n    pytest.skip(os.environ['API_TOKEN'])\n"
    project.commit(
        {".gitignore": "test_a.py", "test_a.py": "def test_x(): ...", "test_b.py": skips}
    )
    cases = [("test_a", f"test_x[{token} plum-and-pear]"), ("test_b", "test_y")]
    xml = "".join(f'<testcase classname="{c}" name="{n}"><failure/></testcase>' for c, n in cases)
    project.write({"junit.xml": f"<testsuite>{xml}</testsuite>"})
    done = run_step(project, JUNIT="junit.xml", OPTIONS="--env GIVEN=plum-and-pear")
    summary = (project.home / "summary").read_text()
    assert "test_x[<env:API_TOKEN> <env:GIVEN>]\n    Its source was not found." in summary
    assert (done.returncode, summary.count("<env:API_TOKEN>"), token in summary) == (0, 2, False)


def test_a_missing_report_is_an_error(project):
    done = run_step(project, JUNIT="junit.xml")
    assert (done.returncode, "holds no JUnit report" in done.stderr) == (2, True)


SOURCES = {
    "a/test_x.py": "class TestC:\n    def test_y(self): ...\ndef test_y(): ...\n",
    "b/test_x.py": "def test_y(): ...\n",
    "c.test.js": "describe('cart', () => { it.each([1])('adds (%i)', () => {}) })",
    "p/x_test.go": 'package p\nfunc TestAdd(t *testing.T) { t.Run("a b", func(t *testing.T) {}) }',
    "src/test/java/p/ATest.java": "class ATest { @Nested class In { @Test void m() {} } }",
}


@pytest.mark.parametrize(
    ("owner", "name", "target"),
    [
        ("a.test_x.TestC", "test_y[1]", "a/test_x.py::TestC::test_y"),
        ("a.test_x", "test_y", "a/test_x.py::test_y"),
        ("b.test_x", "test_y", "b/test_x.py::test_y"),
        ("c.test.js", "cart > adds (1)", "c.test.js::cart::adds (%i)"),
        ("example.com/m/p", "TestAdd", "p/x_test.go::TestAdd"),
        ("p.ATest$In", "m(int)[2]", "src/test/java/p/ATest.java::ATest::In::m"),
        ("b.test_x", "test_yonder", None),
    ],
)
def test_a_case_is_traced_to_its_source(owner, name, target):
    tests = [(p, test) for p, code in SOURCES.items() for test in find_tests(p, code.encode())]
    assert _target_of(ReportedCase(owner, name, "failed"), tests) == target
