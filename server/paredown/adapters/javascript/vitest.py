"""Runs tests with Vitest: its command line, or its Node API kept in a server."""

import re
from collections.abc import Sequence
from pathlib import Path

from paredown.adapters.javascript.adapter import JAVASCRIPT_PROBES, JavaScriptAdapter
from paredown.adapters.javascript.scripts import Flags
from paredown.adapters.titles import Choice
from paredown.core.plan import RunPlan
from paredown.sandbox.slot import RunSlot

_NEUTRAL = ("--allowOnly", "--coverage.enabled=false", "--retry=0", "--bail=0", "--no-cache")


class Vitest(JavaScriptAdapter):
    name = package = "vitest"
    flags = Flags(
        switches=r"-[uw]|allowonly|api|cache|changed|clearscreen|coverage(?:\.enabled)?|dom|globals"
        r"|dangerously\w+|disable\w+|expand\w+|hide\w+|include\w+|inspect\w*|logheapusage|open|run"
        r"|passwithnotests|print\w+|silent|standalone|typecheck|ui|update|watch|threads|(?:.*\.)?"
        r"(?:isolate|fileparallelism|single\w+|enabled|headless|shuffle|concurrent|require\w+)",
        unwanted=r"-[tuw]|allowonly|(?:api|coverage|outputfile|retry|sequence\.shuffle)(?:\..*)?|bail"
        r"|cache|changed|inspect\w*|mergereports|open|reporters?|run|shard|silent|standalone"
        r"|testnamepattern|ui|update|watch",
        scopes=r"project|dir|exclude",
    )
    helpers = re.compile("esbuild|vitest|tinypool")

    def pattern(self, chosen: Sequence[Choice], in_any_group: bool, joint: str = " (?:> )?") -> str:
        """The joint has changed between its versions."""
        return super().pattern(chosen, in_any_group, joint)

    @property
    def beginning(self) -> str:
        """Under its option `preParse`, the pattern is first tried with the file's path in front."""
        suffixes = dict.fromkeys(rf".*\{Path(file).suffix} " for file in self.files)
        return f"^(?:{'|'.join(suffixes)}| )?"

    def arguments(self, slot: RunSlot, plan: RunPlan) -> list[str]:
        vitest = self.program(slot, "vitest")
        served = self.is_served(plan)
        start = (
            [JAVASCRIPT_PROBES / "vitest-server.mjs", vitest] if served else [vitest / "vitest.mjs"]
        )
        return [
            *map(str, start),
            "run",
            *self.files_in(slot),
            *self.options(plan, slot),
            *self.name_option([] if served else self.choices(plan), plan),
            *_NEUTRAL,
            f"--reporter={JAVASCRIPT_PROBES / 'vitest-reporter.mjs'}",
        ]

    def command(self, plan: RunPlan) -> list[str]:
        options = [*self.options(plan), *self.name_option(self.typed_choices(plan), plan)]
        return self.in_home(
            [*self.npx, "vitest", "run", self.from_home(self.launch.file), *options]
        )
