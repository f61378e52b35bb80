"""What makes a failure the same failure."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Self

from msgspec import structs

from paredown.core.outcome import HANG, Failure, Frame, Kind, Outcome
from paredown.core.version import INSERTED, Place, Version
from paredown.languages.registry import parse

_TELLS_OF_NO_RUN = (124, 126, 127)
"""The statuses of `timeout` and of a missing program. They count only if the user names one."""
_OVERFLOWS = ("RecursionError", "StackOverflowError")
_VALUE = re.compile(r"""'[^']*'|"[^"]*"|\d+""")
_WORD_BREAK = re.compile(r"([^\w.-]+)")


@dataclass(frozen=True)
class Signature:
    original: Outcome
    failure: Failure
    statements: tuple[Place, ...]
    """The failing statements of the files under reduction, by identity; the outermost first."""
    strict: bool = True
    """With no baseline to vouch for a candidate, its values must be the original's too."""
    unsteady_words: frozenset[int] | None = frozenset()
    """Which words of the message differ from run to run; None if it is past telling."""
    unsteady_values: bool = False

    @classmethod
    def learn(cls, version: Version, outcome: Outcome) -> Self:
        assert outcome.failure
        return cls(outcome, outcome.failure, failing_statements(version, outcome.failure))

    def allowing_for(self, repeat: Failure) -> "Signature":
        """Ignore what differs between two runs of the same thing."""
        ours, theirs = _WORD_BREAK.split(self.failure.message), _WORD_BREAK.split(repeat.message)
        differing = None
        if len(ours) == len(theirs) and (known := self.unsteady_words) is not None:
            differing = known | {at for at, word in enumerate(ours) if word != theirs[at]}
        values = self.unsteady_values or repeat.values != self.failure.values
        steady = replace(self, unsteady_words=differing, unsteady_values=values)
        if self.failure.type == HANG and not self.original.test:
            frames = self.failure.frames[: _shared_calls(self.failure, repeat)]
            return replace(steady, failure=structs.replace(self.failure, frames=frames))
        return steady

    def objection(self, version: Version, outcome: Outcome) -> str | None:
        """How this outcome differs from the original failure."""
        wanted, seen = self.failure, outcome.failure
        if outcome.kind is not self.original.kind or seen is None:
            return outcome.summary
        if (seen.phase, seen.type) != (wanted.phase, wanted.type):
            return seen.summary
        if not self.original.test and outcome.exit_status != self.original.exit_status:
            return f"it exits with {outcome.exit_status}, not {self.original.exit_status}"
        if not self._fails_in_the_same_statement(version, seen):
            return f"it fails in another statement, with {seen.summary}"
        if not self._arises_in_the_same_place(version, seen):
            return f"it fails in another place, with {seen.summary}"
        if None not in (seen.subtest, wanted.subtest) and seen.subtest != wanted.subtest:
            return "another subtest fails"
        if extra := set(outcome.other_errors) - set(self.original.other_errors):
            return f"there is another error too: {min(extra)}"
        if not self._says_the_same(version, seen):
            return f"it fails with other values: {seen.summary}"
        return None

    def is_out_of_reach_of(self, version: Version) -> bool:
        """Whether no run is needed to tell: the files in which it fails are empty."""
        texts = {version.contents.get(place.path) for place in self.statements}
        return texts == {b""} and self.failure.type != HANG

    def _arises_in_the_same_place(self, version: Version, seen: Failure) -> bool:
        wanted = self.failure
        if wanted.type != HANG or self.original.test:
            return _origin(version, seen) == _origin(version, wanted)
        # Every stack of a command starts alike, so it is the stuck function that counts.
        stuck_in = {(frame.path, frame.function) for frame in wanted.frames[-1:]}
        in_its_caller = len(wanted.frames) - 1 == len(seen.frames) == _shared_calls(wanted, seen)
        return in_its_caller or stuck_in <= {(frame.path, frame.function) for frame in seen.frames}

    def _steady(self, message: str) -> str:
        """Without the words that differ from run to run."""
        words, unsteady = _WORD_BREAK.split(message), self.unsteady_words or ()
        return "".join("…" if at in unsteady else word for at, word in enumerate(words))

    def _fails_in_the_same_statement(self, version: Version, seen: Failure) -> bool:
        found = [_origins(version, frame) for frame in seen.frames if _is_reduced(version, frame)]
        if not found or not self.statements:
            return not found and not self.statements

        def is_one_of(places: tuple[Place, ...], path: str, origins: list[int]) -> bool:
            return any(
                place.path == path and any(place.span[0] <= at < place.span[1] for at in origins)
                for place in places
            )

        if seen.type in (HANG, *_OVERFLOWS):  # stopped anywhere in a cycle
            return seen.type == HANG or is_one_of(self.statements, *found[0])
        return is_one_of(self.statements[-1:], *found[-1]) and all(
            is_one_of(self.statements, *statement) for statement in found
        )

    def _says_the_same(self, version: Version, seen: Failure) -> bool:
        wanted = self.failure
        if not self.strict:
            # With no frame of the project to go by, the message is all that tells errors apart.
            told_apart = wanted.is_assertion or innermost(version, wanted.frames) is not None
            shapes = {_VALUE.sub("", failure.message) for failure in (wanted, seen)}
            return told_apart or len(shapes) == 1 or self.unsteady_words != frozenset()
        if _functions(version, seen) != _functions(version, wanted) and wanted.is_crash:
            return False
        if seen.values != wanted.values and not self.unsteady_values:
            return False
        ours, theirs = _WORD_BREAK.split(wanted.message), _WORD_BREAK.split(seen.message)
        return self.unsteady_words is None or (
            len(ours) == len(theirs)
            and all(word == theirs[at] or at in self.unsteady_words for at, word in enumerate(ours))
        )


@dataclass(frozen=True)
class UserMatch:
    """The user's own idea of the failure, in place of a signature."""

    pattern: str | None
    exit_status: int | None

    def objection(self, version: Version, outcome: Outcome) -> str | None:
        no_run = outcome.kind is Kind.DID_NOT_RUN and not outcome.test
        if (no_run or outcome.kind is Kind.KILLED) and self.exit_status not in _TELLS_OF_NO_RUN:
            return outcome.summary
        if self.exit_status is not None and outcome.exit_status != self.exit_status:
            return f"it exits with {outcome.exit_status}, not {self.exit_status}"
        if self.pattern is not None and not re.search(self.pattern, outcome.detail, re.MULTILINE):
            return (
                outcome.summary if outcome.kind is Kind.PASSED else f"no match in {outcome.summary}"
            )
        return None


def failing_statements(version: Version, failure: Failure) -> tuple[Place, ...]:
    found = (_origins(version, frame) for frame in failure.frames if _is_reduced(version, frame))
    places = [Place(path, (min(origins), max(origins) + 1)) for path, origins in found if origins]
    return tuple(reversed(dict.fromkeys(reversed(places))))


def innermost(version: Version, frames: tuple[Frame, ...]) -> Frame | None:
    """The innermost frame outside the files under reduction, whose lines never move."""
    return next((frame for frame in reversed(frames) if _stands_still(version, frame)), None)


def _is_reduced(version: Version, frame: Frame) -> bool:
    return frame.path in version.sources and not frame.beside_tests


def _stands_still(version: Version, frame: Frame) -> bool:
    return frame.path not in version.files or frame.beside_tests


def _origins(version: Version, frame: Frame) -> tuple[str, list[int]]:
    """Where the bytes of a frame's statement stood in the original."""
    source = version.sources[frame.path]
    start, end = parse(frame.path, source).statement_on_line(frame.line)
    visible = (at for at in range(start, end) if not source.text[at : at + 1].isspace())
    return frame.path, [source.origins[at] for at in visible if source.origins[at] != INSERTED]


def _shared_calls(one: Failure, other: Failure) -> int:
    """How many frames, from the outermost on, are of the same functions."""
    pairs = zip(one.frames, other.frames, strict=False)
    return len(
        list(takewhile(bool, ((a.path, a.function) == (b.path, b.function) for a, b in pairs)))
    )


def _functions(version: Version, failure: Failure) -> list[tuple[str, str]]:
    frames = (frame for frame in failure.frames if _stands_still(version, frame))
    return list(dict.fromkeys((frame.path, frame.function) for frame in frames))


def _origin(version: Version, failure: Failure) -> object:
    """Where in the code under test the failure and its causes arose."""
    if failure.type == HANG:
        return _functions(version, failure)[:1] or [f.function for f in failure.frames[-1:]]
    if failure.type in _OVERFLOWS:
        frames = [frame for frame in failure.frames if _stands_still(version, frame)]
        return {frame.function for frame in frames if frames.count(frame) > 10}
    causes = {(cause.type, innermost(version, cause.frames)) for cause in failure.causes}
    return innermost(version, failure.frames), causes
