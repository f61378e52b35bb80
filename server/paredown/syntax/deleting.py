"""Code that deletes files must not come to delete others because a part of it was cut."""

import re

_DELETES = re.compile(
    rb"(?m)^.*(?:\b(?:rm|rmdir|rmtree|unlink|rm_r|rm_rf|rmSync|remove_dir)\b|\s-delete\b).*"
)
_SETS = re.compile(rb"(?m)(?:^|[\s;(])(?:(\w+)(?:=| *[:?]?= )|(?:for|read(?: -\w+)*) (\w+))")
_EXPANDS = re.compile(rb"\$[{(]?(\w+)")
_CHANGES_FOLDER = re.compile(rb"(?m)^.*\b(?:cd|pushd|chdir|setwd|set -\w+)\b.*")
"""Without `set -e`, a script goes on where its `cd` has failed."""


def may_delete_more(before: bytes, after: bytes) -> bool:
    """`rm -r "$dir"/*` must go whole, and before what sets `dir` or changes the folder does."""
    deleting = _lines(_DELETES, after)
    if not deleting:
        return False
    if not deleting <= _lines(_DELETES, before):
        return True
    if _lines(_CHANGES_FOLDER, after) != _lines(_CHANGES_FOLDER, before):
        return True
    needed = {name for line in deleting for name in _EXPANDS.findall(line)}
    setting = [line.strip() for line in before.splitlines() if _SETS.search(line)]
    left = {line.strip() for line in after.splitlines()}
    for line in reversed(setting):
        if needed & {b"".join(names) for names in _SETS.findall(line)}:
            if line not in left:
                return True
            needed |= set(_EXPANDS.findall(line))
    return False


def _lines(pattern: re.Pattern[bytes], text: bytes) -> set[bytes]:
    return {line.strip() for line in pattern.findall(text)}
