"""Runs tests with Vitest: its command line, or its Node API kept in a server."""

import re
from collections.abc import Sequence
from pathlib import Path

from paredown.runners.javascript.runner import INSIDE, JavaScript
from paredown.runners.station import Station
from paredown.runners.titled import Choice

_NEUTRAL = ("--allowOnly", "--coverage.enabled=false", "--retry=0", "--bail=0", "--no-cache")


class Vitest(JavaScript):
    name = "vitest"
    helpers = re.compile("esbuild|vitest|tinypool")

    def pattern(self, chosen: Sequence[Choice], joint: str = " (?:> )?") -> str:
        """The joint has changed between its versions."""
        return super().pattern(chosen, joint)

    @property
    def beginning(self) -> str:
        """Under its option `preParse`, the pattern is first tried with the file's path in front."""
        return rf"^(?:.*\{Path(self.launch.file).suffix} | )?"

    def arguments(self, station: Station, chosen: Sequence[Choice], served: bool) -> list[str]:
        vitest = self.program(station, "vitest")
        start = [INSIDE / "vitest-server.mjs", vitest] if served else [vitest / "vitest.mjs"]
        return [
            *map(str, start),
            "run",
            str(station.workspace.root / self.launch.file),
            *self._options([] if served else chosen),
            *_NEUTRAL,
            f"--reporter={INSIDE / 'vitest-reporter.mjs'}",
        ]

    def command(self, tests: Sequence[str]) -> list[str]:
        options = self._options(self.original_choices(tests))
        return self.in_home(["npx", "vitest", "run", self.from_home(self.launch.file), *options])

    def _options(self, chosen: Sequence[Choice]) -> list[str]:
        given = self.script.options(
            r"--(?:globals|dom)", r"-[cr]|--(?:config|root|environment|mode|pool|test-?[Tt]imeout)"
        )
        return given + [f"--testNamePattern={self.pattern(chosen)}"] * bool(chosen)
