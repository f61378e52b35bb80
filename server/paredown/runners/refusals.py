"""Why a test gives nothing to reduce, and what to do about it."""

import difflib
import shlex

from paredown.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.gate.outcome import Kind
from paredown.runners.record import Record
from paredown.sandbox.attempts import UNNAMED, Attempt, folder_of


def refusal(runner: str, record: Record, test: str, elsewhere: str) -> ParedownError:
    """`elsewhere` says what to do if the test fails only in another environment."""
    outcome = record.outcome()
    name = test if len(record.tests) != 1 else record.tests[0].name
    if any(ran.passed for ran in record.tests) and outcome.kind is not Kind.KILLED:
        what = f"{name} passes" if len(record.tests) == 1 else f"Every test of {name} passes"
        return nothing_to_reduce("passes", f"{what}, so there is no failure to keep. {elsewhere}")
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
            f"{runner} cannot build or load {test.partition('::')[0]}:\n{gist}\n"
            f"Correct that first. If this error is the bug, pass a part of it with --match.",
        )
    if not record.tests and not record.uncollected:
        return _no_such_test(runner, record, test)
    if "exited early" in outcome.detail:
        message = f"{name} did not finish: {outcome.detail}. If that is the bug, pass --exit-code."
        return nothing_to_reduce("did-not-run", message)
    reason = outcome.detail.removeprefix("Skipped: ").rstrip(".")
    message = f"{name} is skipped ({reason}). Remove the skip, or run it where it is not skipped."
    return nothing_to_reduce("skipped", message)


def needs_to_write(attempt: Attempt, guard: str) -> ParedownError:
    """For the user's own code, where it cannot be given a throwaway view."""
    path = folder_of(attempt.target) if attempt.changes_its_folder else attempt.target
    named = "PATH" if attempt.target == UNNAMED else shlex.quote(path)
    return bad_input(
        "needs-write",
        f"The original would {attempt}, outside its private copy, and {guard} cannot give it a "
        "throwaway one. Have it use a temporary folder; or, if altered versions of it may change "
        f"that for good, pass --allow-write {named}.",
    )


def _no_such_test(runner: str, record: Record, test: str) -> ParedownError:
    file, _, name = test.partition("::")
    known = [n.partition("::")[2] for n in record.collected.names] if record.collected else []
    if not known:
        message = (
            f"{runner} finds no test{f' {name}' * bool(name)} in {file}. Name one that it runs."
        )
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
