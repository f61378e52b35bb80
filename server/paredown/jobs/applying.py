"""Puts a result back into its project. Only the test's own file is ever written."""

import hashlib
import os
import shutil
import tempfile
from functools import partial
from pathlib import Path

from paredown.errors import bad_input, not_confirmed
from paredown.gate.outcome import Outcome
from paredown.jobs.bench import Bench, open_bench
from paredown.jobs.control import Control
from paredown.jobs.events import Added
from paredown.jobs.project import Project
from paredown.jobs.recognition import is_the_reported_failure
from paredown.jobs.reporting import revealed
from paredown.jobs.requests import AddTest
from paredown.results.folder import ResultFolder
from paredown.results.report import Report
from paredown.results.state import keep_for_good
from paredown.syntax.encoding import decode
from paredown.syntax.languages import parse
from paredown.syntax.version import Source, Version


def add_test(request: AddTest, control: Control) -> Added:
    project = Project.of(request)
    report, files = ResultFolder(Path(request.result)).read()
    with open_bench(project) as bench:
        bench.runner.limits.give_up = control.stop.is_set
        name, text = _with_test_added(bench, report, files[report.files[0].path])
    return Added(name, decode(text))


def apply_result(bench: Bench, result: Path) -> str:
    """Write it, and say what was done."""
    report, files = ResultFolder(result).read()
    path, text = report.files[0].path, files[report.files[0].path]
    file = bench.project.root / path

    def check_unchanged() -> None:
        now = hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else None
        if now != report.files[0].sha256_before:
            message = f"{path} changed meanwhile, so it was left alone. The result is in {result}."
            raise bad_input("changed", message)

    check_unchanged()
    if bench.project.options.apply == "add":
        name, text = _with_test_added(bench, report, text)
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


def _with_test_added(bench: Bench, report: Report, reduced: bytes) -> tuple[str, bytes]:
    path, report = bench.project.file, revealed(report, bench.privacy.secrets)
    present, smaller = (
        parse(path, Source.original(t)) for t in (bench.project.read(path), reduced)
    )
    test = report.reduced_test.partition("::")[2]
    problem = f"{path} no longer has {test}"
    for name, text in present.language.semantics.ways_to_add(present, smaller, test):
        version = Version({path: Source.original(text)}, (*report.after, f"{path}::{name}"))
        outcome = _outcome_of(bench, version)
        if is_the_reported_failure(report, version, outcome, partial(_outcome_of, bench, version)):
            return name, text
        problem = f"there, {outcome.summary}"
    raise not_confirmed(
        "not-added",
        f"The reduced test does not fail the same way beside the other tests ({problem}), so it "
        f"was not added. Save it as a file of its own: it is in {report.path}.",
    )


def _outcome_of(bench: Bench, version: Version) -> Outcome:
    return bench.run_as_the_user_would(version).outcome()
