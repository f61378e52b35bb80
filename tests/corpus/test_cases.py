"""Every case is replayed. Those tagged `smoke` also run live, and the heavy tier has the rest."""

import pytest

from tests.corpus import actions
from tests.corpus.cases import all_cases


def each_case(is_heavy=lambda case: False):
    def marks(case):
        yield pytest.mark.skipif(bool(case.unsupported), reason=f"{case}: {case.unsupported}")
        if is_heavy(case):
            yield pytest.mark.heavy

    cases = [pytest.param(case, id=str(case), marks=[*marks(case)]) for case in all_cases()]
    return pytest.mark.parametrize("case", cases)


@each_case()
def test_replay(case):
    actions.replay(case)


@each_case(is_heavy=lambda case: not case.is_smoke)
def test_live(case):
    actions.live(case)
