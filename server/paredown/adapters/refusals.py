"""Why a test gives nothing to reduce, and what to do about it."""

import difflib

from paredown.core.errors import ParedownError, nothing_to_reduce
from paredown.core.outcome import Kind
from paredown.core.test_id import TestId
from paredown.readers.record import Record


def refusal(runner: str, record: Record, test: TestId, elsewhere: str) -> ParedownError:
    """`elsewhere` says what to do if the test fails only in another environment."""
    outcome = record.outcome()
    name = test if len(record.tests) != 1 else record.tests[0].id
    is_cut_short = record.target and outcome.kind is Kind.DID_NOT_RUN and not record.target.skips
    if (
        any(ran.passed for ran in record.tests)
        and outcome.kind is not Kind.KILLED
        and not is_cut_short
    ):
        what = f"{name} passes" if len(record.tests) == 1 else f"Every test of {name} passes"
        return nothing_to_reduce(
            "passes",
            f"{what}, so there is no failure to keep. If you have fixed its bug, `paredown test "
            f"--broken REF` makes a regression test of it; REF is from before the fix. {elsewhere}",
        )
    if outcome.kind is Kind.KILLED:
        return nothing_to_reduce(
            "killed",
            f"{name} was ended ({outcome.detail}). If it is only slow, raise --timeout. "
            "If hanging is the bug, pass --hang.",
        )
    if outcome.kind is Kind.DID_NOT_BUILD:
        error, gist = outcome.failure, _gist(outcome.detail)
        if error and error.frames:
            gist = f"  {error.frames[-1].path}:{error.frames[-1].line}: {error.summary}"
        return nothing_to_reduce(
            "cannot-collect",
            f"{runner} cannot build or load {test.file}:\n{gist}\n"
            f"Correct that first. If this error is the bug, pass a part of it with --match.",
        )
    if not record.tests and not record.uncollected:
        return _no_such_test(runner, record, test)
    if (is_cut_short or not record.skips) and not record.uncollected:
        message = f"{name} did not finish: {outcome.detail}. If that is the bug, pass --exit-code."
        return nothing_to_reduce("did-not-run", message)
    reason = outcome.detail.removeprefix("Skipped: ").rstrip(".")
    message = f"{name} is skipped ({reason}). Remove the skip, or run it where it is not skipped."
    return nothing_to_reduce("skipped", message)


def _no_such_test(runner: str, record: Record, test: TestId) -> ParedownError:
    file, name = test.file, test.name
    known = record.collected.names if record.collected else []
    if not known:
        message = f"{runner} finds no {f'test {name}'.strip()} in {file}. Name one that it runs."
        return nothing_to_reduce("no-such-test", message)
    function = test.without_case.name
    functions = list(dict.fromkeys(each.without_case.name for each in known))
    near = [each.name for each in known if each.name.startswith(f"{function}[")]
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
