"""Runs the user's own command on each version."""

import os
import re
import shlex
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from paredown.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.gate.outcome import Failure, Kind, Side
from paredown.gate.signature import HANG
from paredown.runners.command import tools
from paredown.runners.command.hangs import call_and_probe
from paredown.runners.command.notes import first_in_xml, jvm_modules, r_notes
from paredown.runners.command.record import CommandRecord, excerpt, outcome_of
from paredown.runners.command.words import moved, with_input
from paredown.runners.record import Record
from paredown.runners.runner import Launch, Order, Runner
from paredown.runners.station import Station
from paredown.runners.traces import Site, plain, printed
from paredown.sandbox.copy import Overlay
from paredown.sandbox.processes import Ending, Limits
from paredown.sandbox.snapshot import BuildFolders, Snapshot
from paredown.syntax.version import Version

_SEARCH_PATHS = ("PATH", "PYTHONPATH", "NODE_PATH", "CLASSPATH", "RUBYLIB", "PERL5LIB")
_RUNS_PYTHON = re.compile(r"\b(?:python[\d.]*|py|pytest|uv|poetry|pipenv|tox|nox)\b")
_TESTS = re.compile(
    r"(?:^|/)(?:tests?|__tests__|spec|testdata)/|(?:^|/)(?:test[_-][^/]*|conftest\.py)$"
    r"|[_.](?:test|spec)\.\w+$"
)


class CommandRunner(Runner):
    name = "command"

    def __init__(
        self, launch: Launch, snapshot: Snapshot, base: Overlay, limits: Limits, scratch: Path
    ) -> None:
        super().__init__(launch, snapshot, base, limits, scratch)
        self.support = _TESTS
        self.is_seeded = any(map(_RUNS_PYTHON.search, launch.command))
        self._python = tools.chosen_python(launch)
        self._variables = tools.variables(launch, self._python)
        self._modules = jvm_modules(snapshot.files)

    @classmethod
    def build_folders(cls, launch: Launch) -> BuildFolders:
        return tools.build_folders([*launch.command, *launch.baseline_command])

    def command(self, tests: Sequence[str]) -> list[str]:
        """Paths into the project are made relative, so that it works in any checkout."""
        root = os.path.relpath(".", self.launch.directory)
        words = self._words(Side.CURRENT)
        return [
            word if " " in word and not os.path.isabs(word) else moved(word, self.snapshot, root)
            for word in words
        ]

    def run_at(self, station: Station, version: Version, side: Side, order: Order) -> Record:
        launch, workspace = self.launch, station.workspace
        copy, cwd = str(station.root), workspace.root / launch.directory
        words = [moved(word, self.snapshot, copy) for word in self._words(side)]
        env = self._variables | {
            name: moved(self._variables[name], self.snapshot, copy)
            for name in {*_SEARCH_PATHS, *launch.variables} & self._variables.keys()
        }
        env = tools.in_workspace(env, launch, workspace) | {"PAREDOWN_COPY": copy}
        cwd.mkdir(parents=True, exist_ok=True)
        self._lay_beside_the_script(version, cwd)
        started = time.time()
        try:
            call = station.call if self.hang_after is None else partial(call_and_probe, station)
            ending = call(words, station.root / launch.directory, env)
            output = plain(workspace.log.read_bytes().decode(errors="replace"))
        except OSError as error:
            ending, output = Ending(127), f"{words[0]}: {error.strerror}"
        files = self.snapshot.files.keys() | version.sources.keys()
        site = Site(
            station.root, workspace.temp, launch.directory, files, launch.inputs, launch.root
        )
        outcome = outcome_of(ending, output, site, "timeout" in tools.programs(words))
        failure, noted = outcome.failure, r_notes(workspace, site)
        if self.hang_after is not None and (ending.exceeded or "").startswith("time"):
            failure = Failure("call", HANG, "", printed.stack(output, site) or noted.stuck_in)
        elif failure and failure.type == "Error" and noted.condition:
            failure = replace(failure, type=noted.condition)
        elif failure:
            failure = first_in_xml(workspace.root, self._modules, started, site) or failure
        output = output.replace(copy, str(launch.root))
        detail = outcome.detail or excerpt(output, launch.match)
        verdict = replace(outcome, failure=failure, detail=detail)
        return CommandRecord(ending, excerpt(output, None), noted.top_level, verdict=verdict)

    def refusal(self, record: Record, test: str) -> ParedownError:
        outcome, command = record.outcome(), shlex.join(self.command(()))
        if outcome.kind is Kind.KILLED:
            return nothing_to_reduce(
                "killed",
                f"`{command}` was ended ({outcome.detail}). If it is only slow, raise --timeout. "
                "If hanging is the bug, pass --hang.",
            )
        if outcome.kind is Kind.DID_NOT_RUN:
            said = outcome.detail.strip().rpartition("\n")[2]
            return bad_input(
                "cannot-run",
                f"A program of `{command}` is missing or cannot be run ({said}). Install it, or "
                "correct its path or its permissions. If this is the bug, pass --exit-code "
                f"{outcome.exit_status}.",
            )
        return nothing_to_reduce(
            "passes",
            f"`{command}` succeeds, so there is no failure to keep. If its output shows the bug, "
            "pass a part of that with --match. For a script that succeeds when the bug shows, "
            "pass --exit-code 0.",
        )

    def _words(self, side: Side) -> list[str]:
        launch = self.launch
        words = (side is Side.BASELINE and launch.baseline_command) or launch.command
        if launch.inputs:
            words = with_input(words, os.path.relpath(launch.inputs[0], launch.directory))
        return tools.with_python(words, self._python)

    def _lay_beside_the_script(self, version: Version, cwd: Path) -> None:
        """C-Reduce's scripts look for each input in the current directory, by its name alone."""
        for path in self.launch.inputs if self.launch.exit_code == 0 else ():
            if path in version.sources and not os.path.lexists(file := cwd / Path(path).name):
                file.write_bytes(version.sources[path].text)
