"""Why there is nothing to reduce, and what to do about it."""

import difflib
import re

from paredown.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.gate.outcome import Kind
from paredown.jobs.project import Bench
from paredown.runners.pytest.record import Record


def check_environment(bench: Bench, record: Record) -> None:
    python = bench.runner.launch.python
    if record.session is None and re.search(
        r"No module named '?_?pytest'?$", record.log, re.MULTILINE
    ):
        raise bad_input(
            "no-pytest",
            f"pytest is not installed for {python}. Activate the project's environment, "
            "or pass its interpreter with --python.",
        )
    if too_old := re.search(r"paredown needs .*", record.log):
        raise bad_input("too-old", f"{too_old[0]} Upgrade {python}, or pass another with --python.")
    if record.uses.leaks:
        raise nothing_to_reduce(
            "copy-not-used",
            f"The test loads {record.uses.leaks[0]} from your own tree instead of the private "
            "copy, so no result could be trusted. Load it by a path relative to the test.",
        )


def refusal(bench: Bench, record: Record, test: str) -> ParedownError:
    """For a run in which the test did not fail."""
    outcome, python = record.outcome(), bench.runner.launch.python
    name = test if len(record.tests) != 1 else record.tests[0].name
    if any(ran.passed for ran in record.tests) and outcome.kind is not Kind.KILLED:
        what = f"{name} passes" if len(record.tests) == 1 else f"Every test of {name} passes"
        return nothing_to_reduce(
            "passes",
            f"{what}, so there is no failure to keep. It ran with {python}. If it fails in "
            "another environment, pass that interpreter with --python, or use --env.",
        )
    if outcome.kind is Kind.KILLED:
        return nothing_to_reduce(
            "killed",
            f"{name} was ended ({outcome.detail}). If it is only slow, raise --timeout. "
            "If hanging is the bug, pass --hang.",
        )
    if outcome.kind is Kind.DID_NOT_BUILD:
        return nothing_to_reduce(
            "cannot-collect",
            f"pytest cannot collect {bench.project.file}, with {python}:\n{_gist(outcome.detail)}\n"
            "Correct that first. If this error is the bug, pass a part of it with --match.",
        )
    if not record.tests and not record.uncollected:
        return _no_such_test(record, test)
    if "XPASS" in outcome.detail:
        message = (
            f"{name} passes, though it is marked xfail. Remove the mark; there is no bug to keep."
        )
        return nothing_to_reduce("passes", message)
    if "expected to fail" in outcome.detail:
        return nothing_to_reduce(
            "skipped",
            f"{name} is marked as expected to fail (xfail), so pytest does not report a failure. "
            "Remove the mark, or pass --env PYTEST_ADDOPTS=--runxfail.",
        )
    if "exited early" in outcome.detail:
        message = f"{name} did not finish: {outcome.detail}. If that is the bug, pass --exit-code."
        return nothing_to_reduce("did-not-run", message)
    reason = outcome.detail.removeprefix("Skipped: ").rstrip(".")
    message = f"{name} is skipped ({reason}). Remove the skip, or run it where it is not skipped."
    return nothing_to_reduce("skipped", message)


def unsteady(test: str) -> ParedownError:
    return nothing_to_reduce(
        "unsteady",
        f"{test} does not fail the same way each time, so no run of a smaller version could be "
        "trusted. Make it steady first: fix its seeds, clocks and outside state.",
    )


def _no_such_test(record: Record, test: str) -> ParedownError:
    file, _, name = test.partition("::")
    known = [n.partition("::")[2] for n in record.collected.names] if record.collected else []
    if not known:
        message = f"pytest finds no test in {file}. Name a file with tests, as `test_*` functions."
        return nothing_to_reduce("no-such-test", message)
    function = name.partition("[")[0]
    functions = list(dict.fromkeys(n.partition("[")[0] for n in known))
    near = [n for n in known if n.startswith(f"{function}[")]
    near = difflib.get_close_matches(name, near, cutoff=0)
    near = near or [n for n in functions if n.endswith(f"::{function}")]
    near = near or difflib.get_close_matches(function, functions, cutoff=0.7)
    remedy = (
        f"Did you mean {' or '.join(near[:3])}?" if near else f"It has {', '.join(functions[:5])}."
    )
    return nothing_to_reduce("no-such-test", f"{file} has no test {name}. {remedy}")


def _gist(text: str) -> str:
    lines = [line for line in text.splitlines() if line.strip()]
    errors = [line[1:] for line in lines if line.startswith("E ")]
    return "\n".join(f"  {line.strip()}" for line in (errors or lines)[-6:])
