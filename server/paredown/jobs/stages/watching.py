"""Without a baseline: one more run, to see what each statement of the test writes."""

from dataclasses import replace

from paredown.jobs.job import Job
from paredown.jobs.stages.surveying import for_tracing
from paredown.jobs.state import R, State, Survey


def watch_effects(job: Job, state: State[R]) -> State[R]:
    """Being watched may change a test that counts references or time. Then nothing is learnt."""
    version, gate, latest = state.best.version, state.best.gate, state.latest
    if gate.has_baseline or latest.record.lines is None:
        return state
    job.progress.doing("seeing what each statement changes")
    record = job.session.run(replace(for_tracing(job, state).of(version), trace="effects"))
    if record.lines is None or gate.failure.objection(version, record.outcome()):
        return state
    watched = replace(latest.record, lines=record.lines)
    return replace(state, latest=Survey(latest.version, watched, latest.was_elusive))
