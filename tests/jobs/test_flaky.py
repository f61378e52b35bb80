import json
import sys

import psutil
import pytest
from scipy.stats import beta

from tests.projects import BUGGY, GOOD, NOISY_TEST, REDUCED_TEST, REPOSITORY, eventually, text

LUCK = """
    import os

    def run_number():
        with open(os.environ["RUNS"], "a") as runs:
            runs.write("x")
            return runs.tell()
"""
EVERY_THIRD_RUN = """
    from luck import run_number

    def double(n):
        return 0 if n > 10 and run_number() % 3 == 0 else n * 2
"""
# A shell starts far sooner than Python. It fails in every $PERIOD-th run.
CHECK = """
    printf x >> "$RUNS"; number=$(wc -c < "$RUNS")
    while [ "$number" -eq "${HOLD:-0}" ]; do sleep 1; done
    if grep -q pear "$1" && [ $((number % ${PERIOD:-1})) -eq 0 ]; then
        echo "error: a pear" >&2; exit 3
    fi
"""


@pytest.fixture
def lucky(project):
    project.env["RUNS"] = str(project.lasting("runs"))
    return project.write({"luck.py": LUCK, "check.sh": CHECK, "fruit": "fig\npear\nkiwi\n"})


def reduce(project, *options):
    out = project.home / "out"
    arguments = ("fruit", "--out", out, *options, "--", "sh", "check.sh", "{}")
    return project.run("file", *arguments, out=out)


def runs(project):
    file = project.lasting("runs")
    return len(file.read_text()) if file.exists() else 0


def test_it_is_noticed_and_a_baseline_that_passes_by_luck_is_passed_over(lucky):
    good = lucky.commit({"calc.py": GOOD, "test_calc.py": NOISY_TEST}).git("rev-parse", "HEAD")
    lucky.commit({"calc.py": EVERY_THIRD_RUN}).write({"calc.py": text(EVERY_THIRD_RUN) + "\n"})
    run = lucky.minimize("test_calc.py::test_double")
    assert (run.text, run.report["baseline"]) == (text(REDUCED_TEST), good)
    assert "flaky" in run.log
    assert run.report["sampling"]["tallies"][0]["failures"] == 30
    assert lucky.run("replay", run.out, "--yes").status == 0


def test_a_pass_is_tried_at_most_fifteen_times_and_a_steady_failure_three_more(lucky):
    assert reduce(lucky.write({"fruit": "fig\n"})).status == 1
    assert 2 <= (tries := runs(lucky)) <= 15
    report = reduce(lucky.write({"fruit": "pear\n"}), "--max-candidates", "0").report
    first, repeats, canary, confirmation = 1, 3, 1, 1
    assert runs(lucky) - tries == first + repeats + canary + confirmation
    assert report["sampling"] is None


def test_a_hash_seed_is_pinned(project):
    script = "import os\nprint(1)\nif os.environ['PYTHONHASHSEED'] == '1':\n    raise KeyError\n"
    project.env.pop("PYTHONHASHSEED", None)
    out, python = project.home / "out", (sys.executable, "-S", "{}")
    run = project.write({"a.py": script}).run("file", "a.py", "--out", out, "--", *python, out=out)
    assert (run.report["pinned"], run.report["sampling"]) == ({"PYTHONHASHSEED": "1"}, None)
    assert "pinned by PYTHONHASHSEED=1" in run.log
    assert project.run("replay", out, "--yes").status == 0


@pytest.mark.parametrize("plugin", ["pytest_randomly", "random_order.plugin --random-order"])
def test_the_order_of_a_shuffling_plugin_is_pinned(project, plugin):
    source = """
        import calc


        def test_first():
            assert calc.double(1) == 2


        def test_later():
            calc.double = abs
    """
    project.env["PYTHONPATH"] = str(REPOSITORY / ".venv/shuffling")
    project.write({"calc.py": BUGGY, "test_it.py": source})
    project.write({"pytest.ini": f"[pytest]\naddopts = -p {plugin}\n"})
    report = project.minimize("test_it.py::test_first", "--runs", "15").report
    assert (report["status"], report["after"]) == ("minimal", ["test_it.py::test_later"])
    assert any(name.startswith("--random") for name in report["pinned"])


def test_every_bound_can_be_recomputed(lucky):
    lucky.env["PERIOD"] = "2"
    run = reduce(lucky, "--min-rate", "0.1", "--runs", "40", "--confidence", "0.9", "--whole-job")
    assert run.text.strip() == "pear"
    for tally in run.report["sampling"]["tallies"]:
        risk, failures = 0.1 / tally["candidate"] / (tally["candidate"] + 1), tally["failures"]
        assert tally["confidence"] == pytest.approx(1 - risk)
        assert 0.1 <= tally["lower_bound"] == pytest.approx(beta.ppf(risk, failures, 41 - failures))
    assert lucky.run("check", run.out).status == 0
    report = run.report
    report["sampling"]["tallies"][-1]["failures"] -= 1
    (run.out / "report.json").write_text(json.dumps(report))
    assert lucky.run("check", run.out).status == 3


def test_the_search_ends_when_the_whole_job_has_no_risk_left(lucky):
    run = reduce(lucky, "--min-rate", "0.5", "--runs", "7", "--whole-job")
    assert (run.report["status"], run.report["candidates"]) == ("stopped", 1)
    assert "no longer suffices" in run.log


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--runs 10 --need 9", 1, "does not fail as often as you ask"),
        ("--runs 2 --need 3", 2, "at least --runs 3"),
        ("--runs 28 --min-rate 0.9", 2, "pass --runs 29"),
        ("--certify 0.9 --certify-runs 28", 2, "pass --certify-runs 29"),
        ("--certify 1", 2, "`certify`"),
    ],
)
def test_refusals(lucky, options, status, words):
    lucky.env["PERIOD"] = "2"
    run = reduce(lucky, *options.split())
    assert (run.status, words in run.log, runs(lucky) > 0) == (status, True, status == 1)


def test_a_holdout_certifies_a_steady_failure_and_not_a_flaky_one(lucky):
    run = reduce(lucky, "--certify", "0.9")
    certificate = run.report["certificate"]
    assert (run.status, certificate["certified"], certificate["holdout"]["runs"]) == (0, True, 29)

    (lucky.home / "out").rename(lucky.home / "first")
    lucky.env["PERIOD"] = "2"
    run = reduce(lucky, "--certify", "0.9", "--runs", "4")
    assert (run.status, run.report["certificate"]["certified"]) == (3, False)


def test_a_run_of_the_holdout_that_was_cut_short_counts_against_it(lucky):
    lucky.env["HOLD"] = str(reduce(lucky).report["runs"] + 5)
    lucky.lasting("runs").unlink()
    out, options = lucky.home / "second", ("--certify", "0.9", "--timeout", "300")
    client = lucky.start("file", "fruit", "--out", out, *options, "--", "sh", "check.sh", "{}")
    eventually(lambda: runs(lucky) == int(lucky.env["HOLD"]))
    for process in psutil.Process(client.pid).children():
        process.kill()
    client.communicate()
    run = lucky.run("resume", out, out=out)
    assert (run.status, run.report["certificate"]["holdout"]["failures"]) == (3, 28)


def test_doctor_starts_again_where_an_order_dependent_test_proves_flaky(lucky):
    source = """
        from luck import run_number

        seen = []

        def test_first():
            seen.append(1)

        def test_second():
            number = run_number() if seen else 6
            assert number > 5 and number % 3 == 0
    """
    run = lucky.write({"test_it.py": source}).run("doctor", "test_it.py::test_second", "--json")
    found = json.loads(run.output)
    assert (run.status, found["reproduces"], found["repeats"]) == (0, True, False), run.log
    assert "did not repeat after all" in run.log
