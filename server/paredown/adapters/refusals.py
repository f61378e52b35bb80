"""Why a test gives nothing to reduce, and what to do about it."""

import difflib

from paredown.core.errors import ParedownError, nothing_to_reduce
from paredown.core.outcome import Kind
from paredown.core.test_id import TestId
from paredown.readers.record import Record


def refusal(runner: str, record: Record, test: TestId, python: str | None) -> ParedownError:
    """For a run that built, and showed no failure. `python` is the one that it used, if any."""
    outcome = record.outcome()
    test = TestId(test.file, test.name.partition("::${")[0])  # a computed subtest has no name yet
    name = test if len(record.tests) != 1 else record.tests[0].id
    is_cut_short = record.target and outcome.kind is Kind.DID_NOT_RUN and not record.target.skips
    if (
        any(ran.passed for ran in record.tests)
        and outcome.kind is not Kind.KILLED
        and not is_cut_short
    ):
        what = f"{name} passes" if len(record.tests) == 1 else f"Every test of {name} passes"
        elsewhere = "pass that interpreter with --python, or use --env" if python else "use --env"
        setting = "paredown.python" if python else "paredown.env"
        return nothing_to_reduce(
            "passes",
            f"{what}, so there is no failure to keep.",
            "If you have fixed its bug, `paredown test --broken REF` makes a regression test of "
            f"it; REF is from before the fix. If it fails in another environment, {elsewhere}.",
            in_editor='If you fixed it, use "Minimize as a regression test…". If it fails '
            f"elsewhere, see {setting}.",
            details=f"It ran with {python}." if python else "",
        )
    if outcome.kind is Kind.KILLED:
        return nothing_to_reduce(
            "killed",
            f"{name} was ended ({outcome.detail}).",
            "If it is only slow, raise --timeout. If hanging is the bug, pass --hang.",
        )
    if not record.tests and not record.uncollected:
        return _no_such_test(runner, record, test)
    if (is_cut_short or not record.skips) and not record.uncollected:
        return nothing_to_reduce(
            "did-not-run",
            f"{name} did not finish: {outcome.detail}.",
            "If that is the bug, pass --exit-code.",
            in_editor="If that is the bug, put its exit-code in paredown.toml.",
        )
    reason = outcome.detail.removeprefix("Skipped: ").rstrip(".")
    return nothing_to_reduce(
        "skipped",
        f"{name} is skipped ({reason}).",
        "Remove the skip, or run it where it is not skipped.",
    )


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
