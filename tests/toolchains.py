"""Programs that tests need and that a contributor may not have."""

import os
import shutil
from pathlib import Path

import pytest

from tests.projects import REPOSITORY


def need(name):
    """Its path, on PATH or in .tools. Without it the test is skipped, or with CI=true it fails."""
    own = os.pathsep.join(map(str, sorted(REPOSITORY.glob(".tools/*/bin"))))
    if found := shutil.which(name) or shutil.which(name, path=own):
        return Path(found)
    return _missing(name)


def need_file(path):
    """Likewise for a path from the repository's root."""
    return REPOSITORY / path if (REPOSITORY / path).exists() else _missing(path)


def _missing(name):
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return give_up(f"{name} is not installed: scripts/test installs it")
