import os
import subprocess

import pytest

from paredown.sandbox.git import Repository
from paredown.sandbox.snapshot import take_snapshot
from paredown.sandbox.workspace import Workspace


@pytest.mark.parametrize("form", ["--object-format=sha256", "--ref-format=reftable", "--quiet"])
def test_git_works_in_a_copy_and_writes_only_there(project, form):
    if subprocess.run(["git", "init", "-q", "-b", "main", form], cwd=project.root).returncode:
        pytest.skip(f"this git has no {form}")
    project.commit({"a": "a"}).git("update-index", "--split-index")
    before = project.fingerprint()
    workspace = Workspace(take_snapshot(project.root), project.temp / "0", None)
    workspace.reset({**Repository.around(project.root).private_metadata(), "a": b"changed"})
    in_a_hook = {"GIT_DIR": ".git", "GIT_OBJECT_DIRECTORY": ".git/objects"}
    env = {name: str(project.root / path) for name, path in in_a_hook.items()}
    place = {"cwd": workspace.root, "env": workspace.environment({**os.environ, **env})}
    subprocess.run(["git", "add", "a"], check=True, **place)
    status = subprocess.check_output(["git", "status", "--porcelain", "--branch"], **place)
    assert (status, project.fingerprint()) == (b"## main\nM  a\n", before)
