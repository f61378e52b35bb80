"""A job is struck, resumed and struck again, and in the end it has the unbroken job's result."""

import contextlib
import random
import shutil
import signal
import time

import psutil
import pytest

from tests.faults.subjects import IN_FULL, KINDS, Subject, is_alive
from tests.projects import eventually

_SEEDS = {"test": 3, "file": 6, "change": 6, "project": 6}
KILLS = [(kind, seed) for kind in KINDS for seed in range(_SEEDS[kind] if IN_FULL else 1)]
VICTIMS = ("the job", "the client", "both", "both, and the sweeper")


def moments(subject, chance, count, wanted):
    """Running jobs. One that ends before its moment is checked, and begun again."""
    while count:
        client = subject.go_on()
        if job := subject.wait_for_a_moment(client, chance):
            count -= 1
            yield client, job
        else:
            assert subject.finish(client) == wanted
            shutil.rmtree(subject.out)
    assert subject.finish() == wanted


def kill(victims, client, job):
    doomed = {"the job": [job], "the client": [client]}.get(victims, [job, client])
    with contextlib.suppress(psutil.NoSuchProcess):
        for process in doomed:  # so that neither sees the other die
            process.send_signal(signal.SIGSTOP)
        if "sweeper" in victims:
            doomed = [*filter(_is_the_sweeper, job.children()), *doomed]
    for process in doomed:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def _is_the_sweeper(process):
    with contextlib.suppress(psutil.Error):
        return "SWEEP" in process.environ()
    return False


@pytest.mark.parametrize(("kind", "seed"), KILLS)
def test_kill_9(tmp_path, unbroken, record_property, kind, seed):
    subject, chance, unswept = Subject(tmp_path, kind), random.Random(f"{kind} {seed}"), set()
    for client, job in moments(subject, chance, 10 if IN_FULL else 2, unbroken(kind)):
        kill(victims := chance.choice(VICTIMS), client, job)
        assert b"Traceback" not in client.communicate(timeout=300)[1]
        eventually(lambda job=job: not is_alive(job))
        if "sweeper" in victims:
            unswept |= set(subject.leftovers())
        eventually(lambda: set(subject.leftovers()) <= unswept)  # noqa: B023
        record_property(f"`kill -9` of {victims}", subject.look_at_the_result())


@pytest.mark.parametrize("times", [1, 2])
@pytest.mark.parametrize("kind", KINDS if IN_FULL else ["change"])
def test_ctrl_c(tmp_path, unbroken, record_property, kind, times):
    subject, chance = Subject(tmp_path, kind), random.Random(f"{kind} {times} times")
    for client, job in moments(subject, chance, 3 if IN_FULL else 1, unbroken(kind)):
        for _ in range(times):
            client.send_signal(signal.SIGINT)
            time.sleep(0.02)
        log = client.communicate(timeout=300)[1].decode()
        assert client.returncode in (0, 130, -signal.SIGINT), log
        assert "Traceback" not in log
        eventually(lambda job=job: not is_alive(job) and not subject.leftovers())
        record_property(f"Ctrl-C {'once' if times == 1 else 'twice'}", subject.look_at_the_result())


def hanging(home):
    subject = Subject(home, "file", 'touch "$FLAG"; sleep 600')
    subject.env["FLAG"] = str(flag := subject.lasting("hanging"))
    client = subject.go_on()
    eventually(flag.exists)
    return subject, client


def test_a_run_that_hangs_ends_when_client_and_job_are_killed_together(tmp_path):
    subject, client = hanging(tmp_path)
    kill("both", client, *psutil.Process(client.pid).children())
    client.communicate()
    eventually(lambda: not subject.leftovers())


def test_a_third_ctrl_c_ends_a_job_that_is_deaf(tmp_path):
    subject, client = hanging(tmp_path)
    psutil.Process(client.pid).children()[0].suspend()
    eventually(lambda: client.send_signal(signal.SIGINT) or client.poll() is not None)
    assert b"Stopped" in client.communicate()[1]
    eventually(lambda: not subject.leftovers())
