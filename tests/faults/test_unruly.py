"""Tests that misbehave, and users who edit while a job runs."""

import os
import shutil
import subprocess
import sys

import psutil
import pytest

from paredown.core.errors import ParedownError
from paredown.sandbox import processes, scratch, snapshot
from tests.faults.subjects import CHECK, IN_FULL, KINDS, Subject
from tests.projects import eventually

DEEP = "/".join("d" * 1100)
AFTERWARDS = {
    "forks": "sleep 600 & (setsid sleep 600 &); (env -i TMPDIR=$TMPDIR setsid sleep 600 &)",
    "deletes its own folder": 'rm -rf "$PWD" "$TMPDIR"',
    "deletes the folder above its own": 'rm -rf "$(dirname "$PWD")"',
    "links its temporary folder to the project": 'rmdir "$TMPDIR"; ln -s "$REAL" "$TMPDIR"',
    "locks its folders": 'mkdir -p a/b; chmod 0 a/b a "$TMPDIR" .',
    "makes folders 1,100 deep": f'[ -e "$ONCE" ] || mkdir -p "$ONCE" {DEEP}',
}
WITHOUT_YUZU = {
    "hangs": "trap '' TERM INT; sleep 600",
    "floods its output": "yes",
}


@pytest.mark.parametrize("habit", AFTERWARDS)
@pytest.mark.parametrize("kind", ["file", "change"] if IN_FULL else ["change"])
def test_a_test_that_leaves_a_mess(tmp_path, unbroken, record_property, kind, habit):
    check = f"(\n{CHECK}\n)\nstatus=$?\n{AFTERWARDS[habit]}\nexit $status\n"
    subject = Subject(tmp_path, kind, check)
    subject.env |= {"REAL": str(subject.root), "ONCE": str(subject.lasting("once"))}
    assert subject.finish() == unbroken(kind)
    record_property(f"A test that {habit}", "valid")


@pytest.mark.parametrize("habit", WITHOUT_YUZU)
def test_a_candidate_that_runs_away(tmp_path, record_property, habit):
    check = f"grep -q yuzu fruit.txt && {{ echo error: sour; exit 1; }}\n{WITHOUT_YUZU[habit]}\n"
    check = f"grep -q . fruit.txt || exit 0\n{check}"
    options = ("--timeout", "3" if habit == "hangs" else "200", "--max-candidates", "3")
    subject = Subject(tmp_path, "file", check, options)
    *_, files = subject.finish()
    limit = "time: still running" if habit == "hangs" else "output: more than"
    assert limit in (subject.out / "journal.jsonl").read_text()
    assert b"yuzu" in files["fruit.txt"]
    record_property(f"A test that {habit}", "valid")


def test_a_run_that_eats_memory_is_ended_with_its_children(tmp_path, monkeypatch):
    limits = processes.Limits(timeout=None)
    monkeypatch.setattr(processes, "memory_limit", lambda: 64 * 2**20)
    eater = "import time; food = b'x' * 2**27; time.sleep(600)"
    command = ["sh", "-c", '"$0" -c "$1" & echo $!; wait', sys.executable, eater]
    process = processes.start(command, tmp_path, os.environ, tmp_path / "log")
    watch = processes.Watch(limits, tmp_path, process.pid)
    assert watch.until(lambda: processes.wait_briefly(process)).exceeded.startswith("memory")
    child = int((tmp_path / "log").read_text())
    eventually(lambda: not psutil.pid_exists(child) or _is_a_zombie(child))


def _is_a_zombie(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(sys.platform != "linux", reason="only there does a job adopt orphans")
def test_orphans_do_not_pile_up_as_zombies(tmp_path):
    job = '$(cut -d " " -f 1 "$PAREDOWN_WORKSPACE/../paredown-owner")'
    count = f'cat /proc/{job}/task/*/children | wc -w >> "$COUNTS"'
    subject = Subject(tmp_path, "file", f"{count}\nsleep 600 &\nsleep 600 &\n{CHECK}")
    subject.env["COUNTS"] = str(file := subject.lasting("counts"))
    subject.finish()
    counts = list(map(int, file.read_text().split()))
    assert max(counts) < len(counts)  # each run would add two


@pytest.mark.parametrize("edit", ["rewritten", "deleted"])
@pytest.mark.parametrize("kind", KINDS[1:] if IN_FULL else KINDS[2:])
def test_files_that_change_underneath(tmp_path, unbroken, record_property, kind, edit):
    hold = f"""
        if [ -s "$OUT/journal.jsonl" ] && mkdir "$HELD" 2>/dev/null; then
            while [ ! -e "$HELD/on" ]; do sleep 0.05; done
        fi{CHECK}"""
    subject = Subject(tmp_path, kind, hold)
    held = subject.lasting("held")
    subject.env |= {"OUT": str(subject.out), "HELD": str(held)}
    client = subject.go_on()
    eventually(held.exists)
    shutil.rmtree(subject.root / "docs")
    for name in ("fruit.txt", "check.sh", "notes.txt"):
        file = subject.root / name
        file.write_text("exit 0\n") if edit == "rewritten" else file.unlink()
    subject.before = subject.state()
    (held / "on").touch()
    *found, files = subject.finish(client)
    *wanted, wanted_files = unbroken(kind)
    assert (found, files["fruit.txt"]) == (wanted, wanted_files["fruit.txt"])
    assert "change in its sources" in subject.run("resume", subject.out).log
    record_property("Files change underneath", "valid")


def test_only_folders_of_dead_jobs_are_swept(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with subprocess.Popen(["true"]) as dead:
        pass
    unmarked, yours = (
        tmp_path / f"paredown-{dead.pid}-{name}" for name in ("12345678", "checkout")
    )
    unmarked.mkdir()
    (yours / "src").mkdir(parents=True)
    with scratch.scratch_folder() as live:
        (live / "paredown-owner").write_text(f"{dead.pid} 1")  # as from another container
        scratch.sweep()
        assert set(tmp_path.iterdir()) == {live, yours}


def test_a_project_with_too_many_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "_MOST_FILES", 5)
    for name in "abcdefgh":
        (tmp_path / name).mkdir()
    with pytest.raises(ParedownError, match="more than 5 files and folders"):
        snapshot.take_snapshot(tmp_path)
