"""What Jest, Vitest and node:test have in common."""

import os
import re
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from paredown import jsontext
from paredown.errors import bad_input
from paredown.gate.outcome import Failure
from paredown.runners.framework import Capture
from paredown.runners.javascript.failures import describe, leaks
from paredown.runners.javascript.package import Package, Script, home_of, packages_around, runner_of
from paredown.runners.record import Record
from paredown.runners.runner import Launch, Order
from paredown.runners.station import Station
from paredown.runners.titled import Choice, Raised, Titled
from paredown.runners.traces import Site
from paredown.sandbox.processes import Ending
from paredown.syntax.version import Version

INSIDE = Path(__file__).parent / "inside"
_SUPPORT = (
    r"(?<![^/])(?:__(?:tests?|mocks|snapshots|fixtures)__|tests?|specs?|fixtures|test-?(?:utils|data))/"
    r"|(?<![^/])node_modules$"  # it may be a link that git does not ignore
    r"|[./_-](?:test|spec)\.[cm]?[jt]sx?(?:\.snap(?:shot)?)?$"
    r"|(?<![^/])(?:(?:jest|vitest)[.-](?:config|setup|workspace)|setup-?[Tt]ests)\.[^/]*$"
)


class JavaScript(Titled):
    suffixes = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
    helpers = re.compile(r"esbuild\S* --service")

    @abstractmethod
    def arguments(self, station: Station, chosen: Sequence[Choice], served: bool) -> list[str]:
        """Node's, after its options."""

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        return runner_of(launch, text) == cls.name

    @cached_property
    def support(self) -> re.Pattern[str]:  # type: ignore[override]
        """A folder of tests counts only within the package, which may itself lie in one."""
        within = re.escape(f"{self.directory}/") if self.directory != "." else ""
        file = re.escape(self.launch.file)
        return re.compile(rf"^{file}$|^(?:{within}|(?!{within})).*?(?:{_SUPPORT})")

    @cached_property
    def packages(self) -> list[Package]:
        return packages_around(self.launch)

    @cached_property
    def home(self) -> Package:
        return home_of(self.name, self.packages)

    @cached_property
    def directory(self) -> str:
        """Of `home`, from the root."""
        return self.home.folder.relative_to(self.launch.root).as_posix()

    @cached_property
    def script(self) -> Script:
        return self.home.script(self.name) or Script({}, [])

    @property
    def node_options(self) -> list[str]:
        return self.script.options(r"--(?:experimental-[\w-]+|expose[-_]gc)", r"(?!)")

    def start(self, station: Station, version: Version, order: Order) -> Ending:
        node = self.tool("node", "Install Node.js, or add its folder with --env PATH=...")
        workspace, served = station.workspace, self.is_served(order)
        chosen, cwd = self.choices(version, order), workspace.root / self.directory
        env = {**os.environ, **self.script.variables, **self.launch.variables} | {
            "PAREDOWN_OUTPUT": str(workspace.output),
            "PAREDOWN_TEST_FILE": str(workspace.root / self.launch.file),
            "NO_COLOR": "1",
        }
        for name in ("FORCE_COLOR", "NODE_TEST_CONTEXT", "UPDATE_SNAPSHOT"):
            env.pop(name, None)
        command = [node, *self.node_options, *self.arguments(station, chosen, served)]
        (workspace.home / "order.json").write_bytes(jsontext.encode(self.pattern(chosen)))
        return self.call(station, version, order, command, cwd, env)

    @property
    def beginning(self) -> str:
        """Matches what stands before a test's full name."""
        return "^ ?"

    def pattern(self, chosen: Sequence[Choice], joint: str = " ") -> str:
        """Matches the full names of the chosen tests; with none, of all."""
        begin = "(?:^| )" if self.anywhere else self.beginning
        return "|".join(
            begin + joint.join(choice.patterns) + "$"
            if choice.is_exact
            else begin + f"(?:{joint}|::)".join(choice.patterns) + "(?: |$)"
            for choice in chosen
        )

    def installed(self, name: str) -> Path | None:
        """A package's folder, from the root."""
        places = (package.folder / "node_modules" / name for package in self.packages)
        return next((p.relative_to(self.launch.root) for p in places if p.is_dir()), None)

    def program(self, station: Station, name: str) -> Path:
        if folder := self.installed(name):
            return station.workspace.root / folder
        raise bad_input(
            "no-toolchain",
            f"{name} is not installed in {self.launch.root}. Run `npm install`, or your package "
            "manager's equivalent, so that it is in node_modules.",
        )

    def from_home(self, path: str) -> str:
        return Path(os.path.relpath(path, self.directory)).as_posix()

    def in_home(self, command: list[str]) -> list[str]:
        """As the user would type it where paredown was started."""
        folder = os.path.relpath(self.directory, self.launch.directory)
        words = [] if folder == "." else ["-C", folder]
        words += [f"{name}={value}" for name, value in self.script.variables.items()]
        return ["env", *words, *command] if words else command

    def site(self, capture: Capture) -> Site:
        return Site(capture.root, capture.temp, self.directory)

    def failure(self, raised: Raised, site: Site) -> Failure:
        return describe(raised, site)

    def read(self, capture: Capture, version: Version) -> Record:
        record = super().read(capture, version)
        record.uses.leaks = leaks(capture.files.get("record", ""), self.launch.root, capture.root)
        return record
