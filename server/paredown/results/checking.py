"""Whether a result's report and files agree. Nothing is run, and nothing outside it is read."""

import os
from collections import Counter
from collections.abc import Iterator

from paredown.core.errors import ParedownError
from paredown.core.test_id import TestId
from paredown.results import tree
from paredown.results.folder import (
    CAUSES,
    DISCARDED,
    JOURNAL,
    PRUNABLE,
    READY,
    REPORT,
    STAGED,
    ResultFolder,
)
from paredown.results.report import Report

_NOT_LISTED = frozenset({REPORT, JOURNAL, STAGED, READY, DISCARDED, PRUNABLE})
_ROUNDING, _SLACK = 0.011, 1e-9
_MOST_RUNS = 100_000


def problems_of(folder: ResultFolder) -> list[str]:
    report = folder.report()
    miscounts = (*_miscounts(report), *_wrong_bounds(report))
    own = [*_differences(folder, report), *(f"{REPORT}: {p}" for p in miscounts)]
    return [*own, *_problems_of_the_causes(folder, report)]


def _problems_of_the_causes(folder: ResultFolder, report: Report) -> Iterator[str]:
    """Each result answers for itself, since it can be resumed by itself."""
    top = folder.path.resolve()
    for cause, place in ((cause, cause.result) for cause in report.causes if cause.result):
        if (top / place).resolve() != top / place or not (top / place).is_dir():
            yield f"{place} is missing"
            continue
        try:
            own = (result := ResultFolder(top / place)).report()
        except ParedownError:
            yield f"{place} has no {REPORT} that can be read"
            continue
        if own.kind != "test" or TestId.parse(own.test).file != TestId.parse(cause.tests[0]).file:
            yield f"{place} is not the result of {cause.tests[0]}"
        else:
            yield from (f"{place}: {problem}" for problem in problems_of(result))


def _differences(folder: ResultFolder, report: Report) -> Iterator[str]:
    listed = report.marks()
    names = folder.names() - _NOT_LISTED - ({CAUSES} if report.kind == "triage" else set())
    found = {p: m for name in names for p, m in tree.scan(folder.home_of(name), name).items()}
    for path in sorted(listed.keys() | found.keys()):
        if path not in found:
            yield f"{path} is missing"
        elif path not in listed:
            yield f"{path} is extra"
        elif not found[path].fits(listed[path]):
            yield f"{path} has changed"
        elif found[path].type != listed[path].type and os.name != "nt":
            yield f"{path} has changed its mode"


def _miscounts(report: Report) -> Iterator[str]:
    stages, marks = report.stages, report.marks()
    sums = {
        "bytes_after": sum(file.bytes_after for file in report.files),
        "bytes_before": report.bytes_after + sum(stage.bytes for stage in stages),
        "candidates": sum(stage.tried - stage.cached for stage in stages),
    }
    if report.kind == "triage":  # its candidates are those of many searches
        del sums["candidates"]
    tests = Counter([*report.unexplained, *(t for cause in report.causes for t in cause.tests)])
    yield from (f"{test} is listed twice" for test in tests if tests[test] > 1)
    for name, total in sums.items():
        if getattr(report, name) != total:
            yield f"`{name}` is {getattr(report, name)}, but its parts add up to {total}"
    for stage in stages:
        counts = (stage.accepted, stage.rejected, stage.cached, stage.tried - stage.cached)
        if stage.tried != stage.accepted + stage.rejected or min(*counts, stage.seconds) < 0:
            yield f"the counts of the stage `{stage.name}` do not add up"
    if sum(stage.seconds for stage in stages) > report.seconds + _ROUNDING:
        yield "the stages took longer than the job"
    if report.runs < report.candidates:
        yield "there are fewer `runs` than `candidates`"
    if (report.evidence == "baseline") != (report.baseline is not None):
        yield "`evidence` and `baseline` disagree"
    if report.evidence == "fix" and report.broken is None:
        yield "`evidence` and `broken` disagree"
    if report.fingerprint != tree.fingerprint(marks):
        yield "`fingerprint` is not that of the files listed"
    for path, times in Counter(file.path for file in report.files).items():
        if times > 1:
            yield f"{path} is listed twice"
    for file in report.files:
        original = marks.get(f"original/{file.path}")
        if original and original[1:] != (file.sha256_before, file.bytes_before):
            yield f"what it says of {file.path} is not true of original/{file.path}"


def _wrong_bounds(report: Report) -> Iterator[str]:
    sampled, certificate = report.sampling, report.certificate
    claims = [(tally, sampled.min_rate) for tally in sampled.tallies] if sampled else []
    if certificate:
        claims.append((certificate.holdout, certificate.rate if certificate.certified else None))
    for tally, rate in claims:
        counts = [0, tally.failures, tally.runs, tally.planned or tally.runs, _MOST_RUNS]
        if counts != sorted(counts) or not 0 < (tally.confidence or 0.5) < 1:
            yield f"{tally.failures} failures in {tally.runs} runs do not add up"
        elif abs((bound := tally.recomputed_bound() or 0) - (tally.lower_bound or 0)) > _SLACK:
            yield f"the lower bound {tally.lower_bound} should be {bound}"
        elif rate and bound < rate - _SLACK:
            yield f"{tally.failures} failures in {tally.planned} runs do not show a rate of {rate}"
