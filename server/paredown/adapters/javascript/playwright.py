"""Runs tests with Playwright Test."""

import contextlib
import re
import threading
import time
from collections.abc import Sequence
from functools import cached_property

from paredown.adapters.javascript.adapter import JAVASCRIPT_PROBES, JavaScriptAdapter
from paredown.adapters.javascript.scripts import Flags
from paredown.adapters.titles import Choice
from paredown.analysis.titles import escaped
from paredown.core.errors import bad_input
from paredown.core.outcome import Side
from paredown.core.plan import RunPlan
from paredown.readers.record import Record
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot

_TAGS = r"(?: @\S+)*"
_NEUTRAL = ("--workers=1", "--retries=0", "--repeat-each=1")
_NO_BROWSER = re.compile(r"browserType\.launch\w*: (.*(?:doesn't exist|is not found).*)")


class _Port:
    """That of the project's web server, which only one run at a time can have."""

    def __init__(self) -> None:
        self.lock = threading.Lock()


class Playwright(JavaScriptAdapter):
    name, package = "playwright", "@playwright/test"
    can_be_warm = False
    flags = Flags(
        switches=r"-[ux]|debug|failonflakytests|forbidonly|fullyparallel|headed|ignoresnapshots"
        r"|lastfailed|list|onlychanged|passwithnotests|quiet|shuffle|ui|updatesnapshots",
        unwanted=r"-[gGjux]|(?:add)?reporter|debug|forbidonly|grep\w*|lastfailed\w*|list|maxfailures"
        r"|onlychanged|repeateach|retries|shard|shuffle|testlist\w*|ui\w*|update\w+|workers",
        lists=r"project",
        scopes=r"project",
    )

    def pattern(self, chosen: Sequence[Choice], in_any_group: bool, joint: str = "") -> str:
        """A full name starts with the project and the file, and has tags after each title."""
        tagged = [Choice((*c.patterns[:-1], c.patterns[-1] + _TAGS), c.is_exact) for c in chosen]
        return super().pattern(tagged, True, f"{_TAGS} +")

    def arguments(self, slot: RunSlot, plan: RunPlan) -> list[str]:
        is_bare = self.installed(self.name) and not self.installed(self.package)
        return [
            str(self.program(slot, self.name if is_bare else self.package) / "cli.js"),
            *self._words(self.choices(plan), plan, self.options(plan, slot)),
            *_NEUTRAL,
            f"--reporter={JAVASCRIPT_PROBES / 'playwright-reporter.cjs'}",
        ]

    def command(self, plan: RunPlan) -> list[str]:
        words = self._words(self.typed_choices(plan), plan, self.options(plan))
        return self.in_home([*self.npx, "playwright", *words])

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        began, takes_turns = time.monotonic(), self._serves and plan.side is not Side.TYPES
        with slot.shared[_Port].lock if takes_turns else contextlib.nullcontext():
            slot.build_seconds += time.monotonic() - began
            try:
                return super().start(slot, plan)
            finally:
                slot.kill_strays()  # the next run would take this one's server for its own

    def check_toolchain(self, record: Record, plan: RunPlan) -> None:
        super().check_toolchain(record, plan)
        said = "\n".join(result.text for test in record.tests for result in test.failures)
        if found := _NO_BROWSER.search(said):
            raise bad_input(
                "no-toolchain",
                f"Playwright has no browser: {found[1]}.",
                "Run `npx playwright install`, or name a project whose browser you have, as in "
                "--runner-arg=--project=chromium.",
                in_editor="Run `npx playwright install`, or name a project whose browser you "
                "have in paredown.runner-arg.",
            )

    @cached_property
    def _serves(self) -> bool:
        """Whether a configuration starts a server, or may do so in its global set-up."""
        paths = (
            p for p in self.snapshot.files if re.search(r"(?:playwright|config)[^/]*[jt]s$", p)
        )
        return any(re.search(rb"webServer|globalSetup", self.original(path)) for path in paths)

    def _words(self, chosen: Sequence[Choice], plan: RunPlan, options: list[str]) -> list[str]:
        grep = [f"--grep={self.pattern(chosen, plan.broad)}"] if chosen else []
        return ["test", *(escaped(self.from_home(file)) for file in self.files), *options, *grep]
