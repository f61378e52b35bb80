"""--broken: the test passes now, and fails on the code before the fix."""

import json
import socket

import pytest

from tests.projects import BUGGY, GOOD, NOISY_TEST, REDUCED_TEST, text

TARGET = "test_calc.py::test_double"
HALF = "\n\ndef half(n):\n    return n // 2\n"
WITH_A_NEW_NEIGHBOUR = """
    from calc import (
        half,
        double,
    )

    HALVES = [half(4)]


    def test_half():
        assert HALVES == [2]


    def test_double():
        assert double(1) == 2
        assert double(21) == 42
        assert double(2) == 4
"""


@pytest.fixture
def fixed(project):
    """HEAD has the bug, and the work tree has the fix."""
    return project.commit({"calc.py": BUGGY}).write({"calc.py": GOOD, "test_calc.py": NOISY_TEST})


def test_a_regression_test_is_made_checked_and_replayed(fixed):
    before, head = fixed.fingerprint(), fixed.git("rev-parse", "HEAD")
    run = fixed.minimize("test_calc.py", "--broken", "HEAD")
    report, evidence = run.report, f"It fails on HEAD ({head[:7]}), and passes now."
    assert run.text == text(REDUCED_TEST)
    assert (report["evidence"], report["broken"], report["baseline"]) == ("fix", head, None)
    assert evidence in run.log
    assert "Without the fix, it fails with" in (run.out / "report.md").read_text()
    assert fixed.fingerprint() == before
    assert fixed.run("check", run.out).status == 0

    replayed = fixed.commit({}).run("replay", run.out, "--yes")
    assert replayed.status == 0
    assert f"it passed here, and failed as reported on {head}" in replayed.output.decode()
    assert fixed.run("replay", run.out, "--yes", "--broken", "HEAD").status == 3
    assert fixed.run("replay", run.out, "--yes", "--expect", "pass").status == 0
    assert fixed.write({"calc.py": BUGGY}).run("replay", run.out, "--yes").status == 3


def test_what_only_the_fixed_code_needs_stays(project):
    cart = "class Cart:\n    price = 100\n\n    def discount(self, amount):\n        {}\n"
    source = """
        from cart import Cart


        def test_it():
            cart = Cart()
            cart.discount(10)
            assert cart.price == 90
    """
    (project.home / "old").mkdir()
    (project.home / "old/cart.py").write_text(cart.format("pass"))
    noisy = text(source).replace("    cart.disc", "    Cart().discount(5)\n    cart.disc")
    project.write({"cart.py": cart.format("self.price -= amount"), "test_it.py": noisy})
    project.write({"paredown.toml": 'broken = "../old"'})
    run = project.minimize("test_it.py")
    assert (run.text, run.report["broken"]) == (text(source), str(project.root / "../old"))


def test_it_is_added_beside_a_test_that_the_old_code_cannot_import(fixed):
    fixed.write({"calc.py": GOOD + HALF, "test_calc.py": WITH_A_NEW_NEIGHBOUR})
    run = fixed.minimize(TARGET, "--broken", "HEAD", "--apply", "add")
    assert "half" not in run.text
    assert run.text.endswith("def test_double():\n    assert double(21) == 42\n")
    added = "\n\ndef test_double_minimal():\n    assert double(21) == 42\n"
    assert (fixed.root / "test_calc.py").read_text() == text(WITH_A_NEW_NEIGHBOUR) + added

    refused = fixed.minimize("test_calc.py::test_half", "--broken", "HEAD")
    assert refused.status == 1
    assert "cannot be run on HEAD" in refused.log
    assert "cannot import name 'half'" in refused.log


def test_it_is_resumed_after_the_fix_has_been_committed(fixed):
    head = fixed.git("rev-parse", "HEAD")
    run = fixed.minimize(TARGET, "--broken", "HEAD", "--max-candidates", "0")
    assert (run.report["status"], run.report["evidence"]) == ("stopped", "fix")
    resumed = fixed.commit({}).run("resume", run.out, "--max-candidates", "99", out=run.out)
    assert (resumed.text, resumed.report["broken"]) == (text(REDUCED_TEST), head)


def test_each_wrong_start_has_its_remedy(fixed):
    def refusal(target, *options):
        run = fixed.minimize(target, "--json", *options)
        assert not run.out.exists()
        return run.status, *json.loads(run.output)["error"].values()

    status, code, message = refusal("test_calc.py::test_other", "--broken", "HEAD")
    assert (status, code) == (1, "not-caught")
    assert "this test does not catch the bug" in message
    assert refusal(TARGET, "--broken", "nowhere")[:2] == (2, "bad-broken")
    assert refusal(TARGET, "--broken", "HEAD", "--baseline", "HEAD")[:2] == (2, "bad-option")
    assert "--broken REF" in refusal(TARGET)[2]
    fixed.commit({})
    assert "the commit before the fix" in refusal(TARGET, "--broken", "HEAD")[2]
    fixed.write({"calc.py": BUGGY})
    for commit in "HEAD", "HEAD~1":
        status, code, message = refusal(TARGET, "--broken", commit)
        assert (status, code) == (1, "fails-now")
        assert "leave --broken out" in message


def test_the_doctor_tries_both_sides(fixed):
    found = json.loads(fixed.run("doctor", TARGET, "--broken", "HEAD", "--json").output)
    assert (found["ok"], found["broken"]) == (True, fixed.git("rev-parse", "HEAD"))
    assert found["failure"] == "AssertionError: assert 0 == 42"


@pytest.mark.heavy
def test_on_a_cluster(fixed):
    fixed.write({"calc.py": GOOD + HALF, "test_calc.py": WITH_A_NEW_NEIGHBOUR})
    run = fixed.minimize(TARGET, "--broken", "HEAD", "--cluster", "local", "--jobs", "2")
    assert run.text.endswith("def test_double():\n    assert double(21) == 42\n")
    assert run.report["evidence"] == "fix"


def test_what_it_needs_only_past_the_bug_is_allowed_for(fixed):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"    socket.create_connection({server.getsockname()}).close()\n"
        fixed.write({"test_calc.py": f"import socket\n{text(NOISY_TEST)}{connect}"})
        run = fixed.minimize(TARGET, "--broken", "HEAD")
    assert (run.text, run.report["evidence"]) == (text(REDUCED_TEST), "fix")


def test_one_case_is_followed_beside_such_a_test(fixed):
    source = """
        import pytest
        from calc import double, half

        def test_half():
            assert half(4) == 2

        class TestCalc:
            @pytest.mark.parametrize("n", [1, 21, 3])
            def test_double(self, n):
                assert double(n) == n * 2
    """
    fixed.write({"calc.py": GOOD + HALF, "test_calc.py": source})
    run = fixed.minimize("test_calc.py::TestCalc", "--broken", "HEAD")
    assert run.report["test"] == "test_calc.py::TestCalc::test_double[21]"
    assert run.report["failure"]["message"] == "assert 0 == (21 * 2)"
    assert "half" not in run.text
