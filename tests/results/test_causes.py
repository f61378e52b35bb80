from paredown.cli.causes import causes_in_words
from paredown.results.causes import changed_lines, in_all, where
from paredown.results.markdown import triage_report
from paredown.results.report import Cause, Change, Report, ReportedFailure

FAILURE = ReportedFailure("KeyError", "'x'", raised_in="shop/tax.py:9 in rate")


def cause(**fields):
    return Cause(**{"verdict": "regression", "tests": ["t.py::a"], "failure": FAILURE, **fields})


def report(*causes, **fields):
    figures = {"candidates": 0, "runs": 0, "seconds": 0, "path": "out", "files": []}
    words = {"kind": "triage", "status": "minimal", "evidence": "failure", "failure": FAILURE}
    return Report(**figures, **words, causes=list(causes), **fields)


def test_a_cause_is_placed_by_its_lines_its_earlier_tests_or_its_error():
    lines = [("a.py", 3, 4), ("a.py", 5, 5), ("a.py", 9, 9), ("b.py", 10, 10)]
    changes = [Change(path, "changed", first, last) for path, first, last in lines]
    assert where(cause(changes=changes)) == "a.py:3-5, a.py:9, b.py:10"
    assert where(cause(after=["t.py::b"])) == "after t.py::b"
    assert where(cause(tests=["a", "b"], guess=True)) == "KeyError at shop/tax.py:9 (a guess)"


def test_the_changed_lines_are_shown_without_headers_or_context():
    one = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n same\n--- old\n+new\n"
    assert changed_lines(cause(patch=one * 2)) == "--- old\n+new\n--- old\n+new"


def test_a_tests_name_cannot_break_the_table_or_its_text_a_fence():
    page = triage_report(report(cause(tests=["t.py::a[x|`y`\nz]"], result="r", text="```\n")))
    assert "| `` t.py::a[x\\|`y` z] `` |\n" in page
    assert "````python\n```\n````" in page


def test_a_stopped_triage_names_what_is_left():
    stopped = report(cause(), unexplained=["t.py::b", "t.py::c"])
    assert in_all(stopped) == "3 failures, 1 cause so far, 2 without one"
    assert "t.py::b\nt.py::c" in triage_report(stopped)
    assert "    1  regression  KeyError at shop/tax.py:9  t.py::a\n" in causes_in_words(stopped)
