"""Runs tests with Jest: its command line, or the same code kept in a server."""

from collections.abc import Sequence

from paredown.adapters.javascript.adapter import JAVASCRIPT_PROBES, JavaScriptAdapter
from paredown.adapters.titles import Choice
from paredown.core.plan import RunPlan
from paredown.sandbox.slot import RunSlot

_MODULES = "--experimental-vm-modules"
_NEUTRAL = (
    "--runInBand",
    "--ci",  # no snapshot is written
    "--watchman=false",
    "--coverage=false",
    "--colors=false",
    "--noStackTrace=false",
    "--testLocationInResults",
)


class Jest(JavaScriptAdapter):
    name = "jest"

    @property
    def node_options(self) -> list[str]:
        """With no script to go by, an ES module that nothing compiles needs the flag."""
        packages, file = self.packages, self.launch.file
        kind = next((p.manifest.get("type") for p in packages if p.manifest), None)
        is_module = file.endswith(".mjs") or (kind == "module" and file.endswith(".js"))
        compiled = any(
            p.has("babel.config.*", ".babelrc*") or "babel" in p.manifest for p in packages
        )
        needs_flag = is_module and not compiled and not self.script.words
        return [_MODULES] if needs_flag else super().node_options

    def arguments(self, slot: RunSlot, plan: RunPlan) -> list[str]:
        jest, workspace = self.program(slot, "jest"), slot.workspace
        served = plan.uses_worker
        start = (
            [JAVASCRIPT_PROBES / "jest-server.cjs", jest] if served else [jest / "bin" / "jest.js"]
        )
        return [
            *map(str, start),
            *self._options([] if served else self.choices(plan), plan),
            *_NEUTRAL,
            "--forceExit=false" if served else "--forceExit",
            f"--cacheDirectory={workspace.home / 'cache'}",
            f"--reporters={JAVASCRIPT_PROBES / 'jest-reporter.cjs'}",
            "--runTestsByPath",
            str(workspace.root / self.launch.file),
        ]

    def command(self, plan: RunPlan) -> list[str]:
        flags = " ".join(self.node_options)
        start = ["npx", f"--node-options={flags}", "jest"] if flags else ["npx", "jest"]
        options = self._options(self.typed_choices(plan), plan)
        return self.in_home(
            [*start, *options, "--runTestsByPath", self.from_home(self.launch.file)]
        )

    def _options(self, chosen: Sequence[Choice], plan: RunPlan) -> list[str]:
        given = self.script.options(
            r"--(?:resetMocks|resetModules|restoreMocks|clearMocks)",
            r"-c|--(?:config|env|testEnvironment|rootDir|preset|testTimeout|setupFiles\w*)",
        )
        return given + self.name_option(chosen, plan)
