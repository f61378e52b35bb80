"""How paredown's costs grow with slow tests, long files and large projects."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from paredown.sandbox.snapshot import take_snapshot
from paredown.sandbox.workspace import Workspace
from tests.benchmarks import machine
from tests.benchmarks.generated import generated
from tests.benchmarks.memory import PeakMemory
from tests.benchmarks.project import Project
from tests.benchmarks.reduction import Reduction
from tests.benchmarks.rows import ScalingRow

REPEATS = 3


def measure_scaling(python: Path) -> Iterator[ScalingRow]:
    yield from _slow_test(python)
    yield from _long_file(python)
    yield from _large_project(python)


def _slow_test(python: Path) -> Iterator[ScalingRow]:
    with generated(python, sleep_seconds=1) as project:
        one, four = _finished(project.reduce()), _finished(project.reduce("--jobs", "4"))
    if one.result != four.result:
        raise RuntimeError("One job and four jobs gave different results.")
    yield _row("jobs", one.seconds, four.seconds)


def _long_file(python: Path) -> Iterator[ScalingRow]:
    memory = PeakMemory()
    with generated(python, other_tests=50) as short, generated(python, other_tests=500) as long:
        few, many = _finished(short.reduce()), _finished(long.reduce(watch=memory.watch))
    yield _row("long file", many.candidates, few.candidates)
    yield _row("long file memory", memory.megabytes)


def _large_project(python: Path) -> Iterator[ScalingRow]:
    with generated(python, other_files=50_000) as project:
        rounds = [_copy_costs(project) for _ in range(REPEATS)]
        cp, set_up, scan, reset = map(median, zip(*rounds, strict=True))
        yield _row("set-up", set_up, cp)
        yield _row("reset", reset, scan)
        memory = PeakMemory()
        yield _row("large job", _finished(project.reduce(watch=memory.watch)).seconds, cp)
        yield _row("large job memory", memory.megabytes)


def _copy_costs(project: Project) -> tuple[float, float, float, float]:
    work_tree = [entry for entry in project.root.iterdir() if entry.name != ".git"]
    with tempfile.TemporaryDirectory() as theirs, tempfile.TemporaryDirectory() as ours:
        os.sync()  # so that neither pays for the other's writes
        cp = _seconds(lambda: subprocess.run(["cp", "-r", *work_tree, theirs], check=True))
        os.sync()
        start = time.monotonic()
        workspace = Workspace(take_snapshot(project.root), Path(ours), None)
        set_up = time.monotonic() - start
        os.sync()
        scan = _seconds(lambda: _scan(str(workspace.root)))
        reset = _seconds(lambda: workspace.reset({"tests/test_cart.py": b"changed"}))
    return cp, set_up, scan, reset


def _scan(folder: str) -> None:
    """The least that can notice a changed file."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                _scan(entry.path)
            else:
                entry.stat(follow_symlinks=False)


def _seconds(action: Callable[[], object]) -> float:
    start = time.monotonic()
    action()
    return time.monotonic() - start


def _finished(reduction: Reduction) -> Reduction:
    if not reduction.finished:
        raise RuntimeError("paredown did not finish on a generated project.")
    return reduction


def _row(name: str, measured: float, reference: float | None = None) -> ScalingRow:
    return ScalingRow(
        name=name,
        measured=round(measured, 3),
        reference=reference and round(reference, 3),
        conditions=machine.conditions(),
    )
