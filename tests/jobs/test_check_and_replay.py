import json
import os
import shutil

import pytest

from tests.projects import BUGGY, GOOD, NOISY_TEST, Project

REDUCED = "files/test_calc.py"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("made")).regress({"test_calc.py": NOISY_TEST})
    return project.minimize("test_calc.py").out


@pytest.fixture
def result(made, project):
    """Elsewhere, with other times, beside another checkout."""
    project.write({"calc.py": BUGGY})
    return shutil.copytree(made, project.home / "a result", copy_function=shutil.copyfile)


def edit_report(result, change):
    report = json.loads((result / "report.json").read_text())
    change(report)
    (result / "report.json").write_text(json.dumps(report))


def lead_outside(result):
    shutil.move(result / "files", result.parent / "elsewhere")
    (result / "files").symlink_to(result.parent / "elsewhere")


TAMPERINGS = {
    f"{REDUCED} has changed": lambda r: (r / REDUCED).write_text("pass\n"),
    f"{REDUCED} has changed its mode": lambda r: (r / REDUCED).chmod(0o755),
    f"{REDUCED} is missing": lead_outside,
    "report.md is missing": lambda r: (r / "report.md").unlink(),
    "files/conftest.py is extra": lambda r: (r / "files/conftest.py").touch(),
    "pipe is extra": lambda r: os.mkfifo(r / "pipe"),
    "`candidates` is 99": lambda r: edit_report(r, lambda j: j.update(candidates=99)),
    "do not add up": lambda r: edit_report(r, lambda j: j["stages"][0].update(accepted=99)),
    "`bytes_before` is": lambda r: edit_report(r, lambda j: j["stages"][0].update(bytes=1)),
    "is not true of": lambda r: edit_report(r, lambda j: j["files"][0].update(bytes_before=1)),
}


def test_an_untouched_result_checks_anywhere(project, result):
    edit_report(result, lambda report: report.update(from_a_later_release=1))
    run = project.run("check", result, "--json")
    assert (run.status, json.loads(run.output)["problems"]) == (0, [])


@pytest.mark.parametrize("words", TAMPERINGS)
def test_check_sees_any_difference(project, result, words):
    TAMPERINGS[words](result)
    run = project.run("check", result)
    assert run.status == 3
    assert words in run.output.decode()


@pytest.mark.parametrize("path", ["../../calc.py", "/etc/hostname", "a/../../b", ""])
@pytest.mark.parametrize("field", ["deleted", "directory"])
def test_a_report_cannot_name_a_path_outside_its_folders(project, result, field, path):
    edit_report(result, lambda j: j.update({field: [path] if field == "deleted" else path}))
    run = project.run("replay", result, "--yes")
    assert (run.status, "outside it" in run.log) == (2, True)


def test_replay_shows_the_command_and_waits_for_yes(project, result):
    project.write({"calc.py": "open('/dev/stderr', 'w').write('RAN')"})
    run = project.run("replay", result)
    assert run.status == 2
    assert "-m pytest test_calc.py::test_double" in run.log
    assert "--yes" in run.log


def test_replay_checks_first(project, result):
    (result / REDUCED).write_text("def test_double():\n    assert 0 == 42\n")
    run = project.run("replay", result, "--yes", "--json")
    assert (run.status, json.loads(run.output)["error"]["code"]) == (3, "mismatch")


def test_replay_tells_the_failure_from_a_pass_and_from_another_failure(project, result):
    def statuses(code):
        before = project.write({"calc.py": code}).fingerprint()
        runs = [project.run("replay", result, "--yes", "--expect", e) for e in ("failure", "pass")]
        assert project.fingerprint() == before
        return [run.status for run in runs]

    assert statuses("\n\n" + BUGGY) == [0, 3]
    assert statuses(GOOD) == [3, 0]
    assert statuses("def double(n):\n    return 7\n") == [3, 3]


def test_replay_runs_as_often_as_asked_over_the_project_named(project, result):
    options = ("--yes", "--json", "--runs", "2", "--project", project.root)
    found = json.loads(project.run("replay", result, *options, cwd="..").output)
    assert (found["ok"], found["runs"], found["matched"]) == (True, 2, 2)


def test_doctor_reports_and_reduces_nothing(project):
    project.regress({"test_calc.py": NOISY_TEST})
    run = project.run("doctor", "test_calc.py", "--json")
    found = json.loads(run.output)
    assert (run.status, found["runner"], found["repeats"]) == (0, "pytest", True)
    assert (found["baseline"], found["copied"]["files"]) == (project.git("rev-parse", "HEAD"), 2)
    assert found["estimated_seconds"] > found["seconds_per_run"] > 0
    assert not (project.home / "state").exists()

    passing = project.run("doctor", "test_calc.py::test_other")
    assert (passing.status, b"passes" in passing.output) == (3, True)
    assert b"it would try HEAD" in project.run("doctor").output
