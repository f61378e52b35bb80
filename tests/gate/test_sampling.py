import itertools
import random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import beta, binom

from paredown.core.outcome import Kind, Outcome, Side
from paredown.core.version import Version
from paredown.gate.gate import Gate
from paredown.gate.sampling import LikeTheOriginal, MinimumRate, Quota
from paredown.gate.signature import UserMatch
from paredown.gate.statistics import failures_needed, lower_bound, runs_until_unlikely, upper_tail

FAILS, PASSES = Outcome(Kind.FAILED, detail="the bug"), Outcome(Kind.PASSED)
counts = st.integers(1, 600).flatmap(lambda runs: st.tuples(st.integers(1, runs), st.just(runs)))
risks = st.floats(1e-9, 0.5)


def judge(sampling, outcomes, candidate=1):
    outcomes, gate = iter(outcomes), Gate(UserMatch("the bug", None), sampling=sampling)
    return gate.ask_project(Version(), lambda *_: next(outcomes), candidate)


def at_rate(rate, chance):
    return (FAILS if chance.random() < rate else PASSES for _ in itertools.count())


def share_accepted(sampling, rate, trials=1500):
    outcomes = at_rate(rate, random.Random(1))
    return sum(judge(sampling, outcomes).objection is None for _ in range(trials)) / trials


@given(counts, st.floats(0.001, 0.999), risks)
def test_the_arithmetic_is_scipy_s(count, rate, risk):
    failures, runs = count
    assert upper_tail(failures, runs, rate) == pytest.approx(binom.sf(failures - 1, runs, rate))
    assert lower_bound(*count, risk) == pytest.approx(beta.ppf(risk, failures, runs - failures + 1))
    tails = binom.sf(range(runs), runs, rate)
    assume(risk != pytest.approx(min(tails, key=lambda tail: abs(tail - risk))))  # rounding decides
    enough = [k for k, tail in enumerate(tails, 1) if tail <= risk][:1]
    assert [failures_needed(runs, rate, risk)] == (enough or [None])


def test_it_takes_29_runs_to_show_nine_in_ten():
    assert runs_until_unlikely(0.9, 0.05) == failures_needed(29, 0.9, 0.05) == 29
    assert failures_needed(28, 0.9, 0.05) is None


@pytest.mark.parametrize("need", range(1, 8))
def test_stopping_early_never_changes_the_decision(need):
    for sample in itertools.product((FAILS, PASSES), repeat=7):
        assert (judge(Quota(7, need), sample).objection is None) == (sample.count(FAILS) >= need)


def test_it_stops_early_in_both_directions():
    tally = judge(Quota(20, 3, 0.95), [FAILS] * 3).tally
    assert (tally.runs, tally.lower_bound) == (3, pytest.approx(beta.ppf(0.05, 3, 18)))
    assert judge(Quota(20, 19), [PASSES] * 2).objection == "the test passes"


def test_a_kill_vetoes():
    killed = Outcome(Kind.KILLED, detail="time")
    assert judge(Quota(9, 2), [FAILS, killed, FAILS]).objection == "it was killed: time"


def test_the_baseline_must_pass_more_than_once():
    outcomes = {Side.CURRENT: iter([PASSES, FAILS]), Side.BASELINE: iter([PASSES] * 8 + [FAILS])}
    gate = Gate(UserMatch("the bug", None), True, Quota(9, 1))
    assert "baseline" in gate.judge(Version(), lambda _, side: next(outcomes[side])).objection


@pytest.mark.parametrize("sampling", [Quota(20, 1), Quota(20, 3), LikeTheOriginal(0.2)])
def test_what_fails_as_often_on_the_baseline_is_seldom_accepted(sampling):
    gate, outcomes = (
        Gate(UserMatch("the bug", None), True, sampling),
        at_rate(0.2, random.Random(3)),
    )
    verdicts = [gate.judge(Version(), lambda *_: next(outcomes)) for _ in range(1000)]
    assert sum(verdict.objection is None for verdict in verdicts) < 20


def test_a_rate_just_under_the_least_is_accepted_no_more_often_than_the_risk():
    sampling = MinimumRate(0.3, 0.9, 40)
    assert 0.03 < share_accepted(sampling, 0.299) < 0.1
    assert share_accepted(sampling, 0.6) > 0.98


def test_over_a_whole_job_the_risks_add_up_to_no_more_than_one():
    def share_of_jobs_misled(whole_job):
        sampling, outcomes = MinimumRate(0.3, 0.9, 20, 1, whole_job), at_rate(0.3, random.Random(2))
        rules = [sampling.rule(number) for number in range(1, 31)]
        plain = [Quota(rule.runs, rule.need) for rule in rules]
        jobs = [any(judge(q, outcomes).objection is None for q in plain) for _ in range(300)]
        return sum(jobs) / len(jobs)

    assert share_of_jobs_misled(True) < 0.1 < 0.5 < share_of_jobs_misled(False)


def test_it_fails_closed_when_the_runs_no_longer_suffice():
    sampling = MinimumRate(0.5, 0.95, 10, whole_job=True)
    assert [n for n in range(1, 20) if sampling.rule(n)] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("rate", [0.15, 0.3, 0.9])
def test_by_default_a_candidate_keeps_about_the_original_rate(rate):
    sampling = LikeTheOriginal(rate)
    assert share_accepted(sampling, rate, 400) > 0.92
    assert share_accepted(sampling, rate / 2, 400) < 0.07
