"""Runs tests with Jest: its command line, or the same code kept in a server."""

from collections.abc import Sequence

from paredown.runners.javascript.runner import INSIDE, JavaScript
from paredown.runners.station import Station
from paredown.runners.titled import Choice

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


class Jest(JavaScript):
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

    def arguments(self, station: Station, chosen: Sequence[Choice], served: bool) -> list[str]:
        jest, workspace = self.program(station, "jest"), station.workspace
        start = [INSIDE / "jest-server.cjs", jest] if served else [jest / "bin" / "jest.js"]
        return [
            *map(str, start),
            *self._options([] if served else chosen),
            *_NEUTRAL,
            "--forceExit=false" if served else "--forceExit",
            f"--cacheDirectory={workspace.home / 'cache'}",
            f"--reporters={INSIDE / 'jest-reporter.cjs'}",
            "--runTestsByPath",
            str(workspace.root / self.launch.file),
        ]

    def command(self, tests: Sequence[str]) -> list[str]:
        flags = " ".join(self.node_options)
        start = ["npx", *[f"--node-options={flags}"] * bool(flags), "jest"]
        options = self._options(self.original_choices(tests))
        return self.in_home(
            [*start, *options, "--runTestsByPath", self.from_home(self.launch.file)]
        )

    def _options(self, chosen: Sequence[Choice]) -> list[str]:
        given = self.script.options(
            r"--(?:resetMocks|resetModules|restoreMocks|clearMocks)",
            r"-c|--(?:config|env|testEnvironment|rootDir|preset|testTimeout|setupFiles\w*)",
        )
        return given + [f"--testNamePattern={self.pattern(chosen)}"] * bool(chosen)
