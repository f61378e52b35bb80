import random
import time
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from paredown.core.outcome import Kind, Outcome, Side
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.engine.engine import Budget, Engine, Pace
from paredown.engine.forecast import Forecast
from paredown.engine.outcomes import Outcomes
from paredown.gate.gate import Gate
from paredown.gate.sampling import MinimumRate
from paredown.gate.signature import UserMatch
from paredown.passes.rules import size
from paredown.readers.command import CommandRecord
from paredown.sandbox.processes import Ending
from paredown.search.search import Search
from tests.oracle import PATH, contains, rules_for
from tests.programs import programs

MANY = "def test_it():\n" + "".join(f"    f({n})\n" for n in range(100, 130)) + "    $0end()\n"


class Function:
    """An executor that starts no process."""

    def __init__(self, execute):
        self.execute = execute

    def run(self, plan, cancel):
        return CommandRecord(Ending(0), "", verdict=self.execute(plan.version, plan.side))


def reduce(source, fails, jobs=1, budget=None, seed=0, pace=None):
    delays, runs = random.Random(seed), Counter()

    def execute(version, side):
        text = version.sources[PATH].text.decode()
        runs[text, side] += 1
        time.sleep(delays.random() / 500 * (jobs > 1 or pace is not None))
        if side is Side.CURRENT and fails(text):
            return Outcome(Kind.FAILED, detail="the bug")
        return Outcome(Kind.PASSED)

    rules, outcomes = rules_for(source), Outcomes(Function(execute), jobs)
    engine = Engine(outcomes, jobs, budget or Budget())
    gate = Gate(UserMatch("the bug", None), has_baseline=True)
    search, pace = Search(rules.original, rules, size), pace or Pace(overlap=jobs > 1)
    reduced = engine.reduce(search, gate, RunPlan(rules.original), pace=pace)
    return reduced.best.sources[PATH].text, reduced.is_minimal, engine.candidates, runs


@settings(max_examples=25)
@given(programs(), st.integers(2, 6), st.integers(), st.none() | st.integers(0, 12))
def test_any_number_of_jobs_gives_the_same_result(program, jobs, seed, limit):
    alone = reduce(*program, budget=Budget(candidates=limit))
    together = reduce(*program, jobs, Budget(candidates=limit), seed)
    idle_cores = Pace(overlap=True, room=lambda: jobs, family=lambda _: "one")
    ahead = reduce(*program, 1, Budget(candidates=limit), seed, idle_cores)
    assert together[:3] == ahead[:3] == alone[:3]


def test_a_forecast_holds_the_next_candidates_whichever_way_their_verdicts_go():
    rules = rules_for(MANY)
    start = Search(rules.original, rules, size)
    first = next(start.candidates())
    forecast = Forecast(lambda _: "one", lambda _: None)
    assert forecast.renew(first.version, start)
    for needed in (["f(107)"], ["f(129)"], ["f(100)", "f(115)"]):
        asked = []
        start.settled(
            lambda version, asked=asked, needed=needed: (
                asked.append(version.key) or contains(*needed)(version.sources[PATH].text.decode())
            )
        )
        assert set(asked[:3]) <= {version.key for version in forecast.batch}


def test_no_version_runs_twice_and_the_baseline_only_for_those_that_fail():
    fails = contains("f(107)", "f(121)")
    *_, runs = reduce(MANY, fails, jobs=3)
    assert set(runs.values()) == {1}
    assert all(fails(text) for text, side in runs if side is Side.BASELINE)


def test_a_budget_of_candidates_is_kept_exactly():
    _, is_minimal, candidates, runs = reduce(MANY, contains("f(107)"), budget=Budget(candidates=3))
    assert (is_minimal, candidates) == (False, 3)
    assert sum(side is Side.CURRENT for _, side in runs) == 3


def test_each_version_that_may_become_the_result_spends_its_share_of_the_risk():
    def fail(*_):
        return Outcome(Kind.FAILED, detail="bug")

    engine = Engine(Outcomes(Function(fail), 1), 1, Budget())
    gate = Gate(UserMatch("bug", None), sampling=MinimumRate(0.5, 0.9, 7, whole_job=True))
    second, third, fourth = (engine.judge_as_the_next(Version(), gate, fail) for _ in range(3))
    assert (second.tally.candidate, third.tally.candidate, fourth) == (2, 3, None)
