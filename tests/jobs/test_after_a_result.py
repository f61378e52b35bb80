"""What is done with a result: it is run after a fix, and added to its file."""

import subprocess
from pathlib import Path

import pytest

from paredown.diff.carrying import carried
from paredown.jobs.events import Improved
from paredown.jobs.requests import AddTest, Minimize, RunTests
from paredown.results.reasons import why_it_stays
from paredown.syntax.spacing import respacing
from tests.projects import events_of, text
from tests.toolchains import need

CONFTEST = """
    import pytest

    @pytest.fixture
    def idle():
        return 0

    @pytest.fixture
    def price():
        return 3
"""
TEST = """
    def test_other():
        pass

    def test_price(price):
        assert price * 2 == 8
"""
GO = """
    package calc

    import "testing"

    var (
    \tn             = 2 // the input
    \tneverUsedHere = 3 // idle
    )

    func TestDouble(t *testing.T) {
    \tfor _, tt := range []struct {
    \t\tname        string
    \t\tdescription string
    \t}{
    \t\t{
    \t\t\tname:        "two",
    \t\t\tdescription: "idle",
    \t\t},
    \t} {
    \t\tt.Run(tt.name, func(t *testing.T) {
    \t\t\tif got := Double(n); got != 4 {
    \t\t\t\tt.Errorf("got %d", got)
    \t\t\t}
    \t\t})
    \t}
    }
"""


def test_a_fix_in_a_support_file_or_in_the_tests_own_is_seen(project):
    project.write({"conftest.py": CONFTEST, "test_a.py": TEST})
    at = {"directory": str(project.root), "file": "test_a.py"}
    report = events_of(project, Minimize(**at, options={"deeper": False}))[-1].report
    assert [file.path for file in report.files] == ["test_a.py", "conftest.py"]

    def outcome(path, edited):
        buffers = {str(project.root / path): text(edited)}
        (result,) = events_of(project, RunTests(**at, result=report.path, buffers=buffers))[
            -1
        ].results
        return result.outcome

    assert outcome("conftest.py", CONFTEST.replace("3", "4")) == "passed"
    assert outcome("test_a.py", TEST.replace("8", "6")) == "passed"
    assert outcome("test_a.py", TEST.replace("pass", "return")) == "failed"


def test_only_edits_of_what_is_left_are_carried_over():
    original = b"import a\n\ndef cut():\n  a.x()\n\ndef kept():\n  b = 1\n  c = 2\n  return b\n"
    reduced = b"def kept():\n  b = 1\n  return b\n"
    edited = (
        b"import a\nimport z\n\ndef cut():\n  a.y()\n  more()\n\n"
        b"def kept():\n  b = z.n\n  c = 3\n  log()\n  return b\n"
    )
    assert carried(original, reduced, edited) == (
        b"import z\ndef kept():\n  b = z.n\n  log()\n  return b\n"
    )


def test_a_file_that_the_result_has_replaced_is_run_as_it_is():
    assert carried(b"a\nb\nc\nf(x)\n", b"f(1)\n", b"f(2)\n") == b"f(2)\n"


def test_go_stays_as_gofmt_has_it_and_an_added_test_has_its_real_name(project):
    gofmt = need("gofmt")
    code = "package calc\n\nfunc Double(n int) int { return n * %d }\n"
    project.commit({"go.mod": "module calc\n", "calc.go": code % 2, "calc_test.go": GO})
    project.write({"calc.go": code % 3})
    at = {"directory": str(project.root), "file": "calc_test.go"}
    *events, end = events_of(project, Minimize(**at))
    reduced = Path(end.report.path, "files/calc_test.go").read_text()
    assert "description" not in reduced and "neverUsedHere" not in reduced
    assert [e for e in events if isinstance(e, Improved)][-1].files[0].text == reduced
    added = events_of(project, AddTest(**at, result=end.report.path))[-1]
    assert added.name == "TestDoubleMinimal::two"
    for each in reduced, added.text:
        assert subprocess.check_output([gofmt], input=each, text=True) == each


def test_a_formatter_that_does_more_than_lay_out_is_not_followed():
    assert len(respacing(b"a  = (1)", b"a = 1\n")) == 4
    assert respacing(b"a  = 0X1", b"a = 0x1") == []


@pytest.mark.parametrize(
    ("without", "sentence"),
    [
        ("it is, or holds, what fails", "This is where the test fails."),
        ("the test passes", "Without this, the test passes."),
        ("`cart` would be undefined", "Without this, `cart` would be undefined."),
        ("KeyError: 'a'", "Without this, the test fails in another way: KeyError: 'a'."),
        ("it did not build: no x", "Without this, the test does not build: no x."),
        ("it fails with other values: 1", "Without this, the test fails with other values: 1."),
    ],
)
def test_why_a_line_stays_is_a_sentence(without, sentence):
    assert why_it_stays(without) == sentence
