import hashlib
import os
import shutil
import subprocess

import pytest

from paredown.sandbox.git import Repository, Unavailable
from paredown.sandbox.snapshot import take_snapshot
from paredown.sandbox.workspace import Workspace
from tests.projects import Project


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


def exported(project, name, *paths):
    repository, folder = Repository.around(project.root), project.home / "exported"
    (commit,) = repository.commits([name])
    repository.export(commit, paths or repository.paths_changed_since(commit), folder)
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def partial_clone(project, kind="blob:none", *options):
    project.git("config", "uploadpack.allowFilter", "true")
    clone = Project(project.home, "clone")
    clone.git("clone", "--quiet", f"--filter={kind}", *options, project.root.as_uri(), ".")
    return clone


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
@pytest.mark.parametrize("is_old", [False, True], ids=["new git", "old git"])
def test_a_partial_clone_is_not_fetched_into(project, monkeypatch, kind, is_old):
    clone = partial_clone(project.commit({"a": "1"}).commit({"a": "2"}), kind)
    clone.git("config", "protocol.file.allow", "always")
    if is_old:
        git = project.temp / "git"
        git.write_text(f'#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nexec "{shutil.which("git")}" "$@"\n')
        git.chmod(0o755)
        monkeypatch.setenv("PATH", str(project.temp), prepend=os.pathsep)
    before = clone.fingerprint()
    with pytest.raises(Unavailable, match="this clone lacks some of its files"):
        exported(clone, "HEAD~1")
    assert clone.fingerprint() == before


def test_only_the_files_that_are_needed_have_to_be_in_the_clone(project):
    clone = partial_clone(project.commit({"a": "1", "b": "old"}).commit({"b": "new"}))
    assert exported(clone, "HEAD~1", "a", "never there") == {"a": b"1"}


def test_a_gitignore_that_was_not_fetched_does_not_undo_the_others(project):
    project.commit({".gitignore": "*.key", "far/.gitignore": "*.o"})
    clone = partial_clone(project, "blob:none", "--sparse").write({"far/a": "", "my.key": ""})
    assert Repository.around(clone.root).ignored(["far/a", "my.key"]) == {"my.key"}


def test_a_commit_that_was_not_fetched_is_passed_over_or_named(project):
    check = ("--", "sh", "-c", "! grep -s boom a")  # it would pass if `a` were taken for absent
    project.commit({"a": "fine\n"}).commit({"a": "boom 1\n"}).commit({"a": "boom 2\n"})
    clone = partial_clone(project)
    before, commit = clone.fingerprint(), clone.git("rev-parse", "HEAD~1")
    refusal = (
        "paredown: The baseline HEAD~1 cannot be tried: this clone lacks some of its files, and "
        f"paredown never fetches. Check it out with `git worktree add --detach DIR {commit[:12]}`, "
        "and pass --baseline DIR."
    )
    for options in ((), ("--baseline", "HEAD~1")):
        run = clone.run("change", *options, *check)
        assert (run.status, run.log.splitlines()[-1]) == (2, refusal)
    assert clone.fingerprint() == before

    clone.git("show", "HEAD~2:a")
    run = clone.run("change", "--out", out := project.home / "out", *check, out=out)
    assert run.report["baseline"] == clone.git("rev-parse", "HEAD~2")


def test_no_hook_and_no_filter_is_run(project):
    project.commit({".gitattributes": "*.txt filter=mine\n", "a.txt": "1", "b.txt": "1", "c": "1"})
    program, ran = project.root / ".git/hooks/post-index-change", project.home / "ran"
    program.write_text(f'#!/bin/sh\ntouch "{ran}"\ncat\n')
    program.chmod(0o755)
    for key in ("clean", "smudge"):
        project.git("config", f"filter.mine.{key}", str(program))
    project.git("config", "filter.mine.required", "true")
    os.utime(project.root / ".git/index", (1, 1))  # now git compares every file's content
    assert exported(project.write({"c": "2"}), "HEAD") == {"c": b"1"}
    with pytest.raises(Unavailable, match=r"its a\.txt needs the git filter `mine`"):
        exported(project.write({"a.txt": "2"}), "HEAD")
    assert not ran.exists()


def test_a_file_of_git_lfs_comes_from_its_local_store(project):
    oid = hashlib.sha256(b"old").hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 3\n"
    project.commit({"a.bin": pointer}).write({".git/info/attributes": "*.bin filter=lfs\n"})
    project.git("config", "filter.lfs.process", "git-lfs filter-process")
    with pytest.raises(Unavailable, match=r"Git LFS has not fetched its a\.bin"):
        exported(project.write({"a.bin": "new"}), "HEAD")
    project.write({f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}": "old"})
    assert exported(project, "HEAD") == {"a.bin": b"old"}
