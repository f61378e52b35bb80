"""An adapter for a test framework that reports all it ran, and leaves finding the target to us."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, Self

import msgspec

from paredown.adapters import cases
from paredown.adapters.adapter import Adapter
from paredown.core.overlay import Overlay
from paredown.core.plan import Case, RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Span, Version
from paredown.readers.record import Capture, Record, Test
from paredown.sandbox.slot import RunSlot

LONGEST_FILTER = 20_000
"""A command line has room for so long a choice of tests. In its place, all of them run."""


class Framework(Adapter):
    cases_keep_order: ClassVar[bool] = True
    """Whether it reports a test's cases in the order of their rows. If not, titles tell."""

    def read_report(self, capture: Capture, plan: RunPlan) -> Record:
        """Every reported test of the file, in order of running. By default, from JUnit XML."""
        from paredown.readers.junit_record import read_junit  # start-up time counts

        declared = self.declarations(plan.version)
        return read_junit(capture, self.launch.file, declared, self.site(capture))

    def is_named(self, test: Test, name: TestId) -> bool:
        """Whether the user's name means this test, or a group that it is in."""
        return test.id.is_within(name) or test.function.is_within(name)

    def selection(self, plan: RunPlan) -> list[TestId]:
        """The tests that `start` must run. To run more does no harm.

        A name that is `declared` stands for all its cases; any other is spelled as in a run.
        """
        if plan.preceded_by:
            return [TestId(self.launch.file)]
        if plan.by_name or plan.case is None or plan.case.moves:
            return list(plan.tests)
        return [*plan.tests[:-1], plan.case.test]

    def code_in(self, slot: RunSlot) -> Overlay:
        """What a worker may keep in memory: all that is laid over the copy, but the test."""
        return {path: text for path, text in slot.overlay.items() if path != self.launch.file}

    def read(self, capture: Capture, plan: RunPlan) -> Record:
        record, seen = self.read_report(capture, plan), dict[TestId, list[TestId]]()
        for test in record.tests:
            test.number = len(names := seen.setdefault(test.function, []))
            names.append(test.id)
        failed = [t for t in record.tests if t.failures and self.is_named(t, plan.tests[-1])]
        parents = {test.id.parts[:-1] for test in failed}
        return replace(
            record,
            tests=self._up_to_the_target(record.tests, plan),
            cases=seen,
            failing=[test for test in failed if test.id.parts not in parents],
        )

    def aimed_at(self, rows: Sequence[Span], plan: RunPlan, record: Record) -> RunPlan | None:
        source, first = self.source(plan.version), record.target
        for test in record.failing:
            names = record.cases[test.function]
            case = cases.learn(source, test.function, names, test.number, self.cases_keep_order)
            if any(place.span in rows for place in case.rows):
                if first and (first.id, first.number) == (test.id, test.number):
                    return plan
                return replace(plan.with_tests([test.function]), by_name=False, case=case)
        return None

    def read_suite(
        self, capture: Capture, plan: RunPlan, members: Sequence[Self]
    ) -> dict[str, Record]:
        return {m.launch.file: m.read_report(capture, m.share_of(plan)) for m in members}

    def case_of(self, version: Version, record: Record, earlier: Sequence[Record]) -> Case | None:
        target = record.target
        if not target or any(test.id != target.id for test in record.tests):
            return None
        names = max((each.cases.get(target.function, []) for each in (record, *earlier)), key=len)
        namesakes = [at for at, name in enumerate(names) if name == target.id]
        if len(namesakes) < len(record.tests):
            return None
        index, source = namesakes[len(record.tests) - 1], self.source(version)
        return cases.learn(source, target.function, names, index, self.cases_keep_order)

    def _up_to_the_target(self, tests: list[Test], plan: RunPlan) -> list[Test]:
        if plan.by_name or plan.case is None:
            named = [test for test in tests if self.is_named(test, plan.tests[-1])]
        else:
            own = [test for test in tests if test.function == plan.case.function]
            index = cases.index_of(plan.case, self.source(plan.version), [t.id for t in own])
            named = [] if index is None else [own[index]]
        if not named:
            return []
        failed = (test for test in named if test.failures and plan.until_failure)
        target = next(failed, named[-1])
        chosen = {id(t) for t in named if t.id == target.id or not t.id.is_within(target.id)}
        earlier = [
            test
            for test in tests[: next(at for at, test in enumerate(tests) if test is target)]
            if plan.preceded_by or id(test) in chosen or test.function in plan.tests[:-1]
        ]
        return [*earlier, msgspec.structs.replace(target, is_target=True)]
