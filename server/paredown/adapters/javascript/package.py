"""What a project's package.json and configuration files say of how its tests are run."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from paredown.adapters.javascript.scripts import Script, starting
from paredown.adapters.launch import Launch
from paredown.core.encoding import to_text

_CONFIGURATIONS = {
    "jest": ("jest.config.*",),
    "vitest": ("vitest.config.*", "vitest.workspace.*"),
    "mocha": (".mocharc*", "test/mocha.opts"),
    "playwright": ("playwright.config.*",),
    "karma": ("karma.conf.*",),
    "jasmine": ("spec/support/jasmine.*",),
}
_IMPORTED = {
    "node": "node:test",
    "vitest": "vitest",
    "jest": "@jest/globals",
    "mocha": "mocha",
    "playwright": "@?playwright/test",
    "ava": "ava",
    "tap": "tap",
    "tape": "tape",
    "uvu": "uvu",
    "bun": "bun:test",
}
_WITH_GLOBALS = ("jest", "vitest", "mocha", "karma", "jasmine")
_NODE_OPTIONS = re.compile(r"""^\s*node-options\s*=\s*(["']?)(.*?)\1\s*$""", re.M)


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

    @property
    def node_options(self) -> str | None:
        """What its .npmrc makes NODE_OPTIONS for every script."""
        file = self.folder / ".npmrc"
        found = _NODE_OPTIONS.search(to_text(file.read_bytes())) if file.is_file() else None
        return found[2] if found else None

    def has(self, *patterns: str) -> bool:
        return any(any(self.folder.glob(pattern)) for pattern in patterns)

    def configures(self, runner: str) -> bool:
        named = runner in self.manifest or self.has(*_CONFIGURATIONS.get(runner, ()))
        return named or bool(self.scripts(runner))

    def depends_on(self, name: str) -> bool:
        return any(name in self.table(kind) for kind in ("dependencies", "devDependencies"))

    def scripts(self, runner: str) -> list[Script]:
        """`test` comes first, with what it calls, and then the shortest name."""
        scripts = self.table("scripts")
        tests = (name for name in scripts if re.search(f"test|unit|spec|e2e|{runner}", name))
        names = dict.fromkeys(["test", *sorted(tests, key=len)])
        return [script for name in names for script in starting(runner, name, scripts)]

    def table(self, name: str) -> dict[str, object]:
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
    """By what the file imports, else by the nearest configuration, else by the dependencies.

    It may be one that has no adapter.
    """
    for runner, module in _IMPORTED.items():
        if re.search(_importing(module), text):
            return runner
    packages = packages_around(launch)
    # A spec may take `test` from the project's own fixtures.
    takes_test = re.search(rb"\b(?:import|const)\s*(?:\{[^{}]*)?\btest\b", text)
    signs = {
        "playwright": takes_test,
        "vitest": re.search(rb"\bvi\.\w+\(", text),
        "mocha": re.search(_importing("chai") + rb"|\b(?:before|after|context)\(", text),
    }
    runners = [*(runner for runner, sign in signs.items() if sign), *_WITH_GLOBALS]
    if takes_test and not re.search(rb"\b(?:page|browser|request)\b|\btest\.describe", text):
        runners.append(runners.pop(0))
    found = [r for package in packages for r in runners if package.configures(r)]
    found += [r for package in packages for r in runners if package.depends_on(r)]
    found += ["node" for package in packages if package.scripts("node")]
    return next(iter(found), None)


def _importing(module: str) -> bytes:
    return rb"""\b(?:from|require|import)\s*\(?\s*["'](?:%b)["']""" % module.encode()
