"""The report on a reduction: the fields that every kind has."""

import hashlib
import os
import platform
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from paredown import __version__
from paredown.gate.outcome import Outcome
from paredown.gate.signature import innermost
from paredown.jobs.ledger import Accepted
from paredown.jobs.narrator import line_count
from paredown.jobs.reduction import Reduction
from paredown.jobs.secrets import Secrets
from paredown.results.report import ReducedFile, Report, ReportedFailure, Sampled, Status
from paredown.results.tree import Content, type_of
from paredown.syntax.encoding import decode
from paredown.syntax.git_patch import unified
from paredown.syntax.version import Version


def contents_of(reduction: Reduction[Any], version: Version) -> dict[str, Content]:
    stamps = reduction.bench.snapshot.files
    modes = {path: source.mode for path, source in version.sources.items() if source.mode}
    files = {
        path: Content(
            text, type_of(modes.get(path) or (stamps[path].mode if path in stamps else 0))
        )
        for path, text in reduction.files(version).items()
    }
    links = reduction.links(version).items()
    return files | {path: Content(os.fsencode(target), "link") for path, target in links}


def report_on(
    reduction: Reduction[Any], result: Accepted, status: Status, contents: Mapping[str, Content]
) -> Report:
    project, options, version = reduction.project, reduction.options, result.version
    tests = [*version.tests[:-1], result.outcome.test or version.tests[-1]] if version.tests else []
    size, first = sum(len(content.data) for content in contents.values()), reduction.first
    history = reduction.history[: [a is result for a in reduction.history].index(True) + 1]
    savings = [0, *(reduction.saving(accepted.version) for accepted in history[1:])]
    steps = (after - before for before, after in pairwise(savings))
    tallies = [accepted.tally for accepted in history if accepted.tally]
    candidates, runs = reduction.narrator.counts()
    system = {platform.system(): platform.machine(), "paredown": __version__}
    return Report(
        status=status,
        evidence=result.gate.evidence,
        failure=reported_failure(version, result.outcome),
        files=reduced_files(contents, reduction.original),
        candidates=candidates,
        runs=runs,
        seconds=reduction.narrator.seconds,
        path="",
        kind=reduction.kind,
        runner=reduction.runner.name,
        test=(first.outcome.test or first.version.tests[-1]) if tests else "",
        reduced_test="".join(tests[-1:]),
        after=tests[:-1],
        directory=project.directory,
        command=reduction.runner.command(tests),
        baseline=reduction.baseline.identity if reduction.baseline else None,
        explanation=_explanation(reduction, result),
        match=options.match,
        exit_code=options.exit_code,
        hang=options.hang,
        pinned=reduction.runner.pinned,
        sampling=Sampled(options.min_rate, options.whole_job, tallies) if tallies else None,
        certificate=reduction.certificate,
        model=reduction.model,
        warm=reduction.runner.warm,
        versions=tools_of(reduction) | system,
        bytes_before=size + savings[-1],
        bytes_after=size,
        stages=reduction.ledger.figures(zip((a.stage for a in history[1:]), steps, strict=True)),
        notes=list(reduction.narrator.notes),
    )


def with_passing(
    report: Report, reduction: Reduction[Any], failing: Version
) -> tuple[Report, dict[str, bytes]]:
    """The report with the pair's difference, and what `passing/` holds."""
    if reduction.passing is None:
        return report, {}
    files, sources = reduction.files(failing), reduction.passing.sources
    passing = {path: sources[path].text for path in files if path in sources}
    difference = "".join(_difference(p, passing.get(p, b""), text) for p, text in files.items())
    has_grown = reduction.options.passing is not None  # and so its lines have moved
    report = replace(report, difference=difference, needed=[] if has_grown else report.needed)
    return report, {f"passing/{path}": text for path, text in passing.items()}


def _difference(path: str, passing: bytes, failing: bytes) -> str:
    """For people to read."""
    old, new = decode(passing).encode(), decode(failing).encode()
    if not old.endswith(b"\n") and not new.endswith(b"\n"):
        old, new = old and old + b"\n", new and new + b"\n"
    lines = unified(old, new, os.fsencode(f"passing/{path}"), os.fsencode(f"files/{path}"))
    return b"".join(lines).decode(errors="replace")


def tools_of(reduction: Reduction[Any]) -> dict[str, str]:
    sandbox = {"sandbox": reduction.options.sandbox, "image": reduction.runner.confinement.image}
    return reduction.first.record.versions | {k: v for k, v in sandbox.items() if v}


def concealed(report: Report, secrets: Secrets) -> Report:
    def case(test: str) -> str:
        function, bracket, rest = test.partition("[")
        return f"{secrets.conceal_in_code(function)}{bracket}{secrets.conceal(rest)}"

    command, failure = report.command, report.failure
    kind, message = secrets.conceal_in_code(failure.type), secrets.conceal(failure.message)
    return replace(
        report,
        failure=replace(failure, type=kind, message=message),
        test=case(report.test),
        reduced_test=case(report.reduced_test),
        after=list(map(case, report.after)),
        command=list(map(case, command)) if report.test else secrets.conceal(command),
        match=secrets.conceal(report.match),
        baseline=secrets.conceal(report.baseline),
        explanation=secrets.conceal(report.explanation),
        needed=[replace(n, without=secrets.conceal(n.without)) for n in report.needed],
        notes=secrets.conceal(report.notes),
        difference=report.difference and secrets.conceal_in_code(report.difference),
        env=secrets.digests,
    )


def revealed(report: Report, secrets: Secrets) -> Report:
    """What it takes to run it. The failure keeps its blanks, which fit anybody's secrets."""
    names = ("test", "reduced_test", "after", "command", "match")
    fields = {name: secrets.reveal(getattr(report, name)) for name in names}
    return replace(report, **fields)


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


def _explanation(reduction: Reduction[Any], result: Accepted) -> str:
    if reduction.baseline:
        return f"It passes {reduction.baseline.label}, and fails now."
    how = "as you described" if result.gate.evidence == "match" else "as the original does"
    return f"It fails {how}. Nothing shows that it would pass on correct code."
