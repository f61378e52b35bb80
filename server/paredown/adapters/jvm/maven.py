"""Runs JUnit with Maven's Surefire."""

import os
import posixpath
import re
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath

from paredown.adapters.jvm.adapter import SUPPORT, JUnit, Selectors
from paredown.adapters.jvm.builds import build_and_test
from paredown.adapters.jvm.gradle import Gradle
from paredown.adapters.jvm.maven_log import errors_in, recipe_in
from paredown.adapters.jvm.worker import Recipe
from paredown.adapters.launch import Launch
from paredown.core.encoding import to_text
from paredown.core.plan import RunPlan
from paredown.sandbox.processes import Ending
from paredown.sandbox.scratch import remove
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.snapshot import BuildFolders

_PROPERTIES = (
    "failIfNoTests=false",
    "surefire.failIfNoSpecifiedTests=false",
    "surefire.rerunFailingTestsCount=0",
    "surefire.skipAfterFailureCount=0",
    "maven.test.failure.ignore=false",
    "trimStackTrace=false",
    "disableXmlReport=false",
    "maven.build.cache.enabled=false",
)
# These would reject a candidate for its looks, rewrite it, or only take time.
_SKIPPED = (
    "animal.sniffer checkstyle cpd enforcer fmt formatter impsort jacoco license pmd rat spotbugs "
    "spotless.apply spotless.check spring-javaformat"
)
_MODULE = re.compile(r"<(?:module|subproject)>\s*([^<]*?)\s*</")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_NOISE = re.compile(rb"<(properties|system-out|system-err)>.*?</\1>", re.DOTALL)


class Maven(JUnit):
    name = "maven"
    manifests = ("pom.xml",)
    program, wrapper = "mvn", "mvnw"
    windows_suffix = "cmd"

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        own, gradle = cls.module_of(launch), Gradle.module_of(launch)
        return own is not None and (gradle is None or own.is_relative_to(gradle))

    @classmethod
    def build_folders(cls, launch: Launch) -> BuildFolders:
        return {"target": cls.manifests}

    @cached_property
    def module(self) -> PurePosixPath:
        return self.module_of(self.launch) or PurePosixPath(self.launch.directory)

    @cached_property
    def top(self) -> PurePosixPath:
        """The outermost build that has the module, so that its siblings need no `install`."""
        top = self.module
        for folder in self.module.parents:
            if {str(top), str(self.module)} & _modules(self.launch.root, folder):
                top = folder
        return top

    def command(self, plan: RunPlan) -> list[str]:
        lenient = [] if self.top == self.module else ["-Dsurefire.failIfNoSpecifiedTests=false"]
        return [*self.typed("-f"), *self._selecting(self.names().selectors(plan.tests)), *lenient]

    def build(
        self, slot: RunSlot, plan: RunPlan, tests: Selectors, changed: Collection[str]
    ) -> tuple[Ending, Recipe | None]:
        workspace, warm = slot.workspace, plan.uses_worker
        module = workspace.root / self.module
        self._forget(workspace.root, changed)
        before = _reports(module)
        command = [
            *self.executable(slot),
            *self.launch.runner_args,
            "--batch-mode",
            *(["-X"] if warm else []),
            *(f"-D{setting}" for setting in _PROPERTIES),
            *(f"-D{plugin}.skip=true" for plugin in _SKIPPED.split()),
            *self._selecting(tests),
        ]
        temp = f'"-Djava.io.tmpdir={workspace.temp}"'
        env = _with_options(self.launch.env, "JAVA_TOOL_OPTIONS", temp)
        ending = build_and_test(slot, command, workspace.root / self.top, env, plan.hang_after)
        for number, (_, report) in enumerate(sorted(_reports(module) - before)):
            text = _NOISE.sub(b"", report.read_bytes())
            (workspace.output / f"{number:03}.xml").write_bytes(text)
        log = to_text(workspace.printed())
        return ending, recipe_in(log, workspace.root / self.launch.file) if warm else None

    def gist(self, log: str) -> str:
        return errors_in(log)

    def _selecting(self, tests: Selectors) -> list[str]:
        methods: dict[str, list[str]] = {}
        for owner, method in tests:
            name = re.sub(r"[,+*!#%\[\]]", "?", method)  # these are syntax, and have no escape
            spellings = [name, f"{name}[*]"] if self.may_number_methods else [name]
            methods.setdefault(owner, []).extend(spellings if name else [])
        test = ",".join(f"{c}#{'+'.join(names)}".removesuffix("#") for c, names in methods.items())
        module = self.module.relative_to(self.top)
        return ["test", *(["-pl", str(module), "-am"] if module.parts else []), f"-Dtest={test}"]

    def _forget(self, root: Path, changed: Collection[str]) -> None:
        """Maven goes by dates, and leaves what deleted files made. So what changed starts anew."""
        modules = [PurePosixPath(p).parent for p in self.snapshot.files if _is_pom(p)]
        stale = {self.module / "target" / name for name in ("test-classes", "surefire-reports")}
        for path in map(PurePosixPath, changed):
            around = (module for module in modules if path.is_relative_to(module))
            if _is_pom(str(path)):
                stale |= {module / "target" for module in modules}
            elif own := max(around, key=lambda module: len(module.parts), default=None):
                stale.add(own / "target" / ("test-classes" if SUPPORT.search(str(path)) else ""))
        for folder in stale:
            if (root / folder).resolve().is_relative_to(root.resolve()):
                remove(root / folder)


def without_stale_builds(folders: BuildFolders) -> BuildFolders:
    """Maven would still find the classes of a source that has been deleted."""
    return {name: [mark for mark in marks if mark != "pom.xml"] for name, marks in folders.items()}


def _with_options(env: Mapping[str, str], name: str, options: str) -> dict[str, str]:
    """The user's own come last, and so count."""
    return {**env, name: f"{options} {env.get(name, '')}".strip()}


def _is_pom(path: str) -> bool:
    return posixpath.basename(path) == "pom.xml"


def _modules(root: Path, folder: PurePosixPath) -> set[str]:
    pom = root / folder / "pom.xml"
    text = to_text(pom.read_bytes()) if pom.is_file() else ""
    listed = (name.removesuffix("pom.xml") for name in _MODULE.findall(_COMMENT.sub("", text)))
    return {posixpath.normpath(folder / name) for name in listed}


def _reports(module: Path) -> set[tuple[int, Path]]:
    """With their times: the user's old ones are in the copy if they lie outside `target`."""
    files = (
        Path(folder, name)
        for folder, _, names in os.walk(module)
        for name in names
        if name.startswith("TEST-") and name.endswith(".xml")
    )
    return {(file.stat().st_mtime_ns, file) for file in files}
