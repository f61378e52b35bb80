from types import SimpleNamespace

import pytest

from paredown.core.outcome import Kind, Outcome
from paredown.core.overlay import Layer
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.jobs.baseline import find_baseline
from tests.projects import BUGGY, GOOD, NOISY_TEST, REDUCED_TEST, text

CART = """
    class Cart:
        price = 0

        def add(self, price):
            self.price += price

        def discount(self, amount):
            {}
"""
CART_TEST = """
    from cart import Cart


    def test_it():
        cart = Cart()
        cart.add(100)
        cart.discount(10)
        assert cart.price == 90
"""


@pytest.mark.parametrize("baseline", ["auto", "none"])
def test_the_line_that_should_have_had_an_effect_is_kept(project, baseline):
    project.commit({"cart.py": CART.format("self.price -= amount")})
    project.write(
        {"cart.py": CART.format("pass"), "test_it.py": text(CART_TEST) + "    cart.add(1)\n"}
    )
    assert project.minimize("test_it.py", "--baseline", baseline).text == text(CART_TEST)


@pytest.mark.parametrize("options", [[], ["--cold"]])
def test_a_test_may_take_much_longer_to_pass_than_to_fail(project, options):
    slow = "import time\n\n\ndef double(n):\n    time.sleep(6)\n    return n * 2\n"
    source = text(REDUCED_TEST) + "    print()\n"
    project.commit({"calc.py": slow, "test_calc.py": source}).write({"calc.py": BUGGY})
    run = project.minimize("test_calc.py", *options)
    assert (run.text, run.report["evidence"]) == (text(REDUCED_TEST), "baseline")


@pytest.mark.parametrize(("given", "limits"), [(None, [30, 30, 30, 4, 4]), (4, [4] * 5)])
def test_each_baseline_gets_time_to_pass_until_two_have_hung(given, limits):
    kinds, seen = [Kind.KILLED, Kind.FAILED, Kind.KILLED, Kind.KILLED, Kind.PASSED], []
    layers = [Layer(str(number)) for number in range(5)]

    def outcome_of(plan):
        seen.append(plan.timeout)
        return Outcome(kinds[int(plan.baseline.name)])

    session, plan = SimpleNamespace(given_timeout=given), RunPlan(Version(), timeout=4)
    assert find_baseline(session, plan, [], outcome_of, layers) is layers[-1]
    assert seen == limits


def test_an_older_commit_with_todays_tests_and_data_laid_over_it(project):
    good = project.commit({"calc.py": GOOD, "tests/n.txt": "1"}).git("rev-parse", "HEAD")
    project.commit({"calc.py": BUGGY}).commit({"notes.md": "later"})
    source = """
        import calc


        def test_it():
            assert calc.double(int(open("tests/n.txt").read())) == 42
    """
    project.write({"tests/test_it.py": source, "tests/n.txt": "21"})
    report = project.minimize("tests/test_it.py").report
    assert (report["evidence"], report["baseline"]) == ("baseline", good)


def test_the_merge_base_in_a_linked_work_tree(project):
    good = project.commit({"calc.py": GOOD, "test_calc.py": NOISY_TEST}).git("rev-parse", "HEAD")
    project.git("worktree", "add", "--quiet", "-b", "feature", project.home / "linked")
    project.root = project.home / "linked"
    for number in range(3):
        project.commit({"calc.py": f"{BUGGY}# {number}\n"})
    report = project.minimize("test_calc.py").report
    assert report["baseline"] == good
    assert "the merge base with main" in report["explanation"]


def test_a_new_test_for_an_old_bug_has_no_baseline(project):
    project.commit({"calc.py": BUGGY}).commit({"calc.py": f"{BUGGY}# changed\n"})
    run = project.write({"test_calc.py": NOISY_TEST}).minimize("test_calc.py")
    assert (run.text, run.report["evidence"]) == (text(REDUCED_TEST), "failure")
    assert run.report["explanation"].startswith("No passing version was found")
    refused = project.minimize("test_calc.py", "--baseline", "HEAD~1")
    assert refused.status == 1
    assert "does not pass on the baseline HEAD~1" in refused.log


def test_a_folder_as_the_baseline(project):
    (project.home / "good").mkdir()
    (project.home / "good/calc.py").write_text(GOOD)
    project.write({"calc.py": BUGGY, "test_calc.py": NOISY_TEST})
    run = project.minimize("test_calc.py", "--baseline", "../good")
    assert (run.text, run.report["evidence"]) == (text(REDUCED_TEST), "baseline")


def test_added_and_deleted_modules_are_as_they_were_on_the_baseline(project):
    loader = "try:\n    from new import double\nexcept ImportError:\n    from old import double\n"
    project.commit({"calc.py": loader, "old.py": GOOD, "test_calc.py": NOISY_TEST})
    (project.root / "old.py").unlink()
    assert (
        project.write({"new.py": BUGGY}).minimize("test_calc.py").report["evidence"] == "baseline"
    )


@pytest.mark.parametrize("mark", ["v1.0.0", "the test's last change"])
def test_a_release_or_the_tests_last_change_is_tried_past_the_recent_commits(project, mark):
    is_new = mark == "v1.0.0"
    project.commit({"calc.py": GOOD} | ({} if is_new else {"test_calc.py": NOISY_TEST}))
    good = project.git("rev-parse", "HEAD")
    project.git("tag", mark if is_new else "wip")
    project.commit({"calc.py": BUGGY}).git("tag", "v1.1.0")
    for _ in range(17):
        project.git("commit", "--allow-empty", "--message=Nothing")
    project.commit({"test_calc.py": f"# A change to its file, but not to it.\n{text(NOISY_TEST)}"})
    report = project.minimize("test_calc.py").report
    assert report["explanation"] == f"It passes on {mark} ({good[:7]}), and fails now."


def test_what_only_other_tests_import_hides_no_baseline_and_is_not_blamed(project):
    half = "\n\ndef half(n):\n    return n // 2\n"
    fixture = "import pytest\nfrom calc import half\n@pytest.fixture\ndef two(): return half(4)"
    neighbour = "\n\ndef test_half(two):\n    assert half(4) == two\n"
    tests = text(NOISY_TEST).replace("import double", "import double, half") + neighbour
    project.commit({"calc.py": f"import os\n\n\n{GOOD}", "test_calc.py": NOISY_TEST})
    project.write({"calc.py": f"{half}import os\n\n\n{BUGGY}", "conftest.py": fixture})
    run = project.write({"test_calc.py": tests}).minimize("test_calc.py", "--baseline", "HEAD")
    assert (run.text, run.report["evidence"]) == (text(REDUCED_TEST), "baseline")

    out = project.home / "change"
    run = project.run("change", "test_calc.py", "--out", out, out=out)
    assert [change["kind"] for change in run.report["changes"]] == ["changed"]
    assert b"half" not in run.output
    assert project.run("replay", out, "--yes").status == 0
