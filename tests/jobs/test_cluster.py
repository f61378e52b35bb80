import contextlib
import json
import socket
import ssl

import psutil
import pytest

from tests.clusters import cluster
from tests.projects import GOOD, eventually

CALC = """
    import os, time

    def double(n):
        with open(os.environ["RUNS"], "a+") as runs:
            runs.write(os.environ.get("WORKER", "here") + "\\n")
            runs.seek(0)
            is_held = len(runs.readlines()) == 12 and "WORKER" in os.environ
        while is_held and os.path.exists(os.environ["RUNS"] + ".hold"):
            time.sleep(0.05)
        return n * 2 if n < 10 else 0
"""
TEST = """
    import pytest

    from calc import double


    @pytest.mark.parametrize("n", [1, 2, 7])
    def test_double(n):
        total = n
        unused = [1, 2, 3]
        total += 4
        print(unused)
        total += 0
        assert double(total) == total * 2
"""


def test_the_result_is_the_local_one_though_a_worker_is_killed(project):
    runs, hold, out = project.lasting("runs"), project.lasting("runs.hold"), project.home / "remote"
    project.env["RUNS"] = str(runs)
    project.commit({"calc.py": GOOD, "test_calc.py": TEST}).write({"calc.py": CALC})
    local = project.minimize("test_calc.py")
    runs.unlink()
    hold.touch()
    with cluster(project.home, project.env, workers=3) as (address, workers):
        options = ("--out", out, "--cluster", address, "--timeout", "300")
        job = project.start("test", "test_calc.py", *options)
        eventually(lambda: runs.exists() and len(runs.read_text().split()) >= 12, 180)
        lost = runs.read_text().split()[11]
        workers[lost].kill()
        workers[lost].wait()
        hold.unlink()
        output, log = job.communicate(timeout=300)
        assert (job.returncode, output) == (0, local.output), log.decode()
        assert (
            json.loads((out / "report.json").read_text())["candidates"]
            == local.report["candidates"]
        )
        for name in workers.keys() - {lost, "scheduler"}:
            assert not list((project.home / name).glob("paredown-*"))


@pytest.mark.heavy
def test_a_lost_scheduler_is_an_error_and_no_verdict(project):
    mark = project.lasting("started")
    check = f'[ -z "$WORKER" ] || {{ touch {mark}; sleep 3; }}; ! grep pear fruit'
    project.write({"fruit": "fig\npear\nkiwi\n", "check.sh": check})
    with cluster(project.home, project.env, workers=1) as (address, processes):
        options = ("--cluster", address, "--timeout", "300")
        job = project.start("file", "fruit", *options, "--", "sh", "check.sh")
        eventually(mark.exists, 180)
        processes["scheduler"].kill()
        log = job.communicate(timeout=300)[1].decode()
    assert (job.returncode, "lost its scheduler" in log, "Traceback" in log) == (4, True, False), (
        log
    )


def ports_of(job):
    family = psutil.Process(job.pid).children(recursive=True)
    sockets = []
    for process in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            sockets += process.net_connections("tcp")
    return [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]


def answer_to_a_stranger(address):
    with socket.create_connection(address, timeout=30) as plain:
        plain.sendall(b"GET /health HTTP/1.0\r\n\r\n")
        with contextlib.suppress(ConnectionError):
            if (reply := plain.recv(12)).startswith(b"HTTP"):
                return reply[-3:].decode()
    keyless = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    keyless.check_hostname, keyless.verify_mode = False, ssl.CERT_NONE
    with contextlib.suppress(ssl.SSLEOFError, ConnectionError):
        try:
            with keyless.wrap_socket(socket.create_connection(address, timeout=30)) as secure:
                return secure.recv(1) or "turned away"
        except ssl.SSLError as error:
            if error.reason == "WRONG_VERSION_NUMBER":
                return "no TLS"
    return "turned away"


def test_a_local_cluster_reduces_a_file_and_lets_nobody_else_in(project):
    held, hold = project.lasting("held"), project.lasting("hold")
    hold.touch()
    wait = f"touch {held}; while [ -e {hold} ]; do sleep 0.1; done"
    check = f"grep -q fig fruit && grep -q kiwi fruit || [ ! -s fruit ] || {{ {wait}; }}"
    project.write({"fruit": "fig\npear\nkiwi\n", "check.sh": f"{check}\n! grep pear fruit"})
    options = ("--cluster", "local", "--jobs", "2", "--timeout", "300")
    job = project.start("file", "fruit", *options, "--", "sh", "check.sh")
    try:
        eventually(held.exists, 180)
        answers = {answer_to_a_stranger(address) for address in ports_of(job)}
    finally:
        hold.unlink()
        output, log = job.communicate(timeout=300)
    assert answers == {"turned away", "404"}
    assert (job.returncode, output.strip()) == (0, b"pear"), log.decode()


def test_a_worker_on_which_it_does_not_fail_is_refused(project):
    project.write({"fruit": "pear\n", "check.sh": '[ -n "$WORKER" ] || ! grep pear fruit'})
    with cluster(project.home, project.env, workers=1) as (address, _):
        run = project.run("file", "fruit", "--cluster", address, "--", "sh", "check.sh")
    assert (run.status, "cannot run it" in run.log) == (4, True), run.log
