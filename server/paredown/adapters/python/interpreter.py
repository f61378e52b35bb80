"""Finds the Python in which a project's tests run."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from paredown.adapters.launch import Launch
from paredown.core.encoding import for_display
from paredown.core.errors import bad_input
from paredown.languages.python.language import PYTHON
from paredown.syntax.language import Language

_PROBE = "import importlib.util as u, sys; print(sys.executable if u.find_spec('{}') else '')"
_USUAL_NAMES = (".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default")


def interpreter_for(launch: Launch) -> Path:
    if launch.in_image:
        return Path(launch.python or "python3")
    return find_interpreter(launch.python, (launch.root / launch.file).parent, launch.root)


def named_interpreter(given: str, option: str = "--python") -> Path:
    """Links are never resolved: a virtual environment's python is one."""
    found = _python_in(Path(given)) if Path(given).is_dir() else shutil.which(given)
    if not found or not _is_python(found):
        raise bad_input(
            "no-interpreter",
            f"{given} is not a Python interpreter.",
            f"Give the path of one with {option}.",
        )
    return Path(found).absolute()


def find_interpreter(given: str | None, test_folder: Path, root: Path) -> Path:
    if given:
        return named_interpreter(given)

    folders = folders_up_to(root, test_folder)
    active = next(_active_environments(), None)
    is_only_ours = active is not None and active.parent.parent == Path(sys.prefix)
    if active and not is_only_ours and has_module(active, "pytest"):
        return active
    return next(_project_environments(folders), None) or active or _on_path(folders[0])


def has_an_environment(test_folder: Path, root: Path) -> bool:
    return any(_project_environments(folders_up_to(root, test_folder)))


def environment(python: Path) -> dict[str, str]:
    """Ours, with the variables that activating the interpreter's environment would set."""
    # Bytecode is written only to the copies. One hash seed throughout keeps sets in one order.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    env.setdefault("PYTHONHASHSEED", "0")
    prefix = python.parent.parent if python.parent.name in ("bin", "Scripts") else python.parent
    variables = {"PATH": f"{python.parent}{os.pathsep}{env.get('PATH', os.defpath)}"}
    if (prefix / "pyvenv.cfg").exists():
        variables |= {"VIRTUAL_ENV": str(prefix), "UV_PROJECT_ENVIRONMENT": str(prefix)}
    elif (prefix / "conda-meta").exists():
        variables["CONDA_PREFIX"] = str(prefix)
        if os.name == "nt":  # its libraries and its programs
            variables["PATH"] = f"{prefix / 'Library/bin'};{prefix / 'Scripts'};{variables['PATH']}"
    return {**env, **variables, "UV_NO_SYNC": "1"}


def importing_from(env: dict[str, str], root: Path, folders: Iterable[str]) -> dict[str, str]:
    """With these folders of the project ahead of all that is installed."""
    path = [*filter(None, [env.get("PYTHONPATH")]), *(str(root / folder) for folder in folders)]
    return env | ({"PYTHONPATH": os.pathsep.join(path)} if path else {})


def folders_up_to(root: Path, folder: Path) -> list[Path]:
    return [each for each in (folder, *folder.parents) if each.is_relative_to(root)]


def _active_environments() -> Iterator[Path]:
    is_base = os.environ.get("CONDA_DEFAULT_ENV") == "base"
    names = ["VIRTUAL_ENV"] if is_base else ["VIRTUAL_ENV", "CONDA_PREFIX"]
    prefixes = filter(None, map(os.environ.get, names))
    return filter(None, (_python_in(Path(prefix)) for prefix in prefixes))


def _project_environments(folders: list[Path]) -> Iterator[Path]:
    for folder in folders:
        names = filter(None, (os.environ.get("UV_PROJECT_ENVIRONMENT"), *_USUAL_NAMES))
        yield from filter(None, (_python_in(folder / name) for name in names))
        yield from filter(None, map(_python_in, _managed_environments(folder)))


def _managed_environments(folder: Path) -> Iterator[Path]:
    """Those that a tool keeps elsewhere. It is asked in the real project, whose path it goes by."""
    pyproject = text_of(folder / "pyproject.toml")
    if (folder / "poetry.lock").exists() or "[tool.poetry" in pyproject:
        yield from map(Path, _output(["poetry", "env", "info", "--path"], folder))
    if (folder / "Pipfile").exists():
        yield from map(Path, _output(["pipenv", "--venv"], folder))
    recipe = text_of(folder / "environment.yml") or text_of(folder / "environment.yaml")
    if name := re.search(r"""^name:\s*["']?([\w.-]+)""", recipe, re.MULTILINE):
        known = map(Path, text_of(Path.home() / ".conda" / "environments.txt").splitlines())
        yield from (prefix for prefix in known if prefix.name == name[1])


def _on_path(folder: Path) -> Path:
    """The first that has pytest. Asking it also sees through the shims of version managers."""
    pytest = shutil.which("pytest")
    beside_pytest = pytest and shutil.which("python", path=Path(pytest).resolve().parent)
    found = [shutil.which("python"), shutil.which("python3"), beside_pytest, sys.executable]
    pythons = list(dict.fromkeys(filter(None, found)))
    probe = _PROBE.format("pytest")
    answers = (line for python in pythons for line in _output([python, "-c", probe], folder))
    return Path(next(answers, pythons[0]))


def _python_in(prefix: Path) -> Path | None:
    places = (prefix / name for name in ("bin/python", "Scripts/python.exe", "python.exe"))
    return next((place for place in places if place.is_file()), None)


def _is_python(program: str | Path) -> bool:
    """Its name usually tells, which saves starting it."""
    named = re.search("python|pypy", Path(program).name, re.IGNORECASE)
    return bool(named) or _output([str(program), "-c", "print(6 * 7)"], Path.cwd()) == ["42"]


def has_module(python: Path, name: str) -> bool:
    installed = any(python.parent.parent.glob(f"[Ll]ib/*/site-packages/{name}"))
    return installed or bool(_output([str(python), "-c", _PROBE.format(name)], python.parent))


def text_of(file: Path) -> str:
    return for_display(file.read_bytes()) if file.is_file() else ""


def _output(command: list[str], folder: Path) -> list[str]:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=30,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return []
    return [os.fsdecode(line) for line in done.stdout.splitlines() if line.strip()]


def finds_its_own(language: Language, program: str) -> bool:
    """Whether a script's `#!` line gives way to the project's interpreter."""
    return language is PYTHON and "python" in program


def of_its_environment(language: Language, folder: Path, root: Path) -> Path | None:
    """The interpreter for a script, if it is in Python and an environment is near it."""
    is_near = language is PYTHON and has_an_environment(folder, root)
    return find_interpreter(None, folder, root) if is_near else None
