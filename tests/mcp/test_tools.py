import jsonschema
import pytest
from msgspec.structs import replace

from paredown.core.errors import ParedownError
from paredown.jobs.events import Failed
from paredown.mcp.answers import answer_to, refusal
from paredown.mcp.tools import THE_USERS, TOOLS, request_for
from paredown.results.report import ReducedFile, Report, ReportedFailure

ENOUGH = {"minimize_file": {"files": ["a.py"]}, "triage": {}}


def request(tool, granted=None, **given):
    return request_for(TOOLS[tool], ENOUGH.get(tool, {"target": "a.py"}) | given, granted or {})


def test_what_only_the_user_may_decide():
    assert {
        *("out", "apply", "allow-write", "network", "no-write-guard", "sandbox", "image"),
        *("cluster", "model-url", "model", "model-timeout"),
    } == THE_USERS


@pytest.mark.parametrize("tool", TOOLS)
def test_that_is_neither_offered_nor_taken_in_any_spelling(tool):
    schema = TOOLS[tool].schema(40)
    jsonschema.Draft202012Validator.check_schema(schema)
    assert {"python", "baseline", "max_seconds", "directory"} <= schema["properties"].keys()
    for flag in THE_USERS:
        for name in (flag, flag.replace("-", "_"), f"--{flag}"):
            assert name not in schema["properties"]
            with pytest.raises(ParedownError, match="is not offered to agents"):
                request(tool, **{name: True})
    for name in ("options", "buffers", "default_python", "APPLY"):
        with pytest.raises(ParedownError, match="has no argument"):
            request(tool, **{name: "x"})


@pytest.mark.parametrize("name", ["LD_PRELOAD", "PATH", "PYTHONPATH", "BASH_ENV", "DOCKER_HOST"])
def test_no_variable_steers_what_runs_outside_the_guard(name):
    with pytest.raises(ParedownError, match=f"`env` may not set {name}"):
        request("minimize_test", env=["A=1", f"{name}=x"])


def test_arguments_become_the_request(tmp_path):
    given = {"target": "a.py:7", "broken": "HEAD", "max_seconds": "5", "env": "PYTHONHASHSEED=1"}
    granted = {"network": True, "max-seconds": 40}
    made = request("minimize_test", granted, directory=str(tmp_path), python=None, **given)
    assert (made.directory, made.file, made.line) == (str(tmp_path), "a.py", 7)
    options = {"broken": "HEAD", "max-seconds": 5, "env": ["PYTHONHASHSEED=1"]}
    assert made.options == {"network": True, **options}
    made = request("minimize_file", files=None, stdin="1 / 0")
    assert (made.inputs, made.stdin) == (["-"], b"1 / 0")


@pytest.mark.parametrize(
    ("tool", "given", "words"),
    [
        ("minimize_test", {"target": ""}, "Give `target`"),
        ("minimize_test", {"target": 7}, "Correct `target`"),
        ("minimize_test", {"target": "a\0"}, "no program can take"),
        ("minimize_test", {"max_second": 1}, "Did you mean `max_seconds`"),
        ("minimize_test", {"directory": "nowhere"}, "is no folder"),
        ("minimize_file", {"files": []}, "Name the `files`"),
        ("minimize_file", {"command": "make test"}, "Expected `array`"),
        ("minimize_file", {"test": "a.py", "command": ["make"]}, "no `command`"),
        ("find_change", {"command": ["make"]}, "Give either"),
    ],
)
def test_a_bad_call_is_told_what_to_do(tool, given, words):
    with pytest.raises(ParedownError, match=words):
        request(tool, **given)


def file(text):
    return ReducedFile("a.py", 90_000, len(text), "", 9000, text.count("\n"), "", text=text)


REPORT = Report(
    status="minimal",
    evidence="failure",
    explanation="Why.",
    failure=ReportedFailure("KeyError", "k" * 5000, raised_in="b.py:3 in f"),
    files=[file("f('```')\n")],
    candidates=1,
    runs=1,
    seconds=1,
    path="/r",
)


@pytest.mark.parametrize(
    ("fields", "first"),
    [
        ({}, "Not proven to pass once the bug is fixed: Why."),
        ({"evidence": "match"}, "Not proven to pass once the bug is fixed: Why."),
        ({"evidence": "fix", "broken": "abc"}, "Proven: Why."),
        ({"baseline": "abc", "status": "unconfirmed"}, "NOT CONFIRMED by a fresh run"),
    ],
)
def test_an_answer_starts_with_whether_it_is_proven(fields, first):
    said = answer_to(replace(REPORT, **fields))
    assert said.startswith(first) and len(said) < 600
    assert "(raised in b.py:3 in f)" in said and "````py\nf('```')\n````" in said


def test_a_long_result_is_cut_off_or_gives_way_to_its_short_version():
    long = replace(REPORT, files=[file("f()\n" * 5000)])
    assert len(said := answer_to(long)) < 5000 and "only its start. See files/a.py" in said
    said = answer_to(replace(long, unverified=[file("g()\n")]))
    assert "UNVERIFIED" in said and "```py\ng()\n```" in said and "f()" not in said


def test_a_remedy_that_only_the_user_can_take_says_so():
    said = refusal(Failed("needs-write", "Pass --allow-write /x.", 2))
    assert said == "Pass --allow-write /x.\nOnly the user can give --allow-write."
