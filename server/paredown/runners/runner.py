"""What every runner does: run a version, on either side, in a pool of private copies."""

import contextlib
import itertools
import os
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import ClassVar, Literal

from paredown.errors import ParedownError
from paredown.gate.outcome import Outcome, Side
from paredown.runners.pool import Pool
from paredown.runners.record import Record
from paredown.runners.refusals import needs_to_write, refusal
from paredown.runners.station import Station
from paredown.sandbox.attempts import Attempt
from paredown.sandbox.confinement import Confinement
from paredown.sandbox.copy import Overlay, WithMode
from paredown.sandbox.processes import Ending, Limits
from paredown.sandbox.snapshot import BuildFolders, Snapshot
from paredown.sandbox.workspace import Workspace
from paredown.syntax.focus import Place
from paredown.syntax.version import Version


@dataclass(frozen=True)
class Launch:
    """How the user would start the failing test or command. Paths are from `root`."""

    root: Path
    directory: str = "."
    file: str = ""
    """The test's. A command has none."""
    command: Sequence[str] = ()
    baseline_command: Sequence[str] = ()
    python: str | None = None
    inputs: Sequence[str] = ()
    """The files that `paredown file` reduces. `{}` in a command stands for the first."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """Those of --env."""
    jobs: int = 1
    cold: bool = False
    match: str | None = None
    exit_code: int | None = None
    """These two are the user's own idea of the failure."""

    in_image: bool = False
    """Then the toolchain is the container's, and cannot be looked for here."""
    users_root: Path | None = None
    """Where the user has the project, if `root` is a copy of it on another machine."""

    @property
    def env(self) -> dict[str, str]:
        return {**os.environ, **self.variables}

    def folder_with(self, *names: str) -> PurePosixPath | None:
        """The nearest one around the test's file that has a file of one of these names."""
        folders = PurePosixPath(self.file).parents
        return next((f for f in folders for n in names if (self.root / f / n).is_file()), None)


@dataclass(frozen=True)
class Order:
    """What one run is for."""

    by_name: bool = False
    """Run all that the version's tests name, in place of the one learnt case."""
    until_failure: bool = False
    """The first test that fails is the target."""
    company: Literal["file", "suite"] | None = None
    """Also run what precedes those tests in their file, or in the suite."""
    shuffled: bool = False
    """That company comes in the order that the project's plugin and the seed give."""
    survey: bool = False
    """Note the files that the run uses, where the runner can."""
    trace: bool = False
    """Likewise the lines of test code that run."""
    plain: bool = False
    """A new process, as the user would start it; and the failing side, in an unused copy."""


_CANDIDATE = Order()
_MOST_WIDENINGS = 20
Watcher = Callable[[Workspace], AbstractContextManager[object]]


class Runner(ABC):
    name: ClassVar[str]
    """As --runner spells it."""
    suffixes: ClassVar[tuple[str, ...]] = ()
    """Of its test files."""

    can_be_warm = False
    is_seeded = False
    """Whether Python's hash seed bears on its runs."""
    support = re.compile(r"(?!)")
    """Matches the paths of tests and of what they lean on. A baseline gets today's."""

    def __init__(
        self, launch: Launch, snapshot: Snapshot, base: Overlay, limits: Limits, scratch: Path
    ) -> None:
        """`base` is laid over the snapshot in every run. `scratch` lasts as long as the job."""
        self.launch, self.snapshot, self.limits, self.scratch = launch, snapshot, limits, scratch
        self.warm = self.can_be_warm and not launch.cold
        """Whether candidates take a shorter way than a plain run. The job may turn that off."""
        self.hang_after: float | None = None
        """With --hang: when to note where a run is stuck."""
        self.trace_project = False
        """Whether to note the lines of the code under test that run, where the runner can."""
        self.runs = 0
        self.untimed = 0.0
        """The seconds that runs have spent building, where the time limit leaves that out."""
        self.seed = 0
        self._is_pinned = False
        self.confinement = Confinement()
        self.base = base
        self.baseline: Overlay = {}
        self.baseline_name = ""
        self._pool = Pool(self._new_station, most=launch.jobs * 2 + 3)
        self.stations = self._pool.stations
        self._lock = threading.Lock()
        self._numbers = itertools.count()

    # What a runner supplies

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        """Whether the file, which has one of its suffixes, is its own."""
        return True

    @classmethod
    def build_folders(cls, launch: Launch) -> BuildFolders:
        """The user's are not copied; a copy's own last from run to run."""
        return {}

    @abstractmethod
    def run_at(self, station: Station, version: Version, side: Side, order: Order) -> Record:
        """The station's copy holds the version, and its temporary and output folders are empty."""

    @abstractmethod
    def command(self, tests: Sequence[str]) -> list[str]:
        """What the user would type, in the launch's directory."""

    def follow(self, version: Version, record: Record) -> bool:
        """From now on, run the case that was the record's target. False if it says too little."""
        return True

    @property
    def rows(self) -> tuple[Place, ...]:
        """The followed case's row in each table of the original."""
        return ()

    def look_harder(self, record: Record) -> bool:
        """Whether another run might find the test that this one did not."""
        return False

    def check(self, record: Record) -> None:  # noqa: B027
        """Raise if a first run shows that the toolchain is missing or unfit."""

    def refusal(self, record: Record, test: str) -> ParedownError:
        """For a run that showed no failure."""
        return refusal(self.name, record, test, "If it fails in another environment, use --env.")

    def warm_up(self, station: Station, version: Version) -> None:  # noqa: B027
        """Called in the background, before the station's first run."""

    @property
    def interpreter(self) -> str | None:
        """The Python that it has found, if it is one that runs Python tests."""
        return None

    @property
    def has_a_suite(self) -> bool:
        """Whether there are tests in other files, and the target can be run after them."""
        return False

    @property
    def starts_harmlessly(self) -> bool:
        """Whether two runs of one job may be going at once, since their tests take turns."""
        return False

    @property
    def needs_services(self) -> bool:
        """Then a candidate that has lost a setting could reach another one than the original."""
        return self.confinement.policy is not None and self.confinement.policy.is_online

    @property
    def caveat(self) -> str | None:
        """What the user should know of how runs go, once the first has."""
        return None

    @property
    def pinned(self) -> dict[str, str]:
        """The variables and options that are given the seed, where the user has left them open."""
        is_open = self.is_seeded and "PYTHONHASHSEED" not in self.launch.env
        return {"PYTHONHASHSEED": str(self.seed)} if is_open else {}

    @property
    def shuffles(self) -> bool:
        """Whether the project runs its tests in an order that the seed decides."""
        return False

    def overlay(self, version: Version, side: Side) -> Overlay:
        baseline = self.baseline if side is Side.BASELINE else {}
        modes = {p: WithMode(s.text, s.mode) for p, s in version.sources.items() if s.mode}
        return {**self.base, **baseline, **version.contents, **modes}

    # What jobs call

    def prepare(self, side: Side | None, version: Version) -> None:
        """Make a copy in the background; with no side, the fresh one for a plain run."""

        def warm_up(station: Station) -> None:
            if side and self.warm:
                self.warm_up(station, version)

        self._pool.prepare(side, warm_up)

    def use_baseline(self, name: str, overlay: Overlay) -> None:
        self.baseline_name, self.baseline = name, overlay

    def try_seed(self, seed: int) -> bool:
        """False if that would change nothing, or a seed is pinned."""
        if self._is_pinned or not self.pinned:
            return False
        self.seed = seed
        return True

    def pin(self, seed: int) -> None:
        self.seed, self._is_pinned = seed, True

    def conditions(self, side: Side) -> str:
        """All but the version that an outcome depends on, and that a job may change."""
        return repr((self.warm, self.trace_project, side is Side.BASELINE and self.baseline_name))

    def execute(self, version: Version, side: Side) -> Outcome:
        return self.run(version, side).outcome()

    def execute_plainly(self, version: Version, side: Side) -> Outcome:
        return self.run(version, side, Order(plain=True)).outcome()

    def run(
        self,
        version: Version,
        side: Side = Side.CURRENT,
        order: Order = _CANDIDATE,
        watch: Watcher = contextlib.nullcontext,
    ) -> Record:
        """`watch` is entered once the copy is ready, and left before anything else touches it."""
        with self._pool.lend(None if order.plain and side is Side.CURRENT else side) as station:
            for _ in range(_MOST_WIDENINGS):
                record, refused = self._run_confined(station, version, side, order, watch)
                if not refused:
                    return record
                station.close()  # its worker may live on with the error
                self.confinement.widen(refused)
                if not self.confinement.is_outdated(station.workspace):
                    break
        if self.confinement.policy and self.confinement.policy.is_learning:
            raise needs_to_write(refused[0], self.confinement.name)
        return Record(Ending(None, f"it would {refused[0]}, outside its copy"), record.log)

    def count_run(self) -> None:
        with self._lock:
            self.runs += 1

    def close(self) -> None:
        self.limits.cancel.set()
        self._pool.close()

    @property
    def _seeds(self) -> dict[str, str]:
        variables = {name: seed for name, seed in self.pinned.items() if name.isupper()}
        return variables | {"PAREDOWN_SEED": str(self.seed)}

    def _run_confined(
        self, station: Station, version: Version, side: Side, order: Order, watch: Watcher
    ) -> tuple[Record, list[Attempt]]:
        """The record, and what the run was refused."""
        self.count_run()
        workspace = station.workspace
        is_cold = order.plain or order.company == "suite" or not self.warm
        if is_cold or station.seeds != self._seeds or self.confinement.is_outdated(workspace):
            station.close()
        station.seeds = self._seeds
        workspace.reset(self.overlay(version, side))
        with self.confinement.watching(workspace) as refused:
            try:
                with watch(workspace):
                    record = self.run_at(station, version, side, order)
            finally:
                station.runs += 1
                station.kill_strays()
        workspace.check_room()
        return record, refused

    def _new_station(self, side: Side | None) -> Station:
        elder = self.stations[0].workspace if self.stations else None
        workspace = Workspace(self.snapshot, self.scratch / str(next(self._numbers)), elder)
        return Station(workspace, self.limits, side, self._seeds, self.confinement)
