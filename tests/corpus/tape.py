"""Inside a job's process: writes down each run's raw output, or plays it back in its place."""

import threading
from collections import defaultdict

import msgspec

from paredown.errors import system_error
from paredown.gate.outcome import Side
from paredown.runners.framework import Capture, Framework
from paredown.runners.pytest.record import PytestRecord
from paredown.runners.pytest.runner import Pytest
from paredown.runners.registry import RUNNERS
from paredown.runners.runner import Runner
from paredown.sandbox.processes import Ending
from tests.corpus.recording import Recording, Run, key_of
from tests.corpus.scrubbing import restore, scrub


class Tape:
    """It plays the folder's `recording` if there is one, and otherwise adds lines to `runs`."""

    def __init__(self, folder):
        self._folder, self._lock = folder, threading.Lock()
        self._recorded = defaultdict(list)

    def install(self):
        if (file := self._folder / "recording").exists():
            for run in Recording.load(file).runs:
                self._recorded[run.key].append(run)
            self._replay()
        else:
            self._record()
        self._note_the_confirmation()

    def _record(self):
        capture, run_at = Framework.capture, Pytest.run_at

        def recorded_capture(runner, station, *what):
            captured = capture(runner, station, *what)
            self._write(runner, station, what, captured.ending, captured.files)
            return captured

        def recorded_run(runner, station, *what):
            record = run_at(runner, station, *what)
            files = {f.name: f.read_text("utf-8") for f in station.workspace.output.iterdir()}
            self._write(runner, station, what, record.ending, files)
            return record

        Framework.capture, Pytest.run_at = recorded_capture, recorded_run

    def _replay(self):
        def played_capture(runner, station, *what):
            workspace = station.workspace
            return Capture(*self._play(runner, station, what), workspace.root, workspace.temp)

        def played_run(runner, station, *what):
            workspace, (ending, files) = station.workspace, self._play(runner, station, what)
            for name, text in files.items():
                (workspace.output / name).write_bytes(text.encode())
            return PytestRecord.read(workspace.output, workspace.root, ending, workspace.log_tail())

        Framework.capture, Pytest.run_at = played_capture, played_run
        for kind in RUNNERS:
            kind.warm_up = lambda *_: None

    def _note_the_confirmation(self):
        """The report does not list the failure's frames."""
        execute = Runner.execute_plainly

        def noted(runner, version, side):
            outcome = execute(runner, version, side)
            if side is Side.CURRENT:
                (self._folder / "outcome").write_bytes(msgspec.json.encode(outcome))
            return outcome

        Runner.execute_plainly = noted

    def _write(self, runner, station, what, ending, files):
        places = _places(runner, station)
        texts = {name: scrub(text, places) for name, text in sorted(files.items()) if text}
        run = Run(key_of(*what), ending.status, ending.exceeded, texts)
        with self._lock, (self._folder / "runs").open("ab") as runs:
            runs.write(msgspec.json.encode(run) + b"\n")

    def _play(self, runner, station, what):
        with self._lock:
            if not (runs := self._recorded[key_of(*what)]):
                raise system_error("stale-recording", "The job made a run that was not recorded.")
            run = runs.pop(0) if len(runs) > 1 else runs[0]
        places = _places(runner, station)
        files = {name: restore(text, places) for name, text in run.files.items()}
        return Ending(run.status, run.exceeded), files


def _places(runner, station):
    return {
        "copy": station.workspace.root,
        "station": station.workspace.home,
        "scratch": runner.scratch,
        "original": runner.launch.root,
        "trial": runner.launch.root.parent,
    }
