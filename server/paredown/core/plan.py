"""A run as a value: all that its outcome depends on."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from paredown.core.outcome import Side
from paredown.core.overlay import Layer
from paredown.core.test_id import TestId
from paredown.core.version import Place, Span, Version

Cancel = Callable[[], bool]
"""Polled during a run. Once it is true, the run ends with `Cancelled`."""


@dataclass(frozen=True)
class Case:
    """The one case of a parameterized test that a job follows, while the others come and go."""

    test: TestId
    """As the runner spelled it in the first run."""
    function: TestId
    rows: tuple[Place, ...]
    """Its row in each table of the original file."""
    number: int
    among: int
    """Its index among the cases that the rest does not tell apart, and their count."""
    moves: bool = False
    """Whether its name could come to mean another case, so that only its place tells."""
    twins: tuple[Span, ...] = ()
    """Where the names stood, if the cases are tests that were all given one name."""
    values: Mapping[str, str] | None = None
    """Its parameters that are in no table, if they tell it from the other cases."""


@dataclass(frozen=True)
class RunPlan:
    """It is the key of the cache and the journal, and the message to a cluster's worker."""

    # Which files

    version: Version = field(repr=False)
    side: Side = Side.CURRENT
    base: Layer = field(default_factory=Layer)
    """Lies between the project and the version."""
    baseline: Layer = field(default_factory=Layer)
    """Turns the project into the baseline. Only that side has it laid."""
    broken: Layer = field(default_factory=Layer)
    """Turns it into the code before a fix. Only the current side, which fails, has it laid."""
    undoes_changes: bool = False
    """Whether the version itself brings old code back."""

    # Which tests

    case: Case | None = None
    by_name: bool = False
    """Run all that the version's tests name, in place of the one case."""
    until_failure: bool = False
    """The first test that fails is the target."""
    preceded_by: Literal["file", "suite"] | None = None
    """Also run what precedes those tests in their file, or in the suite."""
    shuffled: bool = False
    """The preceding tests come in the order that the project's plugin and the seed give."""
    broad: bool = False
    """Select the test in the runner's slower way, since the quick one does not find it."""

    # How

    prefix: tuple[str, ...] = ()
    """Words that stand before the user's command."""
    seed: int = 0
    seed_options: tuple[str, ...] = ()
    """The runner's own options that are given the seed."""
    warm: bool = False
    """Whether a worker that stays alive between runs may be used."""
    may_batch: bool = False
    """Whether a compiled runner may build it together with other versions."""
    batch: tuple[Version, ...] = field(default=(), repr=False)
    """Those, and its own. Left out of the key: they are a guess at what is run next."""
    plain: bool = False
    """A new process, as the user would start it; and on the current side, an unused copy."""
    timeout: float | None = field(default=None, repr=False)
    """Left out of the key: it is measured, and so differs when a job is resumed."""
    busy_limit: float | None = field(default=None, repr=False)
    """Likewise: processor time after which a forked run is taken to be in an endless loop."""
    hang_after: float | None = None
    """With --hang: when to note where the run is stuck."""
    is_original: bool = False
    """Whether no file is edited. For such a run's writes the guard makes room."""
    network: bool = True

    # What to observe, where the runner can

    survey: bool = False
    """The files that the run uses, and the versions of its tools."""
    caught_errors: bool = False
    """Also the side errors that are caught in silence."""
    trace: Literal["tests", "effects"] | None = None
    """The lines of the tests that run; or those, and what each of them writes."""

    @cached_property
    def key(self) -> bytes:
        """Equal for plans that run alike."""
        return hashlib.sha256(self.version.key + repr(self).encode()).digest()

    @property
    def tests(self) -> tuple[TestId, ...]:
        return self.version.tests

    @property
    def rows(self) -> tuple[Place, ...]:
        return self.case.rows if self.case else ()

    @property
    def uses_worker(self) -> bool:
        return self.warm and not self.plain and self.preceded_by != "suite"

    @property
    def old_code(self) -> Layer:
        """The layer of this side."""
        return self.baseline if self.side is Side.BASELINE else self.broken

    @property
    def layers(self) -> tuple[Layer, ...]:
        return self.base, self.baseline, self.broken

    @property
    def shows_what_is_needed(self) -> bool:
        """Whether it is the user's own run, from which the write guard learns."""
        return self.is_original and (self.side is Side.CURRENT or bool(self.broken.name))

    def of(self, version: Version, side: Side = Side.CURRENT) -> "RunPlan":
        """The same run of another version."""
        baseline = self.baseline if side is Side.BASELINE else Layer()
        return replace(self, version=version, side=side, baseline=baseline)

    def with_tests(self, tests: Iterable[TestId]) -> "RunPlan":
        return replace(self, version=self.version.with_tests(tests))

    def as_the_user_would(self) -> "RunPlan":
        """A plain run of all that its tests name, up to the first failure."""
        return replace(self, by_name=True, until_failure=True, plain=True)
