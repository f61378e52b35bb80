"""Our end of the warm worker, probes/Worker.java: javac and JUnit without the build tool."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from paredown.adapters.jvm.builds import taking_the_stack
from paredown.core.encoding import to_bytes
from paredown.probes import PROBES
from paredown.sandbox.building import LONGEST_BUILD
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.worker import Channel, Worker

JVM_PROBES = PROBES / "jvm"
_BROKEN = 70
_START_SECONDS = 10
_NOT_FOR_US = re.compile(r"-javaagent:.*jacoco|-agentlib:jdwp|-J|-Xplugin|-XD|-Xep")


class Recipe(Struct, frozen=True):
    """How a build compiled and ran a module's tests. Paths are those of its own copy."""

    java: str
    directory: str
    sources: list[str]
    """The folders of the tests' sources."""
    classes: str
    javac: list[str]
    listens: bool = False
    """Whether the build words javac's errors as a listener gets them."""
    launcher: str = ""
    """`JUnit4` or `JUnit5`. None is known until the tests have compiled."""
    classpath: list[str] = []
    arguments: list[str] = []
    variables: dict[str, str] = {}

    def compiles(self, file: Path) -> bool:
        return file.suffix == ".java" and any(map(file.is_relative_to, self.sources))


class Unfit(Exception):
    """The worker cannot stand in for this build."""


class JavaWorker:
    def __init__(self, slot: RunSlot, recipe: Recipe, env: Mapping[str, str]) -> None:
        self._slot, self._recipe, self._grace = slot, recipe, _START_SECONDS
        self._request = slot.workspace.home / "request"
        arguments = [word for word in recipe.arguments if not _NOT_FOR_US.match(word)]
        has_collector = re.search(r"\+Use\w+GC", " ".join([*arguments, *env.values()]))
        command = [
            recipe.java,
            "-XX:TieredStopAtLevel=1",
            *([] if has_collector else ["-XX:+UseSerialGC"]),
            "-XX:-OmitStackTraceInFastThrow",
            *arguments,
            f"-Djava.io.tmpdir={slot.workspace.temp}",
            "paredown.Worker",
            str(self._request),
        ]
        classpath = os.pathsep.join([*recipe.classpath, _compiled(slot, recipe, env)])
        variables = {**env, **recipe.variables, "CLASSPATH": classpath}
        self.server = Worker(Channel(slot, command, Path(recipe.directory), variables), loaded={})

    def run(
        self, sources: Collection[Path], tests: Sequence[str], hang_after: float | None
    ) -> Ending:
        """`tests` are `CLASS#METHOD`s or classes."""
        slot, recipe, workspace = self._slot, self._recipe, self._slot.workspace
        for source in sources:
            _remove_classes(source, recipe)
        request: dict[str, Sequence[object]] = {
            "source": [source for source in sources if source.is_file()],
            "option": _options(recipe, workspace.temp),
            "listen": ["yes"] if recipe.listens else [],
            "launcher": [f"paredown.{recipe.launcher}"] if recipe.launcher else [],
            "classpath": recipe.classpath,
            "test": tests,
            "report": [workspace.output / "report.xml"],
        }
        lines = (f"{key} {value}\n" for key, values in request.items() for value in values)
        self._request.write_bytes(to_bytes("".join(lines)))
        grace, self._grace = self._grace, 0
        with taking_the_stack(slot, hang_after and hang_after + grace):
            ending = self.server.run(slot, grace)
        if ending.status == _BROKEN:
            raise Unfit
        return ending


def _compiled(slot: RunSlot, recipe: Recipe, env: Mapping[str, str]) -> str:
    """The folder of the worker's classes, which are built for the user's JDK and JUnit."""
    folder = slot.workspace.home / "worker"
    names = ["Worker", "Report", *filter(None, [recipe.launcher])]
    if not (folder / "paredown" / f"{names[-1]}.class").exists():
        folder.mkdir(exist_ok=True)
        javac = Path(recipe.java).with_name("javac")
        command = [str(javac), "-J-XX:TieredStopAtLevel=1", "-proc:none", "-d", str(folder)]
        command += [str(JVM_PROBES / f"{name}.java") for name in names]
        env = {**env, "CLASSPATH": os.pathsep.join(recipe.classpath)}
        if not javac.exists() or slot.call(command, folder, env, LONGEST_BUILD).status != 0:
            raise Unfit
    return str(folder)


def _options(recipe: Recipe, temp: Path) -> list[str]:
    options = [word for word in recipe.javac if not _NOT_FOR_US.match(word)]
    at = options.index("-classpath") + 1
    options[at] = os.pathsep.join([recipe.classes, options[at]])
    sources = os.pathsep.join(recipe.sources)
    return [*options, "-d", recipe.classes, "-s", str(temp), "-sourcepath", sources]


def _remove_classes(source: Path, recipe: Recipe) -> None:
    """All that it once compiled to: a class that a candidate deletes must be gone."""
    root = next(root for root in recipe.sources if source.is_relative_to(root))
    folder = Path(recipe.classes, source.parent.relative_to(root))
    folder.mkdir(parents=True, exist_ok=True)
    name = os.fsencode(source.name)
    source_file = b"\1" + len(name).to_bytes(2) + name  # as the constant pool holds it
    for file in folder.glob("*.class"):
        if file.stem.partition("$")[0] == source.stem or source_file in file.read_bytes():
            file.unlink()
