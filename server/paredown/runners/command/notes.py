"""What a command leaves in files about its failure: JUnit's XML, and the notes of profile.R."""

import contextlib
import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from paredown.gate.outcome import Failure, Frame
from paredown.runners.junit import read_cases
from paredown.runners.traces import Site, java, plain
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


def r_notes(workspace: Workspace, site: Site) -> RNotes:
    with contextlib.suppress(OSError, ValueError):
        notes = (workspace.output / R_NOTES).read_text("utf-8", errors="replace")
        condition, script, line, *calls = notes.splitlines()
        top_level = site.frames([(script, line, "")]) if int(line) else ()
        stack = site.frames((script, line, function) for function in ["", *calls])
        return RNotes(condition, top_level, stack)
    return RNotes()


def jvm_modules(files: Iterable[str]) -> list[str]:
    return sorted(posixpath.dirname(p) for p in files if posixpath.basename(p) in _MANIFESTS)


def first_in_xml(root: Path, modules: list[str], since: float, site: Site) -> Failure | None:
    """The console abridges a test's stack. An earlier run's report may still be there."""
    found = (file for m in modules for pattern in _REPORTS for file in (root / m).glob(pattern))
    fresh = sorted(file for file in found if file.stat().st_mtime > since - _CLOCK_SLACK)
    for case in (case for file in fresh for case in read_cases(file.read_bytes())):
        for problem in case.problems:
            bare = Failure("call", problem.type.rpartition(".")[2], site.steady(problem.message))
            failure = java.read(plain(problem.text), site) or bare
            return replace(failure, subtest=f"{case.owner}.{case.name.partition('[')[0]}")
    return None
