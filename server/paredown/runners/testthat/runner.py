"""Runs tests with testthat, in a package or in a bare folder."""

import json
import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from paredown import jsontext
from paredown.errors import bad_input
from paredown.gate.outcome import Failure
from paredown.runners.framework import Capture
from paredown.runners.record import Record
from paredown.runners.runner import Order
from paredown.runners.station import Station
from paredown.runners.titled import Raised, Titled
from paredown.runners.traces import Site
from paredown.sandbox.processes import Ending
from paredown.syntax.version import Version

_DRIVER = Path(__file__).parent / "inside" / "driver.R"
_FRAME = re.compile(r"^(.*)#(\d+) (.*)$", re.MULTILINE)
_FROM_THE_ENGINE = re.compile(
    r"^(?:non-numeric argument|non-conformable|could not find function|unused argument"
    r"|attempt to apply non-function|\$ operator is invalid|the condition has length > 1"
    r"|object of type '\w+' is not subsettable|invalid 'type'|invalid argument type)"
)


class Testthat(Titled):
    name = "testthat"
    suffixes = (".R", ".r")

    @cached_property
    def support(self) -> re.Pattern[str]:  # type: ignore[override]
        tests = r"(?:^|/)(?:tests?|testthat|_snaps)/|(?:^|/)(?:test|helper)[-_][^/]*\.[Rr]$"
        return re.compile(rf"^{re.escape(self.launch.file)}$|^(?!(?:.*/)?R/).*?(?:{tests})")

    def start(self, station: Station, version: Version, order: Order) -> Ending:
        rscript = self.tool("Rscript", "Install R, or add its folder with --env PATH=...")
        workspace, chosen = station.workspace, self.choices(version, order)
        is_exact = all(choice.is_exact for choice in chosen) and not self.anywhere
        instructions = {
            "file": str(workspace.root / self.launch.file),
            "package": self._package and str(workspace.root / self._package),
            "chosen": [choice.patterns for choice in chosen if is_exact],
        }
        (workspace.home / "order.json").write_bytes(jsontext.encode(instructions))
        # Without NOT_CRAN, snapshots are skipped. New ones go to the copy, and leave with the run.
        env = {"NOT_CRAN": "true", **self.launch.env, "PAREDOWN_OUTPUT": str(workspace.output)}
        cwd = workspace.root / (self._package or self.launch.directory)
        return self.call(station, version, order, [rscript, str(_DRIVER)], cwd, env)

    def site(self, capture: Capture) -> Site:
        return Site(capture.root, capture.temp)

    def failure(self, raised: Raised, site: Site) -> Failure:
        frames = site.frames(
            (path, line, name) for path, line, name in _FRAME.findall(raised.stack)
        )
        is_assertion = raised.type == "expectation_failure"
        in_the_code = bool(frames) and not self.support.search(frames[-1].path)
        return Failure(
            raised.phase,
            raised.type,
            site.steady(raised.message),
            tuple(f for f, before in zip(frames, (None, *frames), strict=False) if f != before),
            is_assertion=is_assertion,
            is_accident=in_the_code and bool(_FROM_THE_ENGINE.match(raised.message)),
        )

    def check(self, record: Record) -> None:
        super().check(record)
        if missing := re.search(r"paredown needs the package (\w+)", record.log):
            message = f'R has no {missing[1]}. Run install.packages("{missing[1]}") in R.'
            raise bad_input("no-toolchain", message)

    def command(self, tests: Sequence[str]) -> list[str]:
        """It runs the whole file, which is all that every version of testthat can do."""
        file, package = (
            json.dumps(os.path.relpath(path, self.launch.directory), ensure_ascii=False)
            for path in (self.launch.file, self._package or ".")
        )
        loading = f', package = pkgload::pkg_name({package}), load_package = "source"'
        options = f"{loading * bool(self._package)}, stop_on_failure = TRUE"
        return ["Rscript", "-e", f"testthat::test_file({file}{options})"]

    @cached_property
    def _package(self) -> str | None:
        """Its folder, from the root."""
        for folder in Path(self.launch.file).parents:
            description = self.launch.root / folder / "DESCRIPTION"
            if description.is_file() and re.search(rb"(?m)^\W*Package:", description.read_bytes()):
                return folder.as_posix()
        return None
