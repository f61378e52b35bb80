"""What goes to a worker: the project once, each layer once, and each plan with only its edits."""

import io
import os
import tarfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from paredown.adapters.adapter import Adapter
from paredown.adapters.launch import Launch
from paredown.core.outcome import Outcome
from paredown.core.overlay import Layer, Overlay, WithMode
from paredown.core.plan import RunPlan
from paredown.core.version import Patch, Source, Span, Version
from paredown.sandbox.links import Links


@dataclass(frozen=True)
class Shipment:
    launch: Launch
    adapter: str
    tree: bytes
    """A tar archive."""
    shared: list[str]
    """Dependency folders. They are not sent: a worker uses its own, at the same paths."""
    unsaved: Overlay
    plan: RunPlan
    """A worker gets ready for runs like this one."""

    @classmethod
    def of(cls, adapter: Adapter, plan: RunPlan) -> "Shipment":
        snapshot, packed = adapter.snapshot, io.BytesIO()
        links = Links(replace(snapshot, shared=[])).targets
        with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
            for path in (*snapshot.folders, *snapshot.files, *links):
                if os.path.lexists(file := snapshot.root / path):
                    archive.add(file, path, recursive=False, filter=_leading_to(links.get(path)))
        launch = replace(adapter.launch, python=adapter.interpreter or adapter.launch.python)
        tree, unsaved = packed.getvalue(), whole(adapter.unsaved)
        plan = replace(plan, broken=whole_layer(plan.broken))
        return cls(launch, adapter.name, tree, snapshot.shared, unsaved, plan)


class FirstRun(NamedTuple):
    plan: RunPlan
    outcome: Outcome
    """As it was here. A worker must see the like."""


class _Edited(NamedTuple):
    pieces: tuple[bytes | Span, ...]
    mode: int | None
    unreduced: bytes | None
    """None where it is the project's own file."""


@dataclass(frozen=True)
class PackedPlan:
    """A plan without the text that the worker already has."""

    plan: RunPlan
    files: Mapping[str, _Edited | None]

    @classmethod
    def of(cls, plan: RunPlan, own: Callable[[str], bytes]) -> "PackedPlan":
        """`own` reads a file of the project."""
        files = {p: _edited(s, own(p)) if s else None for p, s in plan.version.files.items()}
        bare = _with_layers(plan, lambda layer: Layer(layer.name))
        return cls(replace(bare, version=Version({}, plan.tests)), files)

    def unpacked(self, own: Callable[[str], bytes], layers: Mapping[str, Layer]) -> RunPlan:
        def source(path: str, edited: _Edited) -> Source:
            text = own(path) if edited.unreduced is None else edited.unreduced
            return Source.original(text, edited.mode).patched([Patch(0, len(text), edited.pieces)])

        plan = self.plan
        version = plan.version.with_files({p: e and source(p, e) for p, e in self.files.items()})
        return replace(_with_layers(plan, lambda layer: layers[layer.name]), version=version)


def whole_layer(layer: Layer) -> Layer:
    return replace(layer, files=whole(layer.files))


def whole(overlay: Overlay) -> Overlay:
    """With the text in place of each file that it names."""
    return {path: _read(c) if isinstance(c, Path) else c for path, c in overlay.items()}


def _edited(source: Source, own: bytes) -> _Edited:
    unreduced = None if source.unreduced == own else source.unreduced
    return _Edited(tuple(source.pieces()), source.mode, unreduced)


def _with_layers(plan: RunPlan, change: Callable[[Layer], Layer]) -> RunPlan:
    base, baseline, broken = map(change, plan.layers)
    return replace(plan, base=base, baseline=baseline, broken=broken)


def _read(file: Path) -> WithMode:
    text = os.fsencode(os.readlink(file)) if file.is_symlink() else file.read_bytes()
    return WithMode(text, file.lstat().st_mode)


def _leading_to(target: str | None) -> Callable[[tarfile.TarInfo], tarfile.TarInfo]:
    def retarget(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.linkname = target or entry.linkname
        return entry

    return retarget
