"""How today's files differ from the baseline's."""

import os
import stat
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from paredown.core.encoding import is_binary
from paredown.core.overlay import Overlay
from paredown.core.version import Source
from paredown.diff.files import File, FileDifference
from paredown.diff.hunks import LINES
from paredown.jobs.session import Session
from paredown.results.tree import MODES, type_of

_RENAMED = 0.5
"""A deleted and an added file are one, if they have this share of their lines in common."""
_MOST_COMPARED = 250_000


def differences(session: Session, baseline: Overlay) -> list[FileDifference]:
    """`baseline` turns the project into the baseline. The result is in the order of paths."""
    project, now, then = session.project, {}, {}
    for path, content in baseline.items():
        saved = _read(session.original(path))
        mode = saved.mode if saved else MODES["file"]
        if (
            source := Source.original(project.unsaved[path], mode)
            if path in project.unsaved
            else saved
        ):
            now[path] = File(path, source)
        if isinstance(content, bytes):
            then[path] = File(path, Source.original(content, mode))
        elif isinstance(content, Path) and (source := _read(content)):
            then[path] = File(path, source)

    added = [now[path] for path in sorted(now.keys() - then.keys())]
    deleted = [then[path] for path in sorted(then.keys() - now.keys())]
    for new, old in _renames(added, deleted):
        then[new] = then.pop(old)
    pairs = ((now.get(path), then.get(path)) for path in sorted({*now, *then}))
    found = (FileDifference(*pair, LINES if all(map(_has_lines, pair)) else None) for pair in pairs)
    return [difference for difference in found if difference.hunks]


def is_private(session: Session, path: str, baseline: object) -> bool:
    """Today or on the baseline, for a patch shows both."""
    then = _read(baseline) if isinstance(baseline, Path) else None
    privacy = session.privacy
    return privacy.is_private(path) or (then is not None and privacy.is_private(path, then.text))


def _read(file: Path) -> Source | None:
    if file.is_symlink():
        return Source.original(os.fsencode(os.readlink(file)), stat.S_IFLNK)
    if not file.is_file():
        return None
    return Source.original(file.read_bytes(), MODES[type_of(file.stat().st_mode)])


def _has_lines(file: File | None) -> bool:
    return not file or not (file.source.mode == stat.S_IFLNK or is_binary(file.source.text))


def _renames(added: list[File], deleted: list[File]) -> Iterator[tuple[str, str]]:
    """New and old paths. The most alike go first, and of those the ones that keep their name."""
    lines = {
        file.path: frozenset(filter(bytes.strip, file.source.text.splitlines()))
        if _has_lines(file)
        else frozenset([file.source.digest])
        for file in (*added, *deleted)
    }
    pairs = product((file.path for file in added), (file.path for file in deleted))
    scored = []
    for new, old in pairs if len(added) * len(deleted) <= _MOST_COMPARED else ():
        share = len(lines[new] & lines[old]) / max(len(lines[new]), len(lines[old]), 1)
        if share >= _RENAMED:
            scored.append((-share, os.path.basename(new) != os.path.basename(old), new, old))
    taken: set[str] = set()
    for *_, new, old in sorted(scored):
        if taken.isdisjoint((new, old)):
            taken |= {new, old}
            yield new, old
