"""Puts a result back into its project. Only the test's own file is ever written."""

import hashlib
import os
import shutil
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from paredown.core.encoding import for_display
from paredown.core.errors import bad_input, not_confirmed
from paredown.core.outcome import Outcome, Side
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Source, Version
from paredown.gate.gate import objection_to_baseline
from paredown.jobs.baseline import broken_code
from paredown.jobs.control import Control
from paredown.jobs.events import Added
from paredown.jobs.project import Project
from paredown.jobs.recognition import is_the_reported_failure
from paredown.jobs.requests import AddTest
from paredown.jobs.session import Session, open_session
from paredown.jobs.storing.reporting import revealed
from paredown.languages.registry import parse
from paredown.passes.adding import ways_to_add
from paredown.results.folder import ResultFolder
from paredown.results.report import Report
from paredown.results.state import keep_for_good


def add_test(request: AddTest, control: Control) -> Added:
    project = Project.of(request)
    report, files = ResultFolder(Path(request.result)).read(short=project.options.short)
    with open_session(project, control.stop.is_set) as session:
        plan = session.first_plan(Version())
        if report.broken:
            plan = replace(plan, broken=broken_code(session, report.broken))
        name, text = _with_test_added(session, plan, report, files[report.files[0].path])
    return Added(name, for_display(text))


def apply_result(session: Session, plan: RunPlan, result: Path) -> str:
    """Write it, and say what was done."""
    report, files = ResultFolder(result).read(short=session.project.options.short)
    path, text = report.files[0].path, files[report.files[0].path]
    file = session.project.root / path

    def check_unchanged() -> None:
        now = hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else None
        if now != report.files[0].sha256_before:
            message = f"{path} changed meanwhile, so it was left alone. The result is in {result}."
            raise bad_input("changed", message)

    check_unchanged()
    if session.project.options.apply == "add":
        name, text = _with_test_added(session, plan, report, text)
        said = f"Added {name} to {path}."
        check_unchanged()
    else:
        keep_for_good(result)
        said = f"Replaced {path}. Its old text is in {result / 'original'}."
    replace_file(file, text)
    return said


def replace_file(file: Path, text: bytes) -> None:
    """All at once, keeping its mode, and any link that leads to it."""
    file = file.resolve()
    descriptor, draft = tempfile.mkstemp(prefix=f".{file.name}.", dir=file.parent)
    try:
        with os.fdopen(descriptor, "wb") as writer:
            writer.write(text)
        shutil.copymode(file, draft)
        os.replace(draft, file)
    finally:
        Path(draft).unlink(missing_ok=True)


def _with_test_added(
    session: Session, plan: RunPlan, report: Report, reduced: bytes
) -> tuple[str, bytes]:
    path, report = session.project.file, revealed(report, session.privacy.secrets)
    present, smaller = (
        parse(path, Source.original(t)) for t in (session.project.read(path), reduced)
    )
    *after, target = report.tests
    test = target.name
    problem = f"{path} no longer has {test}"
    for name, text in ways_to_add(present, smaller, test):
        version = Version({path: Source.original(text)}, (*after, TestId(path, name)))
        outcome = _outcome_of(session, plan.of(version))
        ran = TestId.parse(outcome.test).name or name  # the source may have only a template
        if is_the_reported_failure(
            report, version, outcome, partial(_outcome_of, session, plan.of(version))
        ):
            today = plan.of(version, Side.BASELINE)
            if not report.broken or not objection_to_baseline(
                outcome := _outcome_of(session, today)
            ):
                return name if ran.startswith(name) else ran, text
        problem = f"there, {outcome.summary}"
    does = "catch the bug and pass now" if report.broken else "fail the same way"
    raise not_confirmed(
        "not-added",
        f"The reduced test does not {does} beside the other tests ({problem}), so it was not "
        "added.",
        f"Save it as a file of its own: it is in {report.path}.",
        in_editor='Use "Save as new file".',
    )


def _outcome_of(session: Session, plan: RunPlan) -> Outcome:
    return session.run(plan.as_the_user_would()).outcome()
