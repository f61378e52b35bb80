"""A script is an input that people read and that gets run, so fewer cuts suit it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from paredown.syntax.edit import Batch, Edit
from paredown.syntax.inputs.rules import InputMoves, InputRules
from paredown.syntax.languages import language_of
from paredown.syntax.version import Source, Version

_GARBLING = ("tokens", "parts")
_DELETES = re.compile(
    rb"(?m)^.*(?:\b(?:rm|rmdir|rmtree|unlink|rm_r|rm_rf|rmSync|remove_dir)\b|\s-delete\b).*"
)
_SETS = re.compile(rb"(?m)(?:^|[\s;(])(?:(\w+)=|(?:for|read(?: -\w+)*) (\w+))")
_EXPANDS = re.compile(rb"\$\{?(\w+)")
_CHANGES_FOLDER = re.compile(rb"(?m)^.*\b(?:cd|pushd|chdir|setwd)\b.*")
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

    @property
    def paths(self) -> Sequence[str]:
        return self.rules.paths

    def __call__(self, version: Version) -> "ScriptMoves":
        language = self.rules.language or language_of(
            self.path, version.sources[self.path].unreduced
        )
        return ScriptMoves(self.rules(version), self.path, language.grammar == "r")


@dataclass(frozen=True)
class ScriptMoves:
    moves: InputMoves
    path: str
    is_r: bool

    def batches(self) -> Iterator[Batch]:
        return (batch for batch in self.moves.batches() if batch.label not in _GARBLING)

    def objection(self, edit: Edit) -> str | None:
        return self.moves.objection(edit)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        version = self.moves.after(edits, sweep)
        if version is None or not (script := version.sources[self.path]).text.strip():
            return None
        if self.is_r and (_r_names(script.text) & _r_bound(script.unreduced)) - _r_bound(
            script.text
        ):
            return None
        return None if _may_delete_more(script) else version


def _r_names(text: bytes) -> set[bytes]:
    """With its definition gone, `df` or `table` would be R's own, and fail in the same words."""
    return set(_R_VALUE.findall(_R_NO_CODE.sub(b"''", text)))


@lru_cache(maxsize=2)
def _r_bound(text: bytes) -> set[bytes]:
    found = _R_BINDING.findall(_R_NO_CODE.sub(b"''", text))
    return {name for groups in found for name in re.findall(rb"[\w.]+", b" ".join(groups))}


def _may_delete_more(script: Source) -> bool:
    """`rm -r "$dir"/*` must go whole, and before what sets `dir` or changes the folder does."""
    before, now = script.unreduced, script.text
    deleting = _lines(_DELETES, now)
    if not deleting:
        return False
    if not deleting <= _lines(_DELETES, before):
        return True
    if _lines(_CHANGES_FOLDER, now) != _lines(_CHANGES_FOLDER, before):
        return True
    needed = {name for line in deleting for name in _EXPANDS.findall(line)}
    setting = [line.strip() for line in before.splitlines() if _SETS.search(line)]
    left = {line.strip() for line in now.splitlines()}
    for line in reversed(setting):
        if needed & {b"".join(names) for names in _SETS.findall(line)}:
            if line not in left:
                return True
            needed |= set(_EXPANDS.findall(line))
    return False


def _lines(pattern: re.Pattern[bytes], text: bytes) -> set[bytes]:
    return {line.strip() for line in pattern.findall(text)}
