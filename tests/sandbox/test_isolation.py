import os
import socket
import sys
import threading

import psutil
import pytest

from paredown.sandbox.bubblewrap import BubblewrapSandbox
from paredown.sandbox.confinement import ProcessStart
from paredown.sandbox.containers import Containers
from paredown.sandbox.policy import Policy
from paredown.sandbox.snapshot import take_snapshot
from paredown.sandbox.workspace import Workspace
from tests.projects import NOISY_TEST, REDUCED_TEST, eventually, text
from tests.stand_ins import stand_in
from tests.toolchains import need


def places(project):
    return Policy(project.root, project.temp, []), project.temp, project.root, False


def precious_folder(project):
    (base := project.home / "precious").mkdir()
    (base / "thesis").write_text("years of work")
    return base


def test_bwrap_gives_the_copy_the_project_s_path_and_no_more(project):
    need("bwrap")
    base = precious_folder(project)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        conftest = f"""
            import os, socket, subprocess, pytest

            def pytest_runtest_setup():
                assert os.getcwd() == {str(project.root)!r}
                open({str(project.root / "made")!r}, "x").close()
                assert open("node_modules/x/i.js").read() == "linked"
                subprocess.run(["git", "cat-file", "-e", "HEAD"], check=True)
                socket.create_server({taken.getsockname()!r}).close()
                for path in ({str(base / "thesis")!r}, "node_modules/x/i.js"):
                    open(path, "w").close()
                subprocess.Popen(["sleep", "999"], start_new_session=True)
        """
        files = {
            "conftest.py": conftest,
            "test_calc.py": NOISY_TEST,
            "node_modules/x/i.js": "linked",
        }
        before = project.regress(files).fingerprint()
        options = ("--sandbox", "bwrap", "--jobs", "2", "--keep", "conftest.py")
        run = project.minimize("test_calc.py::test_double", *options)
    assert (run.text, run.report["warm"]) == (text(REDUCED_TEST), True)
    assert (run.report["evidence"], project.fingerprint()) == ("baseline", before)
    assert (base / "thesis").read_text() == "years of work"


def test_in_bwrap_a_signal_is_a_signal_and_a_hang_is_ended(project):
    need("bwrap")
    source = "import app\n\n\ndef test_it():\n    n = 1\n    n -= 1\n    while n:\n        pass\n"
    project.commit({"app.py": "def go(): pass\n"})
    project.write({"app.py": "import os\ndef go(): os.abort()\n"})
    project.write({"test_it.py": source + "    app.go()\n"})
    run = project.minimize("test_it.py", "--sandbox", "bwrap")
    assert (run.report["failure"]["type"], run.report["status"]) == ("SIGABRT", "minimal")


def test_in_bwrap_a_process_outlives_the_thread_that_started_it(project):
    need("bwrap")
    sandbox, started = BubblewrapSandbox(*places(project)), []
    workspace = Workspace(take_snapshot(project.root), project.temp / "0", None)
    command = ["sh", "-c", "touch up; until [ -e go ]; do sleep 0.05; done"]

    def start():
        started.append(sandbox.start(workspace, ProcessStart(command, project.root, os.environ)))
        eventually((workspace.root / "up").exists)

    (thread := threading.Thread(target=start)).start()
    thread.join()
    eventually(lambda: not os.path.exists(f"/proc/{thread.native_id}"))
    (workspace.root / "go").touch()
    assert started[0].wait() == 0


@pytest.mark.parametrize("options", ["bwrap", "docker --image x", "podman --image x"])
def test_a_missing_sandbox_is_an_error(project, options):
    project.env["PATH"] = str(project.home)
    command = ("--", sys.executable, "-c", f"open({str(project.home / 'ran')!r}, 'w')")
    run = project.write({"a": "a"}).run("file", "a", "--sandbox", *options.split(), *command)
    assert (run.status, "not on PATH" in run.log) == (2, True)
    assert not (project.home / "ran").exists()


@pytest.mark.parametrize("engine", ["docker", "podman"])
def test_a_container_s_command_line(project, engine):
    (arguments, calls), project.env["UNRELATED"] = stand_in(project, engine), "private"
    assert project.run(*arguments, "--", "check", "{}").status == 1
    (first, _), (words, token), *_ = calls()
    assert (first[:2], first[-1]) == (["image", "inspect"], "tools:1")
    assert words[-3:] == ["--entrypoint=check", "sha256:abc", "a"]
    assert {
        *("--rm", "--pull=never", "--network=none", "--read-only", "--cap-drop=ALL"),
        *("--security-opt=no-new-privileges", "--env=TOKEN", f"--workdir={project.root}"),
    } <= {*words}
    assert {"--name", "--pids-limit", "--memory", "--cpus"} <= {w.partition("=")[0] for w in words}
    assert token == "s3cret"
    assert not [word for word in words if "s3cret" in word or "UNRELATED" in word]


@pytest.mark.parametrize(
    ("about", "wanted"),
    [
        ("Docker version 28", "--user=1000:100"),
        ("[name=seccomp,profile=builtin name=rootless]", "--user=0:0"),
        ("podman version 5", "--userns=keep-id"),
    ],
)
def test_a_container_s_user_owns_the_copy(project, monkeypatch, about, wanted):
    _, calls = stand_in(project, "docker")
    monkeypatch.setenv("PATH", project.env["PATH"])
    monkeypatch.setenv("ABOUT", about)
    monkeypatch.setattr(os, "getuid", lambda: 1000)
    monkeypatch.setattr(os, "getgid", lambda: 100)
    sandbox = Containers(*places(project), "docker", "x", ["PATH"])
    workspace = Workspace(take_snapshot(project.root), project.temp / "0", None)
    sandbox.start(workspace, ProcessStart(["check"], project.root, {"PATH": "/opt/bin"})).wait()
    words = calls()[-1][0]
    assert [word for word in words if word.startswith("--user")] == [wanted]
    assert ("--http-proxy=false" in words) == ("nproc" in str(words)) == ("podman" in about)
    assert "--env=PATH=/opt/bin" in words


def test_a_program_that_the_image_lacks_is_no_failure(project):
    arguments, _ = stand_in(project, "podman")
    project.env["RUN"] = "sys.exit('ERROR (catatonit:2): failed to exec pid1: No such file')"
    assert "is missing or cannot be run" in project.run(*arguments, "--", "check").log


def test_a_container_is_removed_when_its_run_or_its_job_is_killed(project):
    arguments, calls = stand_in(project, "docker")
    project.env["RUN"] = "while '\"rm\"' not in open(log.name).readlines()[-1]: time.sleep(0.1)"
    assert project.run(*arguments, "--timeout", "5", "--", "check").status == 1
    name = next(word for word in calls()[1][0] if word.startswith("--name="))
    assert ["rm", "--force", name.removeprefix("--name=")] in [words for words, _ in calls()]

    before, client = len(calls()), project.start(*arguments, "--", "check")
    eventually(lambda: len(calls()) == before + 2)
    for process in psutil.Process(client.pid).children():
        process.kill()
    client.communicate()
    assert (calls()[-1][0], project.leftovers()) == (["rm", "--force", "c0ffee"], [])


def test_an_engine_that_cannot_start_a_container_gives_no_verdict(project):
    arguments, _ = stand_in(project, "podman")
    project.env["RUN"] = (
        "print('WARN: cgroups v1\\nError: OCI runtime error: cgroups'); sys.exit(126)"
    )
    run = project.run(*arguments, "--", "check")
    assert (run.status, "podman cannot start a container" in run.log) == (4, True)
