from dataclasses import fields, replace

import pytest

from paredown.core.outcome import Side
from paredown.core.overlay import Layer
from paredown.core.plan import Case, RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Source, Version

TEST = TestId.parse("a.py::Group::test_it[x::y]")
PLAN = RunPlan(Version({"a.py": Source.original(b"a")}, (TEST,)))
OTHER_VALUES = {
    "version": PLAN.version.with_tests([TEST.without_case]),
    "side": Side.BASELINE,
    "base": Layer.of({"b.py": None}),
    "baseline": Layer("HEAD"),
    "case": Case(TEST, TEST.without_case, (), 0, 1),
}


@pytest.mark.parametrize("name", [field.name for field in fields(RunPlan)])
def test_every_field_but_the_time_limits_and_the_batch_is_in_the_key(name):
    other = replace(PLAN, **{name: OTHER_VALUES.get(name, not getattr(PLAN, name))})
    assert (other.key == PLAN.key) == (name in ("timeout", "busy_limit", "batch"))


def test_finding_a_baseline_does_not_outdate_the_current_side_s_outcomes():
    assert replace(PLAN, baseline=Layer("HEAD")).of(PLAN.version).key == PLAN.key


def test_a_test_is_within_its_groups_and_its_file():
    around = ["a.py", "a.py::Group", "a.py::Grou", "b.py::Group", str(TEST)]
    assert [TEST.is_within(TestId.parse(each)) for each in around] == [1, 1, 0, 0, 1]
