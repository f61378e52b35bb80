"""The stages of reducing input files."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from paredown.adapters.command.notebook import NotebookAdapter
from paredown.analysis.observations import Observations
from paredown.core.errors import bad_input
from paredown.core.outcome import Failure
from paredown.gate.inputs import (
    ClassSignature,
    InputSignature,
    NotebookSignature,
    OutputSignature,
    ScriptSignature,
)
from paredown.gate.signature import Signature, failing_statements
from paredown.jobs.applying import replace_file
from paredown.jobs.files import inputs, scripts
from paredown.jobs.files.comparing import check_the_expected_output
from paredown.jobs.files.refusals import check_the_first_run
from paredown.jobs.files.reproducer import InputReproducer
from paredown.jobs.job import Job, JobKind
from paredown.jobs.project import Project
from paredown.jobs.requests import ReduceFiles
from paredown.jobs.session import Session
from paredown.jobs.stages.consulting import search_and_consult
from paredown.jobs.stages.evidence import settle_evidence
from paredown.jobs.stages.holdout import certify
from paredown.jobs.stages.nearest import check_passing, find_nearest_passing
from paredown.jobs.stages.publishing import applying
from paredown.jobs.state import Start, State
from paredown.passes.inputs import input_rules, input_size
from paredown.passes.inputs.scripts import ScriptRules
from paredown.results.state import keep_for_good

_State = State[InputReproducer]


def _begin(session: Session, request: ReduceFiles) -> Start[InputReproducer]:
    make = partial(InputReproducer, session, request=request)
    start = Start.of(session, request, make, in_git=bool(session.project.file))
    # Every run has the baseline command in it already.
    return replace(start, baselines=()) if session.project.options.outputs_differ else start


def _learn_the_signature(job: Job, state: _State) -> _State:
    """A message may change with the input that it quotes."""
    version, outcome, gate = state.best.version, state.best.outcome, state.best.gate
    signature: Signature
    if not isinstance(gate.failure, Signature):
        return state
    if job.options.outputs_differ:
        signature = OutputSignature.learn(version, outcome)
    elif job.options.class_only:
        signature = ClassSignature.learn(version, outcome)
    elif isinstance(job.session.adapter, NotebookAdapter):
        signature = NotebookSignature.learn(version, outcome)
    elif inputs.is_a_script(state.reproducer.request):
        signature = ScriptSignature.learn(version, outcome)
    else:
        paths, execute = inputs.reducible(job.project), job.cached(state.plan)
        signature = InputSignature.learn(version, outcome).anchored(version, paths, execute)
    return state.with_gate(replace(gate, failure=signature))


def _reduce(job: Job, state: _State) -> _State:
    project, version, first = job.project, state.best.version, state.first
    frames = first.outcome.failure.frames if first.outcome.failure else ()
    where = Failure("", "", "", frames or first.record.stack)
    is_a_script, paths = inputs.is_a_script(state.reproducer.request), inputs.reducible(project)
    is_run = is_a_script or scripts.is_run_as_a_script(project)
    setters = frozenset[bytes]() if is_run and state.needs_services else None
    if isinstance(job.session.adapter, NotebookAdapter) and first.outcome.failure:
        failing = NotebookSignature.learn(version, first.outcome).failing
    else:
        failing = failing_statements(version, where)
    seen = Observations(failing=failing, setters=setters)
    rules = input_rules(version, paths, seen, {p: scripts.language_for(project, p) for p in paths})
    if not is_run:
        return search_and_consult(job, state, "inputs", rules, input_size)
    careful = ScriptRules(rules, project.inputs[0], is_for_reading=is_a_script)
    return search_and_consult(
        job, state, "script" if is_a_script else "inputs", careful, input_size
    )


def _apply(job: Job, state: _State, result: Path) -> str:
    request, originals = state.reproducer.request, state.reproducer.originals
    asked = Project.of(request)
    here = asked.root / asked.directory
    files = {path: here / name for name, path in inputs.places(request, asked).items()}
    texts = {path: (result / "files" / path).read_bytes() for path in files}
    for path, file in files.items():
        if not file.is_file() or file.read_bytes() != originals[path]:
            message = f"{path} changed meanwhile, so nothing was replaced. See {result}."
            raise bad_input("changed", message)
    cut = [path for path in files if texts[path] != originals[path]]
    for path in cut:
        keep_for_good(result)
        replace_file(files[path], texts[path])
    if not cut:
        return "Nothing was cut, so nothing was replaced."
    return f"Replaced {', '.join(cut)}. The old text is in {result / 'original'}."


KIND = JobKind(
    "file",
    _begin,
    project_of=inputs.project_for,
    learn=[check_the_first_run, check_the_expected_output, _learn_the_signature, check_passing],
    reduce=[settle_evidence, _reduce],
    finish=[find_nearest_passing, certify, applying(_apply)],
)
