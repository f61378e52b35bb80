"""Reduces a test that fails 30% of the time, and its steady twin."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks import markdown
from tests.projects import REPOSITORY, Project

TRIALS, RATE = 20, 0.3
CODE = """
    from random import SystemRandom


    class Queue:
        def __init__(self):
            self.jobs, self.log = [], []

        def put(self, job, urgent=False):
            if not (urgent and SystemRandom().random() < {rate}):
                self.jobs.append(job)

        def note(self, words):
            self.log.append(words)
"""
TEST = """
    import json

    from jobs import Queue


    def test_empty():
        assert Queue().jobs == []


    def test_notes():
        queue = Queue()
        queue.note(json.dumps([1, 2]))
        assert queue.log == ["[1, 2]"]


    def test_busy_day():
        queue = Queue()
        queue.note("morning")
        queue.put("mail")
        queue.put("backup")
        assert len(queue.jobs) == 2
        queue.put("alarm", urgent=True)
        queue.note("noon")
        queue.put("report")
        assert "alarm" in queue.jobs
        queue.note("evening")
        assert len(queue.log) == 3
"""
COUNT_FAILURES = """
import test_jobs
def fails():
    try:
        test_jobs.test_busy_day()
    except AssertionError:
        return True
    return False
print(sum(fails() for _ in range(10_000)) / 10_000)
"""


def trial(rate: float) -> tuple[int, float, int] | None:
    """The result's bytes, its true rate of failure, and the runs; None if there was no result."""
    with tempfile.TemporaryDirectory() as home:
        project = Project(Path(home)).commit({"jobs.py": CODE.format(rate=0), "test_jobs.py": TEST})
        run = project.write({"jobs.py": CODE.format(rate=rate)}).minimize(
            "test_jobs.py::test_busy_day"
        )
        if run.status != 0:
            return None
        project.write({"test_jobs.py": run.text})
        counted = subprocess.check_output([sys.executable, "-c", COUNT_FAILURES], cwd=project.root)
        return len(run.text), float(counted), run.report["runs"]


def main() -> None:
    twin = trial(1)
    assert twin
    results = list(filter(None, (trial(RATE) for _ in range(TRIALS))))
    good = sum(size <= 1.5 * twin[0] and rate >= RATE / 2 for size, rate, _ in results)
    sizes, rates, runs = zip(*results, strict=True)
    rows = [
        (
            "within 1.5x of the twin's size, with half the rate or more",
            f"{good} of {TRIALS}",
            "≥ 19",
        ),
        ("the largest result, over the twin's", f"{max(sizes) / twin[0]:.2f}x", ""),
        ("the lowest rate of failure of a result", f"{min(rates):.0%}", ""),
        ("runs, median, against the twin's", f"{median(runs):.0f} against {twin[2]}", ""),
    ]
    table = markdown.table(("measure", "measured", "target"), rows)
    markdown.fill(REPOSITORY / "docs/dev/benchmarks.md", {"flaky": table})


if __name__ == "__main__":
    main()
