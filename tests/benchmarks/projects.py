"""Exports the real projects, checks each tree alone, and fills docs/dev/benchmarks.md.

python -m tests.benchmarks.projects [--cases CASE ...] [--max-candidates N]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import msgspec

from tests.benchmarks import markdown
from tests.benchmarks.build import TEST_CODE, BuiltCase, build
from tests.benchmarks.cases import CASES
from tests.benchmarks.patching import patch_in_the_fix
from tests.benchmarks.rows import Store

ROOT = Path(__file__).parents[2]
_TESTS = shutil.ignore_patterns(*TEST_CODE)


class ProjectRow(msgspec.Struct, kw_only=True):
    case: str
    status: str
    candidates: int
    files_before: int
    files_after: int
    bytes_before: int
    bytes_after: int
    fails_alone: bool
    passes_fixed: bool
    passes_patched: bool

    @property
    def key(self) -> tuple[object, ...]:
        return (self.case,)


ROWS = Store("projects", ProjectRow)  # type: ignore[type-var]


def measure(built: BuiltCase, out: Path, options: list[str]) -> ProjectRow:
    shutil.rmtree(out, ignore_errors=True)
    with tempfile.TemporaryDirectory() as folder:
        root = shutil.copytree(built.home / "project", Path(folder, built.case.id))
        wanted = outcome(built, root, built.case.test)
        command = [sys.executable, "-m", "paredown", "project", built.case.test, "--json"]
        command += ["--python", str(built.python), "--out", str(out), "--max-seconds", "600"]
        report = json.loads(
            subprocess.run([*command, *options], cwd=root, capture_output=True).stdout
        )
    if "error" in report:
        raise RuntimeError(f"{built.case.id}: {report['error']['message']}")
    with tempfile.TemporaryDirectory() as folder:  # the original is gone by now
        alone = shutil.copytree(out / "files", Path(folder, "alone"), symlinks=True)
        seen = outcome(built, alone, report["reduced_test"])
        patch_in_the_fix(built, alone)
        patched = outcome(built, alone, report["reduced_test"])
        source = built.case.source
        shutil.copytree(
            built.home / "good" / source, alone / source, dirs_exist_ok=True, ignore=_TESTS
        )
        fixed = outcome(built, alone, report["reduced_test"])
    return ProjectRow(
        case=built.case.id,
        **{name: report[name] for name in ("status", "candidates", "files_before")},
        files_after=len(report["files"]),
        bytes_before=report["bytes_before"],
        bytes_after=report["bytes_after"],
        fails_alone=seen == wanted != "passed",
        passes_fixed=fixed == "passed",
        passes_patched=patched == "passed",
    )


def outcome(built: BuiltCase, root: Path, test: str) -> str:
    """The first line of the error, from a plain pytest."""
    command = [built.python, "-B", "-m", "pytest", "-p", "no:cacheprovider", "-vv", "-rfE", test]
    env = os.environ | {"PYTHONHASHSEED": "0"}
    run = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True)
    error = re.search(r"(?m)^E +(?:AssertionError: )?(\S.*)", run.stdout)
    said = re.sub(r"0x[0-9a-f]+|/tmp\S*", "", error[1]) if error else f"status {run.returncode}"
    return said if run.returncode else "passed"


def table(rows: list[ProjectRow]) -> str:
    shares = {row.case: row.bytes_after / row.bytes_before for row in rows}
    lines = [
        (
            row.case,
            f"{row.files_before:,} → {row.files_after}",
            f"{row.bytes_before:,} → {row.bytes_after:,}",
            f"{shares[row.case]:.1%}",
            f"{row.candidates} ({row.status})",
            markdown.yes_or_no(row.fails_alone),
            markdown.yes_or_no(row.passes_fixed),
            markdown.yes_or_no(row.passes_patched),
        )
        for row in rows
    ]
    original = [share for case, share in shares.items() if CASES[case].group == "original"]
    header = (
        "case",
        "files",
        "bytes",
        "left",
        "candidates",
        "fails alone",
        "passes replaced",
        "passes patched",
    )
    return (
        f"{markdown.table(header, lines)}\n\n"
        f"The median is {median(shares.values()):.1%} of the bytes, against a target of 5%; "
        f"for the original cases alone it is {median(original or [0]):.1%}.\n"
        f"Of {len(rows)} trees, "
        f"{sum(row.fails_alone for row in rows)} fail alone, "
        f"{sum(row.passes_fixed for row in rows)} pass replaced, and "
        f"{sum(row.passes_patched for row in rows)} pass patched."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="*", default=list(CASES), help="ids or groups")
    parser.add_argument("--max-candidates")
    parser.add_argument("--work", type=Path, default=ROOT / ".tools/benchmark")
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    options = ["--max-candidates", arguments.max_candidates] if arguments.max_candidates else []
    for case in CASES.values():
        if case.id in arguments.cases or case.group in arguments.cases:
            ROWS.save([measure(build(case, work / "cases"), work / "exports" / case.id, options)])
    markdown.fill(ROOT / "docs/dev/benchmarks.md", {"projects": table(ROWS.read())})


if __name__ == "__main__":
    main()
