"""The result folder. Every file in it is whole at every moment, so a job may stop at any time."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

import msgspec
import platformdirs

from paredown.errors import bad_input
from paredown.results.markdown import bug_report
from paredown.results.report import Report


def check_unused(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        what = "is not empty" if out.is_dir() else "is not a folder"
        raise bad_input("out-not-empty", f"{out} {what}. Give --out a new or empty folder.")
    parent = next(folder for folder in (out, *out.parents) if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise bad_input("bad-out", f"{out} cannot be written. Give --out another folder.")


class ResultFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def create(cls, out: Path | None, test: str) -> "ResultFolder":
        if out:
            check_unused(out)
            out.mkdir(parents=True, exist_ok=True)
            return cls(out)
        results = platformdirs.user_state_path("paredown") / "results"
        results.mkdir(parents=True, exist_ok=True)
        name = re.sub(r"\W+", "-", test.partition("[")[0].rpartition("::")[2], flags=re.ASCII)
        prefix = f"{time.strftime('%Y%m%d-%H%M%S')}-{name[:40]}-"
        return cls(Path(tempfile.mkdtemp(prefix=prefix, dir=results)))

    def write_files(self, name: str, files: Mapping[str, bytes]) -> None:
        """Make the subfolder `name` hold just these."""
        folder = self.path / name
        for path, text in files.items():
            self._write(folder / path, text)
        for file in sorted(folder.rglob("*"), reverse=True):
            if file.is_dir() and not any(file.iterdir()):
                file.rmdir()
            elif file.is_file() and file.relative_to(folder).as_posix() not in files:
                file.unlink()

    def write_report(self, report: Report, files: Mapping[str, bytes]) -> None:
        self._write(self.path / "report.md", bug_report(report, files).encode(errors="replace"))
        self._write(
            self.path / "report.json", msgspec.json.format(msgspec.json.encode(report)) + b"\n"
        )

    def read(self) -> tuple[Report, dict[str, bytes]]:
        """The report, and the reduced files."""
        try:
            report = msgspec.json.decode((self.path / "report.json").read_bytes(), type=Report)
            paths = [file.path for file in report.files]
            if any(Path(path).anchor or ".." in Path(path).parts for path in paths):
                raise ValueError("it names a file outside itself")
            return report, {path: (self.path / "files" / path).read_bytes() for path in paths}
        except (OSError, ValueError, msgspec.DecodeError) as error:
            message = f"The result in {self.path} cannot be read: {error}. Minimize the test again."
            raise bad_input("bad-result", message) from None

    def _write(self, file: Path, text: bytes) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        (partial := self.path / ".partial").write_bytes(text)
        partial.replace(file)


def replace_file(file: Path, text: bytes) -> None:
    """All at once, keeping its mode, and any link that leads to it."""
    file = file.resolve()
    descriptor, partial = tempfile.mkstemp(prefix=f".{file.name}.", dir=file.parent)
    try:
        with os.fdopen(descriptor, "wb") as writer:
            writer.write(text)
        shutil.copymode(file, partial)
        os.replace(partial, file)
    finally:
        Path(partial).unlink(missing_ok=True)
