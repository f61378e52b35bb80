"""How the user has configured a CMake project, and what CMake says of a build of it."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from paredown.adapters.launch import Launch

LISTS, CACHE = "CMakeLists.txt", "CMakeCache.txt"
QUERY, _REPLIES = ".cmake/api/v1/query/codemodel-v2", ".cmake/api/v1/reply"
_PROJECT = re.compile(rb"^[^#\w]*project\s*\(", re.I | re.M)
_ENTRY = re.compile(r"^([^#/\s:][^:\n]*):([A-Z]+)=(.*)$", re.M)


@dataclass(frozen=True)
class UsersBuild:
    folder: Path
    entries: list[tuple[str, str, str]]
    """Of its cache: name, type and value."""

    def value(self, name: str) -> str:
        return next((value for each, _, value in self.entries if each == name), "")

    @property
    def source(self) -> Path:
        return Path(self.value("CMAKE_HOME_DIRECTORY")).resolve()

    def options(self, root: Path, copy: Path) -> list[str]:
        """Those that configure a copy of `root` alike. What was fetched is not fetched again."""
        own = re.compile(rf"{re.escape(self.folder.as_posix())}(?![^/;\s])")
        project = re.compile(rf"{re.escape(root.as_posix())}(?![^/;\s])")
        options = [f"-G{self.value('CMAKE_GENERATOR')}"]
        for name, kind, value in self.entries:
            is_in_build = own.search(value)
            is_an_input = name.endswith(("_TOOLCHAIN_FILE", "_PREFIX_PATH", "_DIR"))
            if kind in ("INTERNAL", "STATIC") or (is_in_build and not is_an_input):
                continue
            if not is_in_build:
                value = project.sub(lambda _: copy.as_posix(), value)
            elif name.startswith("FETCHCONTENT_") or "CMakeFiles" in value:
                continue
            options.append(f"-D{name}:{kind}={value}")
        for fetched in sorted(self.folder.glob("_deps/*-src")):
            name = f"FETCHCONTENT_SOURCE_DIR_{fetched.name.removesuffix('-src').upper()}"
            options += [] if self.value(name) else [f"-D{name}={fetched.as_posix()}"]
        return options


@dataclass(frozen=True)
class Program:
    """The executable that a test's file is compiled into."""

    target: str
    configuration: str
    path: Path
    directory: Path
    arguments: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)


def projects_around(launch: Launch) -> list[Path]:
    """The folders around the test's file that CMake could start from, the outermost first."""
    folders = (f for f in (launch.root / launch.file).parents if f.is_relative_to(launch.root))
    return [folder for folder in folders if (folder / LISTS).is_file()][::-1]


def top_of(launch: Launch) -> Path | None:
    """The outermost project, unless the tests are a project that it does not include."""
    top = None
    for folder in projects_around(launch):
        text = (folder / LISTS).read_bytes()
        if top is None or (_PROJECT.search(text) and not _includes(top, folder)):
            top = folder
    return top


def _includes(outer: Path, inner: Path) -> bool:
    name = re.escape(os.fsencode(inner.relative_to(outer).parts[0]))
    adding = rb"(?i)add_subdirectory\s*\([^)]*(?:%b|\$\{\w+\}\W*\))" % name
    return bool(re.search(adding, (outer / LISTS).read_bytes()))


def users_builds(launch: Launch) -> list[UsersBuild]:
    """Those of the projects around the test's file, the one that was last used first."""
    projects, found = projects_around(launch), []
    places = dict.fromkeys([launch.root, *projects])
    caches = {c for f in places for depth in (1, 2, 3) for c in f.glob("*/" * depth + CACHE)}
    for cache in sorted(caches, key=_last_used, reverse=True):
        with contextlib.suppress(OSError):
            text = os.fsdecode(cache.read_bytes()).replace("\r\n", "\n")
            found.append(UsersBuild(cache.parent, _ENTRY.findall(text)))
    return [build for build in found if build.source in projects]


def _last_used(cache: Path) -> tuple[float, Path]:
    signs = (cache, cache.with_name(".ninja_log"), cache.parent / "Testing" / "Temporary")
    return max((sign.stat().st_mtime for sign in signs if sign.exists()), default=0), cache


def program_with(file: Path, build: Path) -> Program | None:
    """From the replies of CMake's file API. The file may be in a library that the program uses."""

    def read(name: str) -> Any:
        return json.loads((build / _REPLIES / name).read_bytes())

    if not (index := max((build / _REPLIES).glob("index-*.json"), default=None)):
        return None
    model = read(read(index.name)["reply"]["codemodel-v2"]["jsonFile"])
    source, configuration = Path(model["paths"]["source"]), model["configurations"][0]
    targets = [read(target["jsonFile"]) for target in configuration["targets"]]
    own = [t for t in targets if any(source / each["path"] == file for each in t["sources"])]
    ids = {target["id"] for target in own}
    users = [t for t in targets if any(each["id"] in ids for each in t.get("dependencies", ()))]
    for target in (*own, *users):
        if target["type"] == "EXECUTABLE":
            path, folder = target["artifacts"][0]["path"], target["paths"]["build"]
            return Program(target["name"], configuration["name"], build / path, build / folder)
    return None


def registrations(program: Program, listing: str) -> Iterator[Program]:
    """The program as each test of `ctest --show-only=json-v1` starts it."""
    try:
        tests = json.JSONDecoder().raw_decode(listing, listing.index("{"))[0]["tests"]
    except (KeyError, ValueError):
        return
    for test in tests:
        path, *arguments = test.get("command") or [""]
        if Path(path) == program.path:
            given = {each["name"]: each["value"] for each in test.get("properties", ())}
            variables = dict(each.partition("=")[::2] for each in given.get("ENVIRONMENT", ()))
            folder = Path(given.get("WORKING_DIRECTORY", program.directory))
            yield Program(
                program.target, program.configuration, program.path, folder, arguments, variables
            )
