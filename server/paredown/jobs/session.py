"""A project, and the means to run it in private copies."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from paredown.adapters.adapter import Adapter
from paredown.adapters.launch import Isolation, Launch
from paredown.adapters.registry import adapter_for
from paredown.core.overlay import Overlay
from paredown.core.plan import Cancel, RunPlan
from paredown.core.version import Version
from paredown.execution.local import LocalExecutor, open_local
from paredown.jobs.mentions import needed_by_the_command
from paredown.jobs.privacy.files import Privacy
from paredown.jobs.project import Project
from paredown.readers.record import Record
from paredown.sandbox.snapshot import BuildFolders, Snapshot, take_snapshot

_HANG_SECONDS = 10


@dataclass(frozen=True)
class Session:
    project: Project
    local: LocalExecutor
    privacy: Privacy
    cancelled: Cancel
    """Ends the run that is going."""

    @property
    def adapter(self) -> Adapter:
        return self.local.adapter

    @property
    def snapshot(self) -> Snapshot:
        return self.adapter.snapshot

    @property
    def given_timeout(self) -> float | None:
        options = self.project.options
        return options.timeout or (_HANG_SECONDS if options.hang else None)

    def original(self, path: str) -> Path:
        """The saved file as it was when the job began, whatever the user has done since."""
        kept = self.local.original(path) if path in self.snapshot.files else None
        return kept or self.project.root / path

    def read(self, path: str) -> bytes:
        unsaved = self.project.unsaved
        return unsaved[path] if path in unsaved else self.original(path).read_bytes()

    def first_plan(self, version: Version) -> RunPlan:
        """For the user's own code, of which nothing is known yet."""
        options, adapter = self.project.options, self.adapter
        is_stale = adapter.launch.deletes_code and not adapter.worker_sees_deletions
        warm = adapter.can_be_warm and not (options.cold or adapter.launch.in_image or is_stale)
        timeout = self.given_timeout
        hang_after = timeout / 2 if timeout and options.hang else None
        plan = RunPlan(version, warm=warm, timeout=timeout, hang_after=hang_after, is_original=True)
        is_here = not (options.cold or options.cluster or adapter.launch.in_image)
        # A pattern may name what a batch changes, such as the number of a closure.
        may_batch = is_here and not options.match and adapter.batching is not None
        return replace(plan, may_batch=may_batch)

    def for_reference(self, plan: RunPlan) -> RunPlan:
        """For a copy's first run, which no worker may make: it has no limit, and is believed."""
        return replace(plan, warm=plan.warm and self.adapter.starts_plainly)

    def warms_up_meanwhile(self, plan: RunPlan) -> bool:
        """Whether the first run has a copy of its own, so that a worker can start in another."""
        return plan.warm and self.adapter.forks and not self.snapshot.is_large

    def run(self, plan: RunPlan) -> Record:
        """Here, and past the cache."""
        return self.local.run(plan, self.cancelled)

    def run_checked(self, plan: RunPlan) -> Record:
        """Raises if the run shows that the toolchain or the copy is unfit."""
        self.adapter.check(record := self.run(plan), plan)
        return record

    def runs_may_overlap(self, plan: RunPlan) -> bool:
        """They slow each other down, for which the user's own time limit may leave no room."""
        has_time = self.project.options.jobs or not self.given_timeout
        return bool(has_time) and self.local.may_overlap(plan)


@contextlib.contextmanager
def open_session(project: Project, cancelled: Cancel) -> Iterator[Session]:
    options, launch = project.options, launch_of(project)
    kind = adapter_for(launch, project.read(project.file) if project.file else b"", options.runner)
    snapshot = snapshot_of(project, kind.build_folders(launch))
    with session_with(project, partial(kind, launch, snapshot), cancelled) as session:
        yield session


@contextlib.contextmanager
def session_with(
    project: Project, make: Callable[[Overlay], Adapter], cancelled: Cancel
) -> Iterator[Session]:
    """`make` is given what is laid over the project in every run."""
    metadata = project.repository.private_metadata() if project.repository else {}
    adapter = make({**metadata, **project.unsaved})
    privacy = Privacy(project, [*adapter.snapshot.files, *adapter.snapshot.links])
    with open_local(adapter) as local:
        yield Session(project, local, privacy, cancelled)


def snapshot_of(project: Project, build_folders: BuildFolders) -> Snapshot:
    options = project.options
    return take_snapshot(
        project.root,
        options.ignore,
        needed=[project.file, *project.inputs],
        only=None if _is_copied_whole(project) else needed_by_the_command(project),
        without=[project.path_of(options.out) or ""] if options.out else [],
        build_folders=build_folders,
    )


def launch_of(project: Project) -> Launch:
    options = project.options
    return Launch(
        root=project.root,
        directory=project.directory,
        file=project.file,
        command=project.command,
        baseline_command=project.baseline_command,
        runner_args=options.runner_arg if project.file else (),
        python=options.python or options.default_python,
        inputs=project.inputs,
        variables=options.variables,
        jobs=options.jobs,
        match=options.match,
        exit_code=options.exit_code,
        outputs_differ=options.outputs_differ and bool(project.inputs),
        isolation=Isolation(
            options.sandbox,
            options.image,
            options.network,
            options.no_write_guard,
            options.allow_write,
        ),
        lists_failures=project.lists_failures,
        deletes_code=project.is_reduced_whole,
    )


def _is_copied_whole(project: Project) -> bool:
    """A package's test runner needs its dependencies and its code, which no command names."""
    manifests = ("package.json", "Gemfile", "composer.json", "mix.exs", "CMakeLists.txt")
    is_package = any((project.root / name).is_file() for name in manifests)
    if is_package and project.root != Path.home().resolve():
        return True
    return bool(project.repository or project.file or not project.inputs)
