"""Which code answers which request. Only that code is imported, since start-up time counts."""

from typing import Any

from paredown.jobs.control import Control
from paredown.jobs.driver import drive
from paredown.jobs.events import Ending
from paredown.jobs.narrator import Emit
from paredown.jobs.reduction import Reduction
from paredown.jobs.requests import (
    AddTest,
    FindChange,
    Minimize,
    ReduceFiles,
    Reducing,
    Request,
    RunTests,
)


def answer(request: Request, emit: Emit, control: Control) -> Ending:
    match request:
        case RunTests():
            from paredown.jobs.testing import run_tests

            return run_tests(request, control)
        case AddTest():
            from paredown.jobs.applying import add_test

            return add_test(request, control)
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
    raise NotImplementedError(request)
