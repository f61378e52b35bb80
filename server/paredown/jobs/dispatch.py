"""Which code answers which request. Only that code is imported, since start-up time counts."""

from pathlib import Path
from typing import Any

from paredown.jobs.control import Control
from paredown.jobs.driver import drive
from paredown.jobs.events import Checked, Ending
from paredown.jobs.narrator import Emit
from paredown.jobs.ownership import check_consent
from paredown.jobs.premises import Premises
from paredown.jobs.reduction import Reduction
from paredown.jobs.requests import (
    AddTest,
    Check,
    Examine,
    ExportProject,
    FindChange,
    Minimize,
    ReduceFiles,
    Reducing,
    Replay,
    Request,
    Resume,
    RunTests,
)
from paredown.results.folder import ResultFolder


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
            premises = Premises.read(folder := Path(request.directory, request.result).resolve())
            check_consent(request, folder, premises, emit)
            again = premises.request_for(request, folder)
            return drive(_reduction_for(again), again, emit, control, premises)
        case _:
            return drive(_reduction_for(request), request, emit, control)


def _reduction_for(request: Reducing) -> type[Reduction[Any]]:
    match request:
        case Minimize():
            from paredown.jobs.minimizing.reduction import TestReduction

            return TestReduction
        case ReduceFiles():
            from paredown.jobs.files.reduction import FileReduction

            return FileReduction
        case FindChange():
            from paredown.jobs.change.reduction import ChangeReduction

            return ChangeReduction
        case ExportProject():
            from paredown.jobs.export.reduction import ProjectReduction

            return ProjectReduction
