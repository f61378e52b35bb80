import os
import shutil
import stat
import sys
from pathlib import Path
from unittest import mock

import pytest

from paredown.sandbox.copy import Copy
from paredown.sandbox.scratch import scratch_folder
from paredown.sandbox.snapshot import take_snapshot
from paredown.sandbox.workspace import Workspace


def listing(root):
    return {
        path.relative_to(root).as_posix(): (
            os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes(),
            stat.S_IMODE(path.lstat().st_mode) & stat.S_IXUSR,
        )
        for path in root.rglob("*")
    }


@pytest.fixture(params=["small", "large"])
def copy(project, request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr("paredown.sandbox.snapshot._MANY_FILES", 1)
    files = {"a.py": "a", "pkg/b.py": "b", "pkg/run.sh": "c", "node_modules/x/i.js": "d"}
    root = project.write(
        {**files, "env/pyvenv.cfg": "", ".mypy_cache/big": "", "../outside": "e"}
    ).root
    (root / "pkg/run.sh").chmod(0o755)
    (root / "empty").mkdir()
    (root / "absolute").symlink_to(root / "pkg")
    (root / "pkg/away").symlink_to("../../outside")
    (root / "loop").symlink_to("loop")
    os.mkfifo(root / "fifo")
    return Copy(take_snapshot(root), project.home / "copies/first")


def test_what_is_copied_linked_and_left_out(project, copy):
    assert {path: content for path, (content, _) in listing(copy.root).items()} == {
        "a.py": b"a",
        "pkg": False,
        "pkg/b.py": b"b",
        "pkg/run.sh": b"c",
        "pkg/away": str(project.home / "outside"),
        "empty": False,
        "absolute": "pkg",
        "loop": "loop",
        "node_modules": False,
        "node_modules/x": str(project.root / "node_modules/x"),
        "env": str(project.root / "env"),
    }
    assert os.access(copy.root / "pkg/run.sh", os.X_OK)


def swap_for_a_link(root):
    shutil.rmtree(root / "pkg")
    (root / "pkg").symlink_to(root.parent.parent / "project/pkg")


def swap_for_another(folder):
    """The old one lives on elsewhere, as it was."""
    shutil.copytree(folder.rename(folder.with_name("moved")), folder, symlinks=True)
    next(folder.rglob("b.py")).write_text("changed")


def rewrite_keeping_size_and_time(root):
    was = (root / "a.py").stat()
    (root / "a.py").write_text("z")
    os.utime(root / "a.py", ns=(was.st_atime_ns, was.st_mtime_ns))
    (root / "a.py").chmod(0o400)


@pytest.mark.parametrize(
    "damage",
    [
        lambda root: (root / "pkg/new").write_text("x"),
        lambda root: (root / "a.py").unlink() or (root / "a.py/deep").mkdir(parents=True),
        lambda root: (root / "pkg/run.sh").chmod(0o644),
        lambda root: (root / "node_modules/x").unlink(),
        rewrite_keeping_size_and_time,
        swap_for_a_link,
        lambda root: swap_for_another(root / "pkg"),
        lambda root: swap_for_another(root.parent),
        lambda root: (root / "empty").rmdir(),
        lambda root: (root / "pkg").chmod(0o500) or (root / "empty/new").mkdir(),
        shutil.rmtree,
    ],
)
def test_a_reset_undoes_whatever_a_run_did(project, copy, damage):
    clean, users = listing(copy.root), project.fingerprint()
    for _ in range(2):  # what a reset has put back is watched too
        damage(copy.root)
        copy.reset({"a.py": b"laid over"})
        assert listing(copy.root) == clean | {"a.py": (b"laid over", 0)}
        copy.reset({})
        copy.reset({})
        assert listing(copy.root) == clean
        for moved in project.home.rglob("moved"):
            shutil.rmtree(moved)
    assert project.fingerprint() == users


def test_each_write_gets_a_later_second_and_never_goes_through_a_link(project, copy):
    seconds = []
    for text in (b"1", b"2"):
        copy.reset({"a.py": text, "pkg/away": text, "node_modules/x/i.js": text, "pkg/b.py": None})
        seconds.append(int((copy.root / "a.py").stat().st_mtime))
    assert seconds[0] < seconds[1]
    assert not (copy.root / "pkg/b.py").exists()
    assert (project.home / "outside").read_text() == "e"
    assert (project.root / "node_modules/x/i.js").read_text() == "d"


def test_a_folder_goes_and_comes_back_with_its_files(copy):
    clean = listing(copy.root)
    copy.reset(dict.fromkeys(["pkg/b.py", "pkg/run.sh", "pkg/away"]))
    assert not (copy.root / "pkg").exists()
    copy.reset({})
    assert listing(copy.root) == clean


def test_a_folder_that_an_overlay_brought_goes_with_it(copy):
    clean = listing(copy.root)
    copy.reset({"new/deep/a": b"", "new/b": b"", "empty/c": b""})
    copy.reset({"new/b": b""})
    assert listing(copy.root).keys() - clean.keys() == {"new", "new/b"}
    copy.reset({})
    assert listing(copy.root) == clean


def test_a_later_copy_is_of_the_project_as_it_was(project):
    snapshot = take_snapshot(project.write({"a.py": "before", "b.py": "deleted"}).root)
    first = Copy(snapshot, project.home / "first")
    (project.write({"a.py": "typed since"}).root / "b.py").unlink()
    assert listing(Copy(snapshot, project.home / "second", first).root) == listing(first.root)


def test_copies_of_a_large_project_share_only_the_files_that_no_run_writes(project, monkeypatch):
    monkeypatch.setattr("paredown.sandbox.snapshot._MANY_FILES", 1)
    snapshot = take_snapshot(project.write({"read": "a", "written": "b", "late": "c"}).root)
    first = Copy(snapshot, project.home / "first")
    (first.root / "written").write_text("changed")
    first.reset({})
    second = Copy(snapshot, project.home / "second", first)
    assert (second.root / "read").samefile(first.root / "read")
    assert not (second.root / "read").samefile(project.root / "read")
    assert not (second.root / "written").samefile(first.root / "written")

    (second.root / "late").write_text("changed")
    for copy in (second, first):
        copy.reset({})
        assert listing(copy.root) == listing(project.root)


@pytest.fixture
def large(project, monkeypatch):
    monkeypatch.setattr("paredown.sandbox.snapshot._MANY_FILES", 1)
    snapshot = take_snapshot(project.write({f"{n}/deep/file": "text" for n in range(9)}).root)
    first = Copy(snapshot, project.home / "first")
    (second := Copy(snapshot, project.home / "second", first)).reset({})
    return first, second


@pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")
def test_a_reset_of_a_large_copy_lists_only_the_folders_that_changed(project, large):
    first, second = large
    (first.root / "3/deep/file").write_text("through the link")
    with mock.patch("os.scandir", wraps=os.scandir) as scandir:
        second.reset({})
    assert scandir.call_args_list == [mock.call(f"{second.root}/3/deep")]
    assert listing(second.root) == listing(project.root)


@pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")
@pytest.mark.parametrize("is_undone_in_the_first", [False, True])
def test_a_new_large_copy_lists_only_the_folders_that_changed_in_the_first(
    project, large, is_undone_in_the_first
):
    first, _ = large
    (first.root / "3/deep/file").write_text("before it was linked to")
    third = Copy(first._snapshot, project.home / "third", first)
    if is_undone_in_the_first:
        first.reset({})
    with mock.patch("os.scandir", wraps=os.scandir) as scandir:
        third.reset({})
    assert scandir.call_args_list == [mock.call(f"{third.root}/3/deep")]
    assert listing(third.root) == listing(project.root)


@pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")
def test_a_change_is_undone_though_linux_had_no_room_to_tell_of_it(project, large):
    first, _ = large
    for n in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 1):
        os.utime(first.root / f"{n % 2}/deep/file")
    (first.root / "8/deep/file").unlink()
    first.reset({})
    assert listing(first.root) == listing(project.root)


def test_only_the_ends_of_a_flood_are_read(project, monkeypatch):
    workspace = Workspace(take_snapshot(project.root), project.temp / "0", None)
    workspace.log.write_bytes(b"start" + b"." * 2**22 + b"end")
    assert len(workspace.outputs()["log"]) == 2**22 + 8
    monkeypatch.setattr("paredown.sandbox.workspace.OUTPUT_LIMIT", 2**22)
    assert workspace.outputs() == {"log": "start" + "." * (2**21 - 8) + "end"}
    assert workspace.printed().decode() == workspace.outputs()["log"]


def test_a_temporary_folder_inside_the_project_is_not_copied_into_itself(project, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(project.write({"a": "a"}).root))
    with scratch_folder() as scratch:
        assert scratch.parent == project.root
        assert list(take_snapshot(project.root).files) == ["a"]
