"""Which files are manifests, and where their entries are.

A place is a list of keys, each a regular expression. `*` is any key and `**` any number of them.
Where a place ends in `*`, what holds its entries is an entry as well.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property
from typing import NamedTuple

from paredown.syntax.edit import Edit
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.project.manifests import ecosystems, structured, textual
from paredown.syntax.project.manifests.ecosystems import Ecosystem
from paredown.syntax.project.manifests.item import Item, Reader


class Role(Enum):
    DEPENDENCY = "a package that code may import"
    MEMBER = "a folder of the workspace"
    INCLUDE = "another manifest"
    SETTING = "anything else that may go"
    NAME = "what others call this package; it is never cut"
    PARENT = "the package that it inherits from; it is never cut"


class Entry(NamedTuple):
    role: Role
    name: str
    edit: Edit


@dataclass(frozen=True)
class Format:
    paths: str
    ecosystem: Ecosystem
    read: Reader
    places: Mapping[Role, Sequence[str]]

    def entry(self, item: Item) -> Entry | None:
        for end in range(len(item.keys), len(item.parent), -1):
            place = "".join(f"{key}\0" for key in item.keys[:end])
            for pattern, role in self._patterns:
                if pattern.fullmatch(place):
                    name = item.value if end == len(item.keys) else ""
                    return Entry(role, name or item.keys[end - 1], item.edit)
        return None

    @cached_property
    def _patterns(self) -> list[tuple[re.Pattern[str], Role]]:
        places = [(place.split(), role) for role in self.places for place in self.places[role]]
        for keys, _ in places:  # it grows
            if keys[-1] == "*" and len(keys) > 1:
                places.append((keys[:-1], Role.SETTING))
        return [(re.compile("".join(map(_key_pattern, keys))), role) for keys, role in places]


def _key_pattern(key: str) -> str:
    return {"*": "[^\0]*\0", "**": "(?s:.*\0)?"}.get(key, f"(?:{key})\0")


_ABOUT = (
    "description|readme|license|license-files?|authors?|maintainers|contributors|keywords"
    "|classifiers|categories|homepage|repository|documentation|urls|bugs|funding"
)
_BUILD_TOOLS = "poetry|pdm|uv|hatch|flit|maturin|setuptools|setuptools_scm|scikit-build"
_NODE_PACKAGE = (
    "name|version|private|type|main|module|browser|exports|imports|types|bin|engines|packageManager"
)
_CARGO_TABLES = "(?:dev[-_]|build[-_])?dependencies"

FORMATS = (
    Format(
        r"pyproject\.toml",
        ecosystems.PYTHON,
        structured.toml,
        {
            Role.NAME: ["project name", "tool poetry name"],
            Role.DEPENDENCY: [
                "project dependencies *",
                "project optional-dependencies * *",
                "dependency-groups * *",
                "tool poetry dependencies|dev-dependencies (?!python\0)[^\0]*",
                "tool poetry group * dependencies *",
                "tool pdm dev-dependencies * *",
                "tool uv sources|(?:dev|constraint|override)-dependencies *",
            ],
            Role.MEMBER: ["tool uv workspace members *"],
            Role.SETTING: [
                f"project {_ABOUT}",
                "project scripts|gui-scripts *",
                f"tool poetry {_ABOUT}|dev-dependencies",
                "tool poetry scripts|extras *",
                "tool pdm scripts *",
                "tool uv default-groups|conflicts",  # they must not name a group that has gone
                "tool flit|hatch sdist|envs",
                f"tool (?!(?:{_BUILD_TOOLS})\0)[^\0]*",
            ],
        },
    ),
    Format(
        r"(?:[^/]*(?:requirements|constraints)[^/]*|requirements/[^/]*)\.(?:txt|in)",
        ecosystems.PYTHON,
        textual.requirements,
        {Role.DEPENDENCY: ["requirement"], Role.INCLUDE: ["include"]},
    ),
    Format(
        "Pipfile",
        ecosystems.PYTHON,
        structured.toml,
        {Role.DEPENDENCY: ["packages|dev-packages *"], Role.SETTING: ["scripts *"]},
    ),
    Format(
        r"package\.json",
        ecosystems.NODE,
        structured.json,
        {
            Role.NAME: ["name"],
            Role.SETTING: ["scripts *", f"(?!(?:{_NODE_PACKAGE})\0)[^\0]*", "workspaces packages"],
            Role.DEPENDENCY: [
                "(?:d|devD|peerD|optionalD|bundled?D)ependencies|overrides|resolutions *",
                "pnpm overrides *",
            ],
            Role.MEMBER: ["workspaces *", "workspaces packages *"],
        },
    ),
    Format(
        r"composer\.json",
        ecosystems.PHP,
        structured.json,
        {
            Role.NAME: ["name"],
            Role.DEPENDENCY: ["require|require-dev *"],
            Role.SETTING: ["scripts|suggest|conflict *", _ABOUT],
        },
    ),
    Format(
        r"Gemfile|gems\.rb",
        ecosystems.RUBY,
        textual.gemfile,
        {Role.DEPENDENCY: ["gem"], Role.SETTING: ["group|platforms?|git_source"]},
    ),
    Format(
        r"Cargo\.toml",
        ecosystems.RUST,
        structured.toml,
        {
            Role.NAME: ["package name"],
            Role.DEPENDENCY: [
                f"{_CARGO_TABLES} *",
                f"target * {_CARGO_TABLES} *",
                "workspace dependencies *",
                "patch * *",
            ],
            Role.MEMBER: ["workspace members|default-members *"],
            Role.SETTING: [f"package {_ABOUT}|metadata", "features *", "bin|example|test|bench"],
        },
    ),
    Format(
        r"go\.(?:mod|work)",
        ecosystems.GO,
        textual.go,
        {
            Role.NAME: ["module [^\0]*"],
            Role.DEPENDENCY: ["require|replace *"],
            Role.MEMBER: ["use *"],
            Role.SETTING: ["exclude|retract|tool *"],
        },
    ),
    Format(
        r"pom\.xml",
        ecosystems.JVM,
        structured.xml,
        {
            Role.NAME: ["artifactId"],
            Role.PARENT: ["parent"],
            Role.DEPENDENCY: ["** dependencies *"],
            Role.MEMBER: ["** modules *"],
            Role.SETTING: [
                "** plugins|properties|profiles|repositories|pluginRepositories *",
                "** build|dependencyManagement|pluginManagement|reporting",
                "name|description|url|inceptionYear|organization|licenses|developers|contributors"
                "|scm|issueManagement|ciManagement|distributionManagement|mailingLists",
            ],
        },
    ),
    Format(
        r"[^/]*\.gradle(?:\.kts)?",
        ecosystems.JVM,
        textual.gradle,
        {
            Role.DEPENDENCY: ["** dependencies *"],
            Role.MEMBER: ["include *"],
            Role.SETTING: [
                "** plugins|repositories|ext|buildscript|allprojects|subprojects *",
                "(?!include\0)[^\0]*",
            ],
        },
    ),
    Format(
        r"gradle\.properties",
        ecosystems.JVM,
        textual.requirements,
        {Role.SETTING: ["requirement"]},
    ),
    Format(
        r"[^/]*\.(?:cs|fs|vb)proj|Directory\.(?:Build|Packages)\.(?:props|targets)",
        ecosystems.DOTNET,
        structured.xml,
        {
            Role.DEPENDENCY: ["** ItemGroup (?:Package|Project)?Reference|PackageVersion"],
            Role.SETTING: ["** ItemGroup|PropertyGroup *", "Import|Target"],
        },
    ),
)
_REQUIREMENTS = FORMATS[1]
LOCK_FILE = re.compile(
    r"(?:[.-]lock(?:b|file|\.json|\.ya?ml)?|npm-shrinkwrap\.json|go\.(?:work\.)?sum"
    r"|pylock(?:\.[^/]+)?\.toml|Package\.resolved)$"
)


@cache
def format_of(path: str) -> Format | None:
    return next((f for f in FORMATS if re.search(f"(?:^|/)(?:{f.paths})$", path)), None)


def entries(file: ParsedFile) -> list[Entry]:
    """In source order. A file of no known name is one that a requirements file includes."""
    form = format_of(file.path) or _REQUIREMENTS
    found: Iterator[Entry | None] = map(form.entry, form.read(file))
    return list(filter(None, found))
