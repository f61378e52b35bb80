"""Reduces a test that sleeps for 2 s, on a cluster of one worker and on one of eight."""

import tempfile
import time
from pathlib import Path

from tests.benchmarks import markdown
from tests.clusters import cluster
from tests.projects import REPOSITORY, Project

STEPS = 16
CODE = "import time\n\n\ndef check(steps):\n    time.sleep(2)\n    return {}\n"
TEST = "from steps import check\n\n\ndef test_steps():\n    steps = []\n{}    assert check(steps)\n"


def measure(workers: int) -> tuple[float, dict, bytes]:
    needed = "".join(
        f"    steps.append({n})\n" + "    len(steps)\n" * (n % 8 == 0) for n in range(STEPS)
    )
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        project.commit({"steps.py": CODE.format(True), "test_steps.py": TEST.format(needed)})
        project.write({"steps.py": CODE.format(f"steps != list(range({STEPS}))")})
        with cluster(project.home, project.env, workers) as (address, _):
            started = time.monotonic()
            run = project.minimize("test_steps.py", "--cluster", address)
            return time.monotonic() - started, run.report, run.output


def main() -> None:
    (one, alone, result), (eight, together, same) = measure(1), measure(8)
    assert result == same
    rows = [
        (1, f"{one:.0f}", alone["candidates"], alone["runs"], "1x", ""),
        (
            8,
            f"{eight:.0f}",
            together["candidates"],
            together["runs"],
            f"{one / eight:.1f}x",
            "≥ 3x",
        ),
    ]
    table = markdown.table(("workers", "seconds", "candidates", "runs", "speed", "target"), rows)
    markdown.fill(REPOSITORY / "docs/performance.md", {"cluster": table})


if __name__ == "__main__":
    main()
