"""Reduces one test of a cause, by an ordinary job that is told what is known already."""

import contextlib
import hashlib
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from paredown.adapters.suite import EXIT
from paredown.core.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.core.outcome import Kind
from paredown.core.test_id import TestId
from paredown.core.version import Version
from paredown.engine.engine import Budget
from paredown.jobs.minimizing.reproducer import TestReproducer
from paredown.jobs.minimizing.stages import KIND
from paredown.jobs.pipeline import reduce
from paredown.jobs.progress import ProgressReporter
from paredown.jobs.requests import Minimize, Resume, Triage
from paredown.jobs.session import Session
from paredown.jobs.state import Start
from paredown.jobs.storing.manifest import ResumeManifest
from paredown.jobs.storing.ownership import check_consent
from paredown.jobs.triage.running import SuiteRunner
from paredown.jobs.triage.sorting import Group
from paredown.results.folder import CAUSES, JOURNAL, ResultFolder
from paredown.results.report import Report

_STEADY_RUNS, _RUNS_IF_FLAKY = 3, 8
_RUNS_TO_CUT_AT_ALL, _RUNS_AFTER_LONG_SEARCHES, _RUNS_TO_CONFIRM = 10, 24, 4
_LONG, _CANDIDATES_IF_LONG, _FEWEST_CANDIDATES = 25, 40, 2
_LONGEST_NAME, _LONGEST_MATCH = 40, 80
_NOT_FOR_A_CAUSE = (
    *("match", "exit-code", "min-rate", "need", "runs", "certify"),
    *("apply", "broken", "passing", "cluster"),
)


def place_of(group: Group, conceal: Callable[[str], str]) -> str:
    """Its result folder, from that of the triage. A resumed job comes to the same one."""
    test = TestId.parse(conceal(str(group.tests[0])))
    name = re.sub(r"\W+", "-", test.without_case.parts[-1] or Path(test.file).stem, flags=re.ASCII)
    digest = hashlib.sha256(f"{group.verdict} {test}".encode(errors="replace")).hexdigest()
    return f"{CAUSES}/{name[:_LONGEST_NAME].strip('-')}-{digest[:6]}"


def result_in(folder: Path) -> Report | None:
    with contextlib.suppress(ParedownError):
        return ResultFolder(folder).report()
    return None


def sharing(budget: Budget, reduction: ProgressReporter, runs: int, earlier: int) -> Budget:
    """It ends after about so many runs, unless the test is still too long to read at a glance.

    `earlier` are those of the job that the reduction resumes.
    """
    runs = runs if runs >= _RUNS_TO_CUT_AT_ALL else _RUNS_AFTER_LONG_SEARCHES

    def is_spent() -> bool:
        tried, made = reduction.counts()
        least = _CANDIDATES_IF_LONG if reduction.view.lines > _LONG else _FEWEST_CANDIDATES
        return tried >= least and made - earlier + _RUNS_TO_CONFIRM >= runs

    return replace(budget, is_spent=is_spent)


def reduce_first_test(
    runner: SuiteRunner,
    request: Triage,
    group: Group,
    folder: Path,
    progress: ProgressReporter,
    budget: Budget,
) -> None:
    """If the folder has the beginning of that job, it goes on."""
    test, job = group.tests[0], runner.job
    member = runner.suite.member(test.file)
    if job.session.privacy.is_private(test.file):
        raise nothing_to_reduce(
            "private", f"{test.file} is private: git ignores it, or it has a secret."
        )
    if folder.parent.is_symlink() or folder.is_symlink():
        raise bad_input("bad-result", f"{folder} is behind a link.", "Remove that.")
    if not member.has_a_suite and any(other.file != test.file for other in group.after):
        raise nothing_to_reduce(
            "unsupported", f"With {member.name}, one file is reduced at a time."
        )
    after = [
        runner.suite.member(other.file).sources_of(Version(), other)[0] for other in group.after
    ]

    def begin(session: Session, request: Minimize) -> Start[TestReproducer]:
        repeats = 0 if group.verdict == "flaky" else _STEADY_RUNS
        return replace(KIND.begin(session, request), after=after, repeats=repeats)

    options = (
        request.options | _options(runner, group) | {"out": str(folder), "runner": member.name}
    )
    own = Minimize(
        directory=request.directory,
        buffers=request.buffers,
        options=options,
        file=str(job.project.root / test.file),
        name=test.name or None,
    )
    resumed = None
    if (folder / JOURNAL).exists():
        resumed = ResumeManifest.read(folder)
        check_consent(Resume(directory=".", result=str(folder)), folder, resumed, progress.emit)
    reduce(replace(KIND, begin=begin), own, progress.emit, job.control, resumed, progress, budget)


def _options(runner: SuiteRunner, group: Group) -> dict[str, Any]:
    """They also take the place of those with which the project describes some one failure."""
    baseline, outcome = group.baseline, group.outcome
    options: dict[str, Any] = {"deeper": False, "nearest-passing": False, "hang": False}
    options |= dict.fromkeys(_NOT_FOR_A_CAUSE) | {"ignore": runner.job.options.ignore}
    if not (baseline and baseline.python):
        options |= {"baseline": baseline.name if baseline else "none", "baseline-python": None}
    if group.verdict == "flaky":
        options["runs"] = _RUNS_IF_FLAKY
    if outcome.kind is Kind.KILLED:
        options |= {"hang": True, "timeout": runner.job.options.timeout}
    if outcome.exit_status and outcome.failure and outcome.failure.type == EXIT:
        options["exit-code"] = outcome.exit_status
    if outcome.kind is Kind.DID_NOT_BUILD and outcome.failure:
        # A path, or what stands for one, is spelled otherwise in another copy.
        said = (outcome.failure.message or outcome.failure.type).partition("\n")[0]
        pieces = re.split(r"\S*[/\\…<]\S*", said)
        options["match"] = re.escape(max(pieces, key=len).strip()[:_LONGEST_MATCH])
    return options
