"""A script is an input that people read and that gets run, so fewer cuts suit it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from paredown.analysis.semantics import Semantics, semantics_for
from paredown.core.version import Version
from paredown.passes.inputs import details, rewrites
from paredown.passes.inputs.rules import InputMoves, InputRules
from paredown.syntax.edit import Batch, Edit

_GARBLING = (details.tokens, rewrites.any_child)


@dataclass(frozen=True)
class ScriptRules:
    rules: InputRules
    path: str
    is_for_reading: bool = True
    """Else it is a command's input, and may be cut down to single tokens."""

    @property
    def paths(self) -> Sequence[str]:
        return self.rules.paths

    def __call__(self, version: Version) -> "ScriptMoves":
        semantics = semantics_for(self.rules.language_of(self.path))
        return ScriptMoves(self._rules(version), self.path, semantics)

    @cached_property
    def _rules(self) -> InputRules:
        legible = [stage for stage in self.rules.stages if stage not in _GARBLING]
        return replace(self.rules, stages=legible) if self.is_for_reading else self.rules


@dataclass(frozen=True)
class ScriptMoves:
    moves: InputMoves
    path: str
    semantics: Semantics

    def batches(self) -> Iterator[Batch]:
        return self.moves.batches()

    def objection(self, edit: Edit) -> str | None:
        return self.moves.objection(edit)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        version = self.moves.after(edits, sweep)
        if version is None or not (script := version.sources[self.path]).text.strip():
            return None
        return version if self.semantics.is_faithful_script(script.unreduced, script.text) else None
