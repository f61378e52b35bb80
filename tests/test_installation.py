"""paredown as users get it: outside the checkout, in an environment of its own."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.projects import NOISY_TEST, REDUCED_TEST, REPOSITORY, Project, text


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, REPOSITORY)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the work tree, so that changes are tested before they are committed."""
    source = Project(folder, "source")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / name, source.root)
    shutil.copytree(REPOSITORY / "server", source.root / "server")
    return f"git+{source.commit({}).root.as_uri()}"


@pytest.mark.parametrize("package", [wheel, pytest.param(git_url, marks=pytest.mark.heavy)])
def test_it_does_the_same_job_once_installed(project, package):
    home = project.home / "installed"
    run(sys.executable, "-m", "venv", "--without-pip", home)
    pip = (sys.executable, "-m", "pip", "--python", home / "bin/python")
    run(*pip, "install", "--quiet", "--no-compile", package(project.home))
    project.regress({"test_calc.py": NOISY_TEST})
    command = (home / "bin/paredown", "test", "test_calc.py::test_double")
    assert run(*command, cwd=project.root, env=project.env) == text(REDUCED_TEST)


def test_the_example_gives_what_the_readme_shows(project):
    reduced = run(REPOSITORY / "scripts/example", env=project.env)
    assert f"```python\n{reduced}```" in (REPOSITORY / "README.md").read_text()


@pytest.mark.heavy
def test_one_command_builds_the_wheel_and_the_extension():
    built = run(REPOSITORY / "scripts/build").split()
    assert {Path(name).suffix for name in built if name.startswith("dist/")} == {".whl", ".vsix"}


@pytest.mark.heavy
@pytest.mark.parametrize("installer", ["pipx", "pip"])
def test_the_manuals_ways_to_install(project, installer):
    home = project.home / "installed"
    run(sys.executable, "-m", "venv", home)
    if installer == "pipx":
        run(home / "bin/pip", "install", "--quiet", "pipx")
    env = project.env | {"PIPX_HOME": str(home / "pipx"), "PIPX_BIN_DIR": str(home / "bin")}
    env["PIPX_MAN_DIR"] = str(home / "man")
    package = "." if installer == "pipx" else ".[cluster]"
    run(home / "bin" / installer, "install", package, cwd=REPOSITORY, env=env)
    assert run(home / "bin/paredown", "--version").startswith("paredown ")
