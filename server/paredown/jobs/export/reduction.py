"""Reduces a whole project: its folders, files, manifests and source."""

import dataclasses
import os
from collections.abc import Mapping
from functools import cache, cached_property

from msgspec.structs import replace

from paredown.engine.engine import Engine
from paredown.jobs.bench import Bench
from paredown.jobs.export import standing_alone
from paredown.jobs.export.caution import frames_of
from paredown.jobs.export.installed import Installed, resolves_dependencies
from paredown.jobs.export.selection import Selection
from paredown.jobs.export.stages import Stages
from paredown.jobs.ledger import Accepted, Ledger
from paredown.jobs.minimizing.scope import test_files
from paredown.jobs.narrator import Narrator, View, line_count
from paredown.jobs.reduction import Reduction
from paredown.jobs.requests import ExportProject
from paredown.results.report import LeftOut, Report
from paredown.syntax.project.tree import Tree
from paredown.syntax.version import Version


class ProjectReduction(Reduction[ExportProject]):
    kind = "project"

    def __init__(
        self,
        request: ExportProject,
        bench: Bench,
        engine: Engine,
        narrator: Narrator,
        ledger: Ledger,
    ) -> None:
        super().__init__(request, bench, engine, narrator, ledger)
        selection = Selection(bench)
        # A job that starts again finds the command as `find_own_packages` has left it.
        self.runner.launch = dataclasses.replace(self.runner.launch, command=self.project.command)
        command = self.runner.command(self.start.tests)
        self.installed = Installed(self.project, list(selection.sizes), command)
        standing_alone.distrust_leftovers(bench)
        self._path_files = standing_alone.find_own_packages(bench, self.installed.roots)
        self.runner.base = {**self.runner.base, **self._path_files}
        self._stages: Stages | None = None
        self._needs = standing_alone.Needs()
        self._select(selection)

    def _select(self, selection: Selection) -> None:
        self._selection = selection
        self.kept = selection.kept | selection.history.keys()
        added = {p: text for p, text in self._path_files.items() if p not in selection.withheld}
        self.fixed = self.kept | added.keys()
        """Never deleted."""
        self.added = added | selection.history | selection.placeholders
        sizes = selection.sizes | {path: len(text) for path, text in self.added.items()}
        self.tree = Tree(sizes, selection.links, self.original)
        self._size = cache(self.tree.size)

    @property
    def looks_for_a_baseline(self) -> bool:
        """The code that a baseline differs in is itself being cut."""
        return False

    def learn(self, in_doubt: bool = False) -> None:
        super().learn(in_doubt)
        self._needs = standing_alone.withhold(self.bench, self._selection, self.best)
        if self._needs.generated:
            self._select(Selection(self.bench, self._needs.generated))

    def reduce(self) -> bool:
        paths = [p for p in test_files(self.best.version) if p not in self.best.version.files]
        self.include({path: self.original(path) for path in paths})
        self.settle_evidence()
        self._stages = Stages(self)
        return self._stages.run()

    def follow_frames(self) -> None:
        """From now on the gate knows the failure's frames by identity, so that lines may move."""
        best, tree = self.best, self.tree
        paths = {frame.path for frame in frames_of(best.outcome.failure)} & tree.sizes.keys()
        version = best.version.with_files({p: tree.source(best.version, p) for p in sorted(paths)})
        gate = best.gate.following(version, best.outcome)
        self.history.append(Accepted(version, best.outcome, gate))

    def canaries(self) -> Mapping[str, Version]:
        if self.project.file:
            return super().canaries()
        return {"with every file deleted": Version(dict.fromkeys(self.tree.sizes))}

    def files(self, version: Version) -> dict[str, bytes]:
        tests = (path for path in test_files(version) if path in self.tree.sizes)
        paths = dict.fromkeys([*tests, *self.tree.paths(version)])
        return {path: self.tree.source(version, path).text for path in paths}

    def links(self, version: Version) -> dict[str, str]:
        return self.tree.links_in(version)

    def original(self, path: str) -> bytes:
        return self.added[path] if path in self.added else super().original(path)

    def saving(self, version: Version) -> int:
        return self._size(self.start)[1] - self._size(version)[1]

    def view(self, version: Version) -> View:
        """Lines are those of the test's file: to count all would be to read all."""
        sources = {path: version.sources[path] for path in self.originals}
        lines = [line_count(text) for s in sources.values() for text in (s.text, s.unreduced)]
        now, before = lines or (0, 0)
        return View(self._size(version)[1], now, before, sources)

    def attachments(self, result: Accepted) -> dict[str, bytes]:
        """No originals: the folder is to be handed on."""
        return {}

    def describe(self, report: Report, result: Accepted) -> Report:
        frames = result.outcome.failure.frames if result.outcome.failure else ()
        frame = next(
            (f for f in reversed(frames) if f.path not in test_files(result.version)), None
        )
        place = f"{frame.path}:{frame.line} in {frame.function}" if frame else None
        caution = self._stages.caution if self._stages else None

        def is_needed(item: LeftOut) -> bool:
            return any(f"{item.path}/".startswith(f"{n.path}/") for n in self._needs.private)

        return replace(
            report,
            failure=replace(report.failure, raised_in=place),
            command=[*self._python_path, *report.command],
            explanation=caution.value if caution and not self.baseline else report.explanation,
            files_before=len(self.tree.sizes) + len(self.tree.links),
            left_out=[replace(item, needed=is_needed(item)) for item in self._selection.left_out],
            resolves_dependencies=resolves_dependencies(report.command),
        )

    @cached_property
    def _python_path(self) -> list[str]:
        """pytest has a conftest.py for this, and a command has it in its words already."""
        roots = [os.path.relpath(root, self.project.directory) for root in self.installed.roots]
        is_needed = self.runner.name in ("unittest", "django") and set(roots) - {"."}
        return ["env", f"PYTHONPATH={os.pathsep.join(roots)}"] if is_needed else []
