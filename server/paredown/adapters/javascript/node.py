"""Runs tests with node:test. The file is started by itself: `--test` would add a process."""

import re
from collections.abc import Hashable, Sequence

from paredown.adapters.javascript.adapter import JAVASCRIPT_PROBES, NODE_FLAGS, JavaScriptAdapter
from paredown.adapters.titles import Choice
from paredown.core.errors import bad_input
from paredown.core.plan import RunPlan
from paredown.readers.record import Record
from paredown.sandbox.slot import RunSlot

_STRIP_TYPES = "--experimental-strip-types"


class NodeTest(JavaScriptAdapter):
    name = "node"
    can_be_warm = False  # a process runs its tests once, and cannot unload a module
    flags = NODE_FLAGS

    def options(self, plan: RunPlan, slot: RunSlot | None = None) -> list[str]:
        given = super().options(plan, slot)
        has_types = self.launch.file.endswith(("ts", "tsx"))
        loaders = " ".join([*given, self.variables({}).get("NODE_OPTIONS", "")])
        if has_types and not re.search(r"\bts\b|tsx|types|swc|esbuild|jiti", loaders):
            has_tsx = any(package.depends_on("tsx") for package in self.packages)
            given += ["--import=tsx" if has_tsx else _STRIP_TYPES]
        return given

    def arguments(self, slot: RunSlot, plan: RunPlan) -> list[str]:
        words = [
            *self.options(plan, slot),
            "--enable-source-maps",
            "--stack-trace-limit=100",
            f"--test-reporter={(JAVASCRIPT_PROBES / 'node-reporter.mjs').as_uri()}",
            *self._selecting(self.choices(plan)),
        ]
        if self._members:
            return [str(JAVASCRIPT_PROBES / "node-suite.cjs"), *words]
        return [*words, *self.files_in(slot)]

    @property
    def part(self) -> Hashable:
        return super().part, self.launch.file.endswith(("ts", "tsx"))

    def command(self, plan: RunPlan) -> list[str]:
        options = [*self.options(plan), "--test", *self._selecting(self.typed_choices(plan))]
        return self.in_home(["node", *options, self.from_home(self.launch.file)])

    def check_toolchain(self, record: Record, plan: RunPlan) -> None:
        super().check_toolchain(record, plan)
        if f"bad option: {_STRIP_TYPES}" in record.log:
            message = "This Node.js cannot run TypeScript. Use 22.6 or later, or install tsx."
            raise bad_input("no-toolchain", message)
        if "bad option: --test-" in record.log:
            raise bad_input("too-old", "paredown needs Node.js 20 or later for node:test.")

    def _selecting(self, chosen: Sequence[Choice]) -> list[str]:
        """Each level is matched alone. A test around the chosen one must be named; a group not."""
        if not all(choice.is_exact for choice in chosen):
            return []
        tests = [test for member in self._members or [self] for test in member.declarations()]
        patterns = (
            pattern
            for choice in chosen
            for depth, pattern in enumerate(choice.patterns, 1)
            if depth == len(choice.patterns)
            or any(len(t.parts) == depth and _overlap(t.patterns[-1], pattern) for t in tests)
        )
        return [f"--test-name-pattern=^{pattern}$" for pattern in dict.fromkeys(patterns)]


def _overlap(declared: str, chosen: str) -> bool:
    return declared == chosen or bool(re.fullmatch(declared, re.sub(r"\\(.)", r"\1", chosen)))
