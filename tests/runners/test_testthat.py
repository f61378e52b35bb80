import json

import pytest

from paredown.core.outcome import Kind
from tests.runners.edited_runs import runs_of
from tests.runners.sessions import places
from tests.toolchains import need

ODD = """it's "(a|b)*" é \\ [x]"""
HALF = """
    half <- function(n) {
      if (is.numeric(n) && n %% 2) stop(n, " is odd")
      n / 2
    }
"""
TESTS = f"""
    source("../half.R")
    test_that("first", {{ tools::pskill(Sys.getpid(), 9) }})
    testthat::test_that({json.dumps(ODD, ensure_ascii=False)}, {{
      expect_equal(half(4), 3)
    }})
    describe("halves", {{
      it("stops", {{
        half(3)
      }})
      it("trips", {{ half("a") }})
      it("passes", {{ expect_equal(half(4), 2) }})
    }})
    test_that("skipped", {{ skip("not today") }})
    test_that("snapshot", {{
      local_edition(3)
      expect_snapshot(half(4))
    }})
"""
FILE = "checks/test-half.R"
SNAPSHOT = "# snapshot\n\n    Code\n      half(4)\n    Output\n      [1] 3\n\n"


@pytest.fixture
def runs(project):
    need("Rscript")
    project.write({"half.R": HALF, FILE: TESTS, "checks/_snaps/half.md": SNAPSHOT.encode()})
    with runs_of(project, FILE) as runs:
        yield runs


def test_one_test_of_a_bare_folder_is_run_and_read(runs):
    failure = runs.outcome(ODD).failure
    assert (failure.is_assertion, places(failure)) == (True, [(FILE, 4)])
    failure = runs.outcome("halves::stops").failure
    assert (failure.summary, failure.is_crash) == ("simpleError: 3 is odd", False)
    assert places(failure) == [(FILE, 8), ("half.R", 2)]
    assert runs.outcome("halves::trips").failure.is_crash
    assert runs.outcome("halves::passes").kind is Kind.PASSED
    assert runs.outcome("skipped").kind is Kind.DID_NOT_RUN
    assert runs.outcome("absent", "test_that('b', {})").kind is Kind.DID_NOT_RUN
    assert runs.outcome("skipped", TESTS + "    (").kind is Kind.DID_NOT_BUILD


@pytest.mark.heavy
def test_a_snapshot_stays_as_it_was_and_a_plain_run_agrees(runs):
    first = runs.outcome("snapshot").failure
    assert "has changed" in first.message
    assert runs.outcome("snapshot").failure == first
    assert runs.outcome("snapshot", plain=True).failure == first
