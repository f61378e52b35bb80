"""Finds the programs that scripts/setup-editors installs, and waits for things to happen."""

import os
import shutil
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SERVER = Path(sys.executable).with_name("paredown")
PATIENCE = 120
"""Seconds. Only a failing test waits this long."""


def program(*names):
    """Skips the test if there is none, or fails it in CI."""
    folders = [*map(str, ROOT.glob(".tools/*/bin")), os.environ["PATH"]]
    if names[0] == "npm":  # not the one that comes with code-server
        folders.reverse()
    for name in names:
        if found := shutil.which(name, path=os.pathsep.join(folders)):
            return Path(found)
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return give_up(f"{names[0]} is not installed: run scripts/setup-editors")


def until(observe, wanted=bool, *, meanwhile=None, patience=PATIENCE):
    """Return the first observation that is wanted."""
    deadline = time.monotonic() + patience
    while not wanted(seen := observe()):
        assert time.monotonic() < deadline, f"Gave up waiting. Last seen: {seen!r}"
        if meanwhile:
            meanwhile()
        time.sleep(0.05)
    return seen
