"""What makes a job quicker, and must not change its result."""

import json
import signal
import subprocess
import sys

import pytest

from tests.projects import NOISY_TEST, REDUCED_TEST, REPOSITORY, eventually, text
from tests.runners.sessions import runner_for

TARGET = "test_calc.py::test_double"
TURN = """
import fcntl, sys
from paredown_turns import Turn

def is_taken():
    try:
        with open("lock") as other:
            fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False

turn = Turn("lock", {is_confined})
turn.take()
before = is_taken()
{act}
during = is_taken()
turn.end()
following = Turn("lock", True)
following.take()
print(before, during, is_taken())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="there is no fork")
@pytest.mark.parametrize(
    ("is_confined", "act", "taken"),
    [
        (True, "import decimal, socket; open('file', 'w')", "False False False"),
        (False, "pass", "True True False"),
        (True, "import socket; socket.socket().bind(('127.0.0.1', 0))", "False True True"),
        (True, "import subprocess; subprocess.run(['true'])", "False True True"),
        (True, "import ctypes", "False True True"),
        (True, "import msgspec", "False True True"),
    ],
)
def test_runs_take_turns_once_one_could_meet_another(tmp_path, is_confined, act, taken):
    program = TURN.format(is_confined=is_confined, act=act)
    env = {"PYTHONPATH": str(REPOSITORY / "server/paredown/probes/python"), "PATH": "/bin:/usr/bin"}
    said = subprocess.check_output([sys.executable, "-Bc", program], cwd=tmp_path, env=env)
    assert said.decode().strip() == taken


def test_the_first_cut_comes_before_the_repeats_and_costs_no_run(project):
    project.regress({"test_calc.py": NOISY_TEST})
    run = project.minimize(TARGET, "--cold", "--events")
    events = list(map(json.loads, run.output.splitlines()))
    first = next(at for at, event in enumerate(events) if event["event"] == "improved")
    assert events[first - 1]["runs"] == 4  # the original and the cut, on either side
    late = project.minimize(TARGET, "--cold", "--max-candidates", "99")
    assert run.text == late.text == text(REDUCED_TEST)
    assert run.report["runs"] == late.report["runs"]


def test_a_job_that_is_stopped_during_the_repeats_keeps_the_first_cut(project):
    counter = project.lasting("runs")
    conftest = f"""
        import time

        with open({str(counter)!r}, "a+") as runs:
            runs.write("x")
            if runs.tell() == 5:
                time.sleep(200)
    """
    project.regress({"test_calc.py": NOISY_TEST, "conftest.py": conftest})
    out = project.home / "out"
    with project.start("test", TARGET, "--cold", "--timeout", "300", "--out", out) as job:
        eventually(lambda: counter.exists() and len(counter.read_text()) == 5, 200)
        job.send_signal(signal.SIGINT)
        job.communicate()
    report = json.loads((out / "report.json").read_text())
    assert (report["status"], report["evidence"]) == ("stopped", "baseline")
    assert (out / "files/test_calc.py").read_text() == text(REDUCED_TEST)


@pytest.mark.skipif(sys.platform != "linux", reason="it takes the time of one thread")
def test_an_endless_loop_is_ended_by_its_processor_time(project):
    source = """
        import time


        def test_loop():
            while True:
                pass


        def test_sleep():
            time.sleep(2.5)
    """
    with runner_for(
        project.write({"test_it.py": source}), "test_it.py", python=sys.executable
    ) as r:
        looping, sleeping = (
            r.run(name, busy_limit=2).ending for name in ("test_loop", "test_sleep")
        )
    assert looping.exceeded == "time: still running after 2 s of processor time"
    assert (sleeping.status, sleeping.exceeded) == (0, None)
