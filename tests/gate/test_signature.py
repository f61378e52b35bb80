import pytest
from msgspec.structs import replace

from paredown.core.outcome import Chained, Failure, Frame, Kind, Outcome, Side
from paredown.core.test_id import TestId
from paredown.core.version import Patch, Source, Version
from paredown.gate.gate import Gate
from paredown.gate.signature import Signature, UserMatch

TEXT = b"def test_it():\n    a()\n    assert f()\n    b()\n    assert f()\n"
ORIGINAL = Version({"t.py": Source.original(TEXT)}, (TestId("t.py", "test_it"),))
IN_APP = Frame("app.py", 7, "f")
FAILURE = Failure("call", "KeyError", "no 'a' in 12 ms", (Frame("t.py", 3, "test_it"), IN_APP))
FAILED, PASSED = Outcome(Kind.FAILED, FAILURE), Outcome(Kind.PASSED)
GATE = Gate(Signature.learn(ORIGINAL, FAILED))


def without(text):
    start = TEXT.index(text)
    source = ORIGINAL.sources["t.py"].patched([Patch(start, start + len(text))])
    return ORIGINAL.with_files({"t.py": source})


def failing(line=3, inner=IN_APP, **changes):
    frames = (Frame("t.py", line, "test_it"), inner)
    return Outcome(Kind.FAILED, replace(FAILURE, frames=frames, **changes))


def accepts(gate, current, baseline=PASSED, version=ORIGINAL):
    outcomes = {Side.CURRENT: current, Side.BASELINE: baseline}
    return gate.judge(version, lambda _, side: outcomes[side]).objection is None


def test_the_failing_statement_is_followed_by_identity():
    assert accepts(GATE, failing(line=2), version=without(b"    a()\n"))
    # Now its twin stands on the old line, with the same text.
    assert not accepts(GATE, failing(line=3), version=without(b"    assert f()\n    b()\n"))


@pytest.mark.parametrize("gate", [GATE, GATE.with_baseline()])
@pytest.mark.parametrize(
    "outcome",
    [
        PASSED,
        *(Outcome(kind) for kind in (Kind.KILLED, Kind.DID_NOT_RUN, Kind.DID_NOT_BUILD)),
        failing(line=5),
        failing(type="IndexError"),
        failing(phase="setup"),
        failing(inner=Frame("app.py", 9, "f")),
        failing(causes=(Chained("OSError"),)),
        replace(FAILED, other_errors=("OSError in teardown",)),
    ],
)
def test_another_failure_is_rejected(gate, outcome):
    assert accepts(gate, FAILED)
    assert not accepts(gate, outcome)


@pytest.mark.parametrize("outcome", [failing(message="no 'b' in 12 ms"), failing(values="other")])
def test_values_may_change_only_if_a_baseline_vouches(outcome):
    assert not accepts(GATE, outcome)
    assert accepts(GATE.with_baseline(), outcome)


@pytest.mark.parametrize(
    "baseline", [FAILED, Outcome(Kind.DID_NOT_RUN), replace(PASSED, other_errors=("OSError",))]
)
def test_the_baseline_must_pass(baseline):
    assert not accepts(GATE.with_baseline(), FAILED, baseline)


def test_only_the_words_that_differ_between_repeats_are_ignored():
    gate = Gate(GATE.failure.allowing_for(replace(FAILURE, message="no 'a' in 15 ms")))
    assert accepts(gate, failing(message="no 'a' in 99 ms"))
    assert not accepts(gate, failing(message="no 'b' in 12 ms"))


def test_a_killed_run_never_matches():
    gate = Gate(UserMatch("time", None))
    assert accepts(gate, Outcome(Kind.DID_NOT_BUILD, detail="no module named time"))
    assert not accepts(gate, Outcome(Kind.KILLED, detail="time: still running"))
