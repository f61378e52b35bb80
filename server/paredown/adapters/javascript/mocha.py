"""Runs tests with Mocha's own command line, which a probe narrows to the chosen tests."""

import re

from paredown.adapters.javascript.adapter import JAVASCRIPT_PROBES, JavaScriptAdapter
from paredown.adapters.javascript.scripts import Flags
from paredown.core.errors import bad_input
from paredown.core.plan import RunPlan
from paredown.sandbox.slot import RunSlot

_OLDEST = 6


class Mocha(JavaScriptAdapter):
    name = package = "mocha"
    can_be_warm = False  # it starts quickly, and cannot unload an ES module
    flags = Flags(
        switches=r"-[AbcCipSw]|allowuncaught|asynconly|bail|checkleaks|colors?|delay|diff|dryrun"
        r"|exit|fail\w+|passon\w+|forbid\w+|fulltrace|inlinediffs|invert|parallel|posix\w+"
        r"|recursive|sort|watch|inspect\w*|exposegc|harmony\w*|enable\w+|trace\w+|throw\w+"
        r"|preserve\w+|experimental(?!loader|specifier)\w+",
        unwanted=r"-[bcfgijOpRw]|bail|colors?|dryrun|f?grep|forbid\w+|inspect\w*|invert|jobs"
        r"|parallel|reporter\w*|retries|watch\w*",
        scopes=r"ignore|exclude",
    )

    def arguments(self, slot: RunSlot, plan: RunPlan) -> list[str]:
        mocha = self.program(slot, self.package)
        if self.major_version < _OLDEST:
            raise bad_input(
                "too-old",
                f"paredown needs Mocha {_OLDEST} or later.",
                f"Use `paredown file {self.launch.file} -- npx mocha {self.launch.file}`.",
                in_editor='Upgrade it, or use "Minimize this file…" with: npx mocha {}',
            )
        program = mocha / "bin" / "mocha.js"
        return [
            str(program if program.exists() else program.with_suffix("")),
            *self._files,
            *self.options(plan, slot),
            f"--require={JAVASCRIPT_PROBES / 'mocha.cjs'}",
            "--no-parallel",
            "--exit",
        ]

    def command(self, plan: RunPlan) -> list[str]:
        chosen = self.typed_choices(plan)
        grep = [f"--grep={self.pattern(chosen, plan.broad)}"] if chosen else []
        return self.in_home([*self.npx, "mocha", *self._files, *self.options(plan), *grep])

    @property
    def _files(self) -> list[str]:
        """The others that Mocha would load stay, since some of them may set the tests up."""
        file = self.from_home(self.launch.file)
        usual = ["test"] if file.startswith("test/") and not self._configures_files else []
        return list(dict.fromkeys([*(self.flags.split(self.script.arguments)[1] or usual), file]))

    @property
    def _configures_files(self) -> bool:
        texts = (file.read_bytes() for file in self.home.folder.glob(".mocharc*"))
        in_a_file = any(re.search(rb"""\bspec["']?\s*:""", text) for text in texts)
        return in_a_file or "spec" in self.home.table("mocha")
