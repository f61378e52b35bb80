"""--nearest-passing and --passing."""

import sys

from tests.projects import NOISY_TEST, text

WORDS = "def count(line):\n    return len(line.split(' '))\n"
TEST = """
    from words import count


    def test_count():
        assert count("a") == 1
        assert count("one  two") == 2
"""


def differing(run):
    assert run.status == 0, run.log
    [file] = run.report["files"]
    sides = [
        (run.out / side / file["path"]).read_bytes().splitlines() for side in ("files", "passing")
    ]
    return [[line.decode().strip() for line in a if line not in b] for a, b in (sides, sides[::-1])]


def test_the_input_changes_and_the_expectation_stays(project):
    project.write({"words.py": WORDS, "test_words.py": TEST})
    run = project.minimize("test_words.py", "--nearest-passing")
    assert differing(run) == [['assert count("one  two") == 2'], ['assert count("one two") == 2']]
    for shown in run.log, run.report["difference"], (run.out / "report.md").read_text():
        assert '-    assert count("one two") == 2\n+    assert count("one  two") == 2\n' in shown


def test_an_assertion_that_does_not_run_is_no_pass(project):
    test = """
        from calc import double


        def test_double():
            for n in [21]:
                assert double(n) == 42
    """
    project.write({"calc.py": "def double(n):\n    return 0\n", "test_calc.py": test})
    run = project.minimize("test_calc.py", "--nearest-passing", "--keep", "calc.py")
    assert (run.status, run.report["difference"]) == (0, None)
    assert not (run.out / "passing").exists()
    assert "No passing version was found" in run.log


def test_the_failure_grows_toward_a_given_test(project):
    good = text(TEST).replace("one  two", "one two").replace('"a"', '"b"')
    project.write({"words.py": WORDS, "test_words.py": TEST, "good.txt": good})
    run = project.minimize("test_words.py", "--passing", "good.txt")
    assert run.text == good.replace("one two", "one  two")
    assert (run.out / "passing/test_words.py").read_text() == good


def test_a_given_test_must_expect_the_same(project):
    weaker = text(NOISY_TEST).replace("== 42", "== 0")
    project.regress({"test_calc.py": NOISY_TEST, "weaker.txt": weaker})
    run = project.minimize("test_calc.py::test_double", "--passing", "weaker.txt")
    assert run.status == 2
    assert "what it expects, is not the same" in run.log


def test_an_input_passes_without_one_character(project):
    check = "import sys\nassert '-' not in open(sys.argv[1]).read().partition('\\n')[2]\n"
    project.write({"check.py": check, "rows.csv": "n\n1\n-250\n3\n"})
    out = project.home / "out"
    command = ("--", sys.executable, "-S", "check.py", "{}")
    run = project.run("file", "rows.csv", "--nearest-passing", "--out", out, *command, out=out)
    assert differing(run) == [["-250"], ["250"]]
    assert project.run("check", out).status == 0
