"""Each job at a usual size and at ten times that, for the table in docs/dev/benchmarks.md.

python -m tests.benchmarks.sizes [NAME ...]
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks import markdown

PAGE = Path(__file__).parents[2] / "docs/dev/benchmarks.md"
GREP = ("--", "sh", "-c", "! grep -aqs needle input* || { echo error: found; exit 1; }")
CHECK = "import shop\nassert shop.f0(1) == 0\n"
Files = dict[str, str]


class Subject(NamedTuple):
    usual: int
    unit: str
    files: Callable[[int], Files]
    arguments: tuple[str, ...]


class Cost(NamedTuple):
    seconds: float
    """Of the processor, the runs' included."""
    megabytes: float
    """Of the largest process."""
    candidates: int


def parts(form: str, count: int, between: str = "") -> str:
    """One of them is the needle."""
    words = ("needle" if n == count // 3 else f"hay{n}" for n in range(count))
    return between.join(form.replace("WORD", w).replace("NUM", str(n)) for n, w in enumerate(words))


def an_input(suffix: str, usual: int, unit: str, text: Callable[[int], str]) -> Subject:
    name = f"input.{suffix}"
    return Subject(usual, unit, lambda n: {name: text(n)}, ("file", name, *GREP))


def yaml_levels(depth: int) -> str:
    levels = "".join(f"{' ' * n}other: {n}\n{' ' * n}level:\n" for n in range(depth))
    return f"{levels}{' ' * depth}name: needle\n"


def modules(count: int) -> Files:
    return {f"d{n % 50}/m{n}.py": f"X = {n}\n" for n in range(count)}


RECORD = '{"id": NUM, "name": "WORD", "tags": ["new", "sale"], "size": {"w": NUM, "h": 2}}'
FUNCTION = "def fNUM(n):\n    if n > NUM:\n        return 'WORD'\n    return n + 1\n\n\n"
EXPORT = ("project", "--", sys.executable, "check.py")
SUBJECTS = {
    "CSV": an_input("csv", 50_000, "rows", lambda n: "id,name\n" + parts("NUM,WORD\n", n)),
    "JSON Lines": an_input("jsonl", 10_000, "records", lambda n: parts(f"{RECORD}\n", n)),
    "JSON": an_input("json", 5000, "records", lambda n: f"[{parts(RECORD, n, ', ')}]"),
    "YAML": an_input("yaml", 1000, "records", lambda n: parts("- id: NUM\n  name: WORD\n", n)),
    "Python": an_input("py", 500, "functions", lambda n: parts(FUNCTION, n)),
    "Text": an_input("log", 20_000, "lines", lambda n: parts("NUM: saw WORD\n", n)),
    "Binary": an_input("bin", 100_000, "blocks", lambda n: parts("\0\1WORD\2", n)),
    "Nested JSON": an_input("json", 20, "levels", lambda n: f'{"[1, " * n}"needle"{"]" * n}'),
    "Nested YAML": an_input("yaml", 10, "levels", yaml_levels),
    "A change": Subject(
        200,
        "hunks",
        lambda n: {
            "input.py": parts(FUNCTION, n),
            "../before/input.py": parts(FUNCTION.replace("WORD", "old"), n),
        },
        ("change", "--baseline", "../before", *GREP),
    ),
    "A project's files": Subject(
        2000,
        "files",
        lambda n: {"check.py": CHECK, "shop.py": parts(FUNCTION, 1), **modules(n)},
        EXPORT,
    ),
    "A project's source": Subject(
        500, "functions", lambda n: {"check.py": CHECK, "shop.py": parts(FUNCTION, n)}, EXPORT
    ),
}


def write(name: str, size: int, root: Path) -> None:
    for path, text in SUBJECTS[name].files(size).items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text)


def measure(name: str, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as home:
        (root := Path(home, "project")).mkdir()
        with ProcessPoolExecutor(1) as elsewhere:  # a child's peak memory starts at its parent's
            elsewhere.submit(write, name, size, root).result()
        kind, *rest = SUBJECTS[name].arguments
        command = [sys.executable, "-m", "paredown", kind, "--json", "--out", "../out", *rest]
        with subprocess.Popen(
            command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process:
            assert process.stdout
            report = json.loads(process.stdout.read())
            usage = os.wait4(process.pid, 0)[2]
    if report.get("status") != "minimal":
        raise RuntimeError(report)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, report["candidates"])


def row(name: str) -> list[str]:
    subject = SUBJECTS[name]
    usual, large = (measure(name, subject.usual * factor) for factor in (1, 10))
    cells = [
        name,
        f"{subject.usual:,} {subject.unit}",
        f"{usual.candidates} → {large.candidates}",
        f"{usual.seconds:.1f} → {large.seconds:.1f} s",
        f"{large.seconds / usual.seconds:.1f}",
        f"{usual.megabytes:.0f} → {large.megabytes:.0f} MB",
        f"{large.megabytes / usual.megabytes:.1f}",
    ]
    print(*cells, sep=" | ", flush=True)
    return cells


def main() -> None:
    """With names, it only prints their rows."""
    rows = [row(name) for name in sys.argv[1:] or SUBJECTS]
    header = ("what", "usual size", "candidates", "processor time", "ratio", "peak memory", "ratio")
    if not sys.argv[1:]:
        markdown.fill(PAGE, {"sizes": markdown.table(header, rows)})


if __name__ == "__main__":
    main()
