"""What a run of JUnit left, as a record. Pure."""

import re
from collections.abc import Sequence

from paredown.runners.framework import Capture
from paredown.runners.junit import Case, read_cases
from paredown.runners.jvm.failures import failed, stuck_at
from paredown.runners.jvm.names import Names
from paredown.runners.record import Collected, Record, Result, Test, Uncollected
from paredown.runners.traces.site import Site, plain

NO_MATCH = "No tests found matching"
_WHOLE_CLASS = ("", "initializationError", "classMethod", "executionError")
_COMPILER_ERROR = re.compile(
    r"^(?:\[ERROR\] (?P<a>.+?\.(?:java|kt)): ?[\[(](?P<at>\d+), ?\d+[\])] (?:error: )?"
    r"|(?P<b>\S.*?\.java):(?P<line>\d+): error: "
    r"|e: (?P<c>.+?\.kt): ?\(?(?P<row>\d+)[:,] ?\d+\)?:? )"
    r"(?P<message>.*)(?P<rest>(?:\n(?:\[ERROR\] )?[ \t].*)*)",
    re.MULTILINE,
)
_DETAIL = re.compile(r"^(?:\[ERROR\])?\s+(symbol|location|required|found|reason): +(.*)", re.M)


def read_record(
    capture: Capture, names: Names, selected: Sequence[str], site: Site, is_test: re.Pattern[str]
) -> Record:
    """`begun` is among the files if the build got as far as the tests."""
    record = Record(capture.ending, capture.log_tail)
    reports = [text for name, text in sorted(capture.files.items()) if name.endswith(".xml")]
    begun = bool(reports) or "begun" in capture.files
    if not begun:
        if errors := compiler_errors(capture.files.get("log", ""), site):
            record.uncollected = [Uncollected(False, errors)]
        if capture.ending.status != 0:
            return record
    cases = [case for report in reports for case in read_cases(report)]
    record.tests = _tests(cases, names, selected, site, is_test)
    if begun and not reports:  # the JVM ended, or was ended, in the middle of it
        record.tests = [Test(test, test) for test in _functions(names, selected)[-1:]]
        record.stack = stuck_at(capture.files.get("stack", ""), site)
    known = [names.test(found.name) for found in names.declared]
    record.collected = Collected([*(test.name for test in record.tests), *known], len(record.tests))
    return record


def compiler_errors(log: str, site: Site) -> str:
    """In one form, whoever ran the compiler; and without source lines, which --match would find."""
    errors = []
    for found in _COMPILER_ERROR.finditer(plain(log)):
        file = found["a"] or found["b"] or found["c"]
        line = found["at"] or found["line"] or found["row"]
        head = f"{site.path(file) or file}:{line}: error: {found['message']}"
        details = "".join(f"\n  {key}: {text}" for key, text in _DETAIL.findall(found["rest"]))
        errors.append(head + details)
    return "\n".join(dict.fromkeys(errors))


def _tests(
    cases: list[Case], names: Names, selected: Sequence[str], site: Site, is_test: re.Pattern[str]
) -> list[Test]:
    def result(case: Case, phase: str) -> Result:
        if case.problems:
            return failed(case.problems[0], phase, site, is_test)
        reason = case.reason.partition("\n")[0] or "by JUnit"
        return Result(case.outcome, phase, reason if case.outcome == "skipped" else "")

    tests, of_classes = [], []
    for case in cases:
        if any(NO_MATCH in problem.text for problem in case.problems):
            continue
        if case.name in (*_WHOLE_CLASS, case.owner):
            of_classes += [case] * (case.outcome != "passed")
        elif named := names.of_case(case.owner, case.name, selected):
            tests.append(Test("".join(named), named[0], results=[result(case, "call")]))
    for case in of_classes[:1]:
        ran = [test for test in tests if test.results[0].outcome != "skipped"]
        for test in ran if case.problems else ():
            test.results.append(result(case, "teardown"))
        if not ran:
            functions = _functions(names, selected)
            tests = [Test(name, name, results=[result(case, "setup")]) for name in functions]
    return tests


def _functions(names: Names, selected: Sequence[str]) -> list[str]:
    declared = (names.test(found.name) for found in names.declared)
    wanted = [f"{test.partition('[')[0]}::" for test in selected]
    return [name for name in declared if f"{name}::".startswith(tuple(wanted))]
