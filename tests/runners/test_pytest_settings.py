"""What a project's settings and libraries do to pytest's runs."""

import sys

import pytest

from paredown.core.outcome import HANG, Kind
from tests.runners.sessions import runner_for

FAILING = "def test_it():\n    assert 1 == 2\n"


def outcome(project, files, **options):
    with runner_for(project.write(files), "test_it.py", python=sys.executable, **options) as runs:
        return runs.run("test_it").outcome(), runs.session.local.holds_resources


@pytest.fixture(autouse=True)
def no_plugins(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


def test_a_spawned_process_does_not_become_a_worker(project):
    source = """
        import multiprocessing

        def test_it():
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                assert pool.apply(abs, (-1,)) == 2
    """
    assert outcome(project, {"test_it.py": source}, timeout=60)[0].kind is Kind.FAILED


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists its threads")
@pytest.mark.parametrize(
    ("conftest", "is_cold"),
    [
        ("import _thread, time\n_thread.start_new_thread(time.sleep, (600,))\n", True),
        ("import numpy\nnumpy.ones((300, 300)) @ numpy.ones((300, 300))\n", False),
    ],
)
def test_threads_that_would_not_survive_a_fork_prevent_it(project, conftest, is_cold):
    assert outcome(project, {"conftest.py": conftest, "test_it.py": FAILING})[1] == is_cold


def test_a_plugin_that_logs_its_reports_late_hides_no_failure(project):
    conftest = """
        from _pytest.runner import runtestprotocol

        def pytest_runtest_protocol(item, nextitem):
            assert not item.get_closest_marker("flaky")
            for report in runtestprotocol(item, log=False, nextitem=nextitem):
                item.ihook.pytest_runtest_logreport(report=report)
            return True
    """
    source = f"import pytest\npytestmark = pytest.mark.flaky\n{FAILING}"
    seen, _ = outcome(project, {"conftest.py": conftest, "test_it.py": source})
    assert seen.summary == "AssertionError: assert 1 == 2"


def test_a_test_passes_whatever_status_a_finished_session_is_given(project):
    conftest = "def pytest_sessionfinish(session):\n    session.exitstatus = 6\n"
    files = {"conftest.py": conftest, "test_it.py": "def test_it():\n    pass\n"}
    assert outcome(project, files)[0].kind is Kind.PASSED


def test_strict_settings_without_the_cache_plugin_are_no_error(project):
    settings = "[pytest]\naddopts = --strict-config -p no:cacheprovider\nfilterwarnings = error\n"
    assert outcome(project, {"pytest.ini": settings, "test_it.py": FAILING})[0].kind is Kind.FAILED


@pytest.mark.heavy
def test_the_stack_of_a_hang_is_taken_though_pytest_wants_the_timer(project):
    files = {
        "pytest.ini": "[pytest]\nfaulthandler_timeout = 300\n",
        "test_it.py": "import time\n\ndef test_it():\n    time.sleep(600)\n",
    }
    assert outcome(project, files, hang=True, timeout=8)[0].failure.type == HANG
