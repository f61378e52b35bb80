"""paredown. Only the names in `__all__` are public."""

import os
from typing import TYPE_CHECKING, Any

from paredown.errors import ParedownError

if TYPE_CHECKING:
    from paredown.results.report import Report

__all__ = ["ParedownError", "minimize_test"]
__version__ = "0.1.0"


def minimize_test(target: str | os.PathLike[str], **options: Any) -> "Report":
    """Do what `paredown test TARGET` does. Options have its names, with `_` for `-`.

    The report has the fields of report.json; its `path` is the result folder.
    Raises ParedownError where the command would print an error.
    """
    from paredown.jobs.client import Job  # here, so that importing paredown stays quick
    from paredown.jobs.events import Failed, Finished
    from paredown.jobs.targets import minimize_request

    plain = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in options.items()}
    *_, ending = Job(minimize_request(os.fspath(target), plain)).events()
    if isinstance(ending, Failed):
        raise ParedownError(ending.code, ending.message, ending.exit_status)
    assert isinstance(ending, Finished)
    return ending.report
