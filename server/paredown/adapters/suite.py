"""Runs the tests of many files, by the adapters of those files, and tells how each test ended."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from msgspec import structs

from paredown.adapters.adapter import Adapter, blamed_in
from paredown.adapters.launch import Launch
from paredown.adapters.registry import adapter_for
from paredown.core.errors import ParedownError
from paredown.core.outcome import HANG, Failure, Kind, Outcome
from paredown.core.overlay import Overlay
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Version
from paredown.readers.record import Capture, Record, Test
from paredown.readers.traces import Site, printed
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.snapshot import Snapshot

UNREACHED = "the run ended before it"
"""The detail of a test of which another run may tell more."""
EXIT = "Exit"
"""The type of the failure of a test in which the runner ends."""

_LONGEST_DETAIL = 2000
_ERROR_LINE = re.compile(r"^(?:E +)?([\w.]*(?:Error|Exception|Exit))\b(?: \[\w+\])?:? *(.*)", re.M)


def is_fatal(outcome: Outcome) -> bool:
    """Whether the test has ended its run. No other has an exit status."""
    return outcome.kind is Kind.KILLED or outcome.exit_status is not None


@dataclass
class SuiteRecord(Record):
    each: dict[TestId, Outcome] = field(default_factory=dict)
    last: TestId = field(default=TestId(""))
    """The last test that was asked for, which a gate takes for the target."""
    files: Mapping[str, Record] = field(default_factory=dict)

    def outcome(self) -> Outcome:
        own = self.each.get(self.last, Outcome(Kind.DID_NOT_RUN))
        return structs.replace(own, each=tuple(self.each.values()))


class Suite(Adapter):
    """A plan's tests must be of one part. Its time limit is for each test. No run is warm."""

    name = "suite"

    def __init__(
        self,
        launch: Launch,
        snapshot: Snapshot,
        unsaved: Overlay,
        kinds: Mapping[str, type[Adapter]],
    ) -> None:
        """`kinds` has the test files, each with its runner."""
        super().__init__(launch, snapshot, unsaved)
        self.kinds = kinds
        self._members: dict[str, Adapter] = {}

    def member(self, file: str) -> Adapter:
        """The adapter of one file. A runner may find more of them than `kinds` has."""
        if file not in self._members:
            launch = replace(self.launch, file=file)
            kind = self.kinds.get(file) or self._kind_of_another(launch)
            self._members[file] = kind(launch, self.snapshot, self.unsaved)
        return self._members[file]

    def parts(self, tests: Iterable[TestId]) -> list[list[TestId]]:
        """The tests, as they can be run together."""
        found: dict[object, list[TestId]] = {}
        for test in tests:
            member = self.member(test.file)
            found.setdefault((member.name, member.part), []).append(test)
        return list(found.values())

    @cached_property
    def support(self) -> re.Pattern[str]:  # type: ignore[override]
        firsts = (self.member(part[0].file) for part in self.parts(map(TestId, self.kinds)))
        usual = "|".join(dict.fromkeys(member.support.pattern for member in firsts))
        unusual = (file for file in self.kinds if not re.search(usual, file))
        more = (f"^{re.escape(f)}$" for f in unusual if self.member(f).support.search(f))
        return re.compile("|".join([usual, *more]))

    @property
    def interpreter(self) -> str | None:
        return next(filter(None, (self.member(file).interpreter for file in self.kinds)), None)

    def command(self, plan: RunPlan) -> list[str]:
        return self._lead(plan).command(plan)

    def pinned(self, plan: RunPlan) -> dict[str, str]:
        return self._lead(plan).pinned(plan)

    def overlay(self, plan: RunPlan) -> Overlay:
        """A file that holds both tests and code has today's tests on old code."""
        mixed = (file for file in plan.version.test_files if file in plan.old_code.files)
        own = {file: self.member(file).overlay(plan)[file] for file in mixed}
        return {**super().overlay(plan), **own}

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        slot.limits = replace(slot.limits, is_for_silence=True)
        members = self._members_of(plan)
        return members[0].start_suite(slot, plan, members)

    def read(self, capture: Capture, plan: RunPlan) -> Record:
        members = self._members_of(plan)
        files = members[0].read_suite(capture, plan, members)
        for record in files.values() if plan.shows_what_is_needed else ():
            members[0].check_toolchain(record, plan)
        asked = _by_file(plan.tests)
        site, each = self.site(capture), dict[TestId, Outcome]()
        unfinished = [file for file, r in files.items() if any(map(_is_unfinished, r.tests))]
        if len(unfinished) > 1:  # each was only guessed at
            files = {**files, **dict.fromkeys(unfinished, Record(capture.ending, capture.log_tail))}
        for file, record in files.items():
            each |= self._outcomes(record, asked.get(file, [TestId(file)]), site)
        is_mute = any(not (record.collected or record.uncollected) for record in files.values())
        is_stuck = bool(capture.ending.exceeded) or (is_mute and "begun" in capture.files)
        may_learn_more = is_stuck and self.finer(plan.tests) != [*plan.tests[:1]]
        if all(outcome.detail == UNREACHED for outcome in each.values()) and not may_learn_more:
            each = {test: _of_silence(files[test.file], test, site, is_stuck) for test in each}
        return SuiteRecord(capture.ending, "", each=each, last=plan.tests[-1], files=files)

    def names_of(self, test: TestId) -> set[TestId]:
        """All by which a test of a run may have been asked for."""
        declared = self.member(test.file).sources_of(Version(), test)
        own = (each for each in declared if each == test or not each.is_within(test))
        return {TestId(test.file), test.without_case, *_around(test), *own}

    def finer(self, tests: Sequence[TestId]) -> list[TestId]:
        """The same tests, but those of a single whole file one by one."""
        if len(tests) > 1 or tests[0].name:
            return list(tests)
        return self.member(tests[0].file).declared_ids(Version()) or list(tests)

    def fallback(self, plan: RunPlan, record: Record) -> Version | None:
        assert isinstance(record, SuiteRecord)
        if not (plan.old_code.name or plan.undoes_changes):
            return None
        version, asked = plan.version, _by_file(plan.tests)
        unbuilt = {
            file: outcome
            for file, tests in asked.items()
            if all(test.name for test in tests)
            and (outcome := record.each.get(tests[0]))
            and outcome.kind is Kind.DID_NOT_BUILD
        }
        if not unbuilt:
            return None
        declared = (own for t in plan.tests for own in self.member(t.file).sources_of(version, t))
        version = whole = version.with_tests(dict.fromkeys(declared))
        for file, outcome in unbuilt.items():
            version = self.member(file).without_idle_tests(version, blamed_in(outcome))
        return None if version.key == whole.key else version.with_tests(plan.tests)

    def _outcomes(self, record: Record, asked: list[TestId], site: Site) -> dict[TestId, Outcome]:
        """Of the tests that one file's record has, and of all that were asked for."""
        if record.uncollected and not record.tests:
            unloaded = replace(record, ending=Ending(1))  # whatever became of the other files
            return {test: _of_silence(unloaded, test, site, is_stuck=False) for test in asked}
        each: dict[TestId, Outcome] = {}
        under: dict[TestId, list[Outcome]] = {}
        for test in record.tests:
            outcome = _of_a_test(record, test)
            each[test.id] = _worst([each.get(test.id, outcome), outcome])
            for name in {test.function, *_around(test.id)}:
                under.setdefault(name, []).append(outcome)

        wanted = [test for test in asked if test.name]
        if len(wanted) < len(asked):
            wanted += record.collected.names if record.collected else asked
            if record.collected:  # the file passes if it loads
                each[TestId(asked[0].file)] = Outcome(Kind.PASSED, test=asked[0].file)
        for name in (name for name in wanted if name not in each):
            if name in under and name in asked:
                each[name] = structs.replace(_worst(under[name]), test=str(name))
            elif name not in under and record.ending.status != 0:
                each[name] = Outcome(Kind.DID_NOT_RUN, detail=UNREACHED, test=str(name))
        return each

    def _lead(self, plan: RunPlan) -> Adapter:
        return self.member(plan.tests[-1].file)

    def _members_of(self, plan: RunPlan) -> list[Adapter]:
        return list(map(self.member, _by_file(plan.tests)))

    def _kind_of_another(self, launch: Launch) -> type[Adapter]:
        """A runner that finds its own tests may have a plugin for files of any kind."""
        try:
            return adapter_for(launch, self.original(launch.file), None)
        except ParedownError:
            if finders := [kind for kind in self.kinds.values() if kind.finds_its_own_tests]:
                return finders[0]
            raise


def _by_file(tests: Iterable[TestId]) -> dict[str, list[TestId]]:
    found: dict[str, list[TestId]] = {}
    for test in tests:
        found.setdefault(test.file, []).append(test)
    return found


def _around(test: TestId) -> Iterator[TestId]:
    """Itself, and the groups that it is in."""
    return (TestId.of(test.file, *test.parts[:end]) for end in range(1, len(test.parts) + 1))


def _worst(outcomes: Sequence[Outcome]) -> Outcome:
    return min(outcomes, key=lambda outcome: (not outcome.failure, outcome.kind is not Kind.PASSED))


def _is_unfinished(test: Test) -> bool:
    return all(result.outcome == "unfinished" for result in test.results)


def _of_a_test(record: Record, test: Test) -> Outcome:
    """The end of the run is held against the test that it cut short, and no other."""
    is_last = _is_unfinished(test)
    alone = Record(record.ending if is_last else Ending(0), "", record.stack)
    alone.tests = [structs.replace(test, is_target=True)]
    outcome = alone.outcome()
    status = record.ending.status if is_last or test.ended_the_run else None
    outcome = structs.replace(outcome, detail=outcome.detail[-_LONGEST_DETAIL:], exit_status=status)
    return _cut_short(record, outcome) if is_last and not outcome.failure else outcome


def _cut_short(record: Record, outcome: Outcome) -> Outcome:
    ending = record.ending
    if ending.timed_out:
        return structs.replace(outcome, kind=Kind.KILLED, failure=Failure("call", HANG, ""))
    failure = Failure("call", EXIT, ending.exceeded or "the runner ended in the middle of it")
    return structs.replace(outcome, kind=Kind.FAILED, failure=failure, exit_status=ending.status)


def _of_silence(record: Record, test: TestId, site: Site, is_stuck: bool) -> Outcome:
    """For a test or a file that the record does not list."""
    outcome = structs.replace(replace(record, tests=[]).outcome(), test=str(test), exit_status=None)
    if is_stuck:
        return _cut_short(record, outcome)
    if outcome.kind is not Kind.DID_NOT_BUILD:
        return outcome
    text = site.normalize(outcome.detail[-_LONGEST_DETAIL:])
    failure = outcome.failure or _error_in(text) or printed.read(outcome.detail, site)
    failure = failure or Failure("collect", "error", text.rpartition("\n")[2])
    return structs.replace(outcome, failure=failure, detail=text)


def _error_in(text: str) -> Failure | None:
    found = _ERROR_LINE.findall(text)
    return Failure("collect", *found[-1]) if found else None
