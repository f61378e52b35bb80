"""Executors that write down each run's raw output, or play it back in its place."""

import threading
from collections import defaultdict
from functools import partial

import msgspec

from paredown.core.errors import system_error
from paredown.core.outcome import Side
from paredown.execution import local
from paredown.execution.local import LocalExecutor
from paredown.readers.record import Capture
from paredown.sandbox.processes import Ending
from tests.corpus.recording import Recording, Run, key_of
from tests.corpus.scrubbing import restore, scrub


def install(folder):
    """In a job's process. It plays the folder's `recording` if there is one, else it records."""
    kind = Player if (folder / "recording").exists() else Recorder
    local.LocalExecutor = partial(kind, folder)


class Tape(LocalExecutor):
    def __init__(self, folder, *arguments):
        super().__init__(*arguments)
        self.folder, self.lock = folder, threading.Lock()

    def run(self, plan, *arguments):
        """Notes the confirmation's outcome, since the report does not list its frames."""
        record = super().run(plan, *arguments)
        if plan.plain and plan.side is Side.CURRENT and not plan.by_name:
            (self.folder / "outcome").write_bytes(msgspec.json.encode(record.outcome()))
        return record

    def places(self, slot):
        return {
            "copy": slot.workspace.root,
            "slot": slot.workspace.home,
            "scratch": self.scratch,
            "original": self.adapter.launch.root,
            "trial": self.adapter.launch.root.parent,
        }


class Recorder(Tape):
    """Adds a line to `runs` for each."""

    def capture(self, slot, plan):
        captured, places = super().capture(slot, plan), self.places(slot)
        texts = {name: scrub(text, places) for name, text in sorted(captured.files.items())}
        run = Run(key_of(plan), **vars(captured.ending), files=texts)
        with self.lock, (self.folder / "runs").open("ab") as runs:
            runs.write(msgspec.json.encode(run) + b"\n")
        return captured


class Player(Tape):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.recorded = defaultdict(list)
        for run in Recording.load(self.folder / "recording").runs:
            self.recorded[run.key].append(run)

    def warm_up(self, slot, plan):
        pass

    def capture(self, slot, plan):
        with self.lock:
            if not (runs := self.recorded[key_of(plan)]):
                raise system_error("stale-recording", "The job made a run that was not recorded.")
            run = runs.pop(0) if len(runs) > 1 else runs[0]
        files = {name: restore(text, self.places(slot)) for name, text in run.files.items()}
        ending = Ending(run.status, run.exceeded, run.timed_out)
        return Capture(ending, files, slot.workspace.root, slot.workspace.temp)
