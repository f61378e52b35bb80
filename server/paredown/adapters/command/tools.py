"""What some programs need in order to work in a private copy."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from paredown.adapters.command.notes import R_NOTES
from paredown.adapters.launch import Launch
from paredown.adapters.python.interpreter import environment, find_interpreter
from paredown.adapters.python.probing import PYTHON_PROBES
from paredown.probes import PROBES
from paredown.sandbox.snapshot import BuildFolders
from paredown.sandbox.workspace import Workspace

_GRADLE = ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
_BAZEL = ("WORKSPACE", "WORKSPACE.bazel", "MODULE.bazel")
_BUILD_FOLDERS: dict[str, BuildFolders] = {
    "mvn mvnw mvnd": {"target": ("pom.xml", "Cargo.toml")},
    "cargo": {"target": ("pom.xml", "Cargo.toml")},
    "gradle gradlew": {"build": _GRADLE, ".gradle": _GRADLE},
    "bazel bazelisk": {"bazel-*": _BAZEL},
}


def programs(command: Sequence[str]) -> set[str]:
    """All that may be the name of one, in a shell's code too."""
    words = (word for part in command for word in re.split(r"[\s;&|()]+", part))
    return {re.sub(r"\.(?:exe|bat|cmd)$", "", os.path.basename(word)) for word in words}


def build_folders(command: Sequence[str]) -> BuildFolders:
    used = programs(command)
    found = (folders for names, folders in _BUILD_FOLDERS.items() if used & set(names.split()))
    return {name: manifests for folders in found for name, manifests in folders.items()}


def chosen_python(launch: Launch) -> Path | None:
    """None where PATH decides, as it would for the user."""
    if launch.in_image:
        return Path(launch.python) if launch.python else None
    folder, used = launch.root / launch.directory, programs(launch.command)
    # These find their environment by the project's path, which is not the copy's.
    if launch.python or used & {"poetry", "pipenv"}:
        return find_interpreter(launch.python, folder, launch.root)
    if "uv" in used:
        name = launch.env.get("UV_PROJECT_ENVIRONMENT", ".venv")
        homes = (f / name for f in (folder, *folder.parents) if f.is_relative_to(launch.root))
        if home := next((home for home in homes if (home / "pyvenv.cfg").exists()), None):
            return find_interpreter(str(home), folder, launch.root)
    return None


def with_python(command: Sequence[str], python: Path | None) -> list[str]:
    is_python = re.fullmatch(r"python[\d.]*|py", command[0])
    return [str(python), *command[1:]] if python and is_python else list(command)


def in_environment(command: Sequence[str], python: Path) -> list[str]:
    """With that environment's program in the place of another's, however it is spelled."""
    program, *arguments = command
    own = python.with_name(Path(program).name or python.name)
    if Path(program).parent.name in ("bin", "Scripts") and own.is_file():
        program = str(own)
    is_python = re.fullmatch(r"(?:python[\d.]*|py)(?:\.exe)?", own.name)
    return [str(python) if is_python else program, *arguments]


def variables(launch: Launch, python: Path | None) -> dict[str, str]:
    env = environment(python) if python else dict(os.environ)
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    # One order of sets, and of what goes to the two streams; a stack for a crash.
    usual = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONFAULTHANDLER": "1"}
    return usual | env | dict(launch.variables)


def in_workspace(env: dict[str, str], launch: Launch, workspace: Workspace) -> dict[str, str]:
    """Python then imports the copy, even where an editable install points at the user's tree."""
    own = {
        "PAREDOWN_ORIGINAL": str(launch.users_root or launch.root),
        "PYTHONPATH": os.pathsep.join(filter(None, (str(PYTHON_PROBES), env.get("PYTHONPATH")))),
    }
    own |= {
        "R_PROFILE_USER": str(PROBES / "r" / "profile.R"),
        "PAREDOWN_R_PROFILE": env.get("R_PROFILE_USER", ""),
        "PAREDOWN_R_NOTES": str(workspace.output / R_NOTES),
    }
    if "UV_NO_SYNC" not in env:  # there is no environment yet, so uv makes one that lasts
        own["UV_PROJECT_ENVIRONMENT"] = str(workspace.home / "uv")
    return env | own
