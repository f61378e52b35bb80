"""With default options, a job changes nothing of the user's, and nor does its result."""

import json
import os
import pty
import sqlite3
import subprocess
import uuid
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.projects import PAREDOWN, eventually, text
from tests.systems import system_without
from tests.toolchains import need

FAILS = "echo broken >&2; exit 3\n"


def reduce_script(project, script, *options):
    return project.write({"job.sh": script}).run("file", "job.sh", "--verbose", *options)


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


def test_doctor_names_the_mechanism(project, mechanism):
    found = json.loads(project.run("doctor", "--json", "--", "false").output)
    assert (found["write_guard"], found["network"]) == (mechanism, False)


def test_a_script_does_not_reach_an_rm_that_the_original_never_did(project, home, mechanism):
    run = reduce_script(project, 'set -e\ncp ~/notes nowhere/notes\nrm ~/notes\necho "done"\n')
    assert (run.output, contents(home)) == (b"cp ~/notes nowhere/notes\n", {"notes": "ten years"})


def test_a_line_stays_that_keeps_a_run_from_a_real_file(project, home, mechanism):
    """Whatever its name, and though the program swallows the error."""
    store = """
        const fs = require("fs");
        exports.place = { name: require("os").homedir() + "/notes" };
        exports.save = (items) => {
          try { fs.writeFileSync(exports.place.name, "x"); } catch {}
          return items.length;
        };
    """
    test = """
        const { test } = require("node:test");
        const assert = require("node:assert");
        const store = require("./store.js");

        test("counts", () => {
          store.place.name = "draft";
          assert.strictEqual(store.save([]), 0);
        });
    """
    need("node")
    project.commit({"package.json": "{}", "store.js": store, "store.test.js": test})
    project.write({"store.js": store.replace("length", "length + 1")})
    run = project.minimize("store.test.js")
    assert (run.text, contents(home)) == (text(test), {"notes": "ten years"})
    reason = f"it was killed: it would write to {home / 'notes'}, outside its copy"
    assert {"path": "store.test.js", "line": 6, "end_line": 6, "without": reason} in (
        run.report["needed"]
    )


def test_old_code_that_was_refused_a_write_is_no_baseline(project, home, mechanism):
    old = """
        import contextlib, pathlib

        def save(folder):
            with contextlib.suppress(OSError):
                (pathlib.Path.home() / "notes").write_text("")
            return 1
    """
    test = "import app\n\n\ndef test_it():\n    assert app.save('here') == 1\n"
    project.commit({"app.py": old}).write({"app.py": "save = len\n", "test_it.py": test})
    run = project.minimize("test_it.py")
    assert (run.report["evidence"], contents(home)) == ("failure", {"notes": "ten years"})


def test_what_the_original_creates_is_made_anew_for_each_run(project, home, mechanism):
    fixed = [Path(folder, f"paredown-test-{uuid.uuid4()}") for folder in ("/tmp", "/dev/shm")]
    making = f"mkdir {fixed[0]} {fixed[1]} ~/.app $(mktemp -up ~) && date >~/.app/log"
    run = reduce_script(project, f"echo start\n{making} && {{ {FAILS}}}\n", "--jobs", "2")
    assert (run.status, b"start" in run.output) == (0, False), run.log
    assert ([path for path in fixed if path.exists()], os.listdir(home)) == ([], ["notes"])


def test_a_file_that_an_earlier_run_left_in_a_cache_is_put_back(project, home, mechanism):
    project.write({"../user/.cache/app/last": "old", "../user/.cache/app/model": "dear"})
    project.write({"input": "a\nboom\nc\n"})
    check = "cp input ~/.cache/app/last && ! grep boom ~/.cache/app/last"
    run = project.run("file", "input", "--", "sh", "-c", check)
    assert run.output.strip() == b"boom", run.log
    assert contents(home / ".cache") == {"app/last": "old", "app/model": "dear"}


def test_a_candidate_may_add_to_a_tool_s_cache_but_not_take_from_it(project, home, mechanism):
    project.write({"../user/.npm/package": "fetched"})
    script = f"cd ~/.npm\nname=new\ndate >new\nrm ${{name:-package}} && {{ {FAILS}}}\n"
    run = reduce_script(project, script, "--match", "broken")
    assert (run.status, (home / ".npm/package").read_text()) == (0, "fetched"), run.log


@pytest.mark.parametrize("written", ["new", "notes"])
def test_a_baseline_may_go_on_to_create_a_file_but_not_to_change_one(
    project, home, mechanism, written
):
    project.commit(
        {"check.sh": f"set -e\ngrep -q fig fruit\necho done >~/{written}\n", "fruit": "fig\n"}
    )
    run = project.write({"fruit": "pear\n"}).run("change", "--", "sh", "check.sh")
    assert contents(home) == {"notes": "ten years"}
    if written == "new":
        assert (run.status, b"+pear" in run.output) == (0, True), run.log
    else:
        assert (run.status, f"could not be used: it would write to {home}/notes" in run.log) == (
            1,
            True,
        )


def test_a_job_that_is_killed_outright_has_its_last_run_undone(project, home, mechanism):
    project.write({"../user/.cache/app/last": "old", "input": "boom\n"})
    held = project.lasting("held")
    check = f"cp input ~/.cache/app/last && cp input ~/new && touch {held} && sleep 600"
    command = project.start("file", "input", "--", "sh", "-c", check)
    eventually(held.exists, 60)
    for job in psutil.Process(command.pid).children():
        job.kill()
    command.communicate(timeout=60)
    assert contents(home) == {"notes": "ten years", ".cache/app/last": "old"}


def test_npm_may_want_to_clear_its_old_logs(project, home):
    need("npm")
    project.write({f"../user/.npm/_logs/2020-01-{day}-debug-0.log": "" for day in range(10, 22)})
    project.commit({"package.json": '{"scripts": {"test": "! grep boom input"}}'})
    run = project.write({"input": "a\nboom\n"}).run("file", "input", "--", "npm", "test")
    assert (run.status, run.output.strip()) == (0, b"boom"), run.log


RESTORING = """
    import pathlib

    import pytest

    import app


    @pytest.fixture
    def notes():
        saved = (file := pathlib.Path.home() / "notes").read_text()
        yield file
        file.write_text(saved)


    def test_it(notes):
        notes.write_text("ab")
        assert app.size() == 2
"""
APP = "import pathlib\nsize = lambda: len((pathlib.Path.home() / 'notes').read_text())"


def test_the_original_gets_a_throwaway_view_and_its_restoring_line_stays(project, home):
    need("bwrap")
    project.commit({"app.py": APP, "test_it.py": RESTORING}).write({"app.py": f"{APP} + 1"})
    before = (home / "notes").stat().st_ctime_ns
    run = project.minimize("test_it.py", "--verbose")
    assert (run.text, run.report["warm"]) == (text(RESTORING), True)
    assert f"it would not put back {home / 'notes'}" in run.log
    assert (home / "notes").stat().st_ctime_ns == before


def test_a_database_that_the_original_only_reads_keeps_its_rows(project, home):
    need("bwrap")
    with closing(sqlite3.connect(home / "db", isolation_level=None)) as database:
        database.execute("create table orders as select 1")
    script = """
        import os, sqlite3
        db = sqlite3.connect(os.path.expanduser("~/db"), isolation_level=None)
        db.backup(db := sqlite3.connect(":memory:"))  # a copy
        raise KeyError(db.execute("delete from orders returning 'lo' || 'st'").fetchall()[0][0])
    """
    before = (home / "db").read_bytes()
    run = project.write({"job.py": script}).run("file", "job.py", "--match", "lost")
    assert b":memory:" in run.output, run.log
    assert (sorted(os.listdir(home)), (home / "db").read_bytes()) == (["db", "notes"], before)


def test_a_crowded_folder_is_seen_whole_and_a_package_is_never_changed(project, home):
    need("bwrap")
    others = {f"node_modules/theme/{number}.css": "x" for number in range(200)}
    project.commit({".gitignore": "node_modules"})
    before = project.write(
        others | {"node_modules/theme/all": "blue", "in": "a\nb\n"}
    ).fingerprint()
    check = "cd node_modules/theme && cat *.css >all && ! grep -x 'x\\{200\\}' all $OLDPWD/in"
    run = project.run("file", "in", "--", "sh", "-c", f"! grep -q b in || {{ {check}; }}")
    assert (run.output.strip(), project.fingerprint()) == (b"b", before), run.log


def test_without_views_the_path_is_named_and_only_the_user_can_allow_it(project, home):
    project.env |= system_without(project.home, "bubblewrap")
    script = f"echo start\necho more >>~/notes && {{ {FAILS}}}\n"
    run = reduce_script(project, script)
    assert (run.status, contents(home)) == (2, {"notes": "ten years"})
    assert run.log.endswith(f"pass --allow-write {home / 'notes'}.\n")

    assert reduce_script(project, script, "--allow-write", "~/notes").status == 0
    assert contents(home)["notes"].startswith("ten yearsmore\n")

    run = reduce_script(project.write({"paredown.toml": "allow-write = ['~']"}), script)
    assert (run.status, "a project may not decide" in run.log) == (2, True)


def test_without_a_monitor_bubblewrap_still_holds(project, home):
    need("bwrap")
    project.env |= system_without(project.home, "seccomp")
    run = reduce_script(
        project, f"f=draft\ndate >~/new\ndate >${{f:-~/notes}}\ngrep -q . ~/new && {FAILS}"
    )
    assert (run.status, contents(home)) == (0, {"notes": "ten years"}), run.log


PRETENDS = '#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done\nshift\nexec "$@"\n'


def test_with_no_mechanism_and_nobody_to_ask_nothing_runs(project, home):
    project.env |= system_without(project.home, "bubblewrap", "Landlock", bwrap=PRETENDS)
    script = f"touch ~/ran\n{FAILS}"
    run = reduce_script(project, script)
    assert (run.status, os.listdir(home)) == (2, ["notes"])
    assert "bubblewrap: a write outside was not refused; Landlock: it takes Linux" in run.log
    assert "--no-write-guard" in run.log
    assert reduce_script(project, script, "--no-write-guard").status == 0


@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b"\n", 2)])
def test_with_no_mechanism_a_terminal_is_asked(project, answer, status):
    project.env |= system_without(project.home, "bubblewrap", "seccomp") | {"TERM": "dumb"}
    project.write({"job.sh": FAILS})
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    command, terminal = [*PAREDOWN, "file", "job.sh"], {"stdin": theirs, "stderr": theirs}
    done = subprocess.run(command, cwd=project.root, env=project.env, timeout=120, **terminal)
    assert (done.returncode, b"Run unconfined? [y/N]" in os.read(ours, 4096)) == (status, True)
    os.close(ours)
    os.close(theirs)
