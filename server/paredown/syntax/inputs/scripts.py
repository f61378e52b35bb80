"""A script is an input that people read and that gets run, so fewer cuts suit it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from paredown.syntax.edit import Batch, Edit
from paredown.syntax.inputs.rules import InputMoves, InputRules
from paredown.syntax.version import Source, Version

_GARBLING = ("tokens", "parts")
_DELETES = re.compile(
    rb"(?m)^.*(?:\b(?:rm|rmdir|rmtree|unlink|rm_r|rm_rf|rmSync|remove_dir)\b|\s-delete\b).*"
)
_SETS = re.compile(rb"(?m)(?:^|[\s;(])(?:(\w+)=|(?:for|read(?: -\w+)*) (\w+))")
_EXPANDS = re.compile(rb"\$\{?(\w+)")
_CHANGES_FOLDER = re.compile(rb"(?m)^.*\b(?:cd|pushd|chdir|setwd)\b.*")


@dataclass(frozen=True)
class ScriptRules:
    rules: InputRules
    path: str

    def __call__(self, version: Version) -> "ScriptMoves":
        return ScriptMoves(self.rules(version), self.path)


@dataclass(frozen=True)
class ScriptMoves:
    moves: InputMoves
    path: str

    def batches(self) -> Iterator[Batch]:
        return (batch for batch in self.moves.batches() if batch.label not in _GARBLING)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        version = self.moves.after(edits, sweep)
        script = version.sources[self.path] if version else None
        return version if script and script.text.strip() and not _may_delete_more(script) else None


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
