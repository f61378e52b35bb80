import pytest

from paredown.core.version import Source
from paredown.jobs.events import Improved
from paredown.jobs.requests import Minimize
from paredown.languages.python.pinning import pinned
from paredown.languages.registry import parse
from tests.projects import BUGGY, events_of, text

TEST = """
    from hypothesis import assume, given, settings, strategies as st

    from calc import double


    @settings(deadline=None)
    @given(st.booleans(), st.integers(0, 500))
    def test_double(label, n):
        assume(n != 3)
        print(label)
        assert double(n) == n + n
"""


@pytest.mark.parametrize("has_baseline", [True, pytest.param(False, marks=pytest.mark.heavy)])
def test_the_failing_example_is_written_into_the_test(project, has_baseline):
    files = {"test_calc.py": TEST}
    project.regress(files) if has_baseline else project.commit({**files, "calc.py": BUGGY})
    run = project.minimize("test_calc.py::test_double")
    assert run.text == text("""
        from calc import double


        def test_double():
            n = 10
            assert double(n) == n + n
    """)
    assert run.report["bytes_before"] == len(text(TEST))
    assert (run.out / "original/test_calc.py").read_text() == text(TEST)


def pin(source, *example):
    found = pinned(parse("test_a.py", Source.original(text(source).encode())), 4, example)
    return found and found.text.decode()


def test_values_come_with_their_imports():
    before = """
        import hypothesis as h

        class TestSums:
            @h.given(rows=lists(), data=h.strategies.data())
            @h.example(rows=[]).via("a report")
            def test_sum(self, rows, capsys, data):
                assert total(rows) < data.draw(floats(), label="limit")
    """
    call = "test_sum(\n    self=<A object>,\n    rows=[Decimal('1'),\n     2],  # or any other\n"
    assert pin(before, f"{call}    data=data(...),\n)", "Draw 1 (limit): inf") == text("""
        import hypothesis as h
        from decimal import Decimal
        from math import inf

        class TestSums:
            def test_sum(self, capsys):
                rows = [Decimal('1'),
                 2]
                assert total(rows) < inf
    """)


def test_a_value_that_is_not_code_is_not_pinned():
    before = "import a\n\n@given(things())\ndef test_a(thing):\n    assert thing\n"
    assert pin(before, "test_a(\n    thing=<Thing object>,\n)") is None
    assert "thing = Thing()" in pin(before, "test_a(\n    thing=Thing(),\n)")


def test_what_was_cut_is_told_in_the_users_own_text(project):
    project.regress({"test_calc.py": TEST})
    request = Minimize(directory=str(project.root), file="test_calc.py")
    file = [e for e in events_of(project, request) if isinstance(e, Improved)][-1].files[0]
    left = [c for at, c in enumerate(text(TEST)) if not any(a <= at < b for a, b in file.cut)]
    assert "".join(left).split() == file.text.replace("n = 10", "").split()
