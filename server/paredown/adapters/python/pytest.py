"""Runs pytest: started afresh for each run, or forked from a warm worker."""

import os
import posixpath
import re
from collections.abc import Hashable, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import ClassVar, Self

from paredown.adapters.adapter import Adapter, ImportRoots
from paredown.adapters.launch import Launch
from paredown.adapters.python import cases, refusals
from paredown.adapters.python.conventions import is_test_file, support_pattern
from paredown.adapters.python.forking import ForkingWorker
from paredown.adapters.python.interpreter import environment, importing_from, interpreter_for
from paredown.adapters.python.preload import Preload
from paredown.adapters.python.probing import common_order, with_probes
from paredown.adapters.python.rootdir import find_rootdir
from paredown.analysis.project.marking import starting_with
from paredown.core.errors import ParedownError
from paredown.core.outcome import Side
from paredown.core.overlay import Overlay
from paredown.core.plan import Case, RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Source, Span, Version
from paredown.languages.registry import parse
from paredown.readers.python_probe import ProbeRecord
from paredown.readers.record import Capture, Record
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.snapshot import Snapshot
from paredown.sandbox.worker import Channel

_KEEP_ORDER = {
    "--randomly-seed": "--randomly-dont-reorganize",
    "--random-order-seed": "--random-order-bucket=none",
}


class Pytest(Adapter):
    name = "pytest"
    suffixes: ClassVar[tuple[str, ...]] = (".py",)
    can_be_warm = hasattr(os, "fork")
    sees_caught_errors = finds_its_own_tests = True
    forks = runs_at_project_path = is_seeded = True

    def __init__(self, launch: Launch, snapshot: Snapshot, unsaved: Overlay) -> None:
        super().__init__(launch, snapshot, unsaved)
        self._python = interpreter_for(launch)

    @cached_property
    def support(self) -> re.Pattern[str]:  # type: ignore[override]
        return re.compile(support_pattern(self.snapshot.files, self.launch.file))

    @property
    def interpreter(self) -> str:
        return str(self._python)

    @property
    def has_a_suite(self) -> bool:
        return any(is_test_file(path) and path != self.launch.file for path in self.snapshot.files)

    @property
    def loaded_with_it(self) -> list[str]:
        paths = (str(folder / "conftest.py") for folder in PurePosixPath(self.launch.file).parents)
        return [path for path in paths if path in self.snapshot.files]

    def command(self, plan: RunPlan) -> list[str]:
        here = self.launch.directory
        names = [str(TestId(os.path.relpath(test.file, here), test.name)) for test in plan.tests]
        seeds = [f"{option}={plan.seed}" for option in plan.seed_options]
        in_order = [_KEEP_ORDER[option] for option in plan.seed_options if len(names) > 1]
        options = [*self.launch.runner_args, *seeds, *in_order]
        return [str(self._python), "-m", "pytest", *options, *names]

    def import_roots(self, roots: Sequence[str]) -> ImportRoots:
        """A few lines in conftest.py put them on the path."""
        here = self.launch.directory
        if not (folders := [os.path.relpath(root, here) for root in roots if root != here]):
            return ImportRoots()
        path = posixpath.normpath(f"{here}/conftest.py")
        entries = ", ".join(f"os.path.join(os.path.dirname(__file__), {f!a})" for f in folders)
        lines = ["# paredown: keep-start", "import os, sys", f"sys.path[:0] = [{entries}]"]
        own = parse(path, Source.original(self.original(path)))
        return ImportRoots({path: starting_with(own, [*lines, "# paredown: keep-end"])})

    def warm_up(self, slot: RunSlot, plan: RunPlan) -> None:
        slot.lay(self.overlay(plan))
        if not self._worker(slot, plan).gets_ready(slot.limits):
            slot.close_server()

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        if not slot.runs:
            slot.workspace.inherit_bytecode()
        slot.write_order(self._order(slot, plan))
        if not plan.uses_worker:
            return slot.call(*self._process(slot, plan, "pytest"))
        while (ending := self._worker(slot, plan).run(slot, plan.busy_limit)) is None:
            slot.close_server()
        return ending

    def after_run(self, slot: RunSlot, plan: RunPlan, record: Record) -> None:
        if plan.side is Side.CURRENT and isinstance(record, ProbeRecord):
            slot.shared[Preload].learn(plan.version, record, slot.root, self.support)

    def read(self, capture: Capture, plan: RunPlan) -> Record:
        return ProbeRecord.of(capture, plan.until_failure)

    def aimed_at(self, rows: Sequence[Span], plan: RunPlan, record: Record) -> RunPlan | None:
        assert isinstance(record, ProbeRecord)
        if not (named := cases.in_rows(rows, plan.version, record.rows.of)):
            return None
        is_the_target = record.target and record.target.failures and record.target.id in named
        return plan if is_the_target else plan.with_tests(named)

    def case_of(self, version: Version, record: Record, earlier: Sequence[Record]) -> Case | None:
        if isinstance(record, ProbeRecord) and record.parameterized and record.tests:
            return cases.learn(version, record.tests[-1], record.parameterized)
        return None

    def may_find_more(self, record: Record) -> bool:
        """The name may be a mixin's, or a plugin's, or mistyped."""
        return record.collected is not None and not record.collected.chosen

    def check_toolchain(self, record: Record, plan: RunPlan) -> None:
        refusals.check_interpreter(self.launch, self._python, record)

    def refusal(self, record: Record, plan: RunPlan) -> ParedownError:
        return refusals.minding_xfail(super().refusal(record, plan), record, plan.tests[-1])

    @property
    def part(self) -> Hashable:
        return self._python, self._rootdir

    def is_run_unasked(self, others: Sequence[Adapter]) -> bool:
        """A project inside another is left to the outer one's configuration."""
        return not any(
            type(other) is Pytest
            and other._python == self._python
            and other._rootdir in self._rootdir.parents
            for other in others
        )

    def start_suite(self, slot: RunSlot, plan: RunPlan, members: Sequence[Self]) -> Ending:
        if not slot.runs:
            slot.workspace.inherit_bytecode()
        slot.write_order(self._order(slot, plan) | {"is_suite": True, "narrow": False})
        paths = self._scope if plan.preceded_by else ()
        words = (os.path.relpath(path, self.launch.directory) for path in paths)
        return slot.call(*self._process(slot, plan, "pytest", *words))

    def read_suite(
        self, capture: Capture, plan: RunPlan, members: Sequence[Self]
    ) -> dict[str, Record]:
        return ProbeRecord.of(capture).by_file([member.launch.file for member in members])

    @cached_property
    def _rootdir(self) -> PurePosixPath:
        root = self.launch.root
        return PurePosixPath(
            find_rootdir(root / self.launch.file, root).relative_to(root).as_posix()
        )

    @property
    def _scope(self) -> list[PurePosixPath]:
        """What the user would name to pytest. With nothing, its configuration decides."""
        home, given = self._rootdir, [*map(PurePosixPath, self.launch.paths)]
        if not given:
            return [] if PurePosixPath(self.launch.directory).is_relative_to(home) else [home]
        inside = [path for path in given if path.is_relative_to(home)]
        return [home] if any(path in home.parents for path in given) else inside

    def _order(self, slot: RunSlot, plan: RunPlan) -> dict[str, object]:
        """For paredown_plugin.py."""
        case = None if plan.by_name else plan.case
        # What is learnt today would load today's packages into another environment.
        preload = Preload() if plan.old_code.python else slot.shared[Preload]
        return common_order(self, plan) | {
            "files": list(dict.fromkeys(test.file for test in plan.tests)),
            "case": case and cases.selection(case, plan.version),
            "lists_failures": self._lists_failures(plan),
            "shuffled": plan.shuffled,
            "narrow": not (plan.broad or plan.plain or plan.preceded_by),
            "generation": plan.baseline.name,
            "imports": (plan.uses_worker or plan.survey) and not preload.settled,
            "preload": preload.order(slot.root),
        }

    def _lists_failures(self, plan: RunPlan) -> bool:
        is_one_test = len(plan.tests) == 1 and bool(plan.tests[0].name) and not plan.preceded_by
        return self.launch.lists_failures and plan.survey and plan.by_name and is_one_test

    def _worker(self, slot: RunSlot, plan: RunPlan) -> ForkingWorker:
        if not (isinstance(worker := slot.server, ForkingWorker) and worker.is_fit):
            slot.close_server()
            # The baseline has only to pass, so its assertions need not be rewritten to explain.
            options = ["--assert=plain"] if plan.side is Side.BASELINE else []
            channel = Channel(slot, *self._process(slot, plan, "paredown_worker", *options))
            slot.server = worker = ForkingWorker(channel)
        return worker

    def _process(
        self, slot: RunSlot, plan: RunPlan, module: str, *options: str
    ) -> tuple[list[str], Path, dict[str, str]]:
        """Its command, directory and environment."""
        launch, cache = self.launch, slot.workspace.temp / "pytest-cache"
        cwd = slot.root / launch.directory
        python = plan.old_code.python or self._python
        command = [str(python), "-m", module, "-p", "paredown_plugin", *launch.runner_args]
        command += ["-o", f"cache_dir={cache}", *options]
        if plan.preceded_by != "suite":
            command.append(os.path.relpath(slot.root / launch.file, cwd))
        env = {**environment(python), **launch.variables}
        env = importing_from(env, slot.root, plan.old_code.import_roots)
        return command, cwd, with_probes(env, launch, slot.workspace, slot.root)
