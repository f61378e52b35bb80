"""Each mechanism, with real processes and no job around it."""

import ast
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from paredown.sandbox import seatbelt
from paredown.sandbox.attempts import UNNAMED, refused_paths
from paredown.sandbox.confinement import ProcessStart
from paredown.sandbox.policy import Policy, Rules
from paredown.sandbox.snapshot import take_snapshot
from paredown.sandbox.undo import UndoLog
from paredown.sandbox.workspace import Workspace

CHANGES = {
    "open(file, 'a')": "write to {file}",
    "open(file, 'r+')": "write to {file}",
    "open('link', 'w')": "write to {file}",
    "open('dangling', 'w')": "create {new}",
    "os.open(file, os.O_RDONLY | os.O_TRUNC)": "write to {file}",
    "os.open('new', os.O_CREAT, dir_fd=os.open(base, os.O_RDONLY))": "create {new}",
    "os.truncate(file, 0)": "write to {file}",
    "os.chmod(file, 0)": "change the attributes of {file}",
    "os.fchmod(os.open(file, os.O_RDONLY), 0)": "change the attributes of {file}",
    "os.utime(file, (0, 0))": "change the attributes of {file}",
    "os.setxattr(file, 'user.a', b'b')": "change the attributes of {file}",
    "os.mkdir(new)": "create {new}",
    "os.mkfifo(new)": "create {new}",
    "os.symlink(file, new)": "create {new}",
    "socket.socket(socket.AF_UNIX).bind('up/new')": "create {new}",
    "os.chdir(base); os.remove('../precious/thesis')": "delete {file}",
    "os.rename(file, 'own')": "delete {file}",
    "os.replace('own', file)": "replace {file}",
    "shutil.rmtree(base)": "delete {file}",
    "subprocess.run(['sh', '-c', 'echo >' + file], check=True)": "write to {file}",
}
HARMLESS = [
    "open(file).close()",
    "open(os.devnull, 'w').close()",
    "os.close(os.openpty()[0])",
    "os.makedirs(base, exist_ok=True)",
    "assert os.access(file, os.W_OK)",
    "os.utime('link', follow_symlinks=False); os.remove('link')",
    "os.mkdir('a'); os.rename('own', 'a/own'); os.chmod('a/own', 0o400); shutil.rmtree('a')",
    "tempfile.TemporaryFile().close()",
]
TRY_EACH = """
import os, shutil, socket, subprocess, sys, tempfile
base, stopped, here = sys.argv[1], [], os.getcwd()
file, new = base + "/thesis", base + "/new"
open("own", "w").close()
os.symlink(file, "link"), os.symlink(new, "dangling"), os.symlink(base, "up")
for code in sys.argv[2:]:
    try:
        exec(code)
    except (OSError, subprocess.SubprocessError):
        stopped.append(code)
    os.chdir(here)
print(stopped)
"""


@pytest.fixture
def guard(project, mechanism):
    from paredown.sandbox.bubblewrap import Bubblewrap
    from paredown.sandbox.landlock import Landlock

    kind = Bubblewrap if mechanism == "bubblewrap" else Landlock
    guard = kind(Policy(project.root, project.temp, []), project.temp)
    assert (guard.self_test(), guard.is_monitored) == (None, True)
    return guard


def run(project, guard, *command):
    """What it printed last, and what it was refused."""
    workspace = Workspace(take_snapshot(project.root), project.temp / "0", None)
    start = ProcessStart([*map(str, command)], workspace.root, workspace.environment(os.environ))
    with guard.watching(workspace) as refused:
        guard.start(workspace, start).wait()
    guard.release(workspace)
    return workspace.log_tail().splitlines()[-1], list(map(str, refused))


def test_a_backup_that_failed_halfway_does_not_spoil_the_next(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    os.mkfifo(folder / "pipe")
    (file := tmp_path / "file").write_text("old")
    log = UndoLog(tmp_path / "log")
    with pytest.raises(OSError, match="pipe"):
        log.save(str(folder))
    log.save(str(file))
    file.write_text("new")
    log.roll_back()
    assert file.read_text() == "old"


def test_every_way_to_change_a_file_is_refused_and_seen_and_no_other(project, guard):
    base = project.write({"../precious/thesis": "years of work"}).home / "precious"
    before = (base / "thesis").stat()
    stopped, refused = run(
        project, guard, sys.executable, "-c", TRY_EACH, base, *CHANGES, *HARMLESS
    )
    assert ast.literal_eval(stopped) == list(CHANGES)
    names = {"file": base / "thesis", "new": base / "new"}
    assert refused == [words.format(**names) for words in CHANGES.values()]
    assert [file.read_text() for file in base.iterdir()] == ["years of work"]
    assert (base / "thesis").stat().st_ctime_ns == before.st_ctime_ns


def test_the_mechanism_holds_by_itself(project, guard):
    base = project.write({"../precious/thesis": "years of work"}).home / "precious"
    guard.is_monitored = False
    contents = [code for code, words in CHANGES.items() if "attributes" not in words]
    stopped, _ = run(project, guard, sys.executable, "-c", TRY_EACH, base, *contents)
    assert ast.literal_eval(stopped) == contents
    assert [file.read_text() for file in base.iterdir()] == ["years of work"]


def test_a_run_cannot_end_a_process_of_the_user(project, guard):
    from paredown.sandbox.landlock import _version

    if _version() < 6:
        pytest.skip("Landlock confines signals from Linux 6.12")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        said, _ = run(project, guard, "sh", "-c", f"kill -9 {bystander.pid}; echo $?")
    assert (said, bystander.returncode) == ("1", 0)


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("OSError: [Errno 30] Read-only file system: '/a/my b'", "/a/my b"),
        ("Error: EROFS: read-only file system, open '/a/b'", "/a/b"),
        ("main_test.go:9: open /a/b: read-only file system", "/a/b"),
        ("java.io.FileNotFoundException: /a/b (Read-only file system)", "/a/b"),
        ("rm: cannot remove '/a/b': Read-only file system", "/a/b"),
        ('Os { code: 30, message: "Read-only file system" }', UNNAMED),
        ("sh: 1: cannot create a/b: Read-only file system", UNNAMED),
    ],
)
def test_without_a_monitor_a_refusal_is_read_from_the_output(line, path):
    assert list(refused_paths(f"at /other/x.py\n{line}\n", "Read-only file system")) == [path]


def test_seatbelt_is_given_paths_as_parameters():
    rules = Rules(frozenset({'/a") (subpath "/'}), offline=True)
    _, _, profile, *rest = seatbelt.wrapper(SimpleNamespace(own=frozenset({"/own"}), rules=rules))
    assert rest == ['-DP0=/a") (subpath "/', "-DP1=/own", "--"]
    assert profile.splitlines()[-3:] == [
        '(allow file-write* (subpath (param "P0")) (subpath (param "P1")))',
        "(deny network-outbound)",
        '(allow network-outbound (subpath (param "P0")) (subpath (param "P1")))',
    ]
