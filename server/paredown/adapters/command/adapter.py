"""Runs the user's own command on each version."""

import os
import re
import shlex
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from paredown.adapters.adapter import Adapter, ImportRoots
from paredown.adapters.command import tools
from paredown.adapters.command.hangs import call_and_probe
from paredown.adapters.command.misspelling import misspelt
from paredown.adapters.command.notes import first_in_xml, gather_reports, jvm_modules, r_notes
from paredown.adapters.command.words import all_words, moved, with_input
from paredown.adapters.launch import Launch
from paredown.adapters.python.interpreter import importing_from
from paredown.core.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.core.outcome import HANG, Failure, Kind, Side
from paredown.core.overlay import Overlay
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.readers.command import CommandRecord, excerpt, outcome_of
from paredown.readers.record import Capture, Record
from paredown.readers.traces import Site, plain, printed
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.snapshot import BuildFolders, Snapshot

_SEARCH_PATHS = ("PATH", "PYTHONPATH", "NODE_PATH", "CLASSPATH", "RUBYLIB", "PERL5LIB")
_RUNS_PYTHON = re.compile(r"\b(?:python[\d.]*|py|pytest|uv|poetry|pipenv|tox|nox)\b")
_TESTS = re.compile(
    r"(?:^|/)(?:tests?|__tests__|spec|testdata)/|(?:^|/)(?:test[_-][^/]*|conftest\.py)$"
    r"|[_.](?:test|spec)\.\w+$"
)


class CommandAdapter(Adapter):
    name = "command"
    support = _TESTS
    runs_at_project_path = True

    def __init__(self, launch: Launch, snapshot: Snapshot, unsaved: Overlay) -> None:
        super().__init__(launch, snapshot, unsaved)
        self.is_seeded = any(map(_RUNS_PYTHON.search, launch.command))
        self._python = tools.chosen_python(launch)
        self._variables = tools.variables(launch, self._python)
        self._modules = jvm_modules(snapshot.files)

    @classmethod
    def build_folders(cls, launch: Launch) -> BuildFolders:
        return tools.build_folders([*launch.command, *launch.baseline_command])

    def command(self, plan: RunPlan) -> list[str]:
        """Paths into the project are made relative, so that it works in any checkout."""
        root = os.path.relpath(".", self.launch.directory)
        words = self._words(plan)
        return [
            word if " " in word and not os.path.isabs(word) else moved(word, self.snapshot, root)
            for word in words
        ]

    def import_roots(self, roots: Sequence[str]) -> ImportRoots:
        path = os.pathsep.join(os.path.normpath(self.launch.root / root) for root in roots)
        return ImportRoots(prefix=("env", f"PYTHONPATH={path}") if roots else ())

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        launch, workspace = self.launch, slot.workspace
        copy, cwd = str(slot.root), workspace.root / launch.directory
        words = [moved(word, self.snapshot, copy) for word in self._words(plan)]
        env = self._environment(slot, plan)
        cwd.mkdir(parents=True, exist_ok=True)
        self._lay_beside_the_script(plan.version, cwd)
        started = time.time()
        try:
            call = slot.call if plan.hang_after is None else partial(call_and_probe, slot)
            ending = call(words, slot.root / launch.directory, env)
        except OSError as error:
            workspace.log.write_bytes(os.fsencode(f"{words[0]}: {error.strerror}"))
            return Ending(127)
        if ending.status:
            gather_reports(workspace, self._modules, started)
        return ending

    def read(self, capture: Capture, plan: RunPlan) -> Record:
        launch, ending, output = self.launch, capture.ending, plain(capture.log)
        files = self.snapshot.files.keys() | plan.version.sources.keys()
        site = Site(capture.root, capture.temp, launch.directory, files, launch.inputs, launch.root)
        outcome = outcome_of(ending, output, site, "timeout" in tools.programs(self._words(plan)))
        failure, noted = outcome.failure, r_notes(capture, site)
        if plan.hang_after is not None and ending.timed_out:
            failure = Failure("call", HANG, "", printed.stack(output, site) or noted.stuck_in)
        elif failure and failure.type == "Error" and noted.condition:
            failure = replace(failure, type=noted.condition)
        elif failure:
            failure = first_in_xml(capture, site) or failure
        output = output.replace(str(capture.root), str(launch.root))
        detail = outcome.detail or excerpt(output, launch.match)
        verdict = replace(outcome, failure=failure, detail=detail)
        return CommandRecord(ending, excerpt(output, None), noted.top_level, verdict=verdict)

    def refusal(self, record: Record, plan: RunPlan) -> ParedownError:
        outcome, words = record.outcome(), self.command(plan)
        is_typed = words[:-1] in (["sh", "-c"], ["bash", "-c"])
        command = words[-1] if is_typed else shlex.join(words)
        if outcome.kind is Kind.KILLED:
            return nothing_to_reduce(
                "killed",
                f"`{command}` was ended ({outcome.detail}).",
                "If it is only slow, raise --timeout. If hanging is the bug, pass --hang.",
            )
        if outcome.kind is Kind.PASSED and (error := misspelt(self.launch, record.log)):
            return error  # as before a pipe, whose status is that of its last program
        if outcome.kind is Kind.DID_NOT_RUN:
            said = outcome.detail.strip().rpartition("\n")[2]
            return bad_input(
                "cannot-run",
                f"A program of `{command}` is missing or cannot be run ({said}).",
                "Install it, or correct its path or its permissions. If this is the bug, pass "
                f"--exit-code {outcome.exit_status}.",
                in_editor="Install it, or correct its path or its permissions.",
            )
        if "|" in all_words(self.launch.command) and "pipefail" not in command:
            return nothing_to_reduce(
                "passes",
                f"`{command}` succeeds. Of a pipe, only the last program's status counts.",
                "Leave out what follows the failing one, or give --match a part of the error.",
            )
        return nothing_to_reduce(
            "passes",
            f"`{command}` succeeds, so there is no failure to keep.",
            "If its output shows the bug, pass a part of that with --match. For a script that "
            "succeeds when the bug shows, pass --exit-code 0.",
            in_editor="If its output shows the bug, put a part of that in paredown.match.",
        )

    def _environment(self, slot: RunSlot, plan: RunPlan) -> dict[str, str]:
        launch, copy, other = self.launch, str(slot.root), plan.old_code.python
        variables = tools.variables(launch, other) if other else self._variables
        env = variables | {
            name: moved(variables[name], self.snapshot, copy)
            for name in {*_SEARCH_PATHS, *launch.variables} & variables.keys()
        }
        env = importing_from(env, slot.root, plan.old_code.import_roots)
        return tools.in_workspace(env, launch, slot.workspace) | {"PAREDOWN_COPY": copy}

    def _words(self, plan: RunPlan) -> list[str]:
        launch = self.launch
        words = (plan.side is Side.BASELINE and launch.baseline_command) or launch.command
        if launch.inputs:
            words = with_input(words, os.path.relpath(launch.inputs[0], launch.directory))
        if other := plan.old_code.python:
            return [*plan.prefix, *tools.in_environment(words, other)]
        return [*plan.prefix, *tools.with_python(words, self._python)]

    def _lay_beside_the_script(self, version: Version, cwd: Path) -> None:
        """C-Reduce's scripts look for each input in the current directory, by its name alone."""
        for path in self.launch.inputs if self.launch.exit_code == 0 else ():
            if path in version.sources and not os.path.lexists(file := cwd / Path(path).name):
                file.write_bytes(version.sources[path].text)
