"""For the adapters of runners that first build, and then run."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from paredown.adapters.adapter import Adapter
from paredown.analysis.observations import Observations
from paredown.analysis.subject import Subject
from paredown.core.version import Source, Version
from paredown.languages.registry import parse
from paredown.passes.guessing import other_tests
from paredown.passes.rules import FileRules, subject_of, wanted_by_neighbours
from paredown.readers.record import Uncollected
from paredown.readers.traces import Site, diagnostics
from paredown.sandbox.building import call_building
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.syntax.edit import Edit


def build_and_run(
    slot: RunSlot,
    command: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    built: re.Pattern[bytes],
) -> Ending:
    """Only the running is timed. It begins when the output shows `built`."""
    began = time.monotonic()

    def tests_begin() -> None:
        slot.build_seconds += time.monotonic() - began

    return call_building(slot, command, cwd, env, built, tests_begin)


def build_failure(text: str, site: Site, match: str | None) -> list[Uncollected]:
    """With the compiler's own text, all of which --match may search."""
    read = diagnostics.unbuilt(list(diagnostics.errors(text, site)), match)
    return [Uncollected(False, text.strip(), read[0].failure if read else None)]


def versions_in(log: str, tool: str, printed: re.Pattern[str]) -> tuple[dict[str, str], str]:
    """A first run's log starts with the tool's version. The rest of it is returned too."""
    found = printed.match(log)
    return ({tool: found[1]}, log[found.end() :]) if found else ({}, log)


def without_idle_tests(
    adapter: Adapter,
    version: Version,
    paths: Sequence[str],
    idle_tests: Callable[[Subject], list[Edit]] = other_tests,
) -> Version | None:
    """These files without the tests that do not run, and what only they use. None if the same."""
    alone = version
    for path in paths:
        if path in version.files and path not in version.sources:
            continue
        source = Source.original(version.contents.get(path) or adapter.original(path))
        whole = Version({**alone.files, path: source}, version.tests)
        wanted = wanted_by_neighbours(parse(path, source), adapter.snapshot.files, adapter.original)
        seen = Observations(wanted={path: wanted})
        moves = FileRules(whole, [path], seen)(whole)
        idle = idle_tests(subject_of(whole, path, seen))
        if edits := [edit for edit in idle if not moves.objection(edit)]:
            alone = moves.after(edits, sweep=True) or alone
    return None if alone is version else alone
