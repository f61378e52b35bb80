"""What the listeners share: rules for lines, and the account of a run that they add up to."""

import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

from paredown.readers.console.context import CommandContext
from paredown.readers.console.locations import SourceFile, Whereabouts

MOST_NAMES = 50_000

_Rule = TypeVar("_Rule", bound=Callable[..., None])


@dataclass(frozen=True)
class Sweep:
    """Tests that ran. Those of them that the run does not name have passed."""

    location: Whereabouts
    chooses: Callable[[str], object] = bool
    """Whether the run's filter let a test of this name through."""
    suits: Callable[[SourceFile], object] = bool
    """False for a file whose source shows that not all of it can have run."""


@dataclass(eq=False)
class PrintedRun:
    failed: dict[Whereabouts, dict[str, bool]] = field(default_factory=dict)
    """By the runner's own titles."""
    sweeps: list[Sweep] = field(default_factory=list)
    request: object = None
    """Equal for runs that were asked for the same tests."""
    count: float = 0
    """Of the tests that ran."""
    is_complete: bool = False
    """Whether it came to its end, and named every failure."""

    def say(self, location: Whereabouts, title: str, *, failed: bool) -> None:
        """A test that is named twice has failed if either says so."""
        titles = self.failed.setdefault(location, {})
        titles[title] = failed or titles.get(title, False)

    def failures(self) -> list[tuple[Whereabouts, str]]:
        return [(at, title) for at, all_ in self.failed.items() for title in all_ if all_[title]]

    @property
    def size(self) -> int:
        return sum(map(len, self.failed.values())) + len(self.sweeps)


def on(pattern: str) -> Callable[[_Rule], _Rule]:
    """Has a method called with the pattern's groups, for each line that starts with it."""

    def mark(rule: _Rule) -> _Rule:
        rule.pattern = re.compile(pattern)  # type: ignore[attr-defined]
        return rule

    return mark


class Listener:
    """Hears every line of a terminal, most of which are not its runner's."""

    _rules: ClassVar[list[Any]]
    _any_rule: ClassVar[re.Pattern[str]]

    def __init_subclass__(cls) -> None:
        cls._rules = [rule for rule in vars(cls).values() if hasattr(rule, "pattern")]
        cls._any_rule = re.compile("|".join(rule.pattern.pattern for rule in cls._rules) or "(?!)")

    def __init__(self, context: CommandContext, tell: Callable[[PrintedRun], None]) -> None:
        self.context, self._tell = context, tell
        self._run, self._names, self._said = PrintedRun(), 0, 0
        self.failures = 0
        """How many the run has named so far."""
        self.begin()

    def begin(self) -> None:
        """Sets up what it remembers during one run."""

    def hear(self, line: str) -> None:
        """The first rule that fits takes the line."""
        if self._any_rule.match(line):
            rule, found = next((r, m) for r in self._rules if (m := r.pattern.match(line)))
            rule(self, *found.groups(""))

    def close(self) -> None:
        """The output has ended, perhaps in the middle of a run."""
        if self.failures:
            self.finish()

    def has_room(self) -> bool:
        """Call it before remembering anything more."""
        self._names += 1
        return self._names <= MOST_NAMES

    def say(self, locations: Iterable[Whereabouts], title: str, *, failed: bool) -> None:
        self._said += 1
        if self._said <= MOST_NAMES:
            self.failures += failed
            for location in locations:
                self._run.say(location, title, failed=failed)

    def finish(
        self,
        sweeps: Iterable[Sweep] = (),
        *,
        is_complete: bool = False,
        count: float | None = None,
        part: object = None,
    ) -> None:
        """With a `count`, the same command is taken to run the same tests in this `part` again."""
        run = self._run
        run.is_complete = is_complete and max(self._names, self._said) <= MOST_NAMES
        run.sweeps = list(sweeps) if run.is_complete else []
        if count is not None:
            run.request, run.count = (type(self), self.context.identity, part), count
        self._tell(run)
        self._run, self._names, self._said, self.failures = PrintedRun(), 0, 0, 0
        self.begin()


def searching(pattern: str, flags: int = 0) -> Callable[[str], object]:
    """A runner's filter. One that Python cannot read finds nothing."""
    try:
        with warnings.catch_warnings(action="error"):
            return re.compile(pattern, flags).search
    except (re.error, Warning, OverflowError, RecursionError):
        return lambda _: False


def total(summary: str, *words: str) -> int:
    """Of the numbers before these words in `3 failed, 1 error`."""
    return sum(map(int, re.findall(rf"(\d{{1,9}}) (?:{'|'.join(words)})", summary)))
