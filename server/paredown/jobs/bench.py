"""A project, and the means to run it in private copies."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from paredown.gate.outcome import Outcome
from paredown.jobs.isolation import confine
from paredown.jobs.privacy.files import Privacy
from paredown.jobs.project import Project
from paredown.runners.record import Record
from paredown.runners.registry import runner_for
from paredown.runners.runner import Launch, Order, Runner
from paredown.sandbox.copy import Overlay
from paredown.sandbox.engines import ENGINES
from paredown.sandbox.processes import Limits
from paredown.sandbox.scratch import scratch_folder
from paredown.sandbox.snapshot import Snapshot, take_snapshot
from paredown.syntax.version import Version


@dataclass
class Briefing:
    """What the first runs have taught the runner, so that one elsewhere can be taught the same."""

    missed: Record | None = None
    followed: tuple[Version, Record] | None = None
    failing: tuple[Version, Outcome] | None = None


@dataclass(frozen=True)
class Bench:
    project: Project
    snapshot: Snapshot
    runner: Runner
    scratch: Path
    briefing: Briefing = field(default_factory=Briefing)

    @cached_property
    def privacy(self) -> Privacy:
        return Privacy(self.project, [*self.snapshot.files, *self.snapshot.links])

    def original(self, path: str) -> Path:
        """The saved file as it was when the job began, whatever the user has done since."""
        if self.runner.stations and path in self.snapshot.files:
            return self.runner.stations[0].workspace.original(path)
        return self.project.root / path

    def read(self, path: str) -> bytes:
        unsaved = self.project.unsaved
        return unsaved[path] if path in unsaved else self.original(path).read_bytes()

    def run_as_the_user_would(self, version: Version) -> Record:
        """A plain run of all that its tests name, up to the first failure."""
        return self.runner.run(version, order=Order(by_name=True, until_failure=True, plain=True))

    @property
    def runs_may_overlap(self) -> bool:
        """A run that waits for its turn uses up its time, so there must be time to spare."""
        options = self.project.options
        roomy = options.timeout is None and not options.hang
        return options.jobs > 1 or (self.runner.starts_harmlessly and roomy)


def launch_of(project: Project) -> Launch:
    options = project.options
    return Launch(
        root=project.root,
        directory=project.directory,
        file=project.file,
        command=project.command,
        baseline_command=project.baseline_command,
        python=options.python or options.default_python,
        inputs=project.inputs,
        variables=options.variables,
        jobs=options.jobs,
        cold=options.cold or options.sandbox in ENGINES,
        in_image=options.sandbox in ENGINES,
        match=options.match,
        exit_code=options.exit_code,
    )


def open_bench(project: Project) -> contextlib.AbstractContextManager[Bench]:
    options, launch = project.options, launch_of(project)
    kind = runner_for(launch, project.read(project.file) if project.file else b"", options.runner)
    snapshot = take_snapshot(
        project.root,
        options.ignore,
        needed=[project.file, *project.inputs],
        only=None if project.repository or project.file or not project.inputs else _named(project),
        without=[project.path_of(options.out) or ""] if options.out else [],
        build_folders=kind.build_folders(launch),
    )
    metadata = project.repository.private_metadata() if project.repository else {}
    return bench_on(project, kind, launch, snapshot, {**metadata, **project.unsaved})


@contextlib.contextmanager
def bench_on(
    project: Project, kind: type[Runner], launch: Launch, snapshot: Snapshot, base: Overlay
) -> Iterator[Bench]:
    with scratch_folder() as scratch:
        runner = kind(launch, snapshot, base, Limits(project.options.timeout), scratch)
        try:
            confine(runner, project)
            yield Bench(project, snapshot, runner, scratch)
        finally:
            runner.close()


def _named(project: Project) -> list[str]:
    """Outside git the current directory may be a home folder, so only these are copied."""
    words = [*project.command, *project.baseline_command]
    words += [word.partition("=")[2] for word in words]
    here = project.root / project.directory
    paths = (project.path_of(word) for word in words if word and os.path.exists(here / word))
    return [*project.inputs, *filter(None, paths)]
