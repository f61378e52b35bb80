"""Runs tests with testthat, in a package or in a bare folder."""

import json
import os
import re
import sys
from functools import cached_property
from pathlib import Path

from paredown.adapters.framework import Framework
from paredown.adapters.titles import all_were_skipped, choices, refuse_hangs
from paredown.core.errors import bad_input
from paredown.core.outcome import Failure
from paredown.core.plan import RunPlan
from paredown.probes import PROBES
from paredown.readers.nested import Raised, read_nested
from paredown.readers.record import Capture, Record
from paredown.readers.traces import Site
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.worker import call_worker

_DRIVER = PROBES / "r" / "driver.R"
_FRAME = re.compile(r"^(.*)#(\d+) (.*)$", re.MULTILINE)
_FROM_THE_ENGINE = re.compile(
    r"^(?:non-numeric argument|non-conformable|could not find function|unused argument"
    r"|attempt to apply non-function|\$ operator is invalid|the condition has length > 1"
    r"|object of type '\w+' is not subsettable|invalid 'type'|invalid argument type)"
)


class Testthat(Framework):
    name = "testthat"
    suffixes = (".R", ".r")
    can_be_warm = sys.platform == "linux"  # macOS's frameworks, which R uses, forbid a fork

    @cached_property
    def support(self) -> re.Pattern[str]:  # type: ignore[override]
        tests = r"(?:^|/)(?:tests?|testthat|_snaps)/|(?:^|/)(?:test|helper)[-_][^/]*\.[Rr]$"
        return re.compile(rf"^{re.escape(self.launch.file)}$|^(?!(?:.*/)?R/).*?(?:{tests})")

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        rscript = self.tool("Rscript", "Install R, or give --env a PATH that has it.")
        workspace = slot.workspace
        chosen = choices(self.declarations(plan.version), self.selection(plan))
        is_exact = all(choice.is_exact for choice in chosen) and not plan.broad
        order = {
            "file": str(workspace.root / self.launch.file),
            "package": self._package and str(workspace.root / self._package),
            "chosen": [choice.patterns for choice in chosen if is_exact],
        }
        slot.write_order(order)
        # Without NOT_CRAN, snapshots are skipped. New ones go to the copy, and leave with the run.
        env = {"NOT_CRAN": "true", **self.launch.env, "PAREDOWN_OUTPUT": str(workspace.output)}
        cwd = workspace.root / (self._package or self.launch.directory)
        command = [rscript, *self.launch.runner_args, str(_DRIVER)]
        return call_worker(slot, plan, command, cwd, env, self.code_in(slot))

    def read_report(self, capture: Capture, plan: RunPlan) -> Record:
        text, site = self.source(plan.version).text, Site(capture.root, capture.temp)
        return read_nested(capture, self.launch.file, text, site, self._failure)

    def may_find_more(self, record: Record) -> bool:
        return all_were_skipped(record)

    def _failure(self, raised: Raised, site: Site) -> Failure:
        frames = site.frames(
            (path, line, name) for path, line, name in _FRAME.findall(raised.stack)
        )
        is_assertion = raised.type == "expectation_failure"
        in_the_code = bool(frames) and not self.support.search(frames[-1].path)
        return Failure(
            raised.phase,
            raised.type,
            site.normalize(raised.message),
            tuple(f for f, before in zip(frames, (None, *frames), strict=False) if f != before),
            is_assertion=is_assertion,
            is_crash=in_the_code and bool(_FROM_THE_ENGINE.match(raised.message)),
        )

    def check_toolchain(self, record: Record, plan: RunPlan) -> None:
        refuse_hangs(self, plan)
        if missing := re.search(r"paredown needs the package (\w+)", record.log):
            message = f'R has no {missing[1]}. Run install.packages("{missing[1]}") in R.'
            raise bad_input("no-toolchain", message)

    def command(self, plan: RunPlan) -> list[str]:
        """It runs the whole file, which is all that every version of testthat can do."""
        file, package = (
            json.dumps(os.path.relpath(path, self.launch.directory), ensure_ascii=False)
            for path in (self.launch.file, self._package or ".")
        )
        loading = f', package = pkgload::pkg_name({package}), load_package = "source"'
        options = f"{loading if self._package else ''}, stop_on_failure = TRUE"
        return ["Rscript", *self.launch.runner_args, "-e", f"testthat::test_file({file}{options})"]

    @cached_property
    def _package(self) -> str | None:
        """Its folder, from the root."""
        for folder in Path(self.launch.file).parents:
            description = self.launch.root / folder / "DESCRIPTION"
            if description.is_file() and re.search(rb"(?m)^\W*Package:", description.read_bytes()):
                return folder.as_posix()
        return None
