"""What a run of JUnit left, as a record. Pure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from paredown.gate.outcome import Failure
from paredown.runners.framework import Capture
from paredown.runners.junit import Case, read_cases
from paredown.runners.jvm.failures import failed, stuck_at
from paredown.runners.jvm.names import Names
from paredown.runners.record import Collected, Record, Result, Test, Uncollected
from paredown.runners.traces.site import Site, plain

_NO_MATCH = "No tests found matching"
_WHOLE_CLASS = ("", "initializationError", "classMethod", "executionError")
_COMPILER_ERROR = re.compile(
    r"^(?:\[ERROR\] (?P<a>.+?\.(?:java|kt)): ?[\[(](?P<at>\d+), ?\d+[\])] (?:error: )?"
    r"|(?P<b>\S.*?\.java):(?P<line>\d+): error: "
    r"|e: (?P<c>.+?\.kt): ?\(?(?P<row>\d+)[:,] ?\d+\)?:? )"
    r"(?P<message>.*)(?P<rest>(?:\n(?:\[ERROR\] )?[ \t].*)*)",
    re.MULTILINE,
)
_DETAIL = re.compile(r"^(?:\[ERROR\])?[ \t]+((?:symbol|location|required|found|reason): .*)", re.M)


@dataclass(frozen=True)
class Reader:
    names: Names
    selected: Sequence[str]
    site: Site
    is_test: re.Pattern[str]

    def record(self, capture: Capture, match: str | None) -> Record:
        """`begun` is among the files if the build got as far as the tests."""
        record, files = Record(capture.ending, capture.log_tail), capture.files
        reports = [text for name, text in sorted(files.items()) if name.endswith(".xml")]
        if reports:
            record.tests = self.tests([case for report in reports for case in read_cases(report)])
        elif errors := list(_compiler_errors(files.get("log", ""), self.site)):
            record.uncollected = unbuilt(errors, match)
            return record
        elif "begun" in files:  # the JVM ended, or was ended, in the middle of it
            record.tests = [Test(test, test) for test in self._functions()[-1:]]
            record.stack = stuck_at(files.get("stack", ""), self.site)
        elif capture.ending.status != 0:
            return record
        names = [*(test.name for test in record.tests), *self._declared()]
        record.collected = Collected(names, len(record.tests))
        return record

    def tests(self, cases: Sequence[Case]) -> list[Test]:
        tests, of_classes = [], []
        for case in cases:
            if any(_NO_MATCH in problem.text for problem in case.problems):
                continue
            if case.name in (*_WHOLE_CLASS, case.owner):
                of_classes += [case] * (case.outcome != "passed")
            elif named := self.names.of_case(case.owner, case.name, self.selected):
                tests.append(Test("".join(named), named[0], results=[self._result(case, "call")]))
        for case in of_classes[:1]:
            ran = [test for test in tests if test.results[0].outcome != "skipped"]
            for test in ran if case.problems else ():
                test.results.append(self._result(case, "teardown"))
            if not ran:
                result = self._result(case, "setup")
                tests = [Test(name, name, results=[result]) for name in self._functions()]
        return tests

    def _result(self, case: Case, phase: str) -> Result:
        if case.problems:
            return failed(case.problems[0], phase, self.site, self.is_test)
        reason = case.reason.partition("\n")[0] or "by JUnit"
        return Result(case.outcome, phase, reason if case.outcome == "skipped" else "")

    def _declared(self) -> list[str]:
        return [self.names.test(found.name) for found in self.names.declared]

    def _functions(self) -> list[str]:
        wanted = tuple(f"{test.partition('[')[0]}::" for test in self.selected)
        return [name for name in self._declared() if f"{name}::".startswith(wanted)]


def unbuilt(errors: Sequence[Failure], match: str | None) -> list[Uncollected]:
    """In one form, whoever ran the compiler; and without source lines, which --match would find."""
    said = {
        "".join(f"{frame.path}:{frame.line}: " for frame in error.frames)
        + f"{error.type}: {error.message}": error
        for error in errors
    }
    asked_for = [error for text, error in said.items() if re.search(match or "", text, re.M)]
    return [Uncollected(False, "\n".join(said), first) for first in (asked_for or errors)[:1]]


def _compiler_errors(log: str, site: Site) -> Iterator[Failure]:
    for found in _COMPILER_ERROR.finditer(plain(log)):
        file = found["a"] or found["b"] or found["c"]
        frames = site.frames([(file, found["at"] or found["line"] or found["row"], "")])
        message = "\n  ".join([found["message"], *_DETAIL.findall(found["rest"])])
        yield Failure("build", "error", site.steady(message), frames)
