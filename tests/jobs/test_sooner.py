"""What makes a job quicker, and must not change its result."""

import json
import signal
import sys

import pytest

from paredown.results.checking import problems_of
from paredown.results.folder import ResultFolder
from tests.projects import BUGGY, NOISY_TEST, REDUCED_TEST, eventually, text
from tests.runners.sessions import runner_for

TARGET = "test_calc.py::test_double"


def test_the_first_cut_comes_before_the_repeats_and_costs_no_run(project):
    project.regress({"test_calc.py": NOISY_TEST})
    run = project.minimize(TARGET, "--cold", "--jobs", "1", "--events")
    events = list(map(json.loads, run.output.splitlines()))
    first = next(at for at, event in enumerate(events) if event["event"] == "improved")
    assert events[first - 1]["runs"] == 3  # the original, and the cut on either side
    late = project.minimize(TARGET, "--cold", "--jobs", "1", "--max-candidates", "99")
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
    assert problems_of(ResultFolder(out)) == []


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


@pytest.mark.parametrize("log", ["log", "../outside/log"], ids=["inside", "refused at first"])
def test_a_baseline_may_keep_the_processor_busy_for_longer_than_the_failure_does(project, log):
    (project.root.parent / "outside").mkdir()
    place = log if log == "log" else str((project.root / log).resolve())
    slow = f"""
        import time


        def double(n):
            if n > 9:
                open({place!r}, "w").close()
                while time.thread_time() < 2:
                    sum(range(10**5))
            return n * 2
    """
    project.commit({"calc.py": slow, "test_calc.py": NOISY_TEST}).write({"calc.py": BUGGY})
    run = project.minimize(TARGET)
    assert (run.text, run.report["evidence"]) == (text(REDUCED_TEST), "baseline")


def test_runs_in_a_large_project_do_not_see_each_others_writes(project):
    source = """
        import time
        from pathlib import Path

        from calc import double


        def test_double():
            time.sleep(0.3)
            assert Path("state").read_text() == "clean"
            assert double(21) == 42
            Path("state").write_text("used")
            time.sleep(1)
    """
    data = {f"data/{n}": "" for n in range(5001)}
    project.regress({"test_calc.py": source, "state": "clean", **data})
    for options in ([], ["--jobs", "2"]):
        run = project.minimize(TARGET, *options)
        assert "flaky" not in run.log
        assert (run.text, run.report["evidence"]) == (text(REDUCED_TEST), "baseline")
