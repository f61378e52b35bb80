"""What a project's package.json and configuration files say of how its tests are run."""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from paredown.adapters.launch import Launch

_CONFIGURATIONS = {
    "jest": ("jest.config.*",),
    "vitest": ("vitest.config.*", "vitest.workspace.*"),
}
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=([^$`]*)")


@dataclass(frozen=True)
class Script:
    """The command of a package's script that starts a runner."""

    variables: dict[str, str]
    words: list[str]

    def options(self, flags: str, with_values: str) -> list[str]:
        """Those whose names match; the second kind may have its value in the next word."""
        kept = []
        for word, following in zip(self.words, [*self.words[1:], ""], strict=False):
            name, equals, _ = word.partition("=")
            if re.fullmatch(with_values, name):
                kept += [word] if equals else [word, following]
            elif re.fullmatch(flags, name):
                kept.append(word)
        return kept


@dataclass(frozen=True)
class Package:
    """A folder, which need not have a package.json."""

    folder: Path

    @cached_property
    def manifest(self) -> dict[str, Any]:
        try:
            manifest = json.loads((self.folder / "package.json").read_bytes())
        except (OSError, ValueError):
            return {}
        return manifest if isinstance(manifest, dict) else {}

    def has(self, *patterns: str) -> bool:
        return any(any(self.folder.glob(pattern)) for pattern in patterns)

    def configures(self, runner: str) -> bool:
        named = runner in self.manifest or self.has(*_CONFIGURATIONS.get(runner, ()))
        return named or self.script(runner) is not None

    def depends_on(self, name: str) -> bool:
        return any(name in self._table(kind) for kind in ("dependencies", "devDependencies"))

    def script(self, runner: str) -> Script | None:
        """`test` is preferred, and then what it calls, and then the shortest name."""
        scripts = self._table("scripts")
        called = re.findall(r"[\w:.-]+", str(scripts.get("test", "")))
        tests = sorted((name for name in scripts if "test" in name or name == runner), key=len)
        for name in dict.fromkeys(["test", *called, *tests]):
            for words in _commands(str(scripts.get(name, ""))):
                if _starts(runner, words):
                    assigned = filter(None, map(_ASSIGNMENT.fullmatch, words))
                    return Script({found[1]: found[2] for found in assigned}, words)
        return None

    def _table(self, name: str) -> dict[str, object]:
        table = self.manifest.get(name)
        return table if isinstance(table, dict) else {}


def packages_around(launch: Launch) -> list[Package]:
    """From the test's folder up to the root."""
    folders = (launch.root / launch.file).parents
    return [Package(folder) for folder in folders if folder.is_relative_to(launch.root)]


def home_of(runner: str, packages: list[Package]) -> Package:
    """Where the user would start the runner."""
    configured = (package for package in packages if package.configures(runner))
    nearest = next((package for package in packages if package.manifest), packages[-1])
    return next(configured, nearest)


def runner_of(launch: Launch, text: bytes) -> str | None:
    """By what the file imports, else by the nearest configuration, else by the dependencies."""
    imported = {"node": rb"node:test", "vitest": rb"vitest", "jest": rb"@jest/globals"}
    for runner, module in imported.items():
        if re.search(rb"""\b(?:from|require|import)\s*\(?\s*["']%s["']""" % module, text):
            return runner
    packages = packages_around(launch)
    runners = ("vitest", "jest") if re.search(rb"\bvi\.\w+\(", text) else ("jest", "vitest")
    found = [r for package in packages for r in runners if package.configures(r)]
    found += [r for package in packages for r in runners if package.depends_on(r)]
    found += ["node" for package in packages if package.script("node")]
    return next(iter(found), None)


def _commands(script: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(script, posix=True, punctuation_chars="&|;")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError:
        return
    command: list[str] = []
    for word in [*words, ";"]:
        if word.strip("&|;"):
            command.append(word)
        else:
            yield command
            command = []


def _starts(runner: str, words: list[str]) -> bool:
    if runner == "node":
        return "--test" in words
    return any(re.fullmatch(rf"(?:.*/)?{runner}(?:\.[cm]?js)?", word) for word in words)
