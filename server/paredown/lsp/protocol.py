"""All that paredown adds to LSP. A test holds docs/dev/protocol.md to this module."""

from typing import Any, ClassVar, Literal

import msgspec
from lsprotocol import types
from lsprotocol.converters import get_converter
from msgspec import Struct

from paredown.lsp.items import ExplorerItem
from paredown.results.report import KindName, Report

UPDATES_CAPABILITY = "paredownUpdates"
WINDOW_CAPABILITY = "paredownWindow"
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
    item: ExplorerItem | None = None


class MinimizeTest(AtATest, frozen=True):
    name = "paredown.minimize"


class MinimizeRegression(AtATest, frozen=True):
    name = "paredown.minimizeRegression"
    broken: str | None = None


class FindChangeCommand(AtATest, frozen=True):
    name = "paredown.findChange"


class ExportProjectCommand(AtATest, frozen=True):
    name = "paredown.export"
    out: str | None = None


class TriageCommand(Command, frozen=True):
    name = "paredown.triage"
    uri: str | None = None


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
    cause: str | None = None


class ShowTest(Command, frozen=True):
    name = "paredown.showTest"
    job: str
    test: str


class Open(Command, frozen=True):
    name = "paredown.open"
    job: str


class OpenCause(Command, frozen=True):
    name = "paredown.openCause"
    job: str
    cause: str


class OpenProject(Command, frozen=True):
    name = "paredown.openProject"
    job: str


class TakeShort(Command, frozen=True):
    name = "paredown.takeShort"
    job: str
    short: bool = True


class RegressionFromFix(Command, frozen=True):
    name = "paredown.regressionFromFix"
    job: str


class ActCommand(Command, frozen=True):
    name = "paredown.act"
    action: str
    uri: str | None = None
    position: Position | None = None


class More(Command, frozen=True):
    name = "paredown.more"
    job: str | None = None
    uri: str | None = None
    position: Position | None = None


class FindFailures(Command, frozen=True):
    name = "paredown.findFailures"
    uri: str


class ReadOutput(Command, frozen=True):
    name = "paredown.readOutput"
    output: str
    folder: str
    command: str = ""
    stream: str = ""
    more: bool = False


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
    spare: list[types.Range]


class ProgressUpdate(Struct, frozen=True):
    message: str


class Refusal(Struct, frozen=True):
    code: str
    message: str


class Message(Struct, frozen=True, omit_defaults=True):
    """What the server sends."""

    method: ClassVar[str]


class Update(Message, frozen=True):
    method = "paredown/update"
    job: str
    state: Literal["running", "finished", "failed"]
    kind: KindName
    title: str
    files: list[FileUpdate]
    actions: list[types.Command]
    progress: ProgressUpdate | None = None
    report: Report | None = None
    error: Refusal | None = None


class Row(Struct, frozen=True):
    id: str
    """Unique among its siblings."""
    label: str
    description: str = ""
    tooltip: str = ""
    icon: str = ""
    command: types.Command | None = None
    children: list["Row"] = []
    expanded: bool = False


class JobsOverview(Message, frozen=True):
    method = "paredown/overview"
    rows: list[Row]
    actions: dict[str, list[str]]


class PickItem(Struct, frozen=True):
    label: str
    description: str = ""


class Pick(Message, frozen=True):
    method = "paredown/pick"
    title: str
    choices: list[PickItem]


class InputBox(Message, frozen=True):
    method = "paredown/input"
    title: str
    prompt: str
    value: str
    example: str = ""


class SaveAs(Message, frozen=True):
    method = "paredown/saveAs"
    title: str
    path: str


class CopyText(Message, frozen=True):
    method = "paredown/copy"
    text: str


class ShowDiff(Message, frozen=True, rename="camel"):
    method = "paredown/showDiff"
    preview: str
    title: str
    take_focus: bool


class ShowReport(Message, frozen=True, rename="camel"):
    method = "paredown/showReport"
    uri: str
    tab: str
    take_focus: bool


class ShowOverview(Message, frozen=True):
    method = "paredown/showOverview"


class ShowSetting(Message, frozen=True):
    method = "paredown/showSetting"
    name: str


class ShowLog(Message, frozen=True):
    method = "paredown/showLog"


class OpenFolder(Message, frozen=True):
    method = "paredown/openFolder"
    path: str


_converter = get_converter()


def to_json(message: object) -> Any:
    return msgspec.to_builtins(message, enc_hook=_converter.unstructure)
