"""Whether the failure needs a service. If it does not, candidates get no network."""

from dataclasses import replace

from paredown.core.outcome import Kind, Side
from paredown.gate.signature import Signature
from paredown.jobs.job import Job
from paredown.jobs.stages.confirmation import plain_plan
from paredown.jobs.state import R, State


def settle_network(job: Job, state: State[R]) -> State[R]:
    """After this stage, runs get only what the original has needed."""
    needs_services = job.session.local.confinement.policy is not None and _needs_services(
        job, state
    )
    plan = replace(state.plan, is_original=False, network=needs_services)
    return replace(state, plan=plan, needs_services=needs_services)


def is_network_unused(job: Job) -> bool:
    """Whether it is certain that no run so far has reached for it, nor may any."""
    confinement = job.session.local.confinement
    is_unused = confinement.is_monitored and not (confinement.policy and confinement.policy.reached)
    return (is_unused or job.session.adapter.launch.in_image) and not job.options.network


def _needs_services(job: Job, state: State[R]) -> bool:
    if job.options.network:
        return True
    if is_network_unused(job):
        return False
    job.progress.doing("trying it with no network")
    if _fails_offline(job, state) and _passes_offline(job, state):
        return False
    job.progress.notice(
        "It needs a service, so candidates can reach the network. Every statement that sets the "
        "environment, a setting or a patch stays."
    )
    return True


def _passes_offline(job: Job, state: State[R]) -> bool:
    """After a fix it gets further, perhaps to a service."""
    offline = replace(plain_plan(job, state.plan), network=False)
    today = offline.of(state.best.version, Side.BASELINE)
    return not today.broken.name or job.session.run(today).outcome().kind is Kind.PASSED


def _fails_offline(job: Job, state: State[R]) -> bool:
    """In a fresh copy, which may have to fetch what the first one has."""
    version, failure = state.best.version, state.best.gate.failure
    online = plain_plan(job, state.plan.of(version))
    offline = job.session.run(replace(online, network=False)).outcome()
    if failure.objection(version, offline) is None:
        return True
    if not (isinstance(failure, Signature) and offline.failure):
        return False
    if failure.allowing_for(offline.failure).objection(version, offline):
        return False
    # Words that differ between two runs with the network tell nothing.
    again = job.session.run(online).outcome().failure
    return again is not None and failure.allowing_for(again).objection(version, offline) is None
