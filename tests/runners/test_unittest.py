import subprocess
import sys

import pytest

from paredown.core.outcome import Kind
from tests.projects import BUGGY, GOOD
from tests.runners.edited_runs import runs_of
from tests.runners.sessions import places

TESTS = """
    import unittest

    from calc import double


    class Plain(unittest.TestCase):
        def test_long(self):
            self.assertEqual("x" * 500 + str(double(21)) + "x" * 500, "")

        def test_rows(self):
            for n in (1, 21, 22):
                with self.subTest(n=n):
                    self.assertEqual(double(n), n * 2)

        def test_good(self):
            pass

        @unittest.skip("not today")
        def test_skipped(self):
            pass

        @unittest.expectedFailure
        def test_expected(self):
            self.fail()


    class BadSetUp(unittest.TestCase):
        def setUp(self):
            double("a")

        def test_a(self):
            pass


    class BadClass(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            raise OSError("no database")

        def test_a(self):
            pass
"""
FILE = "tests/test_calc.py"


@pytest.fixture
def runs(project):
    with runs_of(project.write({"calc.py": BUGGY, FILE: TESTS}), FILE, runner="unittest") as runs:
        yield runs


@pytest.mark.parametrize("warm", [False, True])
def test_each_kind_of_result_is_told_apart(runs, warm):
    results = runs.results(warm=warm)
    assert results["Plain::test_good"] == "passed"
    assert results["Plain::test_skipped"] == results["Plain::test_expected"] == "skipped"
    assert results["Plain::test_rows"].subtest == "(n=21)"
    set_up = results["BadSetUp::test_a"]
    assert (set_up.phase, places(set_up)) == ("setup", [(FILE, 29), ("calc.py", 2)])
    assert results["BadClass::test_a"].summary == "OSError: no database"


def test_the_search_for_a_failing_test_ends_at_the_first(runs, project):
    later = (
        TESTS
        + f"""
    class Slow(unittest.TestCase):
        def test_a(self):
            open({str(project.home / "ran")!r}, "w").close()
    """
    )
    assert runs.outcome(None, later, until_failure=True).test == f"{FILE}::BadClass::test_a"
    assert not (project.home / "ran").exists()


def test_a_missing_test_and_a_broken_file_are_no_failures(runs):
    assert runs.outcome("Plain::test_").kind is Kind.DID_NOT_RUN
    assert runs.outcome("Plain::test_good", TESTS + "    (").kind is Kind.DID_NOT_BUILD
    leaving = TESTS.replace("pass", "__import__('os')._exit(0)")
    assert runs.outcome("Plain::test_good", leaving).kind is Kind.DID_NOT_RUN


def test_a_warm_run_sees_the_code_change_and_the_values_that_the_message_omits(runs):
    before = runs.outcome("Plain::test_long").failure
    after = runs.outcome("Plain::test_long", files={"calc.py": BUGGY.replace("else 0", "else 1")})
    assert after.failure.values != before.values
    assert runs.outcome("Plain::test_rows", files={"calc.py": GOOD}).kind is Kind.PASSED


GROUPED = """
    import asyncio, os, unittest

    async def crash():
        raise KeyError(1)

    class It(unittest.IsolatedAsyncioTestCase):
        async def test_check(self):
            async with asyncio.TaskGroup(), asyncio.TaskGroup():
                self.assertEqual(1, 2)

        async def test_crash(self):
            async with asyncio.TaskGroup() as group:
                group.create_task(crash())

        def test_path(self):
            self.fail(f"'{os.getcwd()[:12]}...abc'")
"""


def test_a_task_group_hides_no_failure_and_a_shortened_path_is_no_part_of_one(runs):
    check, crash, path = (test.failures[0].failure for test in runs.record(source=GROUPED).tests)
    assert (check.summary, places(check)) == ("AssertionError: 1 != 2", [(FILE, 9)])
    assert crash.summary.endswith("(1 sub-exception): KeyError: 1")
    assert path.message == "'<tmp>...abc'"


def test_it_is_chosen_where_there_is_no_pytest(project, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    project.write({"calc.py": BUGGY, FILE: TESTS})
    with runs_of(project, FILE, python=sys.executable) as runs:
        assert runs.adapter.name == "pytest"
    with runs_of(project, FILE, python=str(tmp_path / "bare")) as runs:
        assert runs.adapter.name == "unittest"
        command = runs.command("Plain::test_rows")
    printed = subprocess.run(command, cwd=project.root, capture_output=True, text=True).stderr
    assert "Ran 1 test" in printed
    assert "failures=2" in printed
