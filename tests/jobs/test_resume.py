import json
import os
import shlex
import shutil
import sys
from collections import Counter

import psutil
import pytest

from tests.projects import eventually

SECRET = "c0rrect-horse"
CHECKER = """
    import os, sys, time
    text = open(sys.argv[1]).read()
    with open(os.environ["RUNS"], "a") as runs:
        runs.write(repr(text) + "\\n")
    while len(open(os.environ["RUNS"]).readlines()) == 8 and os.path.exists(os.environ["HOLD"]):
        time.sleep(0.02)
    if "apple" in text and "pear" in text:
        raise ValueError("mixed fruit for " + os.environ.get("TOKEN", "you"))
"""
FRUIT = "fig\nkiwi\napple\nlime\nplum\ndate\npear\nyuzu\n"
COMMAND = ("--", sys.executable, "-S", "check.py", "{}")


@pytest.fixture
def shop(project):
    project.env |= {"RUNS": str(project.lasting("runs")), "HOLD": str(project.home / "hold")}
    project.out = project.home / "out"
    return project.commit({"check.py": CHECKER, "fruit.txt": FRUIT})


def reduce(shop, *options, out=None):
    out = out or shop.out
    return shop.run("file", "fruit.txt", "--out", out, *options, *COMMAND, out=out)


def resume(shop, *options):
    return shop.run("resume", shop.out, *options, cwd="..", out=shop.out)


def runs(shop):
    file = shop.lasting("runs")
    return file.read_text().splitlines() if file.exists() else []


def test_after_a_kill_it_repeats_nothing_and_ends_as_an_unbroken_job(shop):
    (shop.home / "hold").touch()
    client = shop.start("file", "fruit.txt", "--out", shop.out, "--timeout", "300", *COMMAND)
    eventually(lambda: len(runs(shop)) == 8)
    assert "still running" in shop.start("resume", shop.out).communicate()[1].decode()
    for process in psutil.Process(client.pid).children():
        process.kill()
    client.communicate()
    (shop.home / "hold").unlink()
    with (shop.out / "journal.jsonl").open("a") as journal:
        journal.write('{"version": "cut sho')

    resumed = resume(shop)
    may_repeat = {repr(FRUIT), repr(resumed.text), runs(shop)[7]}
    assert {text for text, times in Counter(runs(shop)).items() if times > 1} <= may_repeat
    unbroken = reduce(shop, out=shop.home / "unbroken")
    assert (resumed.text, resumed.report["status"]) == (unbroken.text, "minimal")
    assert resumed.report["candidates"] == unbroken.report["candidates"]
    assert shop.run("check", shop.out).status == 0


def test_budgets_start_afresh(shop):
    assert reduce(shop, "--max-candidates", "3").report["candidates"] == 3
    os.utime(shop.root / "check.py", (1, 1))
    assert resume(shop).report["candidates"] == 6
    assert resume(shop, "--max-candidates", "999", "--jobs", "2").report["status"] == "minimal"


def test_without_the_cache_it_runs_everything_again(shop):
    reduce(shop, "--max-candidates", "3", "--no-cache")
    first = runs(shop)
    resume(shop)
    assert runs(shop) == first * 2


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"fruit.txt": FRUIT.replace("fig", "nut")}, "fruit.txt has changed"),
        ({"new.py": ""}, "new.py is new"),
        ({"paredown.toml": "timeout = 99"}, "`timeout` has changed"),
    ],
)
def test_changes_are_refused_by_name(shop, files, words):
    before = reduce(shop, "--max-candidates", "1").report
    run = resume(shop.write(files))
    assert (run.status, words in run.log, run.report) == (2, True, before)


def test_values_of_env_are_needed_again_and_never_written(shop):
    given = ("--env", f"TOKEN={SECRET}")
    run = reduce(shop, "--max-candidates", "2", *given)
    assert run.report["failure"]["message"] == "mixed fruit for <env:TOKEN>"
    assert "--env TOKEN is not given" in resume(shop).log
    assert "--env TOKEN has changed" in resume(shop, "--env", "TOKEN=other").log
    run = resume(shop, *given, "--max-candidates", "999")
    assert (run.report["status"], list(run.report["env"])) == ("minimal", ["TOKEN"])
    assert not [f for f in shop.out.rglob("*") if f.is_file() and SECRET in f.read_text()]
    assert shop.run("replay", shop.out, "--yes").status == 2
    assert shop.run("replay", shop.out, "--yes", *given).status == 0


def test_what_someone_else_wrote_in_the_result_is_never_replaced(shop):
    reduce(shop, "--max-candidates", "1")
    (shop.out / "report.md").write_text("my notes")
    resume(shop, "--max-candidates", "999")
    assert (shop.out / "yours-1-report.md").read_text() == "my notes"


def test_a_snapshot_that_was_half_moved_into_place_is_whole(shop):
    reduce(shop, "--max-candidates", "2")
    (shop.out / ".ready").mkdir()
    for name in ("files", "report.json"):
        (shop.out / name).rename(shop.out / ".ready" / name)
    assert shop.run("check", shop.out).status == 0
    assert resume(shop).status == 0
    assert not (shop.out / ".ready").exists()


@pytest.fixture
def theirs(shop):
    """A stopped job, by someone with another state folder."""
    own = shop.env["XDG_STATE_HOME"]
    shop.env["XDG_STATE_HOME"] = str(shop.home / "their-state")
    reduce(shop, "--max-candidates", "1")
    shop.env["XDG_STATE_HOME"] = own
    shop.lasting("runs").unlink()


def edit_job(folder, edit):
    first, rest = (folder / "journal.jsonl").read_text().split("\n", 1)
    edit((opening := json.loads(first))["job"])
    (folder / "journal.jsonl").write_text(f"{json.dumps(opening)}\n{rest}")


def test_a_result_of_someone_else_is_shown_and_runs_only_with_yes(shop, theirs):
    job = (
        f"  directory: {shop.root}\n"
        f"  command: {shlex.join(COMMAND[1:])}\n"
        "  inputs: fruit.txt\n"
        f"  --allow-write {shop.lasting('')}\n"
        "  --max-candidates 1\n"
    )
    before = (shop.out / "journal.jsonl").read_bytes()
    run = resume(shop)
    assert (run.status, runs(shop), (shop.out / "journal.jsonl").read_bytes()) == (2, [], before)
    assert run.log == (
        f"paredown: Nothing shows that you made {shop.out} on this machine. It would run this, "
        f"as you:\n{job}Read that, and the code and configuration in that directory. If you trust "
        f"them, run: paredown resume {shop.out} --yes\n"
    )
    run = resume(shop, "--yes", "--max-candidates", "999")
    assert (run.report["status"], job in run.log) == ("minimal", True)


def test_all_that_a_journal_would_switch_on_is_shown_and_none_of_it_started(shop, theirs):
    def edit(job):
        job["request"] |= {"job": "minimize", "file": "t.py", "name": "a\n\x1b[2J\u202e"}
        job["request"] |= {"command": [], "buffers": {"/conftest.py": "import os\n"}}
        job["request"]["options"] = {"cluster": "local", "no_write_guard": True, "keep": ["a", "b"]}
        job["options"] = {"python": "./python", "baseline-command": "make it"}

    edit_job(shop.out, edit)
    shop.env["GIT_TRACE"] = str(shop.home / "git-ran")
    assert resume(shop).log.splitlines()[2:-1] == [
        r"  test: 't.py::a\n\x1b[2J\u202e'",
        r"  in place of /conftest.py: 'import os\n'",
        "  --python ./python",
        "  --baseline-command 'make it'",
        "  --cluster local",
        "  --no_write_guard",
        "  --keep a",
        "  --keep b",
    ]
    assert not (shop.home / "git-ran").exists()


def test_only_a_result_from_before_there_were_seals_is_known_by_its_place(shop, theirs):
    home = shop.home / "state/paredown/results"
    inside = shutil.copytree(shop.out, home / "copied")
    assert shop.run("resume", inside).status == 2
    for folder in (inside, shop.out):
        edit_job(folder, lambda job: job.pop("seal"))
    (home / "linked").symlink_to(shop.out)
    assert [shop.run("resume", home / name).status for name in ("linked", "copied")] == [2, 0]


def test_your_own_result_may_be_moved_but_not_tampered_with(shop):
    reduce(shop, "--max-candidates", "1")
    assert (shop.home / "state/paredown/key").stat().st_mode & 0o777 == 0o600
    moved, edited, linked = (shutil.copytree(shop.out, shop.home / name) for name in "abc")
    shutil.rmtree(shop.out)
    edit_job(edited, lambda job: job["request"]["command"].append("more"))
    (linked / ".discarded").symlink_to(shop.root)
    assert [shop.run("resume", folder).status for folder in (moved, edited, linked)] == [0, 2, 2]
