"""Sorts failures into causes. What concerns them all is one run, and each cause one search."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

from paredown.core.errors import ParedownError
from paredown.core.outcome import Kind, Outcome, Side
from paredown.core.overlay import Layer
from paredown.core.phrases import listed
from paredown.core.test_id import TestId
from paredown.core.version import Version
from paredown.jobs.stages.network import is_network_unused
from paredown.jobs.stages.suite import NO_TEST
from paredown.jobs.triage.fingerprints import Fingerprints
from paredown.jobs.triage.running import Results, SuiteRunner
from paredown.jobs.triage.searches import Culprit, culprit_of, needed_first
from paredown.results.report import CauseVerdict, Change

_REPEATS, _REPEATS_IN_DOUBT = 2, 7
"""So many runs in a row must show nothing new: the second figure, once any test is unsteady."""
_MOST_PIECES, _MOST_NAMED = 3, 3


@dataclass(frozen=True)
class Group:
    """A cause, as the job holds it."""

    verdict: CauseVerdict
    tests: tuple[TestId, ...]
    outcome: Outcome
    """Of the first test."""
    explanation: str
    is_a_guess: bool = False
    changes: Sequence[Change] = ()
    patch: bytes = b""
    unmended: Sequence[TestId] = ()
    """Those that the changes break, and that still fail with only them undone."""
    after: Sequence[TestId] = ()
    baseline: Layer | None = None


class Sorter:
    def __init__(
        self,
        runner: SuiteRunner,
        failures: Results,
        have_passed: Iterable[TestId],
        found: Callable[[Group], None],
    ) -> None:
        """`found` is told of each cause, and again if it grows."""
        self._runner, self._found, self._progress = runner, found, runner.job.progress
        fingerprints = Fingerprints(runner.job.session)
        self._prints = {test: fingerprints.of(test, outcome) for test, outcome in failures.items()}
        self._seen = {test: [outcome] for test, outcome in failures.items()}
        """Each test's outcomes on today's code."""
        self.left = dict(failures)
        """Those without a cause."""
        self.groups: list[Group] = []
        self._elusive: set[TestId] = set()
        """Those that have passed apart from the suite."""
        self._passes_on: dict[TestId, Layer] = {}
        self._may_pass_on: dict[TestId, list[Layer]] = {}
        """Where its file could not be loaded, which may be another test's fault."""
        self._put_off: set[TestId] = set()
        self._oldest: Layer | None = None
        for test in have_passed:
            self._note(test, Outcome(Kind.PASSED))

    def sort(self, baselines: Iterable[Layer], suite: Callable[[], Sequence[TestId]]) -> None:
        """`suite` gives all the tests in order of running, which may take a run."""
        self._repeat()
        self._try(baselines)
        while tests := [
            t for t in self._steady if t in self._passes_on or self._may_pass_on.get(t)
        ]:
            self._explain_as_a_regression(self._first_of(tests), suite)
        while tests := self._steady:
            self._explain_as_old(self._first_of(tests), suite)
        while tests := [test for test in self.left if not self._failures_apart(test)]:
            self._explain_by_order(self._first_of(tests), suite())
        while self.left:
            self._explain_as_flaky(self._first_of([*self.left]))

    # What concerns all

    @property
    def _steady(self) -> list[TestId]:
        return [test for test in self.left if test not in self._elusive]

    def _failures_apart(self, test: TestId) -> int:
        return sum(outcome.failure is not None for outcome in self._seen[test][1:])

    def _repeat(self) -> None:
        """Apart from the suite, and with other seeds. One of the runs may be without a network."""
        self._progress.doing("running the failing tests again")
        runner, quiet, is_in_doubt = self._runner, 0, False
        runner.network = not is_network_unused(runner.job)
        for seed in count(1):
            if quiet >= (_REPEATS_IN_DOUBT if is_in_doubt else _REPEATS):
                break
            mixed = {test for test in self._elusive if self._failures_apart(test)}
            tests = [test for test in self.left if test not in runner.fatal and test not in mixed]
            for test, outcome in runner.run(tests, replace(runner.plan, seed=seed)).items():
                self._note(test, outcome)
            is_news = any(self._failures_apart(test) for test in self._elusive - mixed)
            quiet, is_in_doubt = 0 if is_news else quiet + 1, is_in_doubt or is_news
        is_guarded = runner.job.session.local.confinement.policy is not None
        if runner.network and is_guarded and not runner.job.options.network:
            tests = [test for test in self._steady if test not in runner.fatal]
            offline = runner.run(tests, replace(runner.plan, network=False))
            runner.network = not all(self._fails_as_today(*each) for each in offline.items())

    def _note(self, test: TestId, outcome: Outcome) -> None:
        self._seen[test].append(outcome)
        if not outcome.failure:
            self._elusive.add(test)

    def _try(self, baselines: Iterable[Layer]) -> None:
        """Each test has the newest on which it passes."""
        self._progress.doing("looking for a passing version")
        tests = self._steady
        for baseline in baselines if tests else ():
            self._oldest = baseline
            for test, outcome in self._on(baseline, tests).items():
                if outcome.kind is Kind.PASSED:
                    self._passes_on[test] = baseline
                elif outcome.kind is Kind.DID_NOT_BUILD and test.name and len(tests) > 1:
                    self._may_pass_on.setdefault(test, []).append(baseline)
            if not (tests := [test for test in tests if test not in self._passes_on]):
                break

    def _on(self, baseline: Layer, tests: Sequence[TestId]) -> Results:
        plan = replace(self._runner.edited, side=Side.BASELINE, baseline=baseline, is_original=True)
        return self._runner.run(tests, plan)

    # Regressions

    def _explain_as_a_regression(self, test: TestId, suite: Callable[[], Sequence[TestId]]) -> None:
        if not (baseline := self._baseline_of(test)) or not self._fails_alone(test, suite):
            return
        passes = f"It passes {baseline.label}"
        if baseline.python:
            self._guess("regression", test, f"{passes}, on the same code.", baseline)
            return
        self._progress.doing(f"finding the change that breaks {test}")
        try:
            culprit = culprit_of(self._runner, test, self._seen[test][::-1], baseline)
        except ParedownError as error:
            self._guess("regression", test, f"{passes}. {error.message}", baseline)
            return
        if not culprit.changes:  # by itself it fails there too
            for other in self._like(test):
                self._passes_on.pop(other, None)
                self._may_pass_on.pop(other, None)
            return

        self._progress.doing("running the other failing tests without that change")
        mended = self._passing_with(culprit.undone, test)
        if test not in self._put_off and self._have_a_smaller_cause(mended, test, culprit):
            self._put_off.add(test)
            return
        words = f"{passes}, and fails there with only these lines changed."
        tests, unmended = [test, *mended], []
        if test not in mended:
            mended += self._passing_with(culprit.hunks_undone, test)
            tests += self._failing_with(culprit.alone, baseline, mended)
            unmended = [other for other in dict.fromkeys(tests) if other not in mended]
        outcome = self._seen[test][-1]
        group = Group("regression", (*dict.fromkeys(tests),), outcome, words, baseline=baseline)
        self._add(replace(group, changes=culprit.changes, patch=culprit.patch, unmended=unmended))

    def _baseline_of(self, test: TestId) -> Layer | None:
        """Without the other tests, its file may load on old code."""
        doubtful = self._may_pass_on.pop(test, []) if test not in self._passes_on else []
        for baseline in doubtful:
            if self._on(baseline, [test])[test].kind is Kind.PASSED:
                return self._passes_on.setdefault(test, baseline)
        for other in self._like(test) if doubtful else ():
            self._may_pass_on.pop(other, None)
        return self._passes_on.get(test)

    def _passing_with(self, version: Version | None, test: TestId) -> list[TestId]:
        """Of the tests that end a run, only those like this one are worth theirs."""
        fatal = self._runner.fatal - {*self._like(test)}
        tests = [other for other in self._steady if other not in fatal] if version else []
        outcomes = self._with(version or Version(), tests)
        return [other for other in tests if outcomes[other].kind is Kind.PASSED]

    def _failing_with(
        self, version: Version, baseline: Layer, mended: Sequence[TestId]
    ) -> list[TestId]:
        """For a change that cannot be undone alone, or tests that another one breaks as well."""
        tests = [test for test in self._steady if self._passes_on.get(test) == baseline]
        outcomes = self._with(version, tests) if len(tests) > 1 else {}
        return [
            test
            for test, outcome in outcomes.items()
            if self._fails_as_today(test, outcome) or (outcome.failure and test in mended)
        ]

    def _have_a_smaller_cause(self, tests: list[TestId], test: TestId, culprit: Culprit) -> bool:
        """A test that takes two changes to fail must not make one cause of their own tests."""
        baseline = self._passes_on[test]
        others = [t for t in tests if t != test and self._passes_on.get(t) == baseline]
        pieces = islice(culprit.pieces(), _MOST_PIECES if others else 0)
        outcomes = (each for piece in pieces for each in self._with(piece, others).items())
        if smaller := next((t for t, o in outcomes if self._fails_as_today(t, o)), None):
            self._put_off.update(other for other in others if other != smaller)
        return smaller is not None

    def _with(self, version: Version, tests: Sequence[TestId]) -> Results:
        plan = replace(self._runner.edited, version=version, undoes_changes=True)
        return self._runner.run(tests, plan)

    # The other verdicts

    def _explain_as_old(self, test: TestId, suite: Callable[[], Sequence[TestId]]) -> None:
        if self._fails_alone(test, suite):
            words = (
                f"It passes on no older version that was tried, the last {self._oldest.label}."
                if self._oldest
                else "There is no other version to compare with."
            )
            self._guess("pre-existing", test, words)

    def _fails_alone(self, test: TestId, suite: Callable[[], Sequence[TestId]]) -> bool:
        """If not, one of the failing tests before it is the cause, or chance; that is settled."""
        self._note(test, self._runner.run([test])[test])
        if test in self._elusive:
            self._explain_by_order(test, suite())
        return test not in self._elusive

    def _explain_by_order(self, test: TestId, suite: Sequence[TestId]) -> None:
        self._progress.doing(f"finding what must run before {test}")
        runner, (after, outcome) = self._runner, self._needed_before(test, suite)
        if not after:
            self._explain_as_flaky(test)
            return
        steady = [other for other in self._steady if other not in (*after, *runner.fatal)]
        has_misled = self._failures_apart(test) > 0  # then others may seem steady too
        outcomes = runner.run(steady) if has_misled else {}
        for other in (other for other in outcomes if not outcomes[other].failure):
            self._seen[other][1:] = [outcomes[other]]
            self._elusive.add(other)
        (part, *_) = runner.suite.parts([test, *self.left])
        victims = [t for t in part if t != test and t in self._elusive and t not in after]
        victims = [other for other in victims if not self._failures_apart(other)]
        outcomes = runner.run([*after, *victims]) if victims else {}
        tests = (test, *(other for other in victims if outcomes[other].failure))
        after = [TestId(t.file) if t.name == NO_TEST else t for t in after]
        words = f"It passes alone, and fails after {listed([*map(str, after)], _MOST_NAMED)}."
        self._add(Group("order", tests, outcome, words, after=after))

    def _needed_before(self, test: TestId, suite: Sequence[TestId]) -> tuple[list[TestId], Outcome]:
        """Its own file is tried first. Merely loading a later one may be the cause, too."""
        runner = self._runner
        (_, *part), *_ = runner.suite.parts([test, *suite])
        at = part.index(test) if test in part else len(part)
        earlier = [other for other in part[:at] if other not in runner.fatal]
        files = dict.fromkeys(other.file for other in part[at:] if other.file != test.file)
        loaded = [TestId(file, NO_TEST) for file in files]
        near = [other for other in earlier if other.file == test.file]
        for tests in filter(None, dict.fromkeys([(*near,), (*loaded, *earlier)])):
            outcome = self._after(tests, test, runner.plan.seed)
            if outcome.failure and (after := needed_first(runner, [*tests, test], outcome)):
                # Chance may have led the search.
                again = (self._after(after, test, seed) for seed in range(1, _REPEATS + 1))
                if all(each.failure for each in again):
                    return after, outcome
        return [], self._seen[test][0]

    def _after(self, earlier: Sequence[TestId], test: TestId, seed: int) -> Outcome:
        job, plan = self._runner.job, self._runner.plan.with_tests([*earlier, test])
        return job.engine.outcomes.of(replace(plan, seed=seed), job.session.cancelled)

    def _explain_as_flaky(self, test: TestId) -> None:
        seen = self._seen[test]
        failures = sum(outcome.failure is not None for outcome in seen)
        self._guess("flaky", test, f"It failed in {failures} of {len(seen)} runs of the same code.")

    # Groups

    def _guess(
        self, verdict: CauseVerdict, test: TestId, words: str, baseline: Layer | None = None
    ) -> None:
        """The cause of this test, and of those that fail like it and are as steady."""
        tests = [
            other
            for other in self._like(test)
            if (other in self._elusive) == (test in self._elusive)
            and (verdict != "regression" or other in self._passes_on)
        ]
        self._add(
            Group(verdict, (*tests,), self.left[test], words, is_a_guess=True, baseline=baseline)
        )

    def _like(self, test: TestId) -> list[TestId]:
        """It comes first."""
        return [
            test,
            *(t for t in self.left if t != test and self._prints[t] == self._prints[test]),
        ]

    def _fails_as_today(self, test: TestId, outcome: Outcome) -> bool:
        """Its line may have moved."""
        return bool(outcome.failure) and outcome.summary in {o.summary for o in self._seen[test]}

    def _first_of(self, tests: Sequence[TestId]) -> TestId:
        """Of the most that fail alike, the shortest, which has the fewest ways to fail."""
        suite, today = self._runner.suite, Version()
        tests = [test for test in tests if test not in self._put_off] or tests
        ((commonest, _),) = Counter(self._prints[test] for test in tests).most_common(1)

        def rank(test: TestId) -> tuple[bool, int]:
            member = suite.member(test.file)
            found = member.declared(today, member.sources_of(today, test)[0]) if test.name else None
            return not found, found.end - found.start if found else 0

        return min((test for test in tests if self._prints[test] == commonest), key=rank)

    def _add(self, group: Group) -> None:
        """Two searches may end at one cause."""
        for test in group.tests:
            del self.left[test]
        for at, known in enumerate(self.groups):
            if _are_one(known, group):
                tests, unmended = known.tests + group.tests, [*known.unmended, *group.unmended]
                self.groups[at] = group = replace(known, tests=tests, unmended=unmended)
                break
        else:
            self.groups.append(group)
        self._found(group)


def _are_one(known: Group, new: Group) -> bool:
    """One test may need more of a hunk to fail than another."""
    old, own = (
        {(c.path, line) for c in group.changes for line in range(c.line, c.end_line + 1)}
        for group in (known, new)
    )
    if old and own:
        return old <= own or own <= old
    return bool(new.after) and list(known.after) == list(new.after)
