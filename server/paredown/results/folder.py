"""Reads a result folder, which may come from anywhere, and so is trusted in nothing."""

import os
from pathlib import Path

import msgspec

from paredown.errors import ParedownError, bad_input
from paredown.results.report import SCHEMA, Report

REPORT, JOURNAL = "report.json", "journal.jsonl"
PATCH = "change.patch"
STAGED, READY, DISCARDED, PRUNABLE = ".staged", ".ready", ".discarded", ".prunable"
_LARGEST_REPORT = 256 * 2**20


class ResultFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def home_of(self, name: str) -> Path:
        """Where a file or folder of the latest snapshot stands, even if its job was killed."""
        ready = self.path / READY
        return ready if not ready.is_symlink() and os.path.lexists(ready / name) else self.path

    def report(self) -> Report:
        file = self.home_of(REPORT) / REPORT
        if not os.path.lexists(file):
            unfinished = (self.path / JOURNAL).exists()
            remedy = (
                f"Its job was cut short: run `paredown resume {self.path}`."
                if unfinished
                else "Name the folder that paredown printed as the result."
            )
            raise bad_input("no-result", f"{self.path} holds no {REPORT}. {remedy}")
        try:
            if file.is_symlink() or not file.is_file() or file.stat().st_size > _LARGEST_REPORT:
                raise ValueError(f"{REPORT} is not an ordinary report")
            report = msgspec.json.decode(
                file.read_bytes().removeprefix(b"\xef\xbb\xbf"), type=Report
            )
        except (OSError, ValueError, msgspec.DecodeError, RecursionError) as error:
            raise self._unreadable(error) from None
        if report.schema != SCHEMA:
            message = f"{file} has schema {report.schema}, which is unknown. Upgrade paredown."
            raise bad_input("bad-result", message)
        paths = [f.path for f in report.files] + [a.path for a in report.attachments]
        paths += report.deleted
        if report.directory != ".":
            paths.append(report.directory)
        for outside in (path for path in paths if not is_inside(path)):
            raise self._unreadable(f"it names {outside}, which is outside it")
        return report

    def read(self) -> tuple[Report, dict[str, bytes]]:
        """The report, and the reduced files but for links."""
        report, files = self.report(), self.home_of("files").resolve() / "files"
        paths = [file.path for file in report.files if file.type != "link"]
        try:
            if any((files / p).resolve() != files / p or not (files / p).is_file() for p in paths):
                raise ValueError("a file that it lists is missing")
            return report, {path: (files / path).read_bytes() for path in paths}
        except (OSError, ValueError) as error:
            raise self._unreadable(error) from None

    def _unreadable(self, why: object) -> ParedownError:
        message = f"The result in {self.path} cannot be read: {why}. Make it again."
        return bad_input("bad-result", message)


def is_inside(path: str) -> bool:
    """Whether it can lead nowhere but down, on this system."""
    parts = path.replace(os.sep, "/").split("/")
    return not Path(path).anchor and "\0" not in path and {"", ".", ".."}.isdisjoint(parts)
