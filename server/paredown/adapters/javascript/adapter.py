"""What the runners of JavaScript have in common."""

import copy
import os
import re
from abc import abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

from paredown.adapters.framework import LONGEST_FILTER, Framework
from paredown.adapters.javascript.package import Package, home_of, packages_around, runner_of
from paredown.adapters.javascript.scripts import Flags, Script, expanded
from paredown.adapters.launch import Launch
from paredown.adapters.titles import Choice, all_were_skipped, choices, refuse_hangs
from paredown.core import jsontext
from paredown.core.errors import bad_input
from paredown.core.outcome import Side
from paredown.core.overlay import Layer
from paredown.core.plan import RunPlan
from paredown.probes import PROBES
from paredown.readers.javascript import describe, leaks, read_types
from paredown.readers.nested import read_nested
from paredown.readers.record import Capture, Record
from paredown.readers.traces import Site
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.worker import call_worker

JAVASCRIPT_PROBES = PROBES / "javascript"
_SUPPORT = (
    r"(?<![^/])(?:__(?:tests?|mocks|snapshots|fixtures)__|tests?|specs?|e2e|fixtures|test-?(?:utils|data))/"
    r"|(?<![^/])node_modules$"  # it may be a link that git does not ignore
    r"|[./_-](?:test|spec)\.[cm]?[jt]sx?(?:\.snap(?:shot)?)?$"
    r"|(?<![^/])(?:(?:jest|vitest|playwright)[.-](?:config|setup|workspace)|setup-?[Tt]ests|\.mocharc)\.[^/]*$"
)
_SUITE = "suite.json"
NODE_FLAGS = Flags(
    switches=r"(?!(?:-[rC]|import|require|(?:experimental)?loader|conditions|envfile\w*|inputtype"
    r"|disablewarning|experimental(?:configfile|defaulttype|specifier\w+|testisolation)|tsconfig"
    r"|unhandledrejections|dnsresultorder|localstoragefile|icudatadir|watchpath"
    r"|test(?:\w+pattern|reporter\w*|concurrency|timeout|shard|isolation|globalsetup"
    r"|coverage\w+|rerunfailures))$).*",
    unwanted=r"inspect\w*|watch\w*|tsconfig|experimentaltest(?:coverage|isolation)"
    r"|test(?:\w+pattern|reporter\w*|concurrency|shard|isolation|only|coverage\w+|update\w+"
    r"|rerunfailures|random\w+)?",
)


class JavaScriptAdapter(Framework):
    suffixes = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
    can_be_warm = os.name == "posix"
    package: ClassVar[str] = ""
    """The one that has the runner."""
    flags: ClassVar[Flags]
    oldest_served: ClassVar[int] = 0
    """The first major version that its worker can drive."""
    helpers = re.compile(r"esbuild\S* --service")
    """Matches the command lines of the worker's own children, which outlast a run."""
    _members: Sequence["JavaScriptAdapter"] = ()
    """Those whose files it runs, if it has been copied for a suite."""

    @abstractmethod
    def arguments(self, slot: RunSlot, plan: RunPlan) -> list[str]:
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
        """The first that names the test's file or a folder of it, or names no tests at all."""
        scripts, file = self.home.scripts(self.name), self.from_home(self.launch.file)

        def runs_it(script: Script) -> bool:
            words = self.flags.split(script.arguments)[1]
            paths = [w.removeprefix("./") for w in words if w not in ("run", "watch", "dev")]
            globs = (re.sub(r"\*\*/|[@+]?\(.*?\)|\{.*?\}", "*", path) for path in paths)
            return not paths or any(fnmatchcase(file, f"*{each}*") for each in globs)

        return next(filter(runs_it, scripts), scripts[0] if scripts else Script())

    @cached_property
    def major_version(self) -> float:
        folder = self.installed(self.package)
        version = Package(self.launch.root / folder).manifest.get("version") if folder else ""
        found = re.match(r"\d+", str(version))
        return int(found[0]) if found else float("inf")

    def is_served(self, plan: RunPlan) -> bool:
        """A wrapper would not hand the worker its pipes."""
        can_be = not self.script.wrapper and self.major_version >= self.oldest_served
        return plan.uses_worker and (can_be or plan.side is Side.TYPES)

    def options(self, plan: RunPlan, slot: RunSlot | None = None) -> list[str]:
        """The runner's, from the script and the user. Without a slot, they are to be shown."""
        env = self._environment(slot) if slot else {"PWD": "."}
        words = [expanded(word, env) for word in self.script.arguments]
        return self.flags.kept(list(filter(None, words)), self.launch.runner_args, plan.broad)

    @property
    def npx(self) -> list[str]:
        flags = " ".join(self.node_options)
        return ["npx", f"--node-options={flags}"] if flags else ["npx"]

    def variables(self, env: dict[str, str]) -> dict[str, str]:
        """Those that .npmrc and the script set. The user's own come first."""
        fixed = self.launch.variables
        given = next(filter(None, (package.node_options for package in self.packages)), None)
        found = {"NODE_OPTIONS": expanded(given, env)} if given else {}
        found = {name: value for name, value in found.items() if name not in fixed}
        return found | self.script.variables(env | found, fixed)

    def _environment(self, slot: RunSlot) -> dict[str, str]:
        """As `npm run` makes it."""
        root, env = slot.workspace.root, self.launch.env
        folders = (root / p.folder.relative_to(self.launch.root) for p in self.packages)
        programs = [str(folder / "node_modules" / ".bin") for folder in folders]
        env["PATH"] = os.pathsep.join([*filter(os.path.isdir, programs), env.get("PATH", "")])
        env["PWD"] = str(root / self.directory)
        if self.script.name:
            env["npm_lifecycle_event"] = self.script.name
            for key in self.home.manifest.keys() & {"name", "version"}:
                env[f"npm_package_{key}"] = str(self.home.manifest[key])
        return env | self.variables(env)

    @property
    def node_options(self) -> list[str]:
        return NODE_FLAGS.kept(self.script.node_options, ())

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        node = self.tool("node", "Install Node.js, or give --env a PATH that has it.")
        workspace = slot.workspace
        env = self._environment(slot) | {
            "PAREDOWN_OUTPUT": str(workspace.output),
            "PAREDOWN_TEST_FILE": str(workspace.root / self.launch.file),
            "PAREDOWN_SUITE": str(workspace.home / _SUITE) if self._members else "",
            "NO_COLOR": "1",
        }
        for name in ("FORCE_COLOR", "NODE_TEST_CONTEXT", "UPDATE_SNAPSHOT"):
            env.pop(name, None)
        if plan.side is Side.TYPES:
            configurations = (workspace.root / path for path in self._type_configurations)
            checker = JAVASCRIPT_PROBES / "type-checker.cjs", self.program(slot, "typescript")
            command = [node, *map(str, (*checker, *configurations))]
        else:
            command = [*self.script.wrapper, node, *self.node_options, *self.arguments(slot, plan)]
        slot.write_order(self.pattern(self.choices(plan), plan.broad))
        cwd = workspace.root / self.directory
        plan = replace(plan, warm=self.is_served(plan))
        loaded = {**self.code_in(slot), "": repr(command).encode()}  # it keeps its options too
        return call_worker(slot, plan, command, cwd, env, loaded, self.helpers)

    @property
    def part(self) -> Hashable:
        return self.directory, self.script.name, *self.node_options

    def start_suite(self, slot: RunSlot, plan: RunPlan, members: Sequence[Self]) -> Ending:
        lead = copy.copy(self)
        lead._members = members
        (slot.workspace.home / _SUITE).write_bytes(jsontext.encode(lead.files_in(slot)))
        return lead.start(slot, plan)

    def read_suite(
        self, capture: Capture, plan: RunPlan, members: Sequence[Self]
    ) -> dict[str, Record]:
        """A reporter keeps one record for each file, by its number."""
        records = {}
        for number, member in enumerate(members):
            lines = capture.files.get(f"record-{number}", "")
            own = replace(capture, files={"log": capture.log_tail, "record": lines})
            records[member.launch.file] = record = member.read_report(own, plan)
            if record.collected and '"record":"finished"' not in lines:
                record.collected.names += member.declared_ids(plan.version)
        return records

    @property
    def files(self) -> list[str]:
        """Those that it runs."""
        return [member.launch.file for member in self._members or [self]]

    def files_in(self, slot: RunSlot) -> list[str]:
        return [str(slot.workspace.root / file) for file in self.files]

    def type_check(self, plan: RunPlan) -> RunPlan | None:
        is_typed = self.launch.file.endswith(("ts", "tsx")) or any(
            re.search(rb'"checkJs"\s*:\s*true', self.original(path))
            for path in self._type_configurations
        )
        if not (is_typed and self._type_configurations and self.installed("typescript")):
            return None
        warm = os.name == "posix" and not self.launch.in_image
        todays = replace(plan, side=Side.TYPES, broken=Layer())
        return replace(todays, warm=warm, timeout=None, preceded_by=None)

    @cached_property
    def _type_configurations(self) -> list[str]:
        """The plainly named first, and then the nearest. The first that has the file counts."""
        found = [path for p in self.packages for path in sorted(p.folder.glob("tsconfig*.json"))]
        found.sort(key=lambda path: path.name != "tsconfig.json")
        return [path.relative_to(self.launch.root).as_posix() for path in found]

    def choices(self, plan: RunPlan) -> list[Choice]:
        if not self._members:
            return choices(self.declarations(plan.version), self.selection(plan))
        each = [member.choices(member.share_of(plan)) for member in self._members]
        chosen = list(dict.fromkeys(choice for own in each for choice in own))
        return chosen if all(each) and len(self.pattern(chosen, True)) < LONGEST_FILTER else []

    def typed_choices(self, plan: RunPlan) -> list[Choice]:
        """For the user's own file."""
        return choices(self.declarations(), plan.tests)

    def name_option(self, chosen: Sequence[Choice], plan: RunPlan) -> list[str]:
        return [f"--testNamePattern={self.pattern(chosen, plan.broad)}"] if chosen else []

    @property
    def beginning(self) -> str:
        """Matches what stands before a test's full name."""
        return "^ ?"

    def pattern(self, chosen: Sequence[Choice], in_any_group: bool, joint: str = " ") -> str:
        """Matches the full names of the chosen tests; with none, of all."""
        begin = "(?:^| )" if in_any_group else self.beginning
        return "|".join(
            begin + joint.join(choice.patterns) + "$"
            if choice.is_exact
            else begin + f"(?:{joint}|::)".join(choice.patterns) + "(?: |$)"
            for choice in chosen
        )

    def installed(self, name: str) -> Path | None:
        """A package's folder, from the root."""
        places = (package.folder / "node_modules" / name for package in self.packages)
        return next((p.relative_to(self.launch.root) for p in places if p.exists()), None)

    def program(self, slot: RunSlot, name: str) -> Path:
        if folder := self.installed(name):
            return slot.workspace.root / folder
        raise bad_input(
            "no-toolchain",
            f"{name} is not installed in {self.launch.root}.",
            "Run `npm install`, or your package manager's equivalent, so that it is in "
            "node_modules.",
        )

    def from_home(self, path: str) -> str:
        return Path(os.path.relpath(path, self.directory)).as_posix()

    def in_home(self, command: list[str]) -> list[str]:
        """As the user would type it where paredown was started."""
        folder = os.path.relpath(self.directory, self.launch.directory)
        variables = self.variables({"PWD": "."})  # none of the user's secrets
        words = [f"{name}={v.strip()}" for name, v in variables.items() if name != "PATH"]
        if wrapper := self.script.wrapper:
            command = [
                *(["npx"] if self.installed(f".bin/{wrapper[0]}") else []),
                *wrapper,
                *command,
            ]
        command = ["env", *words, *command] if words else command
        # Not `env -C`, which older systems lack.
        return command if folder == "." else ["sh", "-c", 'cd "$0" && exec "$@"', folder, *command]

    def read(self, capture: Capture, plan: RunPlan) -> Record:
        if plan.side is Side.TYPES:
            return read_types(capture, plan.tests[-1])
        return super().read(capture, plan)

    def read_report(self, capture: Capture, plan: RunPlan) -> Record:
        text, site = (
            self.source(plan.version).text,
            Site(capture.root, capture.temp, self.directory),
        )
        record = read_nested(capture, self.launch.file, text, site, describe)
        record.uses.leaks = leaks(capture.files.get("record", ""), self.launch.root, capture.root)
        return record

    def may_find_more(self, record: Record) -> bool:
        return all_were_skipped(record)

    def check_toolchain(self, record: Record, plan: RunPlan) -> None:
        refuse_hangs(self, plan)
