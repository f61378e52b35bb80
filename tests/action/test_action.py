"""The action's own script, run by bash as GitHub would. The steps around it are only linted."""

import subprocess
import sys
from pathlib import Path

import yaml

from tests.projects import NOISY_TEST, REPOSITORY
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


def test_the_causes_reach_the_summary_and_the_results(project):
    again = "from calc import double\ndef test_again():\n    assert double(10)\n"
    project.regress(
        {"test_calc.py": NOISY_TEST, "test_more.py": f"{again}def test_own():\n    1 / 0\n"}
    )
    for name in ("calc", "more"):
        pytest_run = [sys.executable, "-m", "pytest", f"--junitxml=a {name}.xml", f"test_{name}.py"]
        subprocess.run(pytest_run, cwd=project.root, env=project.env, capture_output=True)
    done = run_step(project, JUNIT="*.xml", OPTIONS="--keep '$(touch pwned)' --no-deeper")
    assert done.returncode == 0, done.stderr
    summary = (project.home / "summary").read_text()
    assert "## 3 failures, 2 causes" in summary
    assert "| 2 | regression | `calc.py:2` | `test_more.py::test_again` |" in summary
    results = Path((project.home / "output").read_text().strip().removeprefix("results="))
    assert sorted(entry.name for entry in results.iterdir()) == ["1", "triage"]
    assert (results / "1/files/test_more.py").read_text().strip() == again.strip()
    assert again in summary
    assert project.run("check", results / "1").status == 0
    assert not (project.root / "pwned").exists()


def test_the_summary_has_no_secret_and_no_ignored_test(project):
    project.env["API_TOKEN"] = token = "tk-9fQ2mX7vLp4Rw8Zs1Yb6"
    tells = (
        "from os import getenv as e\ndef test_y():\n    raise OSError(e('API_TOKEN'), e('GIVEN'))\n"
    )
    ignored = "def test_x():\n    assert not 'for my eyes'[:0] == ''\n"
    project.commit({".gitignore": "test_a.py", "test_a.py": ignored, "test_b.py": tells})
    cases = [("test_a", "test_x"), ("test_b", "test_y"), ("gone", f"test_z[{token}]")]
    xml = "".join(f'<testcase classname="{c}" name="{n}"><failure/></testcase>' for c, n in cases)
    project.write({"junit.xml": f"<testsuite>{xml}</testsuite>"})
    done = run_step(project, JUNIT="junit.xml", OPTIONS="--env GIVEN=plum-and-pear")
    summary = (project.home / "summary").read_text()
    assert (done.returncode, "<env:API_TOKEN>] <env:GIVEN>" in summary) == (0, True)
    for secret in (token, "plum-and-pear", "for my eyes"):
        assert secret not in summary + done.stderr


def test_a_green_report_is_no_error(project):
    xml = '<testsuite><testcase classname="test_a" name="test_x"/></testsuite>'
    project.write({"test_a.py": "def test_x(): ...", "junit.xml": xml})
    assert run_step(project, JUNIT="junit.xml").returncode == 0
    assert "No test is reported as failed" in (project.home / "summary").read_text()


def test_a_missing_report_is_an_error(project):
    done = run_step(project, JUNIT="junit.xml")
    assert (done.returncode, "holds no JUnit report" in done.stderr) == (2, True)
