"""The kinds of test and of failure that pytest has."""

import sys
from dataclasses import replace

import pytest

from paredown.core.version import Source
from tests.projects import BUGGY, NOISY_TEST, REDUCED_TEST, text
from tests.runners.edited_runs import runs_of

CASES = {
    "a case keeps its place as others go, though they fail alike": (
        """
        import pytest
        from calc import double


        @pytest.mark.parametrize("given", [{"n": 1}, {"n": 11}, {"n": 12}, {"n": 13}])
        def test_it(given):
            assert double(given["n"])
        """,
        "test_it[given2]",
        """
        from calc import double


        def test_it():
            assert double({"n": 12}["n"])
        """,
    ),
    "the first failing case, of a table with a name": (
        """
        import pytest
        from calc import double

        ROWS = [(1, 2), (11, 22), (12, 24)]


        @pytest.mark.parametrize("n, wanted", ROWS)
        def test_it(n, wanted):
            assert double(n) == wanted
        """,
        "test_it",
        """
        from calc import double


        def test_it():
            assert double(11) == 22
        """,
    ),
    "an id is opaque": (
        """
        import pytest
        from calc import double


        @pytest.mark.parametrize("n", [11, 12], ids=["a", "b::c (0, 1] # é"])
        @pytest.mark.parametrize("factor", [1, 2, 3])
        def test_it(n, factor):
            assert double(n) * factor
        """,
        "test_it[2-b::c (0, 1] # \\xe9]",
        """
        from calc import double


        def test_it():
            assert double(12)
        """,
    ),
    "a case of a fixture": (
        """
        import pytest
        from calc import double


        @pytest.fixture(params=[[1], [11], [12], [13]])
        def numbers(request):
            return request.param


        def test_it(numbers):
            assert double(numbers[0])
        """,
        "test_it[numbers2]",
        """
        import pytest
        from calc import double


        @pytest.fixture(params=[[12]])
        def numbers(request):
            return request.param


        def test_it(numbers):
            assert double(numbers[0])
        """,
    ),
    "the first failing subtest": (
        """
        import unittest
        from calc import double


        class Doubling(unittest.TestCase):
            def setUp(self):
                self.unused = []

            def test_other(self):
                self.assertEqual(double(1), 2)

            def test_it(self):
                for n in (1, 11, 12):
                    with self.subTest(n=n):
                        self.assertTrue(double(n))
        """,
        "Doubling::test_it",
        """
        import unittest
        from calc import double


        class Doubling(unittest.TestCase):
            def test_it(self):
                self.assertTrue(double(11))
        """,
    ),
    "an async unittest": (
        """
        import asyncio
        from unittest import IsolatedAsyncioTestCase
        from calc import double


        class Doubling(IsolatedAsyncioTestCase):
            async def test_it(self):
                await asyncio.sleep(0)
                self.assertEqual(double(11), 22)
        """,
        "Doubling",
        """
        from unittest import IsolatedAsyncioTestCase
        from calc import double


        class Doubling(IsolatedAsyncioTestCase):
            async def test_it(self):
                self.assertEqual(double(11), 22)
        """,
    ),
    "an inherited test, the last of its name": (
        """
        from calc import double


        class Mixin:
            def test_it(self):
                pass

            def test_it(self):
                assert double(1)
                assert double(self.n)


        class TestSmall(Mixin):
            n = 1


        class TestLarge(Mixin):
            n = 11
        """,
        "Mixin::test_it",
        """
        from calc import double


        class Mixin:
            def test_it(self):
                assert double(self.n)


        class TestLarge(Mixin):
            n = 11
        """,
    ),
    "an error that is not raised": (
        """
        import pytest
        from calc import double


        def test_it():
            assert double(1)
            with pytest.raises(IndexError, match="range"):
                print("dividing")
                "a"[double(11)]
        """,
        "test_it",
        """
        import pytest
        from calc import double


        def test_it():
            with pytest.raises(IndexError, match="range"):
                "a"[double(11)]
        """,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_kinds_of_test(project, name):
    before, target, after = CASES[name]
    run = project.regress({"test_it.py": before}).minimize(f"test_it.py::{target}")
    assert run.text == text(after)
    assert (run.report["evidence"], run.report["warm"]) == ("baseline", True)


@pytest.mark.parametrize(
    ("phase", "body"), [("setup", "{}\n    yield"), ("teardown", "yield\n    {}")]
)
@pytest.mark.parametrize("baseline", ["auto", "none"])
def test_errors_in_fixtures(project, phase, body, baseline):
    fixture = "@pytest.fixture\ndef share():\n    " + body.format("1 / double(11)")
    start = f"import pytest\nfrom calc import double\n\n\n{fixture}\n\n\ndef test_it(share):\n"
    project.regress({"test_it.py": f"{start}    assert 1 + 1 == 2\n"})
    run = project.minimize("test_it.py", "--baseline", baseline)
    assert (run.report["failure"]["phase"], run.report["failure"]["type"]) == (
        phase,
        "ZeroDivisionError",
    )
    assert run.text.endswith("def test_it(share):\n    pass\n")
    assert "1 / double(11)" in run.text


def test_plugins_and_addopts_do_not_get_in_the_way(project):
    del project.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"]
    options = "-x -n 2 --cov=calc --cov-fail-under=100 --lf --pdb -m 'not slow' --junitxml=out.xml"
    source = """
        import asyncio
        import pytest
        from calc import double


        @pytest.mark.slow
        @pytest.mark.asyncio
        async def test_it():
            await asyncio.sleep(0)
            assert double(11) == 22
    """
    project.regress({"test_it.py": source, "pytest.ini": f"[pytest]\naddopts = {options}\n"})
    run = project.minimize("test_it.py::test_it")
    assert run.text.endswith(
        "\n\n@pytest.mark.asyncio\nasync def test_it():\n    assert double(11) == 22\n"
    )
    assert run.report["warm"]


def test_a_crash_of_the_interpreter_is_a_failure(project):
    crash = "import ctypes\n\n\ndef double(n):\n    return n < 10 or ctypes.string_at(0)\n"
    source = "from calc import double\n\n\ndef test_it():\n{}    double(11)\n"
    run = project.regress({"test_it.py": source.format("    double(1)\n")}).write(
        {"calc.py": crash}
    )
    run = run.minimize("test_it.py")
    assert run.text == source.format("")
    assert run.report["failure"]["type"] == "SIGSEGV"
    assert run.report["failure"]["raised_in"] == "calc.py:5 in double"


def test_a_hang_is_the_failure_when_the_user_says_so(project):
    hang = "def double(n):\n    while n > 10:\n        pass\n    return n * 2\n"
    source = "from calc import double\n\n\ndef test_it():\n{}    double(11)\n"
    project.regress({"test_it.py": source.format("    assert double(1)\n")}).write(
        {"calc.py": hang}
    )
    run = project.minimize("test_it.py", "--hang", "--timeout", "3")
    assert (run.text, run.report["failure"]["type"]) == (source.format(""), "Hang")


def test_an_error_in_collection_is_the_failure_when_the_user_says_so(project):
    source = "import os\nfrom calc import triple\n\n\ndef test_it():\n    triple(os.sep)\n"
    project.write({"calc.py": BUGGY, "test_it.py": source})
    run = project.minimize("test_it.py", "--match", "cannot import name 'triple'")
    assert (run.text, run.report["evidence"]) == ("from calc import triple\n", "match")
    assert run.report["failure"]["type"] == "ImportError"


def test_noise_in_the_message_does_not_stop_the_reduction(project):
    code = """
        import os, tempfile, time


        def go():
            raise OSError(f"{object()} {time.time_ns()} {tempfile.mkdtemp()} {os.getcwd()} broke")
    """
    source = "from calc import go\n\n\ndef test_it():\n{}    go()\n"
    project.write({"calc.py": code, "test_it.py": source.format("    assert 1\n")})
    run = project.minimize("test_it.py")
    assert run.text == source.format("")
    assert str(project.temp) not in run.report["failure"]["message"]


def test_a_group_keeps_its_members(project):
    code = """
        def run(*kinds):
            raise ExceptionGroup("failed", [kind() for kind in kinds])
    """
    source = "from calc import run\n\n\ndef test_it():\n    run(KeyError, OSError{})\n"
    project.commit({"calc.py": "def run(*kinds): pass", "test_it.py": source.format(", OSError")})
    assert project.write({"calc.py": code}).minimize("test_it.py").text == source.format("")


def test_a_test_may_patch_what_the_plugin_uses(project):
    patches = ["builtins.open", "json.dumps", "os.getpid", "hashlib.sha256"]
    source = f"""
        from unittest.mock import Mock

        from calc import double


        def test_it(monkeypatch):
            for name in {patches}:  # paredown: keep
                monkeypatch.setattr(name, Mock())
            assert double(11) == 22
    """
    run = project.regress({"test_it.py": source}).minimize("test_it.py")
    assert (run.text, run.report["failure"]["message"]) == (text(source), "assert 0 == 22")


def test_the_present_time_is_no_part_of_the_failure(project):
    code = """
        import datetime, time


        def go():
            now = time.strftime("%H:%M:%S")
            raise ValueError(now, "10:61:00", datetime.datetime.now(), time.time())
    """
    source = "import app\n\n\ndef test_it():\n    app.go()\n"
    failure = (
        project.write({"app.py": code, "test_it.py": source})
        .minimize("test_it.py")
        .report["failure"]
    )
    assert failure["message"] == "('<now>', '10:61:00', datetime.datetime(<now>), <now>)"


def test_renamed_items_and_warnings_as_errors(project):
    conftest = """
        def pytest_collection_modifyitems(items):
            for item in items:
                item.name = item._nodeid = "It works"
    """
    project.regress({"conftest.py": conftest, "test_calc.py": NOISY_TEST})
    strict = ("--env", "PYTHONWARNINGS=error", "--env", "PYTHONWARNDEFAULTENCODING=1")
    assert project.minimize("test_calc.py::test_double", *strict).text == text(REDUCED_TEST)


@pytest.mark.parametrize("ci", ["", "true"])
def test_values_that_pytest_shortens_alike_are_told_apart(project, ci):
    source = 'def test_it():\n    assert "x" * 500 + "1" + "x" * 500 == ""\n'
    env = [f"CI={ci}", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1"]
    project.write({"test_it.py": source, "pytest.ini": "[pytest]\naddopts = -vv\n"})
    with runs_of(project, "test_it.py", python=sys.executable, env=env) as runs:
        one, other = (runs.outcome("test_it", source.replace("1", n)).failure for n in "12")
    assert one.message == other.message
    assert one.values != other.values


def test_a_generated_case_is_followed_though_its_id_has_a_twin(project):
    source = """
        def pytest_generate_tests(metafunc):
            metafunc.parametrize("n", [1, 2, 3], ids=["a", "a", "a"])

        def test_it(n):
            assert not n
    """
    env = ["PYTEST_DISABLE_PLUGIN_AUTOLOAD=1"]
    project.write({"test_it.py": source})
    with runs_of(project, "test_it.py", python=sys.executable, env=env) as runs:
        version = runs.version("test_it")
        case = runs.adapter.case_of(version, runs.record("test_it[a1]", survey=True), [])
        plan = replace(runs.plan(), by_name=False, case=case)
        fewer = Source.original(text(source).replace("1, ", "").replace('"a", ', "", 1).encode())
        outcome = runs.session.run(plan.of(version.with_files({"test_it.py": fewer}))).outcome()
    assert (outcome.test, outcome.failure.message) == ("test_it.py::test_it[a0]", "assert not 2")
