"""Each example's commands are run as its README has them, and print what it says."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.projects import REPOSITORY
from tests.toolchains import need


@pytest.mark.parametrize("name", ["rows", "change", "nearest", "orders", "script"])
def test_the_readme_is_true(project, name):
    if name == "script":
        need("Rscript")
    shutil.copytree(REPOSITORY / "docs/examples" / name, project.root, dirs_exist_ok=True)
    readme = (project.root / "README.md").read_text()
    commands, shown = re.findall(r"```\w+\n(.*?)```", readme, re.DOTALL)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    run = subprocess.run(
        ["sh", "-ec", commands],
        cwd=project.root,
        env=project.env | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    assert shown in run.stdout + run.stderr
