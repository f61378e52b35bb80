"""All that paredown adds to LSP. A test holds docs/dev/protocol.md to this module."""

from typing import Any, ClassVar, Literal

import msgspec
from lsprotocol import types
from lsprotocol.converters import get_converter
from msgspec import Struct

from paredown.results.report import KindName, Report

UPDATES_CAPABILITY = "paredownUpdates"
UPDATE = "paredown/update"
REGRESSION = "Minimize as a regression test…"


class Command(Struct, frozen=True, omit_defaults=True):
    """A command's one argument."""

    name: ClassVar[str]

    def titled(self, title: str) -> types.Command:
        return types.Command(title=title, command=self.name, arguments=[to_json(self)])


class Position(Struct, frozen=True):
    line: int
    character: int


class AtATest(Command, frozen=True):
    uri: str
    position: Position | None = None
    test: str | None = None


class MinimizeTest(AtATest, frozen=True):
    name = "paredown.minimize"


class MinimizeRegression(AtATest, frozen=True):
    name = "paredown.minimizeRegression"
    broken: str | None = None


class FindChangeCommand(AtATest, frozen=True):
    name = "paredown.findChange"


class ExportProjectCommand(AtATest, frozen=True):
    name = "paredown.export"


class Reader(Struct, frozen=True):
    uri: str
    test: str


class MinimizeFile(Command, frozen=True):
    name = "paredown.minimizeFile"
    uri: str
    command: str | None = None
    reader: Reader | None = None


class FileChoices(Command, frozen=True):
    name = "paredown.fileChoices"
    uri: str


class NearestPassing(Command, frozen=True):
    name = "paredown.nearestPassing"
    job: str


class ResumeCommand(Command, frozen=True):
    name = "paredown.resume"
    result: str


class Show(Command, frozen=True):
    name = "paredown.show"
    job: str
    change: int | None = None


class FindFailures(Command, frozen=True):
    name = "paredown.findFailures"
    uri: str


class Stop(Command, frozen=True):
    name = "paredown.stop"
    job: str


class Apply(Command, frozen=True):
    name = "paredown.apply"
    job: str
    mode: Literal["add", "replace"]
    ask: bool = False


class Save(Command, frozen=True):
    name = "paredown.save"
    job: str


class BugReport(Command, frozen=True):
    name = "paredown.report"
    job: str


class Run(Command, frozen=True):
    name = "paredown.run"
    job: str


class ConfirmFix(Command, frozen=True):
    name = "paredown.confirmFix"
    job: str


class FileUpdate(Struct, frozen=True):
    uri: str
    text: str | None
    excerpt: str
    cut: list[types.Range]
    preview: str
    passing: str | None


class ProgressUpdate(Struct, frozen=True):
    message: str


class Refusal(Struct, frozen=True):
    code: str
    message: str


class Update(Struct, frozen=True, omit_defaults=True):
    job: str
    state: Literal["running", "finished", "failed"]
    kind: KindName
    title: str
    files: list[FileUpdate]
    actions: list[types.Command]
    progress: ProgressUpdate | None = None
    report: Report | None = None
    error: Refusal | None = None


_converter = get_converter()


def to_json(message: object) -> Any:
    return msgspec.to_builtins(message, enc_hook=_converter.unstructure)
