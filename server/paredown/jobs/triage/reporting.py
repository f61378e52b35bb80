"""The report on a triage, without the user's secrets."""

import platform
from collections.abc import Sequence

from paredown import __version__
from paredown.adapters.suite import Suite
from paredown.core.encoding import for_display
from paredown.core.phrases import listed
from paredown.core.test_id import TestId
from paredown.core.version import Version
from paredown.jobs.job import Job
from paredown.jobs.session import Session
from paredown.jobs.storing.reporting import concealed_failure, concealed_test, reported_failure
from paredown.jobs.triage.running import Results
from paredown.jobs.triage.sorting import Group
from paredown.results.report import Cause, Report

_LONGEST_PATCH, _MOST_NAMED = 8000, 3


def cause_of(session: Session, group: Group, place: str, result: Report | None) -> Cause:
    """`result` is what stands at that place, from the triage's folder."""
    secrets, first = session.privacy.secrets, group.tests[0]
    failure = reported_failure(Version({first.file: None}), group.outcome)
    sentences = [group.explanation]
    if names := listed([*map(str, group.unmended)], _MOST_NAMED):
        sentences.append(f"Undoing just this change is not enough for {names}.")
    if group.is_a_guess and len(group.tests) > 1:
        sentences.append("The tests only fail alike, so it is a guess that they have one cause.")
    elif group.is_a_guess:
        sentences.append("No other test fails like it, so it is a guess that it stands alone.")
    return Cause(
        verdict=group.verdict,
        tests=[concealed_test(str(test), secrets) for test in group.tests],
        failure=concealed_failure(failure, secrets),
        changes=list(group.changes),
        patch=secrets.conceal_in_code(
            for_display(group.patch * (len(group.patch) <= _LONGEST_PATCH))
        ),
        after=[concealed_test(str(test), secrets) for test in group.after],
        baseline=secrets.conceal(group.baseline.name) if group.baseline else None,
        guess=group.is_a_guess,
        explanation=secrets.conceal(" ".join(sentences)),
        result=place if result else None,
        text=result.files[0].text if result and result.files else None,
    )


def report_of(job: Job, causes: Sequence[Cause], left: Results, is_complete: bool) -> Report:
    secrets, suite = job.session.privacy.secrets, job.session.adapter
    assert isinstance(suite, Suite)
    causes = sorted(causes, key=lambda cause: -len(cause.tests))
    unsorted = (reported_failure(Version(), outcome) for outcome in left.values())
    baseline = next(filter(None, (cause.baseline for cause in causes)), None)
    files = [*(TestId.parse(cause.tests[0]).file for cause in causes), *(t.file for t in left)]
    candidates, runs = job.progress.counts()
    return Report(
        kind="triage",
        status="minimal" if is_complete else "stopped" if causes else "unconfirmed",
        evidence="baseline" if baseline else "failure",
        failure=causes[0].failure if causes else concealed_failure(next(unsorted), secrets),
        files=[],
        candidates=candidates,
        runs=runs,
        seconds=job.progress.seconds,
        path="",
        runner=suite.member(files[0]).name,
        directory=job.project.directory,
        baseline=baseline,
        env=secrets.digests,
        versions={platform.system(): platform.machine(), "paredown": __version__},
        notes=secrets.conceal(job.progress.notes),
        causes=causes,
        unexplained=[concealed_test(str(test), secrets) for test in left],
    )
