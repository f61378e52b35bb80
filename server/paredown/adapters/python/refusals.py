"""The reasons for a refusal that are Python's own."""

import re
from pathlib import Path

from paredown.adapters.launch import Launch
from paredown.adapters.python.installing import how_to_install
from paredown.core.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.core.test_id import TestId
from paredown.readers.record import Record


def check_interpreter(launch: Launch, python: Path, record: Record) -> None:
    if not record.versions and re.search(r"No module named '?_?pytest'?$", record.log, re.M):
        shown = python.relative_to(launch.root) if python.is_relative_to(launch.root) else python
        install = how_to_install("pytest", python, launch)
        raise bad_input(
            "no-pytest",
            f"pytest is not installed for {shown}.",
            f"Install it there with `{install}`, or name another interpreter with --python.",
        )
    if too_old := re.search(r"paredown needs .*", record.log):
        remedy = "Upgrade it, or name another with --python."
        raise bad_input("too-old", too_old[0], remedy, details=f"It ran with {python}.")


def minding_xfail(usual: ParedownError, record: Record, test: TestId) -> ParedownError:
    name, skips = record.tests[-1].id if record.tests else test, {r.outcome for r in record.skips}
    if usual.code == "skipped" and "xpassed" in skips:
        remedy = "Remove the mark; there is no bug to keep."
        return nothing_to_reduce("passes", f"{name} passes, though it is marked xfail.", remedy)
    if usual.code == "skipped" and "xfailed" in skips:
        return nothing_to_reduce(
            "skipped",
            f"{name} is marked as expected to fail (xfail), so pytest does not report a failure.",
            "Remove the mark, or pass --env PYTEST_ADDOPTS=--runxfail.",
            in_editor="Remove the mark, or add PYTEST_ADDOPTS=--runxfail to paredown.env.",
        )
    return usual
