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

from paredown.manifests import ecosystems, structured, textual
from paredown.manifests.ecosystems import Ecosystem
from paredown.manifests.item import Item, ItemReader
from paredown.syntax.edit import Edit
from paredown.syntax.parsed import ParsedFile


class EntryRole(Enum):
    DEPENDENCY = "a package that code may import"
    MEMBER = "a folder of the workspace"
    INCLUDE = "another manifest"
    SCRIPT = "a command that has a name"
    SETTING = "anything else that may go"
    NAME = "what others call this package; it is never cut"
    PARENT = "the package that it inherits from; it is never cut"


class ManifestEntry(NamedTuple):
    role: EntryRole
    name: str
    edit: Edit


@dataclass(frozen=True)
class ManifestFormat:
    paths: str
    ecosystem: Ecosystem
    read: ItemReader
    places: Mapping[EntryRole, Sequence[str]]

    def entry(self, item: Item) -> ManifestEntry | None:
        for end in range(len(item.keys), len(item.parent), -1):
            place = "".join(f"{key}\0" for key in item.keys[:end])
            for pattern, role in self._patterns:
                if pattern.fullmatch(place):
                    name = item.value if end == len(item.keys) else ""
                    return ManifestEntry(role, name or item.keys[end - 1], item.edit)
        return None

    @cached_property
    def _patterns(self) -> list[tuple[re.Pattern[str], EntryRole]]:
        places = [(place.split(), role) for role in self.places for place in self.places[role]]
        for keys, _ in places:  # it grows
            if keys[-1] == "*" and len(keys) > 1:
                places.append((keys[:-1], EntryRole.SETTING))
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
    ManifestFormat(
        r"pyproject\.toml",
        ecosystems.PYTHON,
        structured.toml,
        {
            EntryRole.NAME: ["project name", "tool poetry name"],
            EntryRole.DEPENDENCY: [
                "project dependencies *",
                "project optional-dependencies * *",
                "dependency-groups * *",
                "tool poetry dependencies|dev-dependencies (?!python\0)[^\0]*",
                "tool poetry group * dependencies *",
                "tool pdm dev-dependencies * *",
                "tool uv sources|(?:dev|constraint|override)-dependencies *",
            ],
            EntryRole.MEMBER: ["tool uv workspace members *"],
            EntryRole.SCRIPT: ["tool pdm scripts *"],
            EntryRole.SETTING: [
                f"project {_ABOUT}",
                "project scripts|gui-scripts *",
                f"tool poetry {_ABOUT}|dev-dependencies",
                "tool poetry scripts|extras *",
                "tool uv default-groups|conflicts",  # they must not name a group that has gone
                "tool flit|hatch sdist|envs",
                f"tool (?!(?:{_BUILD_TOOLS})\0)[^\0]*",
            ],
        },
    ),
    ManifestFormat(
        r"(?:[^/]*(?:requirements|constraints)[^/]*|requirements/[^/]*)\.(?:txt|in)",
        ecosystems.PYTHON,
        textual.requirements,
        {EntryRole.DEPENDENCY: ["requirement"], EntryRole.INCLUDE: ["include"]},
    ),
    ManifestFormat(
        "Pipfile",
        ecosystems.PYTHON,
        structured.toml,
        {EntryRole.DEPENDENCY: ["packages|dev-packages *"], EntryRole.SCRIPT: ["scripts *"]},
    ),
    ManifestFormat(
        r"package\.json",
        ecosystems.NODE,
        structured.json,
        {
            EntryRole.NAME: ["name"],
            EntryRole.SCRIPT: ["scripts *"],
            EntryRole.SETTING: [
                f"(?!(?:{_NODE_PACKAGE})\0)[^\0]*",
                "workspaces packages",
            ],
            EntryRole.DEPENDENCY: [
                "(?:d|devD|peerD|optionalD|bundled?D)ependencies|overrides|resolutions *",
                "pnpm overrides *",
            ],
            EntryRole.MEMBER: ["workspaces *", "workspaces packages *"],
        },
    ),
    ManifestFormat(
        r"composer\.json",
        ecosystems.PHP,
        structured.json,
        {
            EntryRole.NAME: ["name"],
            EntryRole.DEPENDENCY: ["require|require-dev *"],
            EntryRole.SCRIPT: ["scripts *"],
            EntryRole.SETTING: ["suggest|conflict *", _ABOUT],
        },
    ),
    ManifestFormat(
        r"Gemfile|gems\.rb",
        ecosystems.RUBY,
        textual.gemfile,
        {EntryRole.DEPENDENCY: ["gem"], EntryRole.SETTING: ["group|platforms?|git_source"]},
    ),
    ManifestFormat(
        r"Cargo\.toml",
        ecosystems.RUST,
        structured.toml,
        {
            EntryRole.NAME: ["package name"],
            EntryRole.DEPENDENCY: [
                f"{_CARGO_TABLES} *",
                f"target * {_CARGO_TABLES} *",
                "workspace dependencies *",
                "patch * *",
            ],
            EntryRole.MEMBER: ["workspace members|default-members *"],
            EntryRole.SETTING: [
                f"package {_ABOUT}|metadata",
                "features *",
                "bin|example|test|bench",
            ],
        },
    ),
    ManifestFormat(
        r"go\.(?:mod|work)",
        ecosystems.GO,
        textual.go,
        {
            EntryRole.NAME: ["module [^\0]*"],
            EntryRole.DEPENDENCY: ["require|replace *"],
            EntryRole.MEMBER: ["use *"],
            EntryRole.SETTING: ["exclude|retract|tool *"],
        },
    ),
    ManifestFormat(
        r"pom\.xml",
        ecosystems.JVM,
        structured.xml,
        {
            EntryRole.NAME: ["artifactId"],
            EntryRole.PARENT: ["parent"],
            EntryRole.DEPENDENCY: ["** dependencies *"],
            EntryRole.MEMBER: ["** modules *"],
            EntryRole.SETTING: [
                "** plugins|properties|profiles|repositories|pluginRepositories *",
                "** build|dependencyManagement|pluginManagement|reporting",
                "name|description|url|inceptionYear|organization|licenses|developers|contributors"
                "|scm|issueManagement|ciManagement|distributionManagement|mailingLists",
            ],
        },
    ),
    ManifestFormat(
        r"[^/]*\.gradle(?:\.kts)?",
        ecosystems.JVM,
        textual.gradle,
        {
            EntryRole.DEPENDENCY: ["** dependencies *"],
            EntryRole.MEMBER: ["include *"],
            EntryRole.SETTING: [
                "** plugins|repositories|ext|buildscript|allprojects|subprojects *",
                "(?!include\0)[^\0]*",
            ],
        },
    ),
    ManifestFormat(
        r"gradle\.properties",
        ecosystems.JVM,
        textual.requirements,
        {EntryRole.SETTING: ["requirement"]},
    ),
    ManifestFormat(
        r"[^/]*\.(?:cs|fs|vb)proj|Directory\.(?:Build|Packages)\.(?:props|targets)",
        ecosystems.DOTNET,
        structured.xml,
        {
            EntryRole.DEPENDENCY: ["** ItemGroup (?:Package|Project)?Reference|PackageVersion"],
            EntryRole.SETTING: ["** ItemGroup|PropertyGroup *", "Import|Target"],
        },
    ),
)
_REQUIREMENTS = FORMATS[1]
LOCK_FILE = re.compile(
    r"(?:[.-]lock(?:b|file|\.json|\.ya?ml)?|npm-shrinkwrap\.json|go\.(?:work\.)?sum"
    r"|pylock(?:\.[^/]+)?\.toml|Package\.resolved)$"
)


@cache
def format_of(path: str) -> ManifestFormat | None:
    return next((f for f in FORMATS if re.search(f"(?:^|/)(?:{f.paths})$", path)), None)


def entries(file: ParsedFile) -> list[ManifestEntry]:
    """Its entries in source order. A file of no known name counts as one of requirements."""
    form = format_of(file.path) or _REQUIREMENTS
    found: Iterator[ManifestEntry | None] = map(form.entry, form.read(file))
    return list(filter(None, found))
