"""A script is an input that people read and that gets run, so fewer cuts suit it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from paredown.core.version import Version
from paredown.syntax.edit import Batch, Edit
from paredown.syntax.inputs.rules import InputMoves, InputRules

_GARBLING = ("tokens", "parts")
_SHELL_OPTIONS = re.compile(rb"(?m)^[ \t]*(set [-+][-+\w ]*\w)")
"""They go whole: `set -euo pipefail` must not become `set -euo`."""
_R_NO_CODE = re.compile(rb""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*""")
_R_VALUE = re.compile(rb"(?<![\w.$@:])[A-Za-z.][\w.]*+(?!\s*(?:\(|=[^=]))")
_R_BINDING = re.compile(
    rb"(?m)(?<![\w.$@])([\w.]+)\s*<<?-|^\s*([\w.]+)\s*=[^=]|\bfor\s*\(([\w.]+)"
    rb"|(?:\bfunction|\\)\s*\(([^()]*)"
)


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
        unwanted = _GARBLING if self.is_for_reading else ()
        is_r = self.rules.language_of(self.path).grammar == "r"
        return ScriptMoves(self.rules(version), self.path, is_r, unwanted)


@dataclass(frozen=True)
class ScriptMoves:
    moves: InputMoves
    path: str
    is_r: bool
    unwanted: Sequence[str]

    def batches(self) -> Iterator[Batch]:
        return (batch for batch in self.moves.batches() if batch.label not in self.unwanted)

    def objection(self, edit: Edit) -> str | None:
        return self.moves.objection(edit)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        version = self.moves.after(edits, sweep)
        if version is None or not (script := version.sources[self.path]).text.strip():
            return None
        before, after = script.unreduced, script.text
        if self.is_r and (_r_names(after) & _r_bound(before)) - _r_bound(after):
            return None
        if not {*_SHELL_OPTIONS.findall(after)} <= {*_SHELL_OPTIONS.findall(before)}:
            return None
        return version


def _r_names(text: bytes) -> set[bytes]:
    """With its definition gone, `df` or `table` would be R's own, and fail in the same words."""
    return set(_R_VALUE.findall(_R_NO_CODE.sub(b"''", text)))


@lru_cache(maxsize=2)
def _r_bound(text: bytes) -> set[bytes]:
    found = _R_BINDING.findall(_R_NO_CODE.sub(b"''", text))
    return {name for groups in found for name in re.findall(rb"[\w.]+", b" ".join(groups))}
