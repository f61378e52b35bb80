"""What is installed where the project runs: its dependencies, and perhaps the project itself."""

import ast
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from paredown.adapters.python.interpreter import find_interpreter
from paredown.core.encoding import for_display
from paredown.core.errors import ParedownError
from paredown.jobs.project import Project
from paredown.manifests.ecosystems import (
    NODE,
    PYTHON,
    Ecosystem,
    InstalledPackage,
    python_name,
)
from paredown.passes.project.tree import folder_of

# It runs in the user's interpreter, and imports nothing of the project, and little else.
_QUESTION = """
import sys
sys.path[:] = [entry for entry in sys.path if entry]
def place(name):
    import importlib.util
    try:
        spec = importlib.util.find_spec(name)
    except Exception:
        return None
    return spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
places = {name: place(name) for name in sys.stdin.buffer.read().decode().split()}
print(ascii({"path": sys.path, "places": places, "version": sys.version.split()[0]}))
"""
_PACKAGING = ("pyproject.toml", "setup.py", "setup.cfg")
_RESOLVERS = re.compile(
    r"(?:^|[\s/;&|(])(?:mvn[wd]?|gradlew?|bazel(?:isk)?|cargo|go|dotnet|tox|nox|uv(?!.*--no-sync)"
    r"|bundle exec|(?:npm|pnpm|yarn|pip3?|poetry|pdm|pipenv|composer|bundle) (?:ci|install|sync))"
    r"(?:\.exe|\.cmd|\.bat)?(?:[\s;&|)]|$)"
)


def resolves_dependencies(command: Sequence[str]) -> bool:
    """Whether it reads the manifests on each run, and so would show the loss of an entry."""
    return bool(_RESOLVERS.search(" ".join(command)))


def _is_always_required(line: str) -> bool:
    """Whether a line of a package's metadata holds when no extra is asked for."""
    from packaging.requirements import InvalidRequirement, Requirement

    with contextlib.suppress(InvalidRequirement):
        marker = Requirement(line).marker
        # Another Python than ours may meet the other conditions, so only `extra` counts.
        return marker is None or not re.search(r"\bextra [=!]=", str(marker))
    return True


class Installed:
    def __init__(self, project: Project, paths: Sequence[str], command: Sequence[str]) -> None:
        self._project, self._paths, self._command = project, paths, command
        self._known_modules: dict[str, frozenset[str]] = {}

    def package(self, ecosystem: Ecosystem, folder: str, name: str) -> InstalledPackage:
        if ecosystem is PYTHON:
            brought = (module for other in self._required(name) for module in self._modules(other))
            return InstalledPackage(self._modules(name), frozenset(brought))
        return self._node_package(folder, name) if ecosystem is NODE else InstalledPackage()

    def versions(
        self, ecosystem: Ecosystem, path: str, imports: Sequence[str], programs: Sequence[str]
    ) -> dict[str, str]:
        """Of the packages that give these programs, and these imports to the file at `path`."""
        wanted = list(dict.fromkeys([*programs, *imports]))
        if ecosystem is NODE:
            return dict(self._node_versions(folder_of(path), wanted))
        is_run = any(map(self._is_pythons, programs))
        if not (is_run or imports):
            return {}
        is_first = is_run and self._is_pythons(os.path.basename(self._command[0]))
        found = {"Python": self._answer["version"]} if is_first and self._answer["path"] else {}
        for module in (name for name in wanted if name not in sys.stdlib_module_names):
            for name, it in self._distributions.items():
                if (is_run or module in imports) and module in self._modules(name) and it.version:
                    found[it.metadata["Name"]] = it.version
        return found

    def _is_pythons(self, program: str) -> bool:
        """Whether it is the interpreter, or a script that was installed for one."""
        here, first = self._project.root / self._project.directory, self._command[0]
        is_first = os.path.basename(first) == program and os.path.dirname(first)
        head = b""
        with contextlib.suppress(OSError):
            if found := shutil.which(here / first if is_first else program):
                with open(found, "rb") as file:
                    head = file.read(200)
        return bool(re.match("python|pypy", program) or re.match(rb"#!.*(?:python|pypy)", head))

    def _node_versions(self, folder: str, names: Sequence[str]) -> Iterator[tuple[str, str]]:
        start = self._project.root / folder
        homes = [h for f in (start, *start.parents) if (h := f / "node_modules").is_dir()]
        for name in filter(re.compile(r"@?\w[\w./-]*").fullmatch, names):
            programs = (
                above
                for home in homes
                if os.path.islink(link := home / ".bin" / name)
                for above in link.resolve().parents
                if "node_modules" in above.parts[:-1]
            )
            for package in (*(home / name for home in homes), *programs):
                with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
                    about = json.loads((package / "package.json").read_bytes())
                    yield str(about["name"]), str(about["version"])
                    break

    @cached_property
    def twins(self) -> dict[str, Path]:
        """The project's modules that Python finds with no help, each with where it finds it."""
        places = self._answer["places"]
        names = {path: path.rpartition("/")[2] for path in self._top_modules}
        return {path: Path(places[name]) for path, name in names.items() if places.get(name)}

    @cached_property
    def roots(self) -> list[str]:
        """The folders that are on Python's path only because the project is installed."""
        root, found = self._project.root, set()
        for path, place in self.twins.items():
            is_editable = place.resolve() in (root / path, root / f"{path}.py")
            if is_editable or self._is_installed_from(path):
                found.add(folder_of(path).rstrip("/") or ".")
        return sorted(found)

    def _is_installed_from(self, module: str) -> bool:
        folder, name = folder_of(module), module.rpartition("/")[2]
        home = re.sub(r"(?<![^/])(?:src|lib|python)/$", "", folder)
        texts = (self._project.read(home + f) for f in _PACKAGING if home + f in self._paths)
        found = (
            re.findall(r"""\bname\s*=\s*["']?([\w.-]+)""", for_display(text)) for text in texts
        )
        return any(name in self._modules(python_name(own)) for names in found for own in names)

    @cached_property
    def _top_modules(self) -> list[str]:
        code = [path for path in self._paths if path.endswith(".py")]
        packages = {folder_of(path) for path in code if path.endswith("/__init__.py")}
        found = {match[0] for path in code if (match := re.match(r"(?:.*/)?src/\w+(?=/)", path))}
        found |= {path[:-3] for path in code if folder_of(path) not in packages}
        found |= {folder[:-1] for folder in packages if folder_of(folder[:-1]) not in packages}
        names = ((path, path.rpartition("/")[2]) for path in sorted(found))
        return [
            p for p, name in names if name.isidentifier() and name not in sys.stdlib_module_names
        ]

    @cached_property
    def _answer(self) -> dict[str, Any]:
        project, names = self._project, {path.rpartition("/")[2] for path in self._top_modules}
        failures = (OSError, subprocess.SubprocessError, ValueError, IndexError, ParedownError)
        with contextlib.suppress(*failures, SyntaxError):
            if names or not self._paths:  # a project without Python has no need of it
                done = subprocess.run(
                    [self._python(), "-B" if names else "-BE", "-c", _QUESTION],
                    input=" ".join(sorted(names - {"__main__"})).encode(),
                    cwd=project.root / project.directory,
                    env=os.environ | project.options.variables,
                    capture_output=True,
                    timeout=60,
                    check=True,
                )
                return dict(ast.literal_eval(done.stdout.splitlines()[-1].decode()))
        return {"path": [], "places": {}}

    def _python(self) -> str | Path:
        project, program = self._project, self._command[0]
        here = project.root / project.directory
        if found := shutil.which(here / program if os.path.dirname(program) else program):
            if re.match("python|pypy", Path(found).name):
                return found
            if (beside := Path(found).with_name("python")).exists() and beside.parts[1] != "usr":
                return beside
        return find_interpreter(project.options.python, here, project.root)

    @cached_property
    def _distributions(self) -> dict[str, Any]:
        from importlib.metadata import distributions

        found = reversed(list(distributions(path=self._answer["path"])))
        return {python_name(it.metadata["Name"] or ""): it for it in found}

    def _modules(self, name: str) -> frozenset[str]:
        if name not in self._known_modules:
            it = self._distributions.get(name)
            listed = it and f"{it.read_text('top_level.txt') or ''}\n{it.read_text('RECORD') or ''}"
            tops = re.findall(
                r"(?m)^(?:\.\./.*/bin/)?(\w+)(?:[/,]|\.py,|\.[\w.-]*(?:so|pyd),|$)", listed or ""
            )
            self._known_modules[name] = frozenset(tops) - {"__pycache__"}
        return self._known_modules[name]

    def _required(self, name: str) -> Iterator[str]:
        pending = [name]
        for each in pending:  # it grows
            it = self._distributions.get(each)
            always = filter(_is_always_required, (it and it.requires) or ())
            pending += {*map(python_name, always)} - {*pending}
            yield each

    def _node_package(self, folder: str, name: str) -> InstalledPackage:
        start = self._project.root / folder
        for home in (start, *start.parents):
            with contextlib.suppress(OSError, ValueError, AttributeError, TypeError):
                about = json.loads((home / "node_modules" / name / "package.json").read_bytes())
                programs = about["bin"] if isinstance(about.get("bin"), dict) else ()
                peers = set(about.get("peerDependencies", ()))
                optional = set(about.get("peerDependenciesMeta", ()))
                return InstalledPackage(frozenset(programs), peers=frozenset(peers - optional))
        return InstalledPackage()
