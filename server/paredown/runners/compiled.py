"""A runner whose one command first builds and then runs. Only the running is timed."""

import re
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from paredown.gate.outcome import Side
from paredown.runners.building import call_building
from paredown.runners.framework import Capture, Framework
from paredown.runners.record import Record, Uncollected
from paredown.runners.runner import Order
from paredown.runners.station import Station
from paredown.runners.traces import diagnostics
from paredown.runners.traces.site import Site
from paredown.sandbox.processes import Ending
from paredown.syntax.edit import Edit
from paredown.syntax.focus import Focus, Subject
from paredown.syntax.languages import parse
from paredown.syntax.moves import FileRules, subject_of
from paredown.syntax.testcode.guessing import other_tests
from paredown.syntax.testcode.neighbours import wanted_by_neighbours
from paredown.syntax.version import Source, Version


class Compiled(Framework):
    def run_at(self, station: Station, version: Version, side: Side, order: Order) -> Record:
        """Other tests may use what the baseline lacks. They would not run anyway."""
        record = super().run_at(station, version, side, order)
        if side is Side.BASELINE and record.uncollected and (alone := self._alone(version)):
            station.workspace.reset(self.overlay(alone, side))
            return super().run_at(station, version, side, order)
        return record

    def build_and_run(
        self,
        station: Station,
        command: Sequence[str],
        cwd: Path,
        env: Mapping[str, str],
        built: re.Pattern[bytes],
    ) -> Ending:
        began = time.monotonic()

        def tests_begin() -> None:
            self.untimed += time.monotonic() - began

        return call_building(station, command, cwd, env, built, tests_begin)

    def site(self, capture: Capture, directory: str) -> Site:
        return Site(capture.root, capture.temp, directory, self.snapshot.files)

    def unbuilt(self, text: str, site: Site) -> Uncollected:
        """Of several errors, the one that --match asks for is the failure."""
        wanted = re.compile(self.launch.match or "", re.MULTILINE)
        errors = list(diagnostics.errors(text, site))
        asked_for = [error for error in errors if wanted.search(f"{error.type}: {error.message}")]
        return Uncollected(False, text.strip(), next(iter(asked_for or errors), None))

    @property
    def built_together(self) -> list[str]:
        """The test files that one build compiles."""
        return [self.launch.file]

    def idle_tests(self, subject: Subject) -> list[Edit]:
        """The removals of those that do not run."""
        return other_tests(subject)

    def _alone(self, version: Version) -> Version | None:
        """Without the idle tests, and what only they use."""
        alone = version
        for path in self.built_together:
            if path in version.files and path not in version.sources:
                continue
            source = Source.original(version.contents.get(path) or self.original(path))
            whole = Version({**alone.files, path: source}, version.tests)
            wanted = wanted_by_neighbours(parse(path, source), self.snapshot.files, self.original)
            focus = Focus(wanted={path: wanted})
            moves = FileRules(whole, [path], focus)(whole)
            idle = self.idle_tests(subject_of(whole, path, focus))
            if edits := [edit for edit in idle if not moves.objection(edit)]:
                alone = moves.after(edits, sweep=True) or alone
        return None if alone is version else alone


def versions_in(log: str, tool: str, printed: re.Pattern[str]) -> tuple[dict[str, str], str]:
    """A first run's log starts with the tool's version. The rest of it is returned too."""
    found = printed.match(log)
    return ({tool: found[1]}, log[found.end() :]) if found else ({}, log)
