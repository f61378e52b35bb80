"""Words and figures for a job's report."""

import hashlib
import os
import platform
from collections.abc import Collection, Mapping

from paredown import __version__
from paredown.engine.engine import Engine
from paredown.gate.outcome import Outcome
from paredown.gate.signature import innermost
from paredown.jobs.narrator import line_count
from paredown.jobs.project import Bench
from paredown.jobs.reduction import Reduction
from paredown.results.report import Needed, ReducedFile, ReportedFailure
from paredown.runners.pytest.record import Session
from paredown.syntax.focus import Trust
from paredown.syntax.languages import parse
from paredown.syntax.version import Version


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


def reduced_files(files: Mapping[str, bytes], originals: Mapping[str, bytes]) -> list[ReducedFile]:
    return [
        ReducedFile(
            path=path,
            bytes_before=len(originals[path]),
            bytes_after=len(text),
            sha256=hashlib.sha256(text).hexdigest(),
            lines_before=line_count(originals[path]),
            lines_after=line_count(text),
            sha256_before=hashlib.sha256(originals[path]).hexdigest(),
        )
        for path, text in files.items()
    ]


def explanation(reduction: Reduction, baseline_option: str) -> str:
    if reduction.baseline:
        return f"It passes on {reduction.baseline.label}, and fails now."
    if reduction.best.gate.evidence == "match":
        return "It fails as you described. Nothing shows that it would pass on correct code."
    start = f"No passing version was {'found' if baseline_option == 'auto' else 'consulted'}"
    if any(stage.rules.focus.trust is Trust.CRASH for stage in reduction.stages):
        return f"{start}, so every step that feeds the crash was kept, and only data was cut."
    failure = reduction.best.outcome.failure
    end = "assertion" if failure and failure.is_assertion else "failing statement"
    return f"{start}, so all that feeds the {end} was kept."


def command(bench: Bench, version: Version, outcome: Outcome) -> list[str]:
    """What the user would type."""
    tests = [*version.tests[:-1], outcome.test or version.tests[-1]]
    here = bench.project.directory
    parts = (test.partition("::") for test in tests)
    names = [os.path.relpath(file, here) + colons + name for file, colons, name in parts]
    return [str(bench.runner.launch.python), "-m", "pytest", *names]


def versions(session: Session | None) -> dict[str, str]:
    tools = {"Python": session.python, "pytest": session.pytest} if session else {}
    return {**tools, platform.system(): platform.machine(), "paredown": __version__}


def needed(engine: Engine, reduction: Reduction, listed: Collection[str]) -> list[Needed]:
    """Why each statement is still there, from the verdicts of the last lap."""
    found = []
    for stage in reduction.stages:
        version, moves = stage.result.version, stage.rules(stage.result.version)
        for file in (
            parse(path, version.sources[path]) for path in stage.rules.paths if path in listed
        ):
            for statement in file.statements:
                edit = file.removal(statement)
                without = moves.objection(edit)
                if without is None and (smaller := moves.after([edit], sweep=False)):
                    verdict = engine.recall(smaller, stage.result.gate)
                    without = verdict.objection if verdict else None
                if without:
                    start, end = file.header(statement)
                    found.append(
                        Needed(file.path, file.line_of(start), file.line_of(end - 1), without)
                    )
    return found
