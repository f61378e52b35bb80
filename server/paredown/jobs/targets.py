"""TARGET, as the command line and the Python API spell it."""

import os
import re
from pathlib import Path
from typing import Any

from paredown.core.test_id import TestId


def aimed_at(target: str | None, directory: str = ".") -> dict[str, Any]:
    """A request's fields for `FILE::NAME`, `FILE:LINE` or `FILE`, from that directory.

    FILE may be a Bazel label.
    """
    test = TestId.parse(target or "")
    file, name = test.file, test.name
    line, directory = None, os.path.abspath(directory)
    if not name and (match := re.fullmatch(r"(.+?):(\d{1,9})(?::\d+)?:?", file)):
        file, line = match[1], int(match[2])
    if file.startswith(("//", "@//", ":")) and not Path(directory, file).exists():
        from paredown.adapters.bazel.targets import file_of

        found = file_of(file, Path(directory))
        file = os.path.relpath(found, directory) if found else file
    return {"directory": directory, "file": file or None, "name": name or None, "line": line}
