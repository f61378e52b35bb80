"""--baseline-python: the same code passes in another environment."""

import subprocess

import pytest

from tests.projects import BUGGY, GOOD, NOISY_TEST, REDUCED_TEST, text
from tests.runners.test_environments import environment
from tests.toolchains import need_file

TARGET = "test_calc.py::test_double"


def install(packages, name, version, source=""):
    (packages / f"{name.lower()}.py").write_text(source)
    (about := packages / f"{name}-{version}.dist-info").mkdir()
    (about / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    (about / "RECORD").write_text(f"{name.lower()}.py,,\n")
    return about


@pytest.fixture
def upgraded(project):
    """Only today's environment has the project installed. The old one has a stale copy."""
    old, new = environment(project.home / "old"), environment(project.root / ".venv")
    install(old, "Zoom", "1.0", GOOD)
    install(new, "Zoom", "2.0", BUGGY)
    install(old, "aside", "1.0")
    install(old, "calc", "0.1", "raise ImportError")
    about = install(new, "calc", "0.2")
    (new / "calc.py").unlink()
    (new / "calc.pth").write_text(str(project.root / "src"))
    (about / "direct_url.json").write_text(
        f'{{"url": "{project.root.as_uri()}", "dir_info": {{}}}}'
    )
    del project.env["VIRTUAL_ENV"]
    return project.write({"src/calc.py": "from zoom import double\n", "test_calc.py": NOISY_TEST})


def test_a_test_is_reduced_against_it(upgraded):
    run = upgraded.minimize(TARGET, "--baseline-python", "../old")
    python = upgraded.home / "old/bin/python"
    assert (run.text, run.report["evidence"]) == (text(REDUCED_TEST), "baseline")
    assert f"It passes with {python}, and fails now." in run.log
    assert upgraded.run("check", run.out).status == 0


@pytest.mark.parametrize("aim", [[TARGET], ["--", ".venv/bin/python", "-m", "pytest", TARGET]])
def test_change_names_the_packages_and_first_those_that_are_imported(upgraded, aim):
    out = upgraded.home / "out"
    run = upgraded.run("change", "--baseline-python", "../old", "--out", out, *aim, out=out)
    table = "Zoom 1.0 -> 2.0\naside 1.0 -> absent (not imported)\n"
    assert run.output.decode() == table, run.log
    assert run.report["packages"] == [
        {"name": "Zoom", "before": "1.0", "after": "2.0", "imported": True},
        {"name": "aside", "before": "1.0", "after": None, "imported": False},
    ]
    assert table in (out / "report.md").read_text()
    assert upgraded.run("check", out).status == 0
    assert upgraded.run("replay", out, "--yes").status == 0


def test_a_script_and_a_new_python(project):
    python, out = need_file(".tools/oldest/bin/python"), project.home / "out"
    project.write({"bug.py": "import sys\nprint('a')\nassert sys.version_info < (3, 10)\n"})
    options = ("--baseline-python", python, "--out", out)
    run = project.run("file", "bug.py", *options, out=out)
    assert run.report["evidence"] == "baseline"
    assert "print" not in run.text

    options = ("--baseline-python", python, "--out", out := project.home / "change")
    run = project.run("change", *options, "--", "python", "bug.py", out=out)
    old = subprocess.check_output([python, "--version"], text=True).split()[1]
    assert run.output.decode().startswith(f"Python {old} -> 3.")


def test_an_environment_that_will_not_do_is_refused(upgraded):
    same = upgraded.minimize(TARGET, "--baseline-python", ".venv")
    assert (same.status, "either (AssertionError" in same.log) == (1, True)
    none = upgraded.minimize(TARGET, "--baseline-python", "src")
    assert (none.status, "one with --baseline-python" in none.log) == (2, True)
