import json
import subprocess

import pytest

from paredown.core.version import Source, Version
from paredown.jobs.files.scripts import guess_language, is_run_as_a_script
from paredown.jobs.options import Options
from paredown.jobs.project import Project
from paredown.passes.inputs import input_rules, input_size
from paredown.passes.inputs.scripts import ScriptRules
from paredown.search.search import Search
from tests.projects import PAREDOWN
from tests.toolchains import need


@pytest.mark.parametrize(
    ("script", "language"),
    [
        ("a <- 10\nb <- 20\nlog('not a number')\n", "r"),
        ("a = 10\nb = 20\nint('x')\n", "python"),
        ("import json\r\njson.loads('{')\r\n", "python"),
        ("const a = 1\nnull.x\n", "javascript"),
        ("def f\n  nil.x\nend\nf\n", "ruby"),
        ('set -e\ndir=out\nls "$dir"\n', "bash"),
    ],
)
def test_the_language_is_guessed(script, language):
    assert guess_language(script.encode()) == language


def test_pasted_r_is_down_to_its_last_line_within_three_candidates(project):
    need("Rscript")
    out, script = project.home / "out", b"a <- 10\nb <- 20\nlog('not a number')\n"
    command = [*PAREDOWN, "file", "--out", out, "--max-candidates", "3"]
    printed = subprocess.check_output(command, input=script, cwd=project.root, env=project.env)
    assert printed == b"log('not a number')\n"
    assert json.loads((out / "report.json").read_text())["failure"]["type"] == "simpleError"


SCRIPT = """
    def check(limit):
        unused = 1
        raise ValueError(f"over {limit}")

    print("start")
    check(5)
"""


@pytest.mark.parametrize(("options", "message"), [((), "over 5"), (("--class-only",), "")])
def test_it_goes_on_inside_functions(project, options, message):
    out = project.write({"bug.py": SCRIPT}).home / "out"
    run = project.run("file", "bug.py", "--out", out, *options, out=out)
    assert "unused" not in run.text and "start" not in run.text
    assert (run.report["failure"]["type"], run.report["failure"]["message"]) == (
        "ValueError",
        message,
    )


def tried(path, script, holds):
    original, seen = Version({path: Source.original(script.encode())}), []

    def judge(version):
        seen.append(version.sources[path].text.decode())
        return holds(seen[-1])

    rules = ScriptRules(input_rules(original, [path]), path)
    return Search(original, rules, input_size).settled(judge).sources[path].text.decode(), seen


def test_a_shells_options_go_whole():
    result, _ = tried("a.sh", "set -euo pipefail\necho a\n", lambda text: "-eu" in text)
    assert result == "set -euo pipefail\n"


@pytest.mark.parametrize(
    ("command", "is_run"),
    [("{}", True), ("./a.sh", True), ("bash -x {}", True), ("bash -n {}", False), ("wc {}", False)],
)
def test_a_script_is_known_in_a_command_too(tmp_path, command, is_run):
    project = Project(tmp_path, ".", Options(), None, {}, "", command.split(), ["a.sh"])
    assert is_run_as_a_script(project) is is_run


def test_an_r_name_is_not_left_to_mean_a_builtin():
    result, _ = tried("a.R", "df <- 'a'\nb <- 1\ndf * 2\n", lambda text: "df *" in text)
    assert result.startswith("df <- ")
