"""What a command leaves in files about its failure: JUnit's XML, and the notes of profile.R."""

import contextlib
import posixpath
import shutil
from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from paredown.core.outcome import Failure, Frame
from paredown.readers.record import Capture
from paredown.readers.traces import Site, java, plain
from paredown.sandbox.workspace import Workspace

R_NOTES = "r-notes"
_MANIFESTS = ("pom.xml", "build.gradle", "build.gradle.kts")
_REPORTS = ("target/*-reports/TEST-*.xml", "build/test-results/*/TEST-*.xml")
_CLOCK_SLACK = 0.05


@dataclass(frozen=True)
class RNotes:
    condition: str = ""
    """The error's class."""
    top_level: tuple[Frame, ...] = ()
    """The script's statement that was running."""
    stuck_in: tuple[Frame, ...] = ()


def r_notes(capture: Capture, site: Site) -> RNotes:
    with contextlib.suppress(ValueError):
        condition, script, line, *calls = capture.files.get(R_NOTES, "").splitlines()
        top_level = site.frames([(script, line, "")]) if int(line) else ()
        stack = site.frames((script, line, function) for function in ["", *calls])
        return RNotes(condition, top_level, stack)
    return RNotes()


def jvm_modules(files: Iterable[str]) -> list[str]:
    return sorted(posixpath.dirname(p) for p in files if posixpath.basename(p) in _MANIFESTS)


def gather_reports(workspace: Workspace, modules: list[str], since: float) -> None:
    """Copy this run's JUnit reports to the output folder. An earlier run's may still be there."""
    found = (f for m in modules for pattern in _REPORTS for f in (workspace.root / m).glob(pattern))
    fresh = sorted(file for file in found if file.stat().st_mtime > since - _CLOCK_SLACK)
    for number, file in enumerate(fresh):
        shutil.copyfile(file, workspace.output / f"{number:05}.xml")


def first_in_xml(capture: Capture, site: Site) -> Failure | None:
    """The first failure with its whole stack, which the console abridges."""
    from paredown.readers.junit import read_cases  # start-up time counts

    reports = (text for name, text in sorted(capture.files.items()) if name.endswith(".xml"))
    for case in (case for report in reports for case in read_cases(report)):
        for problem in case.problems:
            bare = Failure("call", problem.type.rpartition(".")[2], site.normalize(problem.message))
            failure = java.read(plain(problem.text), site) or bare
            return replace(failure, subtest=f"{case.owner}.{case.name.partition('[')[0]}")
    return None
