"""What goes to a worker: the project once, and then each version as its edits."""

import io
import os
import tarfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from paredown.gate.outcome import Side
from paredown.jobs.bench import Bench, Briefing
from paredown.jobs.project import Project
from paredown.sandbox.copy import Overlay, WithMode
from paredown.sandbox.links import Links
from paredown.syntax.origins import INSERTED
from paredown.syntax.version import Patch, Source, Span, Version


@dataclass(frozen=True)
class Shipment:
    project: Project
    runner: str
    tree: bytes
    """A tar archive."""
    shared: list[str]
    """Dependency folders. They are not sent: a worker uses its own, at the same paths."""
    base: Overlay
    briefing: Briefing
    seed: int
    python: str | None
    is_online: bool

    @classmethod
    def of(cls, bench: Bench) -> "Shipment":
        snapshot, runner, packed = bench.snapshot, bench.runner, io.BytesIO()
        links = Links(replace(snapshot, shared=[])).targets
        with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
            for path in (*snapshot.folders, *snapshot.files, *links):
                if os.path.lexists(file := snapshot.root / path):
                    archive.add(file, path, recursive=False, filter=_leading_to(links.get(path)))
        return cls(
            replace(bench.project, repository=None),
            runner.name,
            packed.getvalue(),
            snapshot.shared,
            whole(runner.base),
            bench.briefing,
            runner.seed,
            runner.interpreter or runner.launch.python,
            runner.needs_services,
        )


@dataclass(frozen=True)
class _Edited:
    pieces: tuple[bytes | Span, ...]
    mode: int | None
    unreduced: bytes | None
    """None where it is the project's own file."""


@dataclass(frozen=True)
class Errand:
    """One run, with all the runner's settings that a job may change."""

    files: Mapping[str, _Edited | None]
    tests: tuple[str, ...]
    side: Side
    baseline: str
    timeout: float | None
    warm: bool
    trace_project: bool

    @classmethod
    def of(
        cls, bench: Bench, version: Version, side: Side, own: Callable[[str], bytes]
    ) -> "Errand":
        files = dict.fromkeys(version.files) | {
            p: _edited(s, own(p)) for p, s in version.sources.items()
        }
        runner = bench.runner
        baseline = runner.baseline_name if side is Side.BASELINE else ""
        settings = runner.limits.timeout, runner.warm, runner.trace_project
        return cls(files, version.tests, side, baseline, *settings)

    def version(self, own: Callable[[str], bytes]) -> Version:
        def source(path: str, edited: _Edited) -> Source:
            text = own(path) if edited.unreduced is None else edited.unreduced
            return Source.original(text, edited.mode).patched([Patch(0, len(text), edited.pieces)])

        return Version({p: source(p, e) if e else None for p, e in self.files.items()}, self.tests)


def whole(overlay: Overlay) -> Overlay:
    """With the text in place of each file that it names."""
    return {path: _read(c) if isinstance(c, Path) else c for path, c in overlay.items()}


def own_text(project: Project, path: str) -> bytes:
    is_there = path in project.unsaved or (project.root / path).is_file()
    return project.read(path) if is_there else b""


def _edited(source: Source, own: bytes) -> _Edited:
    pieces: list[bytes | Span] = []
    at = 0
    for first, length in source.origins.runs((0, len(source.text))):
        pieces.append(
            source.text[at : at + length] if first == INSERTED else (first, first + length)
        )
        at += length
    return _Edited(
        tuple(pieces), source.mode, None if source.unreduced == own else source.unreduced
    )


def _read(file: Path) -> WithMode:
    text = os.fsencode(os.readlink(file)) if file.is_symlink() else file.read_bytes()
    return WithMode(text, file.lstat().st_mode)


def _leading_to(target: str | None) -> Callable[[tarfile.TarInfo], tarfile.TarInfo]:
    def retarget(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.linkname = target or entry.linkname
        return entry

    return retarget
