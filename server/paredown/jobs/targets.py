"""TARGET, as the command line and the Python API spell it."""

import os
import re
from typing import Any

from paredown.jobs.requests import Minimize


def minimize_request(target: str, options: dict[str, Any]) -> Minimize:
    """`FILE::NAME`, `FILE:LINE` or `FILE`, from the current directory."""
    file, _, name = target.partition("::")
    line = None
    if not name and (match := re.fullmatch(r"(.+?):(\d{1,9})(?::\d+)?:?", file)):
        file, line = match[1], int(match[2])
    return Minimize(file=file, directory=os.getcwd(), name=name or None, line=line, options=options)
