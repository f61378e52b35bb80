"""What a run of JUnit left, as a record. Pure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from paredown.core.test_id import TestId
from paredown.readers.junit import ReportedCase, read_cases
from paredown.readers.jvm.failures import failed, stuck_at
from paredown.readers.jvm.names import Names
from paredown.readers.record import Capture, Collected, Record, Result, Test
from paredown.readers.traces import diagnostics
from paredown.readers.traces.site import Site, plain

_NO_MATCH = "No tests found matching"
_WHOLE_CLASS = ("", "initializationError", "classMethod", "executionError")


@dataclass(frozen=True)
class ReportReader:
    names: Names
    selected: Sequence[TestId]
    site: Site
    is_test: re.Pattern[str]

    def record(self, capture: Capture, match: str | None) -> Record:
        """`begun` is among the files if the build got as far as the tests."""
        record, files = Record(capture.ending, capture.log_tail), capture.files
        reports = [text for name, text in sorted(files.items()) if name.endswith(".xml")]
        if reports:
            record.tests = self.tests([case for report in reports for case in read_cases(report)])
            record.side_errors = files.get("errors", "").splitlines()
        elif errors := list(diagnostics.errors(plain(capture.log), self.site)):
            record.uncollected = diagnostics.unbuilt(errors, match)
            return record
        elif "begun" in files:  # the JVM ended, or was ended, in the middle of it
            record.tests = [Test(test, test) for test in self._functions()[-1:]]
            record.stack = stuck_at(files.get("stack", ""), self.site)
        elif capture.ending.status != 0:
            return record
        names = [*(test.id for test in record.tests), *self._declared()]
        record.collected = Collected(names, len(record.tests))
        return record

    def tests(self, cases: Sequence[ReportedCase]) -> list[Test]:
        tests, of_classes = [], []
        for case in cases:
            if any(_NO_MATCH in problem.text for problem in case.problems):
                continue
            if case.name in (*_WHOLE_CLASS, case.owner):
                if case.outcome != "passed" and not self.names.is_foreign(case.owner):
                    of_classes.append(case)
            elif named := self.names.of_case(case.owner, case.name, self.selected):
                function, rest = named
                own = TestId(function.file, function.name + rest)
                tests.append(Test(own, function, results=[self._result(case, "call")]))
        for case in of_classes[:1]:
            ran = [test for test in tests if test.results[0].outcome != "skipped"]
            for test in ran if case.problems else ():
                test.results.append(self._result(case, "teardown"))
            if not ran:
                result = self._result(case, "setup")
                tests = [Test(name, name, results=[result]) for name in self._functions()]
        return tests

    def _result(self, case: ReportedCase, phase: str) -> Result:
        if case.problems:
            return failed(case.problems[0], phase, self.site, self.is_test)
        reason = case.reason.partition("\n")[0] or "by JUnit"
        return Result(case.outcome, phase, reason if case.outcome == "skipped" else "")

    def _declared(self) -> list[TestId]:
        return [self.names.test(found.name) for found in self.names.declared]

    def _functions(self) -> list[TestId]:
        wanted = [test.without_case for test in self.selected]
        return [test for test in self._declared() if any(map(test.is_within, wanted))]
