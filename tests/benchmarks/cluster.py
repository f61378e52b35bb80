"""Reduces a test that sleeps for 2 s, on a cluster of one worker and on one of eight."""

import tempfile
import time
from pathlib import Path

from tests.benchmarks import markdown
from tests.clusters import cluster
from tests.projects import REPOSITORY, Project

LENGTHS = (16, 64)
CODE = "import time\n\n\ndef check(steps):\n    time.sleep(2)\n    return {}\n"
TEST = "from steps import check\n\n\ndef test_steps():\n    steps = []\n{}    assert check(steps)\n"


def measure(steps: int, workers: int) -> tuple[float, dict, bytes]:
    needed = "".join(
        f"    steps.append({n})\n" + "    len(steps)\n" * (n % 8 == 0) for n in range(steps)
    )
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        project.commit({"steps.py": CODE.format(True), "test_steps.py": TEST.format(needed)})
        project.write({"steps.py": CODE.format(f"steps != list(range({steps}))")})
        with cluster(project.home, project.env, workers) as (address, _):
            started = time.monotonic()
            run = project.minimize("test_steps.py", "--cluster", address)
            return time.monotonic() - started, run.report, run.output


def row(steps: int) -> tuple:
    (one, alone, result), (eight, _, same) = measure(steps, 1), measure(steps, 8)
    assert result == same
    times = f"{one:.0f}", f"{eight:.0f}", f"{one / eight:.1f}x"
    return steps, alone["candidates"], *times, markdown.yes_or_no(one / eight >= 3)


def main() -> None:
    header = ("needed steps", "candidates", "1 worker, s", "8 workers, s", "speed", "≥ 3x")
    table = markdown.table(header, [row(steps) for steps in LENGTHS])
    markdown.fill(REPOSITORY / "docs/dev/benchmarks.md", {"cluster": table})


if __name__ == "__main__":
    main()
