"""The report on a reduction: the fields that every kind has."""

import hashlib
import os
import platform
from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise

from msgspec.structs import replace

from paredown import __version__
from paredown.core.encoding import for_display
from paredown.core.outcome import Outcome
from paredown.core.test_id import TestId
from paredown.core.version import Version
from paredown.diff.git_patch import unified
from paredown.gate.signature import innermost
from paredown.jobs.privacy.secrets import Secrets
from paredown.jobs.progress import ProgressReporter, line_count
from paredown.jobs.reproducer import Reproducer
from paredown.jobs.session import Session
from paredown.jobs.state import R, State
from paredown.jobs.statistics import Statistics
from paredown.results.report import KindName, ReducedFile, Report, ReportedFailure, Sampled
from paredown.results.tree import Content, type_of


def contents_of(reproducer: Reproducer, version: Version) -> dict[str, Content]:
    stamps = reproducer.session.snapshot.files
    modes = {path: source.mode for path, source in version.sources.items() if source.mode}
    files = {
        path: Content(
            text, type_of(modes.get(path) or (stamps[path].mode if path in stamps else 0))
        )
        for path, text in reproducer.files(version).items()
    }
    links = reproducer.links(version).items()
    return files | {path: Content(os.fsencode(target), "link") for path, target in links}


def report_on(
    kind: KindName,
    state: State[R],
    contents: Mapping[str, Content],
    progress: ProgressReporter,
    statistics: Statistics,
) -> Report:
    reproducer, result, history, first = state.reproducer, state.best, state.history, state.first
    session, version = reproducer.session, result.version
    project, options, adapter = session.project, session.project.options, session.adapter
    tests = _as_they_ran(version, result.outcome)
    size = sum(len(content.data) for content in contents.values())
    savings = [0, *(reproducer.saving(accepted.version) for accepted in history[1:])]
    steps = (after - before for before, after in pairwise(savings))
    tallies = [accepted.tally for accepted in history if accepted.tally]
    candidates, runs = progress.counts()
    broken = state.plan.broken.name or None
    system = {platform.system(): platform.machine(), "paredown": __version__}
    tools = tools_of(session, state)
    named = set(map(str.lower, tools))
    return Report(
        status=state.status,
        evidence="fix" if broken and result.gate.has_baseline else result.gate.evidence,
        failure=reported_failure(version, result.outcome),
        files=reduced_files(contents, reproducer.original),
        candidates=candidates,
        runs=runs,
        seconds=progress.seconds,
        path="",
        kind=kind,
        runner=adapter.name,
        test=str(_as_they_ran(first.version, first.outcome)[-1]) if tests else "",
        reduced_test=str(tests[-1]) if tests else "",
        after=[str(test) for test in tests[:-1]],
        directory=project.directory,
        command=adapter.command(state.plan.with_tests(tests)),
        runner_args=list(adapter.launch.runner_args),
        baseline=state.baseline.name if state.baseline and not broken else None,
        broken=broken,
        explanation=_explanation(state),
        match=options.match,
        exit_code=options.exit_code,
        hang=options.hang,
        pinned=adapter.pinned(state.plan),
        sampling=Sampled(options.min_rate, options.whole_job, tallies) if tallies else None,
        certificate=state.certificate,
        model=state.model,
        warm=state.plan.warm,
        versions=tools | system,
        dependencies={
            n: v for n, v in state.context.dependencies.items() if n.lower() not in named
        },
        output=state.context.output,
        bytes_before=size + savings[-1],
        bytes_after=size,
        stages=statistics.figures(zip((a.stage for a in history[1:]), steps, strict=True)),
        notes=list(progress.notes),
    )


def _as_they_ran(version: Version, outcome: Outcome) -> list[TestId]:
    """The version's tests, the target with its case."""
    return [*version.tests[:-1], TestId.parse(outcome.test)] if outcome.test else [*version.tests]


def with_passing(report: Report, state: State[R]) -> tuple[Report, dict[str, bytes]]:
    """The report with the pair's difference, and what `passing/` holds."""
    if state.passing is None:
        return report, {}
    files, sources = state.reproducer.files(state.best.version), state.passing.sources
    passing = {path: sources[path].text for path in files if path in sources}
    difference = "".join(_difference(p, passing.get(p, b""), text) for p, text in files.items())
    report = replace(report, difference=difference)
    return report, {f"passing/{path}": text for path, text in passing.items()}


def _difference(path: str, passing: bytes, failing: bytes) -> str:
    """For people to read."""
    old, new = for_display(passing).encode(), for_display(failing).encode()
    if not old.endswith(b"\n") and not new.endswith(b"\n"):
        old, new = old and old + b"\n", new and new + b"\n"
    lines = unified(old, new, os.fsencode(f"passing/{path}"), os.fsencode(f"files/{path}"))
    return b"".join(lines).decode(errors="replace")


def tools_of(session: Session, state: State[R]) -> dict[str, str]:
    sandbox = {"sandbox": session.project.options.sandbox, "image": session.local.confinement.image}
    return state.first.record.versions | {k: v for k, v in sandbox.items() if v}


def concealed(report: Report, secrets: Secrets) -> Report:
    case = partial(concealed_test, secrets=secrets)

    def word(text: str) -> str:
        return (
            case(text) if report.test and text not in report.runner_args else secrets.conceal(text)
        )

    return replace(
        report,
        failure=concealed_failure(report.failure, secrets),
        test=case(report.test),
        reduced_test=case(report.reduced_test),
        after=list(map(case, report.after)),
        command=list(map(word, report.command)),
        runner_args=secrets.conceal(report.runner_args),
        match=secrets.conceal(report.match),
        baseline=secrets.conceal(report.baseline),
        broken=secrets.conceal(report.broken),
        explanation=secrets.conceal(report.explanation),
        needed=[replace(n, without=secrets.conceal(n.without)) for n in report.needed],
        notes=secrets.conceal(report.notes),
        dependencies=secrets.conceal(report.dependencies),
        difference=report.difference and secrets.conceal_in_code(report.difference),
        env=secrets.digests,
    )


def concealed_test(test: str, secrets: Secrets) -> str:
    function, bracket, rest = test.partition("[")
    return f"{secrets.conceal_in_code(function)}{bracket}{secrets.conceal(rest)}"


def concealed_failure(failure: ReportedFailure, secrets: Secrets) -> ReportedFailure:
    kind, message = secrets.conceal_in_code(failure.type), secrets.conceal(failure.message)
    return replace(failure, type=kind, message=message)


def revealed(report: Report, secrets: Secrets) -> Report:
    """What it takes to run it. The failure keeps its blanks, which fit anybody's secrets."""
    names = ("test", "reduced_test", "after", "command", "runner_args", "match", "baseline")
    fields = {name: secrets.reveal(getattr(report, name)) for name in names}
    return replace(report, **fields)


def only_its_tests(version: Version) -> Version:
    """An export's failure is placed outside these files, though all its files are reduced."""
    return Version(
        {p: s for p, s in version.files.items() if p in version.test_files}, version.tests
    )


def reported_failure(version: Version, outcome: Outcome) -> ReportedFailure:
    failure = outcome.failure
    if failure is None:
        kind, _, message = outcome.summary.partition(": ")[2].partition(": ")
        return ReportedFailure(
            kind or outcome.kind.value, message, "call" if outcome.test else "collect"
        )
    frame = innermost(version, failure.frames)
    raised_in = f"{frame.path}:{frame.line} in {frame.function}" if frame else None
    return ReportedFailure(failure.type, failure.message, failure.phase, raised_in)


def reduced_files(
    contents: Mapping[str, Content], original: Callable[[str], bytes]
) -> list[ReducedFile]:
    return [
        ReducedFile(
            path=path,
            bytes_before=len(before),
            bytes_after=len(content.data),
            sha256=content.mark.sha256,
            lines_before=line_count(before),
            lines_after=line_count(content.data),
            sha256_before=hashlib.sha256(before).hexdigest(),
            type=content.type,
        )
        for path, content in contents.items()
        for before in [content.data if content.type == "link" else original(path)]
    ]


def _explanation(state: State[R]) -> str:
    if state.baseline and state.plan.broken.name:
        return f"It fails {state.plan.broken.label}, and passes now."
    if state.baseline:
        return f"It passes {state.baseline.label}, and fails now."
    how = "as you described" if state.best.gate.evidence == "match" else "as the original does"
    return f"It fails {how}. Nothing shows that it would pass on correct code."
