import json
from itertools import pairwise

import pytest

from tests.projects import BUGGY, NOISY_TEST, text

STATE = "SETTINGS = {}\n"
VICTIM = "def test_victim():\n    assert not SETTINGS\n"
POLLUTER = "def test_polluter():\n    SETTINGS['a'] = 1\n"
IMPORT = "from state import SETTINGS\n\n\n"


def innocents(start):
    return "".join(f"def test_{n}():\n    assert {n}\n\n\n" for n in range(start, start + 6))


def test_a_test_that_fails_only_after_another_in_its_file(project):
    noisy = POLLUTER.replace(":\n", ":\n    assert 1 + 1 == 2\n")
    source = f"{IMPORT}{innocents(1)}{noisy}\n\n{innocents(11)}{VICTIM}\n\n{innocents(21)}"
    run = project.write({"state.py": STATE, "test_it.py": source}).minimize(
        "test_it.py::test_victim"
    )
    assert run.text == f"{IMPORT}{POLLUTER}\n\n{VICTIM}"
    assert run.report["after"] == ["test_it.py::test_polluter"]
    assert run.report["command"][-2:] == ["test_it.py::test_polluter", "test_it.py::test_victim"]


def test_a_test_that_fails_only_after_one_in_another_file(project):
    project.write(
        {
            "state.py": STATE,
            "tests/test_a.py": innocents(1),
            "tests/test_b.py": f"{IMPORT}{innocents(1)}{POLLUTER}",
            "tests/test_c.py": f"{IMPORT}{innocents(1)}{VICTIM}",
            "tests/test_d.py": "import missing",
        }
    )
    run = project.minimize("tests/test_c.py::test_victim")
    assert run.files == {"tests/test_c.py": IMPORT + VICTIM, "tests/test_b.py": IMPORT + POLLUTER}
    assert run.output.decode() == IMPORT + VICTIM
    assert f"# tests/test_b.py\n{IMPORT}{POLLUTER}" in run.log
    assert "Trying it after the tests that precede it" in run.log


def test_a_test_that_fails_once_another_file_is_imported(project):
    polluting = f"{IMPORT}SETTINGS['a'] = 1\n"
    files = {"test_a.py": IMPORT + VICTIM, "test_z.py": f"{polluting}\n\n{innocents(1)}"}
    run = project.write({"state.py": STATE, **files}).minimize("test_a.py::test_victim")
    assert run.files == {"test_a.py": IMPORT + VICTIM, "test_z.py": polluting}


SUPPORTED = {
    "conftest.py": "UNTOUCHED = 1\n",
    "tests/__init__.py": "",
    "tests/conftest.py": """
        import json
        import os

        import pytest


        @pytest.fixture
        def unused():
            return os.sep


        @pytest.fixture
        def numbers():
            print("loading")
            return json.load(open("tests/numbers.json"))
    """,
    "tests/helpers.py": """
        from calc import double


        def unused():
            pass


        def check(n):
            assert n > 0
            assert double(n) == n + n
    """,
    "tests/numbers.json": "[1, 2, 3, 21, 4]\n",
    "tests/other.json": "[1, 2]\n",
    "tests/test_it.py": """
        from tests.helpers import check


        def test_it(numbers):
            list(map(check, numbers))
    """,
}


def test_fixtures_helpers_and_data_are_reduced_with_the_test(project):
    run = project.regress(SUPPORTED).minimize("tests/test_it.py", "--events", "--apply", "replace")
    assert run.files == {
        "tests/test_it.py": text(SUPPORTED["tests/test_it.py"]),
        "tests/conftest.py": text("""
            import json

            import pytest


            @pytest.fixture
            def numbers():
                return json.load(open("tests/numbers.json"))
        """),
        "tests/helpers.py": text("""
            from calc import double


            def check(n):
                assert double(n) == n + n
        """),
        "tests/numbers.json": "[21]\n",
    }
    assert run.report["warm"]
    assert project.git("status", "--short") == "M calc.py"
    events = map(json.loads, run.output.splitlines())
    sizes = [event["bytes"] for event in events if event["event"] == "improved"]
    assert all(before > after for before, after in pairwise(sizes))
    assert sizes[-1] == sum(map(len, run.files.values()))


def test_kept_files_are_not_reduced_nor_is_data_without_a_baseline(project):
    project.regress(SUPPORTED)
    run = project.minimize("tests/test_it.py", "--baseline", "none", "--keep", "conftest.py")
    assert list(run.files) == ["tests/test_it.py", "tests/helpers.py"]


def test_a_large_table_that_the_test_reads_goes_by_row_and_column(project):
    rows = "".join(f"{n},{'x' * 300},{'n/a' if n == 5000 else 7}\r\n" for n in range(4000, 9000))
    code = "def total(rows):\n    return sum(int(row['amount']) for row in rows)\n"
    test = """
        import csv

        from sums import total


        def test_total():
            with open("tests/data/orders.csv", encoding="utf-16", newline="") as file:
                total(csv.DictReader(file))
    """
    table = f"id,note,amount\r\n{rows}".encode("utf-16")
    project.commit({"sums.py": "def total(rows):\n    return 0\n", "conftest.py": ""})
    project.write({"sums.py": code, "tests/test_sums.py": test, "tests/data/orders.csv": table})
    run = project.minimize("tests/test_sums.py")
    reduced = (run.out / "files/tests/data/orders.csv").read_bytes()
    assert reduced.decode("utf-16") == "amount\r\nn/a\r\n"
    assert run.report["candidates"] <= 40


@pytest.mark.heavy
def test_a_long_support_file_does_not_bury_the_test(project):
    helper = "import os\n\n\ndef n():\n" + "    os.sep.upper()\n" * 60 + "    return 21\n"
    source = "from calc import double\nfrom tests.aid import n\ndef test_it(): assert double(n())\n"
    files = {"tests/aid.py": '"""Aids."""\n' + helper, "tests/test_it.py": source}
    run = project.write({"calc.py": BUGGY, **files}).minimize("tests/test_it.py")
    assert run.files["tests/aid.py"] == helper
    assert "os.sep" not in run.log
    assert "os.sep" in (run.out / "report.md").read_text().partition("<details>")[2]


def test_a_support_file_of_which_the_test_uses_nothing_is_left_alone(project):
    conftest = "import pytest\n\n\n@pytest.fixture(autouse=True)\ndef calm():\n    print(1, 2)\n"
    project.regress({"conftest.py": conftest, "test_calc.py": NOISY_TEST})
    run = project.minimize("test_calc.py")
    assert list(run.files) == ["test_calc.py"]
    assert "support" not in [stage["name"] for stage in run.report["stages"]]


def test_what_stays_of_a_support_file_still_cleans_up(project):
    conftest = """
        import contextlib

        import pytest

        OPEN = []


        def forget():
            OPEN.clear()


        -@pytest.fixture
        -def unused():
        -    yield
        -    OPEN.clear()
        -
        -
        @pytest.fixture
        def tidy(request):
            request.addfinalizer(forget)


        @pytest.fixture
        def number(tidy):
        -    print("opening")
            with contextlib.suppress(KeyError):
                try:
                    yield 21
                finally:
                    OPEN.append(1)
            OPEN.append(2)
    """
    lines = text(conftest).splitlines(keepends=True)
    test = "from calc import double\n\n\ndef test_it(number):\n    assert double(number) == 42\n"
    before = "".join(line.removeprefix("-") for line in lines)
    run = project.regress({"conftest.py": before, "test_it.py": test}).minimize("test_it.py")
    assert run.files["conftest.py"] == "".join(line for line in lines if line[0] != "-")
    assert run.output.decode() == test
