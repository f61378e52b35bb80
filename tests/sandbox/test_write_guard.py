"""The audit events differ between Pythons, so each one at hand is asked."""

import json
import os
import subprocess
import sys

import pytest

from paredown.runners.pytest.probes import INSIDE
from tests.toolchains import need_file

CHANGES = [
    "open(file, 'a')",
    "open(os.fsencode(file), 'r+')",
    "pathlib.Path(new).touch()",
    "os.truncate(file, 0)",
    "os.chmod(file, 0)",
    "os.utime(file)",
    "os.makedirs(new)",
    "os.remove(file)",
    "os.rename(file, 'own')",
    "os.replace('own', file)",
    "shutil.copy2('own', file)",
    "shutil.move(file, 'own')",
    "shutil.rmtree(base)",
    "tempfile.mkstemp(dir=base)",
    "sqlite3.connect(file)",
    "sqlite3.connect(pathlib.Path(new).as_uri() + '?mode=rwc', uri=True)",
]
HARMLESS = [
    "open(file).close()",
    "open(os.devnull, 'w').close()",
    "os.makedirs(base, exist_ok=True)",
    "sqlite3.connect(pathlib.Path(file).as_uri() + '?mode=ro', uri=True)",
    "os.chdir(base); sqlite3.connect(':memory:')",
]
TRY_EACH = """
import json, os, pathlib, shutil, sqlite3, sys, tempfile
base, stopped = sys.argv[1], []
file, new = os.path.join(base, "thesis"), os.path.join(base, "new one")
open("own", "w").close()
for code in sys.argv[2:]:
    try:
        exec(code)
    except PermissionError:
        stopped.append(code)
print(json.dumps(stopped))
"""


@pytest.mark.parametrize("age", ["oldest", "own", "newest"])
def test_every_way_to_change_a_file_is_stopped_and_no_other(project, age):
    python = sys.executable if age == "own" else need_file(f".tools/{age}/bin/python")
    home = project.write({"allowed": "", "../precious/thesis": "years of work"}).root
    base = project.home / "precious"
    places = dict.fromkeys(("PAREDOWN_WORKSPACE", "PAREDOWN_COPY"), str(home))
    env = {**os.environ, **places, "PYTHONPATH": str(INSIDE)}
    command = [python, "-c", TRY_EACH, base, *CHANGES, *HARMLESS]
    assert json.loads(subprocess.check_output(command, cwd=home, env=env)) == CHANGES
    assert [file.read_text() for file in base.iterdir()] == ["years of work"]
