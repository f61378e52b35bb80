"""The reasons for a refusal that are pytest's own."""

import re
from pathlib import Path

from paredown.adapters import refusals
from paredown.core.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.core.test_id import TestId
from paredown.readers.record import Record


def check_interpreter(python: Path, record: Record) -> None:
    if not record.versions and re.search(r"No module named '?_?pytest'?$", record.log, re.M):
        raise bad_input(
            "no-pytest",
            f"pytest is not installed for {python}. Activate the project's environment, "
            "or pass its interpreter with --python.",
        )
    if too_old := re.search(r"paredown needs .*", record.log):
        raise bad_input("too-old", f"{too_old[0]} Upgrade {python}, or pass another with --python.")


def refusal(runner: str, python: Path, record: Record, test: TestId) -> ParedownError:
    elsewhere = (
        f"It ran with {python}. If it fails in another environment, pass that interpreter with "
        "--python, or use --env."
    )
    error = refusals.refusal(f"{runner}, with {python},", record, test, elsewhere)
    name, skips = record.tests[-1].id if record.tests else test, {r.outcome for r in record.skips}
    if error.code == "skipped" and "xpassed" in skips:
        message = (
            f"{name} passes, though it is marked xfail. Remove the mark; there is no bug to keep."
        )
        return nothing_to_reduce("passes", message)
    if error.code == "skipped" and "xfailed" in skips:
        return nothing_to_reduce(
            "skipped",
            f"{name} is marked as expected to fail (xfail), so pytest does not report a failure. "
            "Remove the mark, or pass --env PYTEST_ADDOPTS=--runxfail.",
        )
    return error
