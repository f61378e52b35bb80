"""Every case is replayed. Those tagged `smoke` also run live, and the heavy tier has the rest."""

import pytest

from paredown.adapters.registry import ADAPTERS
from tests.corpus import actions
from tests.corpus.cases import all_cases


def each_case(is_heavy=lambda case: False):
    def marks(case):
        yield pytest.mark.skipif(bool(case.unsupported), reason=f"{case}: {case.unsupported}")
        if is_heavy(case):
            yield pytest.mark.heavy

    cases = [pytest.param(case, id=str(case), marks=[*marks(case)]) for case in all_cases()]
    return pytest.mark.parametrize("case", cases)


# One that only starts another's framework in its own way shares that one's cases.
FRAMEWORKS = [runner for runner in ADAPTERS if runner.__base__ not in ADAPTERS]
COMPILING = ("go", "cargo", "maven", "gradle", "bazel")
SLOW = ("gradle", "bazel", "cmake", "playwright")


@pytest.mark.parametrize("runner", FRAMEWORKS, ids=lambda runner: runner.name)
def test_every_runner_has_a_case_of_every_family(runner):
    own = [case for case in all_cases() if case.runner == runner.name]
    families = {"assertion", "exception", "table", *["compile"] * (runner.name in COMPILING)}
    assert {case.folder.parent.name for case in own} == families
    assert any(case.is_smoke for case in own) == (runner.name not in SLOW)


@each_case()
def test_replay(case):
    actions.replay(case)


@each_case(is_heavy=lambda case: not case.is_smoke)
def test_live(case):
    actions.live(case)
