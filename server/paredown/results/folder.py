"""Reads a result folder, which may come from anywhere, and so is trusted in nothing."""

import os
import re
from pathlib import Path

import msgspec

from paredown.core import jsontext
from paredown.core.errors import ParedownError, bad_input
from paredown.results.report import SCHEMA, Report

REPORT, JOURNAL = "report.json", "journal.jsonl"
PATCH = "change.patch"
STAGED, READY, DISCARDED, PRUNABLE = ".staged", ".ready", ".discarded", ".prunable"
_LARGEST_REPORT, _LONGEST_NAME = 256 * 2**20, 255
_IN_NO_NAME = re.compile(r"[\0\ud800-\udc7f\udd00-\udfff]")
UNVERIFIED, SUPPORT, CAUSES = "unverified", "support", "causes"


class _AnyReport(msgspec.Struct):
    schema: int = SCHEMA


class ResultFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def is_moving(self) -> bool:
        """Whether its job is putting a snapshot in place, or was killed at that."""
        return os.path.isdir(self.path / READY) and not (self.path / READY).is_symlink()

    def home_of(self, name: str) -> Path:
        """Where a file or folder of the latest snapshot stands, even if its job was killed."""
        ready = self.path / READY
        return ready if self.is_moving and os.path.lexists(ready / name) else self.path

    def names(self) -> set[str]:
        """Of all that stands at the top of the latest snapshot, and of the folder itself."""
        return {*os.listdir(self.path), *(os.listdir(self.path / READY) if self.is_moving else ())}

    def report(self) -> Report:
        file = self.home_of(REPORT) / REPORT
        if not os.path.lexists(file):
            unfinished = os.path.exists(self.path / JOURNAL)
            remedy = (
                f"Its job was cut short. If it was yours, run `paredown resume {self.path}`."
                if unfinished
                else "Name the folder that paredown printed as the result."
            )
            raise bad_input(
                "no-result",
                f"{self.path} holds no {REPORT}.",
                remedy,
                in_editor="Resume its job, or start it afresh.",
            )
        try:
            if file.is_symlink() or not file.is_file():
                raise ValueError(f"{REPORT} is not an ordinary file")
            if file.stat().st_size > _LARGEST_REPORT:
                raise ValueError(f"{REPORT} is larger than 256 MiB, the limit")
            data = file.read_bytes().removeprefix(b"\xef\xbb\xbf")
            if (schema := jsontext.decode(data, _AnyReport).schema) != SCHEMA:
                message = f"{file} has schema {schema}, which is unknown. Upgrade paredown."
                raise bad_input("bad-result", message)
            report: Report = jsontext.decode(data, Report)
        except (OSError, ValueError, msgspec.DecodeError) as error:
            raise self.unreadable(error) from None
        paths = [f.path for f in report.files] + [a.path for a in report.attachments]
        paths += [*report.deleted, *(c.result for c in report.causes if c.result is not None)]
        if report.directory != ".":
            paths.append(report.directory)
        for outside in (path for path in paths if not is_inside(path)):
            raise self.unreadable(f"it names {outside}, which is outside it")
        return report

    def read(self, *, short: bool = False) -> tuple[Report, dict[str, bytes]]:
        """The report, and the reduced files but for links. With `short`, the short version's."""
        report = self.report()
        shorter = {file.path for file in report.unverified if short}
        parts = {f.path: UNVERIFIED if f.path in shorter else "files" for f in report.files}
        paths = [file.path for file in report.files if file.type != "link"]
        files = {path: self.home_of(parts[path]).resolve() / parts[path] / path for path in paths}
        try:
            if any(file.resolve() != file or not file.is_file() for file in files.values()):
                raise ValueError("a file that it lists is missing")
            return report, {path: file.read_bytes() for path, file in files.items()}
        except (OSError, ValueError) as error:
            raise self.unreadable(error) from None

    def unreadable(self, why: object) -> ParedownError:
        message = f"The result in {self.path} cannot be read: {why}. Make it again."
        return bad_input("bad-result", message)


def is_inside(path: str) -> bool:
    """Whether it can lead nowhere but down, on this system."""
    parts = path.replace(os.sep, "/").split("/")
    is_a_name = not _IN_NO_NAME.search(path) and max(map(len, parts)) <= _LONGEST_NAME
    return is_a_name and not Path(path).anchor and {"", ".", ".."}.isdisjoint(parts)
