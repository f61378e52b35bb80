"""TARGET, as the command line and the Python API spell it."""

import os
import re
from typing import Any


def aimed_at(target: str | None) -> dict[str, Any]:
    """A request's fields for `FILE::NAME`, `FILE:LINE` or `FILE`, from the current directory."""
    file, _, name = (target or "").partition("::")
    line = None
    if not name and (match := re.fullmatch(r"(.+?):(\d{1,9})(?::\d+)?:?", file)):
        file, line = match[1], int(match[2])
    return {"directory": os.getcwd(), "file": file or None, "name": name or None, "line": line}
