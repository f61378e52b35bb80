"""Whether a later run shows the failure that a report describes."""

from collections.abc import Callable

from paredown.core.outcome import Outcome
from paredown.core.version import Version
from paredown.gate.signature import UserMatch
from paredown.jobs.privacy.secrets import fits
from paredown.jobs.storing.reporting import only_its_tests, reported_failure
from paredown.results.report import Report, ReportedFailure

_TRIES_IF_FLAKY = 20


def is_the_reported_failure(
    report: Report, version: Version, outcome: Outcome, again: Callable[[], Outcome]
) -> bool:
    """Lines may have moved since, so it goes by type, function and message."""
    if report.match is not None or report.exit_code is not None:
        return UserMatch(report.match, report.exit_code).objection(version, outcome) is None
    placed = only_its_tests(version) if report.kind == "project" else version
    wanted, seen = report.failure, reported_failure(placed, outcome)
    if outcome.failure is None or seen.phase != wanted.phase or not fits(wanted.type, seen.type):
        return False
    # A change's failure is placed in today's files, whose functions may have other names.
    is_comparable = report.kind != "change" and version.files.keys() == _reduced(report)
    # An unplaced failure may have arisen in a helper that was open to cuts, and stayed whole.
    if is_comparable and wanted.raised_in and _function(seen) != _function(wanted):
        return False
    if fits(wanted.message, seen.message):
        return True
    # A message that differs even from itself says nothing.
    repeats = (again() for _ in range(_TRIES_IF_FLAKY if report.sampling else 1))
    other = reported_failure(version, next((each for each in repeats if each.failure), outcome))
    return other.type == seen.type and other.message != seen.message


def _function(failure: ReportedFailure) -> str:
    return (failure.raised_in or "").rpartition(" in ")[2]


def _reduced(report: Report) -> set[str]:
    return {file.path for file in report.files}
