"""Two rows of a table fail, each for a bug of its own."""

from paredown.jobs.events import Notice
from paredown.jobs.requests import FindChange, Minimize
from tests.projects import events_of
from tests.toolchains import need

GOOD = "def double(n):\n    return n * 2\n"
BUGGY = "def double(n):\n    if n == 2:\n        return 0\n    return 1 if n == 3 else n * 2\n"
PYTEST = """
    import pytest
    from calc import double

    @pytest.mark.parametrize("n, twice", [
        (2, 4),
        (3, 6),
        (4, 8),
    ])
    def test_double(n, twice):
        assert double(n) == twice
"""
GO = """
    package calc

    import "testing"

    func TestDouble(t *testing.T) {
    \tfor _, tt := range []struct {
    \t\tname     string
    \t\tn, twice int
    \t}{
    \t\t{"two", 2, 4},
    \t\t{"three", 3, 6},
    \t\t{"four", 4, 8},
    \t} {
    \t\tt.Run(tt.name, func(t *testing.T) {
    \t\t\tif got := Double(tt.n); got != tt.twice {
    \t\t\t\tt.Errorf("got %d", got)
    \t\t\t}
    \t\t})
    \t}
    }
"""
PANICS = "package calc\n\nfunc Double(n int) int {\n\treturn []int{1, 8}[n-3]\n}\n"


def aimed(project, kind, file, **fields):
    options = {"max-candidates": 0, "deeper": False}
    return events_of(
        project, kind(directory=str(project.root), file=file, options=options, **fields)
    )


def test_a_line_chooses_its_row_and_the_whole_test_offers_a_choice(project):
    project.commit({"calc.py": GOOD, "test_calc.py": PYTEST}).write({"calc.py": BUGGY})
    report = aimed(project, FindChange, "test_calc.py", line=6, choose=True)[-1].report
    assert (report.test, report.failure.message) == (
        "test_calc.py::test_double[3-6]",
        "assert 1 == 6",
    )

    failed = aimed(project, Minimize, "test_calc.py", line=10, choose=True)[-1]
    assert (failed.code, failed.cases) == (
        "several-cases",
        ["test_double[2-4]", "test_double[3-6]"],
    )

    *events, end = aimed(project, Minimize, "test_calc.py", line=10)
    assert end.report.test == "test_calc.py::test_double[2-4]"
    assert any("Taking test_double[2-4]" in e.message for e in events if isinstance(e, Notice))


def test_a_row_is_reached_though_an_earlier_one_ends_the_run(project):
    need("go")
    project.write({"go.mod": "module calc\n", "calc.go": PANICS, "calc_test.go": GO})
    report = aimed(project, Minimize, "calc_test.go", line=11)[-1].report
    assert (report.test, report.failure.message) == ("calc_test.go::TestDouble::three", "got 1")

    failed = aimed(project, Minimize, "calc_test.go", line=12)[-1]
    assert (failed.code, failed.cases) == ("passes", ["TestDouble::two"])
    assert failed.message.startswith("The row on line 12 passes")
