"""Runs JUnit with Gradle, through the init script probes/paredown.gradle."""

from collections.abc import Collection
from functools import cached_property
from pathlib import PurePosixPath

import msgspec

from paredown.adapters.jvm.adapter import JUnit, Selectors
from paredown.adapters.jvm.builds import build_and_test
from paredown.adapters.jvm.worker import JVM_PROBES, Recipe
from paredown.adapters.launch import Launch
from paredown.core.plan import RunPlan
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.snapshot import BuildFolders

_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_OPTIONS = (
    "--quiet",
    "--console=plain",
    "--no-scan",
    "--no-configure-on-demand",
    "-Dorg.gradle.configuration-cache=false",
    "-Dorg.gradle.unsafe.configuration-cache=false",
    "-Dorg.gradle.isolated-projects=false",  # which would need the configuration cache
    "-Dorg.gradle.unsafe.isolated-projects=false",
    "-Dorg.gradle.vfs.watch=false",
    "-Pkotlin.compiler.execution.strategy=in-process",
)


class Gradle(JUnit):
    name = "gradle"
    manifests = ("build.gradle", "build.gradle.kts", *_SETTINGS)
    program, wrapper = "gradle", "gradlew"
    worker_sees_deletions = True

    @classmethod
    def build_folders(cls, launch: Launch) -> BuildFolders:
        """A module needs no build file of its own: the top one may configure it."""
        marks = (*cls.manifests, "src/main", "src/test")
        return dict.fromkeys(("build", ".gradle", ".kotlin"), marks)

    @cached_property
    def top(self) -> PurePosixPath:
        own = self.module_of(self.launch) or PurePosixPath(self.launch.directory)
        return self.launch.folder_with(*_SETTINGS) or own

    def command(self, plan: RunPlan) -> list[str]:
        """By Gradle's conventions for naming projects and tasks."""
        module, _, inside = f"/{PurePosixPath(self.launch.file).relative_to(self.top)}".partition(
            "/src/"
        )
        task = f"{module}/{inside.partition('/')[0]}".replace("/", ":") if inside else "test"
        chosen = self._with_cases(self.names().selectors(plan.tests))
        names = (f"{owner}.{method}".removesuffix(".") for owner, method in chosen)
        return [*self.typed("-p"), task, *(word for name in names for word in ("--tests", name))]

    def build(
        self, slot: RunSlot, plan: RunPlan, tests: Selectors, changed: Collection[str]
    ) -> tuple[Ending, Recipe | None]:
        """Gradle goes by contents, so it needs no telling what has changed."""
        workspace, warm = slot.workspace, plan.uses_worker
        recipe = workspace.home / "recipe.json"
        recipe.unlink(missing_ok=True)
        wishes = {
            "file": str(workspace.root / self.launch.file),
            "tests": self._with_cases(tests),
            "report": str(workspace.output / "report.xml"),
            "recipe": str(recipe) if warm else None,
            "temp": str(workspace.temp),
        }
        order = slot.write_order(wishes)
        command = [
            *self.executable(slot),
            *self.launch.runner_args,
            *_OPTIONS,
            "--daemon" if warm else "--no-daemon",
            # In a registry of its own, a daemon is neither the user's nor used by the user.
            f"-Dorg.gradle.daemon.registry.base={workspace.home / 'daemons'}",
            f"--init-script={JVM_PROBES / 'paredown.gradle'}",
            f"-PparedownOrder={order}",
            ":paredownTest",
        ]
        top, env = workspace.root / self.top, self.launch.env
        ending = build_and_test(slot, command, top, env, plan.hang_after)
        try:
            return ending, msgspec.json.decode(recipe.read_bytes(), type=Recipe)
        except (OSError, msgspec.DecodeError):
            return ending, None

    def gist(self, log: str) -> str:
        return log.partition("\n* Try:")[0]

    def _with_cases(self, tests: Selectors) -> Selectors:
        cases = [(owner, f"{method}[*]") for owner, method in tests if method]
        return [*tests, *cases] if self.may_number_methods else tests
