"""The command that installs a package into one Python environment."""

import os
import re
import shlex
from pathlib import Path

from paredown.adapters.launch import Launch
from paredown.adapters.python.interpreter import text_of

_MANAGERS = {
    "uv.lock": "uv add --dev",
    "poetry.lock": "poetry add --group dev",
    "pdm.lock": "pdm add --dev",
    "Pipfile": "pipenv install --dev",
    "pixi.lock": "pixi add",
}


def how_to_install(package: str, python: Path, launch: Launch) -> str:
    """For the launch's directory. A project's manager serves only the project's environment."""
    prefix = python.parent.parent if python.parent.name in ("bin", "Scripts") else python.parent

    def named(path: Path) -> str:
        is_near = path.is_relative_to(launch.root)
        text = os.path.relpath(path, launch.root / launch.directory) if is_near else str(path)
        return shlex.quote(text.replace(os.sep, "/"))

    is_its_own = prefix.is_relative_to(launch.root) or "virtualenvs" in prefix.parts
    for sign, command in _MANAGERS.items():
        if is_its_own and launch.folder_with(sign):
            return f"{command} {package}"
    if (prefix / "conda-meta").is_dir():
        return f"conda install -p {named(prefix)} {package}"
    if re.search(r"(?m)^uv *=", text_of(prefix / "pyvenv.cfg")):  # it has no pip
        return f"uv pip install -p {named(prefix)} {package}"
    if (prefix / "pyvenv.cfg").exists() and not any(python.parent.glob("pip*")):
        return f"pip --python {named(prefix)} install {package}"
    return f"{named(python)} -m pip install {package}"
