"""Why a statement of a result is still there, as a sentence."""

_NEVER_TRIED = {
    "it is, or holds, what fails": "This is where the test fails.",
    "it is the call under test": "This makes the call that the test is about.",
    "it says what was expected": "This says what the test expects.",
    "it cleans up": "This cleans up after the test.",
    "a keep comment protects it": "A keep comment protects this.",
    "the runner, or another file, needs it": "The test runner, or another file, needs this.",
    "it could bear on the failure, and there is no passing version to ask": (
        "This may matter to the failure, and there is no passing version to tell."
    ),
    "it may be what keeps the test away from real files or services": (
        "This may keep the test away from real files or services."
    ),
    "it is what makes this test or case the one that it is": (
        "This tells the test, or its case, from the others."
    ),
}
_CLAUSES = {
    "it did not build": "the test does not build",
    "it did not run": "the test does not run",
    "it was killed": "the test is killed",
    "it succeeds": "the command succeeds",
    "it does not pass on the baseline either": "the test fails on the passing version too",
    "it fails rightly in only": "the failure shows in only",
    "no match in": "the failure no longer matches:",
    "it ": "the test ",
    **{start: start for start in ("the test ", "there is ", "another ", "on ", "`")},
}
"""How a run's objection starts, and how the sentence goes on."""


def why_it_stays(reason: str) -> str:
    """`reason` is what `Report.without` gives."""
    if reason in _NEVER_TRIED:
        return _NEVER_TRIED[reason]
    start = next(filter(reason.startswith, _CLAUSES), "")
    clause = _CLAUSES.get(start, "the test fails in another way: ") + reason[len(start) :]
    return f"Without this, {clause}{'' if clause.endswith(('.', '!', '?')) else '.'}"
