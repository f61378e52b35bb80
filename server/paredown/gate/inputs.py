"""What makes a failure the same, when it is an input or a script that shrinks."""

import re
from dataclasses import dataclass, replace
from typing import Self

from msgspec import structs

from paredown.core.encoding import for_display
from paredown.core.outcome import Execute, Failure, Outcome, Side
from paredown.core.version import Place, Version
from paredown.gate import messages
from paredown.gate.pointer import Pointer
from paredown.gate.signature import Signature
from paredown.languages.registry import language_of
from paredown.passes.inputs.notebook import NotebookView


@dataclass(frozen=True)
class InputSignature(Signature):
    """The message may speak of the input, and so may change with it."""

    anchor: tuple[str, frozenset[int]] | None = None
    """The input at which the message points, and the origins of that place."""

    def anchored(self, version: Version, paths: list[str], execute: Execute) -> Self:
        """A position may be about any text. One run shows whether it moves with an input."""
        if self.statements and self.statements[-1].path in paths:
            return self
        if pointer := Pointer.of(self.failure.message):
            for path in paths[:3]:
                pushed, expected = pointer.pushed(version.sources[path])
                seen = execute(version.with_files({path: pushed}), Side.CURRENT).failure
                if seen and seen.type == self.failure.type and Pointer.of(seen.message) == expected:
                    return replace(self, anchor=(path, pointer.origins(version.sources[path])))
        return self

    def _says_the_same(self, version: Version, seen: Failure) -> bool:
        wanted = self.failure
        if self.anchor and self.anchor[1]:
            (path, origins), pointer = self.anchor, Pointer.of(seen.message)
            if not pointer or origins.isdisjoint(pointer.origins(version.sources[path])):
                return False
        if super()._says_the_same(version, seen):
            return True
        ours, theirs = self._steady(wanted.message), self._steady(seen.message)
        if ours == theirs and wanted.is_assertion:  # values have changed that it does not show
            return False
        sources = version.sources.values()
        alike = (
            messages.tell_of_one_assertion if wanted.is_assertion else messages.tell_of_one_error
        )
        before, now = [s.unreduced for s in sources], [s.text for s in sources]
        return alike(ours, theirs, _finder(before, whole=True), _finder(now, whole=False))


@dataclass(frozen=True)
class ScriptSignature(Signature):
    """The same message, from the same statement, however that is reached."""

    def _says_the_same(self, version: Version, seen: Failure) -> bool:
        texts = (messages.without_positions(self._steady(f.message)) for f in (self.failure, seen))
        return len(set(texts)) == 1 or super()._says_the_same(version, seen)


@dataclass(frozen=True)
class NotebookSignature(ScriptSignature):
    """The lines of its frames are those of its code, taken as one script."""

    @classmethod
    def learn(cls, version: Version, outcome: Outcome) -> Self:
        return super().learn(*_as_scripts(version, outcome))

    def objection(self, version: Version, outcome: Outcome) -> str | None:
        return super().objection(*_as_scripts(version, outcome))

    @property
    def failing(self) -> tuple[Place, ...]:
        """Those of its statements that are in a notebook, under that one's own name."""
        places = (Place(path.rpartition(".")[0], span) for path, span in self.statements)
        return tuple(place for place in places if language_of(place.path).has_cells)


def _as_scripts(version: Version, outcome: Outcome) -> tuple[Version, Outcome]:
    found = {p: NotebookView.of(p, s, language_of(p)) for p, s in version.sources.items()}
    views = {path: view for path, view in found.items() if view}
    if failure := outcome.failure:
        frames = (
            structs.replace(f, path=views[f.path].script_name) if f.path in views else f
            for f in failure.frames
        )
        failure = structs.replace(failure, frames=tuple(frames))
    scripts = {view.script_name: view.file.source for view in views.values()}
    return version.with_files(scripts), structs.replace(outcome, failure=failure)


@dataclass(frozen=True)
class OutputSignature(Signature):
    """Any difference between two outputs that is of the same sort, which `subtest` names."""

    def objection(self, version: Version, outcome: Outcome) -> str | None:
        is_alike = outcome.failure and outcome.failure.subtest == self.failure.subtest
        return None if is_alike else outcome.summary


@dataclass(frozen=True)
class ClassSignature(Signature):
    """Any error of the same class."""

    def objection(self, version: Version, outcome: Outcome) -> str | None:
        seen = outcome.failure if outcome.kind is self.original.kind else None
        return None if seen and seen.type == self.failure.type else outcome.summary


def _finder(texts: list[bytes], whole: bool) -> messages.Contains:
    def contains(word: str) -> bool:
        word, letter = re.escape(word), r"[^\W\d_]"
        pattern = f"{word}(?<!{letter}{word})(?!{letter})" if whole else word
        return any(re.search(pattern, text) for text in decoded)

    decoded = [for_display(text) for text in texts]
    return contains
