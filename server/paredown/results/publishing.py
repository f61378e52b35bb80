"""Writes a job's results. Each snapshot is staged, checked, and only then moved into place."""

import contextlib
import itertools
import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec.structs import replace

from paredown.core import jsontext
from paredown.core.errors import ParedownError, bad_input, system_error
from paredown.results import tree
from paredown.results.folder import DISCARDED, READY, REPORT, STAGED, ResultFolder
from paredown.results.markdown import (
    bug_report,
    instructions,
    place_for_instructions,
    triage_report,
)
from paredown.results.report import Attachment, Report
from paredown.results.texts import with_texts
from paredown.results.tree import Content, Mark


def check_unused(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        what = "is not empty" if out.is_dir() else "is not a folder"
        raise bad_input(
            "out-not-empty",
            f"{out} {what}.",
            "Give --out a new or empty folder.",
            in_editor="Choose a new or empty folder.",
        )
    parent = next(folder for folder in (out, *out.parents) if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise bad_input(
            "bad-out",
            f"{out} cannot be written.",
            "Give --out another folder.",
            in_editor="Choose another folder.",
        )


class Publisher:
    def __init__(self, path: Path) -> None:
        """Finishes the move that a killed job may have left half done."""
        self.path = path
        self._move_into_place()
        self.earlier: Report | None = None
        """What the folder held at first."""
        with contextlib.suppress(ParedownError):
            self.earlier = replace(ResultFolder(path).report(), path=str(path))
        self._published = self.earlier.marks() if self.earlier else {}

    def publish(
        self,
        report: Report,
        files: Mapping[str, Content],
        attachments: Mapping[str, bytes],
        conceal: Callable[[str], str] = str,
    ) -> Report:
        """`attachments` are by path from the folder. The report comes back with them listed.

        `conceal` blanks the secrets in the files that the reports show.
        """
        texts = {path: content.data for path, content in files.items()}
        held = {f"files/{path}": text for path, text in texts.items()} | dict(attachments)
        report = with_texts(report, lambda path: held.get(path, b""), conceal)
        if report.kind == "triage":
            pages = {"report.md": triage_report(report)}
        else:
            pages = {"report.md": bug_report(report, texts, attachments)}
        if report.kind == "project":
            pages[place_for_instructions(report)] = instructions(report)
        written = {path: conceal(page).encode(errors="replace") for path, page in pages.items()}
        others = {path: Content(data) for path, data in {**attachments, **written}.items()}
        listed = [Attachment(path, len(c.data), c.mark.sha256) for path, c in others.items()]
        marks = replace(report, attachments=listed).marks()
        report = replace(report, attachments=listed, fingerprint=tree.fingerprint(marks))

        contents = {f"files/{path}": content for path, content in files.items()} | others
        names = {path.partition("/")[0] for path in (*marks, *self._published, "files")}
        standing = {name: tree.scan(self.path, name) for name in names}
        changed = {name for name in names if not _alike(standing[name], _below(name, marks))}
        staged = self._stage({p: c for p, c in contents.items() if _top(p) in changed}, marks)
        (staged / REPORT).write_bytes(jsontext.encode(report, indent=2) + b"\n")
        if "files" in changed or not (self.path / "files").exists():
            (staged / "files").mkdir(exist_ok=True)
        for name in changed:
            if standing[name] and not _alike(standing[name], _below(name, self._published)):
                self._set_aside(name)
            elif not os.path.lexists(staged / name):
                (staged / name).mkdir()  # an empty folder stands for what is to go
        staged.rename(self.path / READY)
        self._move_into_place()
        self._published = marks
        return report

    def _stage(self, contents: Mapping[str, Content], marks: Mapping[str, Mark]) -> Path:
        staged = self.path / STAGED
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir()
        try:
            tree.write(staged, contents)
        except OSError:
            shutil.rmtree(staged, ignore_errors=True)  # on a full disk, the room is needed
            raise
        found = {p: m for name in os.listdir(staged) for p, m in tree.scan(staged, name).items()}
        if not _alike(found, {path: marks[path] for path in contents}):
            raise system_error(
                "not-written",
                f"What was written to {staged} does not read back the same.",
                "Give --out a folder on a disk that keeps names, links and contents as they are.",
                in_editor="Use a disk that keeps names, links and contents as they are.",
            )
        return staged

    def _move_into_place(self) -> None:
        """The report goes last. Until then readers take what is still in READY from there."""
        ready = self.path / READY
        if ready.is_dir() and not ready.is_symlink():
            for entry in sorted(ready.iterdir(), key=lambda entry: entry.name == REPORT):
                if entry.is_dir():
                    self._discard(entry.name)
                if entry.is_dir() and entry.name != "files" and not os.listdir(entry):
                    entry.rmdir()
                else:
                    entry.replace(self.path / entry.name)
            ready.rmdir()
        for leftover in (STAGED, DISCARDED):
            shutil.rmtree(self.path / leftover, ignore_errors=True)

    def _discard(self, name: str) -> None:
        if os.path.lexists(self.path / name):
            (self.path / DISCARDED).mkdir(exist_ok=True)
            (self.path / name).replace(self.path / DISCARDED / name)

    def _set_aside(self, name: str) -> None:
        """Someone else has written here, and that is never replaced."""
        places = (self.path / f"yours-{number}-{name}" for number in itertools.count(1))
        (self.path / name).rename(next(place for place in places if not os.path.lexists(place)))


def _alike(some: Mapping[str, Mark], others: Mapping[str, Mark]) -> bool:
    return some.keys() == others.keys() and all(m.fits(others[p]) for p, m in some.items())


def _top(path: str) -> str:
    return path.partition("/")[0]


def _below(name: str, marks: Mapping[str, Mark]) -> dict[str, Mark]:
    return {path: mark for path, mark in marks.items() if _top(path) == name}
