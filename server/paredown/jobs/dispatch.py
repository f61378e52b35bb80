"""Which code answers which request. Only that code is imported, since start-up time counts."""

import importlib
from pathlib import Path
from typing import Any

from paredown.jobs.control import Control
from paredown.jobs.events import Checked, Ending, Finished
from paredown.jobs.job import JobKind
from paredown.jobs.pipeline import reduce
from paredown.jobs.progress import Emit
from paredown.jobs.requests import (
    AddTest,
    Check,
    Examine,
    ExportProject,
    FindChange,
    Minimize,
    ReduceFiles,
    Replay,
    Request,
    Resumable,
    Resume,
    RunTests,
    Triage,
)
from paredown.jobs.storing.manifest import ResumeManifest
from paredown.jobs.storing.ownership import check_consent
from paredown.results.folder import ResultFolder

_KINDS = {
    Minimize: "paredown.jobs.minimizing.stages",
    ReduceFiles: "paredown.jobs.files.stages",
    FindChange: "paredown.jobs.change.stages",
    ExportProject: "paredown.jobs.export.stages",
}


def answer(request: Request, emit: Emit, control: Control) -> Ending:
    match request:
        case RunTests():
            from paredown.jobs.testing import run_tests

            return run_tests(request, control)
        case AddTest():
            from paredown.jobs.applying import add_test

            return add_test(request, control)
        case Examine():
            from paredown.jobs.doctor import examine

            return examine(request, emit, control)
        case Check():
            from paredown.results.checking import problems_of

            problems = problems_of(ResultFolder(Path(request.directory, request.result)))
            return Checked(not problems, problems)
        case Replay():
            from paredown.jobs.replaying import replay

            return replay(request, emit, control)
        case Resume():
            manifest = ResumeManifest.read(
                folder := Path(request.directory, request.result).resolve()
            )
            check_consent(request, folder, manifest, emit)
            again = manifest.request_for(request, folder)
            return _make(again, emit, control, manifest)
        case _:
            return _make(request, emit, control, None)


def _make(
    request: Resumable, emit: Emit, control: Control, resumed: ResumeManifest | None
) -> Finished:
    if isinstance(request, Triage):
        from paredown.jobs.triage.job import triage

        return triage(request, emit, control, resumed)
    kind: JobKind[Any, Any] = importlib.import_module(_KINDS[type(request)]).KIND
    return reduce(kind, request, emit, control, resumed)
