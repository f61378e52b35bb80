"""Runs go side by side by default, until one claims what two cannot share."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from paredown.core.outcome import Kind, Side
from paredown.sandbox import processes
from tests.projects import eventually
from tests.runners.sessions import runner_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it takes the monitor")

MEETING = """
    import ctypes, os, socket, subprocess, tempfile, time
    from pathlib import Path


    def test_it():
        (own := Path(tempfile.gettempdir())).joinpath("here").touch()
        while len(list(own.parents[1].glob("*/tmp/here"))) < 2:
            time.sleep(0.01)
        held = {act}
        time.sleep(0.6)
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def candidate(runner):
    return runner.plan("test_it", is_original=False, network=False, timeout=120)


def on_both_sides(project, act):
    """How many runs it took, and whether more may overlap. Each waits until the other has begun."""
    project.write({"test_it.py": MEETING.format(act=act)})
    with runner_for(project, "test_it.py", python=sys.executable) as runner:
        plan, session = candidate(runner), runner.session
        plans = [replace(plan, side=side) for side in (Side.CURRENT, Side.BASELINE)]
        with ThreadPoolExecutor(2) as pool:
            outcomes = [record.outcome() for record in pool.map(session.run, plans)]
        assert [outcome.kind for outcome in outcomes] == [Kind.PASSED] * 2, outcomes
        return session.local.runs, session.runs_may_overlap(plan)


def test_runs_that_cannot_meet_go_side_by_side(project):
    act = "socket.create_server(('127.0.0.1', 0)), subprocess.run('true'), open(os.devnull, 'w')"
    assert on_both_sides(project, act) == (2, True)


@pytest.mark.parametrize(
    "act",
    [
        "socket.create_server(('127.0.0.1', {port}))",
        "socket.create_server('\\0paredown-{port}', family=socket.AF_UNIX)",
        "ctypes.CDLL(None).shmget({port}, 1, 0)",
    ],
    ids=["port", "abstract socket", "System V key"],
)
def test_the_run_beside_a_claim_is_made_again_alone(project, act):
    act = act.format(port=free_port())
    assert on_both_sides(project, act) == (3, False)


def test_runs_that_take_much_memory_take_turns(project, monkeypatch):
    monkeypatch.setattr(processes, "memory_limit", lambda: 800 * 2**20)
    assert on_both_sides(project, "b'x' * 250 * 2**20") == (3, False)


@pytest.mark.parametrize(
    ("options", "fields", "may"),
    [
        ({}, {"network": True}, False),
        ({"jobs": 1}, {}, False),
        ({"timeout": 9}, {}, False),
        ({"no-write-guard": True}, {}, False),
        ({"allow-write": ["log"]}, {}, False),
        ({"jobs": 2, "no-write-guard": True}, {"network": True}, True),
    ],
)
def test_what_the_monitor_cannot_vouch_for_takes_the_users_word(project, options, fields, may):
    project.write({"test_it.py": "def test_it(): pass"})
    if "allow-write" in options:
        options = {"allow-write": [str(project.lasting(""))]}
    with runner_for(project, "test_it.py", python=sys.executable, **options) as runner:
        assert runner.session.runs_may_overlap(replace(candidate(runner), **fields)) is may


def test_one_side_has_two_runs_at_once_when_it_has_a_second_copy(project):
    project.write({"test_it.py": MEETING.format(act=None)})
    with runner_for(project, "test_it.py", python=sys.executable) as runner:
        plan, local = candidate(runner), runner.session.local
        local.add_a_copy(plan, lambda: False)
        assert runner.session.run(plan).outcome().kind is Kind.PASSED
        eventually(lambda: local.copies(Side.CURRENT) == 2)
        with ThreadPoolExecutor(2) as pool:
            records = list(pool.map(runner.session.run, [plan, plan]))
        assert [record.outcome().kind for record in records] == [Kind.PASSED] * 2
