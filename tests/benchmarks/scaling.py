"""How paredown's costs grow with slow tests, long files and large projects."""

import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import psutil

from paredown.sandbox import sweeper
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
    yield from _flood(python)


def _slow_test(python: Path) -> Iterator[ScalingRow]:
    with generated(python, sleep_seconds=1) as project:
        one, four = (_finished(project.reduce("--jobs", jobs)) for jobs in "14")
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
        with generated(python) as small:
            added = median(_job_seconds(project) - _job_seconds(small) for _ in range(REPEATS))
        yield _row("large job, added", added, cp)
        yield _row("large job memory", _peak_megabytes(project))


def _flood(python: Path) -> Iterator[ScalingRow]:
    with generated(python, flood_mib=1024) as loud, generated(python, flood_mib=0) as quiet:
        much, little = _peak_megabytes(loud), _peak_megabytes(quiet)
    yield _row("flood memory", much)
    yield _row("flood memory, flat", much, little)


def _job_seconds(project: Project) -> float:
    os.sync()
    seconds = _finished(project.reduce()).seconds
    _await_the_sweep()
    return seconds


def _peak_megabytes(project: Project) -> float:
    memory = PeakMemory()
    _finished(project.reduce(watch=memory.watch))
    _await_the_sweep()
    return memory.megabytes


def _await_the_sweep() -> None:
    """Large copies are removed after the command has ended, which would slow what comes next."""
    for process in psutil.process_iter(["environ"]):
        if (process.info["environ"] or {}).get("SWEEP") == sweeper.__name__:
            with contextlib.suppress(psutil.Error):
                while process.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.1)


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
