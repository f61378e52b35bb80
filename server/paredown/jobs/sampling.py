"""The repeated runs that options ask for. A plan that no outcome could satisfy is refused."""

from paredown.core.errors import bad_input
from paredown.gate.sampling import MinimumRate, Quota, Sampling
from paredown.gate.statistics import failures_needed, runs_until_unlikely
from paredown.jobs.options import MOST_RUNS, Options

_USUAL_RUNS, _USUAL_HOLDOUT = 40, 29
_CANDIDATES_PLANNED_FOR = 1000


def check_sampling(options: Options) -> None:
    sampling_of(options)
    holdout_of(options)


def sampling_of(options: Options) -> Sampling | None:
    runs, need, rate, risk = options.runs, options.need, options.min_rate, 1 - options.confidence
    if need and need > (runs or 0):
        raise bad_input(
            "bad-plan",
            remedy=f"--need {need} takes at least --runs {need}. Pass that.",
            in_editor=f"paredown.runs must be at least paredown.need, which is {need}. Raise it.",
        )
    if rate is None:
        if options.whole_job:
            raise bad_input(
                "bad-plan",
                remedy="--whole-job is about --min-rate. Pass that as well.",
                in_editor="whole-job is about paredown.min-rate. Set that as well.",
            )
        return Quota(runs, need or 1) if runs else None
    last = risk / _CANDIDATES_PLANNED_FOR**2 if options.whole_job else risk
    runs = runs or max(_USUAL_RUNS, runs_until_unlikely(rate, last))
    _need(runs, rate, risk / (1 + options.whole_job), "--min-rate", "--runs")
    return MinimumRate(rate, options.confidence, runs, need or 1, options.whole_job)


def holdout_of(options: Options) -> Quota | None:
    if (rate := options.certify) is None:
        return None
    risk = 1 - options.confidence
    runs = options.certify_runs or max(_USUAL_HOLDOUT, runs_until_unlikely(rate, risk))
    return Quota(runs, _need(runs, rate, risk, "--certify", "--certify-runs"), options.confidence)


def _need(runs: int, rate: float, risk: float, rate_option: str, runs_option: str) -> int:
    if runs <= MOST_RUNS and (need := failures_needed(runs, rate, risk)) is not None:
        return need
    least = runs_until_unlikely(rate, risk)
    more = f"pass {runs_option} {least}, or " if least <= MOST_RUNS else ""
    raise bad_input(
        "bad-plan",
        remedy=f"{rate_option} {rate:g} takes at least {least} runs, even if every one of them "
        f"fails, and {min(runs, MOST_RUNS)} are allowed. So {more}lower it or --confidence.",
        in_editor=f"A rate of {rate:g} takes at least {least} runs, and {min(runs, MOST_RUNS)} "
        "are allowed. Raise paredown.runs, or lower the rate.",
    )
