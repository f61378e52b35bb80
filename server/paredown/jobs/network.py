"""Whether the failure needs a service. If it does not, candidates get no network."""

from paredown.gate.gate import Criterion
from paredown.gate.outcome import Outcome, Side
from paredown.gate.signature import Signature
from paredown.jobs.bench import Bench
from paredown.jobs.confirmation import time_for_plain_runs
from paredown.jobs.narrator import Narrator
from paredown.syntax.version import Version


def settle_network(bench: Bench, narrator: Narrator, version: Version, failure: Criterion) -> None:
    """The last of the learning: after this, runs get only what the original has needed."""
    confinement, options = bench.runner.confinement, bench.project.options
    if (policy := confinement.policy) is None:
        return
    if options.network:
        pass
    elif bench.runner.launch.in_image or (confinement.is_monitored and not policy.reached):
        policy.go_offline(anew=False)
    else:
        narrator.doing("trying it with no network")
        policy.go_offline(anew=True)
        offline = _plain_run(bench, version)
        if failure.objection(version, offline):
            policy.go_online()
            if _differs_only_by_noise(bench, version, failure, offline):
                policy.go_offline(anew=True)
            else:
                narrator.notice(
                    "It needs a service, so candidates can reach the network. Every statement that "
                    "sets the environment, a setting or a patch stays."
                )
    policy.is_learning = False


def _differs_only_by_noise(
    bench: Bench, version: Version, failure: Criterion, offline: Outcome
) -> bool:
    """Words that differ between two runs with the network tell nothing."""
    if not (isinstance(failure, Signature) and offline.failure):
        return False
    if failure.allowing_for(offline.failure).objection(version, offline):
        return False
    again = _plain_run(bench, version).failure
    return again is not None and failure.allowing_for(again).objection(version, offline) is None


def _plain_run(bench: Bench, version: Version) -> Outcome:
    """In a fresh copy, which may have to fetch what the first one has."""
    with time_for_plain_runs(bench):
        return bench.runner.execute_plainly(version, Side.CURRENT)
