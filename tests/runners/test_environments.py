"""Which interpreter runs, and that it imports the copy."""

import os
import py_compile
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from paredown.adapters.python import interpreter
from paredown.adapters.python.interpreter import find_interpreter
from tests.projects import BUGGY, GOOD, NOISY_TEST, REDUCED_TEST, Project, text
from tests.toolchains import need_file

HOOK = """
import sys
from importlib.util import spec_from_file_location

class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return spec_from_file_location(name, {!r}) if name == "calc" else None

sys.meta_path.append(Finder)
"""


def environment(prefix):
    """A virtual environment that borrows our pytest. Returns its site-packages."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", prefix], check=True)
    (packages,) = prefix.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return packages


@pytest.mark.parametrize("style", ["path", "hook"])
def test_an_editable_install_runs_the_copy_in_subprocesses_too(project, style):
    in_subprocess = """
        import subprocess, sys

        import calc


        def test_it():
            assert calc.double(1) == 2
            assert subprocess.call([sys.executable, "-c", "import calc; 1 / calc.double(21)"]) == 0
            assert calc.double(21) == 42
    """
    project.commit({".gitignore": ".venv", "src/calc.py": GOOD, "tests/test_it.py": in_subprocess})
    project.write({"src/calc.py": BUGGY})
    packages = environment(project.root / ".venv")
    (packages / "finder.py").write_text(HOOK.format(str(project.root / "src/calc.py")))
    (packages / "calc.pth").write_text(
        "import finder" if style == "hook" else f"{project.root}/src"
    )
    del project.env["VIRTUAL_ENV"]
    run = project.minimize("test_it.py", cwd="tests")
    assert run.report["evidence"] == "baseline"
    assert run.report["command"] == [
        f"{project.root}/.venv/bin/python",
        "-m",
        "pytest",
        "test_it.py::test_it",
    ]
    assert not (project.root / "src/__pycache__").exists()


def test_code_that_is_loaded_from_the_users_tree_regardless_is_refused(project):
    conftest = f"""
        import sys
        from importlib.util import module_from_spec, spec_from_file_location

        spec = spec_from_file_location("calc", {str(project.root / "calc.py")!r})
        spec.loader.exec_module(sys.modules.setdefault("calc", module_from_spec(spec)))
    """
    run = project.regress({"conftest.py": conftest, "test_calc.py": NOISY_TEST}).minimize(
        "test_calc.py"
    )
    assert run.status == 1
    assert "from your own tree" in run.log


def test_the_project_may_be_a_pytest_plugin_itself(project):
    project.regress({"test_calc.py": NOISY_TEST, "pytest.ini": "[pytest]\naddopts = -p calc\n"})
    run = project.minimize("test_calc.py")
    assert (run.text, run.report["evidence"]) == (text(REDUCED_TEST), "baseline")


def test_stale_bytecode_is_never_run(project):
    code = project.commit({"calc.py": GOOD, "test_calc.py": NOISY_TEST}).root / "calc.py"
    py_compile.compile(code)
    was = code.stat()
    code.write_text(GOOD.replace("*", "+"))
    os.utime(code, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert project.minimize("test_calc.py").report["failure"]["message"] == "assert 3 == 2"


def test_odd_paths_ignored_files_and_git_in_the_copy(tmp_path):
    project = Project(tmp_path, "mein Projekt ü [1]")
    source = """
        import subprocess

        from _version import VERSION
        from calc import double


        def test_it():
            subprocess.check_call(["git", "tag", "made-by-the-test"])  # paredown: keep
            assert double(VERSION) == 42
    """
    project.regress(
        {".gitignore": "_version.py", "_version.py": "VERSION = 21", "test é.py": source}
    )
    before = project.fingerprint()
    assert project.minimize("test é.py").report["evidence"] == "baseline"
    assert project.fingerprint() == before


@pytest.mark.parametrize(
    ("age", "versions"), [("oldest", r"3\.9\.\S+ 7\."), ("newest", r"3\.(1[4-9]|2)\S+ (9|\d\d)")]
)
def test_the_oldest_and_the_newest_python_and_pytest(project, age, versions):
    python = need_file(f".tools/{age}/bin/python")
    source = text(NOISY_TEST).replace(
        "def test_double():", "@pytest.mark.parametrize('n', [1, 21])\ndef test_double(n):"
    )
    project.regress(
        {"test_calc.py": "import pytest\n" + source.replace("(21) == 42", "(n) == n + n")}
    )
    run = project.minimize("test_calc.py", "--python", python)
    assert run.text == text(REDUCED_TEST).replace(
        "    assert double(21) == 42", "    n = 21\n    assert double(n) == n + n"
    )
    assert re.match(versions, "{Python} {pytest}".format(**run.report["versions"]))
    assert run.report["warm"]


def test_the_order_in_which_interpreters_are_looked_for(tmp_path, monkeypatch):
    root, home = tmp_path / "project", tmp_path / "home"
    (root / "tests").mkdir(parents=True)
    (home / ".conda").mkdir(parents=True)
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{Path(sys.executable).parent}:{os.defpath}")

    def found():
        return find_interpreter(None, root / "tests", root).parent.parent

    assert found() == Path(sys.prefix)

    environment(tmp_path / "envs/shop")
    (home / ".conda/environments.txt").write_text(f"{tmp_path}/envs/shop\n")
    (root / "environment.yml").write_text("name: shop\n")
    assert found() == tmp_path / "envs/shop"

    environment(tmp_path / "poetry")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/poetry").write_text(f"#!/bin/sh\necho {tmp_path}/poetry\n")  # a stand-in
    (tmp_path / "bin/poetry").chmod(0o755)
    (root / "poetry.lock").touch()
    assert found() == tmp_path / "poetry"

    environment(root / ".venv")
    assert found() == root / ".venv"

    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "envs/shop"))
    assert found() == tmp_path / "envs/shop"


@pytest.mark.parametrize(
    ("sign", "names"),
    [("pyvenv.cfg", ["VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"]), ("conda-meta/x", ["CONDA_PREFIX"])],
)
def test_an_environment_is_activated_and_never_synced_or_left_through_its_link(
    project, sign, names
):
    prefix = project.write({f"env/{sign}": "", "env/bin/.keep": ""}).root / "env"
    (prefix / "bin/python").symlink_to(sys.executable)
    env = interpreter.environment(find_interpreter(str(prefix), project.root, project.root))
    assert {env[name] for name in names} == {str(prefix)}
    assert (env["PATH"].split(os.pathsep)[0], env["UV_NO_SYNC"]) == (str(prefix / "bin"), "1")
