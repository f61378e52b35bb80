"""Where runners write down which tests failed."""

from collections.abc import Iterator
from pathlib import Path

from paredown.core.encoding import for_display
from paredown.readers.ctest import read_log
from paredown.readers.junit import ReportedCase, read_cases

_CACHES = ("*/v/cache", ".cache/*/v/cache")
_REPORT_FOLDERS = (
    ".",
    ".vitest/junit",
    "build",
    "build/test-results",
    "junit",
    "reports",
    "test-reports",
    "test-results",
)
_BUILD_REPORTS = (
    "target/surefire-reports/*.xml",
    "target/failsafe-reports/*.xml",
    "target/nextest/*/*.xml",
    "build/test-results/*/*.xml",
)
_CTEST_LOG = "Testing/Temporary/LastTest.log"


def caches_in(folder: Path) -> Iterator[Path]:
    """pytest's. The names in them are from this folder."""
    return (found for pattern in _CACHES for found in folder.glob(pattern))


def reports_in(folder: Path, *files: Path) -> Iterator[Path]:
    """Those that may tell of these test files, which are below the folder."""
    for pattern in (*(f"{name}/*.xml" for name in _REPORT_FOLDERS), *_BUILD_REPORTS):
        yield from folder.glob(pattern)
    if (folder / "CMakeLists.txt").exists():
        for build in ("*", "build/*", "out/build/*"):
            yield from folder.glob(f"{build}/{_CTEST_LOG}")
    if (logs := folder / "bazel-testlogs").exists():
        for package in {p for file in files for p in file.parents if p.is_relative_to(folder)}:
            yield from (logs / package.relative_to(folder)).glob("*/test.xml")


def cases_in(report: Path) -> list[ReportedCase]:
    """None, of a file that is no report or cannot be read."""
    try:
        if report.match(_CTEST_LOG):
            return read_log(for_display(report.read_bytes()))
        with report.open("rb") as stream:
            if b"<testsuite" not in stream.read(1024):
                return []
        return read_cases(report.read_bytes())
    except OSError:
        return []
