import pytest

from paredown.core.outcome import Failure, Kind, Outcome
from paredown.gate.scruples import Scruples


def failing(message, *side_errors):
    failure = Failure("call", "Error", message, is_assertion=not message.startswith("!"))
    return Outcome(Kind.FAILED, failure, side_errors=side_errors)


@pytest.mark.parametrize(
    ("last", "seen", "slides"),
    [
        ("assert 0 == 100", "assert 5 == 100", True),
        ("assert 105 == 100", "assert 5 == 100", True),
        (
            "assertion `left == right` failed: left: 96, right: 48",
            "assertion `left == right` failed: left: 4, right: 48",
            True,
        ),
        ("Total() = 0, want 100", "Total() = 5, want 100", True),
        ("the total is 0", "the total is 5", True),
        ("!10 is over the limit", "!15 is over the limit", True),
        ("!no such region: north", "!no such region: south", True),
        ("assert ['a', 'b'] == []", "assert ['b'] == []", False),
        ("assert 'ab...yz' == ''", "assert 'cd' == ''", False),
        ("expected 5 to be 4", "expected 3 to be 2", False),
        ("!index 70 is past the length 12", "!index 70 is past the length 9", False),
        ("!line 3: unexpected }", "!line 7: unexpected }", False),
    ],
)
def test_a_cut_may_leave_less_of_a_wrong_value_but_not_another(last, seen, slides):
    scruples = Scruples(watches_values=True).after(failing(last))
    assert bool(scruples.about_run(failing(seen), only_cuts=True)) is slides
    assert scruples.about_run(failing(seen), only_cuts=False) is None


def test_an_error_may_come_as_often_as_in_the_original():
    scruples = Scruples(tolerated=("panic",))
    assert scruples.about_run(failing("", "panic"), only_cuts=True) is None
    assert "panic" in scruples.about_run(failing("", "panic", "panic"), only_cuts=False)
