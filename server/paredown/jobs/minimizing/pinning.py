"""A test that draws its values is given those for which it fails, and that test is reduced."""

from dataclasses import replace

from paredown.core.outcome import Outcome
from paredown.core.version import Place, Source, Version
from paredown.gate.signature import Signature
from paredown.jobs.job import Job
from paredown.jobs.minimizing.reproducer import TestReproducer
from paredown.jobs.stages.surveying import survey
from paredown.jobs.state import Accepted, State
from paredown.languages.registry import parse, semantics_at
from paredown.sandbox.snapshot import matcher


def pin_the_example(job: Job, state: State[TestReproducer]) -> State[TestReproducer]:
    """The pinned text counts as the original from here on, so that its values can be followed."""
    best, path = state.best, job.project.file
    failure = best.outcome.failure
    if not (failure and failure.example):
        return state
    chains = (failure.frames, *(cause.frames for cause in failure.causes))
    line = next((frame.line for chain in chains for frame in chain if frame.path == path), 0)
    file, secrets = parse(path, best.version.sources[path]), job.session.privacy.secrets
    example = list(failure.example)
    is_free = secrets.conceal(example) == example and not matcher(job.options.keep)(path)
    if is_free and (source := semantics_at(path).pinned(file, line, example)):
        job.progress.doing("running it with the example that fails")
        version = best.version.with_files({path: Source.original(source.text)})
        plan = replace(state.plan, version=version)
        if case := plan.case:
            rows = (
                Place(p, source.now(s) or s) if p == path else Place(p, s) for p, s in case.rows
            )
            plan = replace(plan, case=replace(case, rows=tuple(rows)))
        seen = survey(job.session, plan)
        if _fails_alike(best, best.version.with_files({path: source}), seen.outcome):
            gate = best.gate
            if isinstance(gate.failure, Signature):
                gate = replace(gate, failure=Signature.learn(version, seen.outcome))
            history = (Accepted(version, seen.outcome, gate),)
            first = replace(seen, was_elusive=state.first.was_elusive)
            state = replace(state, reproducer=replace(state.reproducer, pinned={path: source}))
            return replace(state, plan=plan, first=first, latest=seen, history=history)
    shown = " ".join(" ".join(example).split())
    job.progress.notice(f"It fails for {shown}, which could not be written into the test.")
    return state


def _fails_alike(best: Accepted, version: Version, outcome: Outcome) -> bool:
    """Of several failures that came as a group, it has one."""
    criterion, seen = best.gate.with_baseline().failure, outcome.failure
    if isinstance(criterion, Signature) and seen and "Group" in criterion.failure.type:
        places = {
            (c.type, c.frames[-1:] and c.frames[-1].function) for c in criterion.failure.causes
        }
        return (seen.type, seen.frames[-1:] and seen.frames[-1].function) in places
    return criterion.objection(version, outcome) is None
