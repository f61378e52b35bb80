"""Reads the output of one command as it comes. Nothing of it is kept but the names of tests."""

from pathlib import Path

from paredown.readers.console import cpp, go, jvm, python, r, rust, scripts, trees
from paredown.readers.console.context import CommandContext
from paredown.readers.console.lines import LineSplitter
from paredown.readers.console.listener import PrintedRun

_LISTENERS = (
    python.PytestOutput,
    python.UnittestOutput,
    scripts.JestOutput,
    scripts.VitestOutput,
    scripts.PlaywrightOutput,
    trees.MochaOutput,
    trees.NodeOutput,
    go.GoOutput,
    rust.CargoOutput,
    rust.NextestOutput,
    jvm.MavenOutput,
    jvm.GradleOutput,
    cpp.CTestOutput,
    cpp.GoogleTestOutput,
    cpp.Catch2Output,
    r.TestthatOutput,
)


class ConsoleSession:
    def __init__(self, folder: Path, command: str) -> None:
        self._splitter, self._context = LineSplitter(), CommandContext(folder, command)
        self._runs: list[PrintedRun] = []
        self._listeners = [kind(self._context, self._runs.append) for kind in _LISTENERS]

    def read(self, output: str, *, is_last: bool) -> list[PrintedRun]:
        """The runs that ended in this piece of output."""
        for line in self._splitter.lines(f"{output}\n" if is_last else output):
            self._context.hear(line)
            for listener in self._listeners:
                listener.hear(line)
        for listener in self._listeners if is_last else ():
            listener.close()
        runs = self._runs.copy()
        self._runs.clear()
        return runs
