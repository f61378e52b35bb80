"""Which commit brought each part of a change."""

import os
from collections.abc import Iterator

from paredown.core.version import Source
from paredown.diff.files import File, FileDifference
from paredown.diff.hunks import LINES
from paredown.diff.partial import PartialPatch
from paredown.jobs.change.places import changes
from paredown.jobs.change.reproducer import Difference
from paredown.jobs.session import Session
from paredown.results.report import Change, ChangeCommit

_MOST_ASKED, _LONGEST_LINE = 10, 1000
_STATUSES = {"file added": "A", "file renamed": "A", "file deleted": "D", "file replaced": "M"}


def commits_of(
    session: Session, whole: Difference, partial: PartialPatch
) -> dict[Change, ChangeCommit]:
    """Of the parts that are committed, if the baseline is a commit."""
    repository = session.project.repository
    bases = repository.commits([whole.baseline.name.partition(",")[0]]) if repository else []
    left = [
        (change, one, parts)
        for number, one in enumerate(whole.files)
        if (parts := partial.left_in(number))
        for change in changes(one, parts)
    ]
    if not (repository and bases) or len(left) > _MOST_ASKED:
        return {}
    commits = {}
    for change, one, parts in left:
        selections = _selections(repository.committed(change.path), change, one, parts)
        if found := next(filter(None, (repository.latest(bases[0], *s) for s in selections)), None):
            commits[change] = ChangeCommit(found[0], *session.privacy.secrets.conceal(found[1:3]))
    return commits


def _selections(
    head: bytes, change: Change, one: FileDifference, parts: set[int]
) -> Iterator[list[str]]:
    """Options by which `git log` may find it. There are none if HEAD does not have it."""
    path, today = change.path, one.here.source.text if one.here else b""
    head, today = (text.replace(b"\r\n", b"\n") for text in (head, today))  # a checkout's doing
    if status := _STATUSES.get(change.kind):
        if head == today or (head and status == "A"):
            yield [f"--diff-filter={status}", "--no-renames", "--", path]
        return
    lines = one.units[0][change.line - 1 : change.end_line]
    if change.kind == "removed":
        steps = (one.steps[part] for part in parts if part >= 0)
        here = (
            new for old, new in steps if not old and change.line - 1 <= old.start <= change.line
        )
        lines = [one.units[1][at] for new in here for at in new]
    elif change.kind == "mode changed":
        return
    else:
        since = FileDifference(
            File(path, Source.original(head)), File(path, Source.original(today)), LINES
        )
        if any(change.line <= at + 1 <= change.end_line for _, new in since.steps for at in new):
            return
        first, last = (since.line_here(line, set()) for line in (change.line, change.end_line))
        yield [f"-L{first},{last}:{path}", "--"]
    # A line that has gone, or that stands beside its twin, is found by its text.
    text = max(sorted(map(bytes.strip, lines)), key=len, default=b"")[:_LONGEST_LINE]
    if text and head.count(text) == today.count(text):
        yield [f"-S{os.fsdecode(text)}", "--", path]
