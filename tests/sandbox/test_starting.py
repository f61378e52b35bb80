"""A sandbox that cannot start a run. The race that causes it cannot be staged, so it is feigned."""

import pytest

from paredown.core.errors import NOT_STARTED, ParedownError, system_error
from tests.runners.edited_runs import runs_of


def test_one_failure_is_got_over_and_two_are_reported(project, monkeypatch):
    project.write({"test_it.py": "def test_it():\n    assert 1 == 2\n"})
    with runs_of(project, "test_it.py") as runs:
        capture, failures = runs.session.local.capture, []

        def fail_first(*arguments):
            if failures:
                raise failures.pop()
            return capture(*arguments)

        monkeypatch.setattr(runs.session.local, "capture", fail_first)
        failures += [error := system_error(NOT_STARTED, "bwrap: Can't bind mount")]
        assert "1 == 2" in runs.outcome("test_it").summary
        failures += [error, error]
        with pytest.raises(ParedownError, match="bind mount"):
            runs.outcome("test_it")
