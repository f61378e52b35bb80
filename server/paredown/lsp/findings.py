"""Leads the user to what a job found: the lines of a change, or its report."""

from pathlib import Path

from lsprotocol import types

from paredown.core.errors import bad_input
from paredown.lsp.editor import Editor
from paredown.lsp.minimization import Minimization
from paredown.results.folder import PATCH


async def show_finding(
    editor: Editor, job: Minimization, change: int | None, *, take_focus: bool = False
) -> None:
    report = job.result()
    if change is None:
        await editor.show(Path(report.path, "report.md").as_uri(), take_focus=take_focus)
        return
    if not 0 <= change < len(report.changes):
        raise bad_input("usage", f"The result has no change {change}. They count from 0.")
    found = report.changes[change]
    if (path := job.root / found.path).is_file():
        # Unless the user has just asked, the next keystroke would overwrite a selection.
        end = found.end_line if take_focus else found.line - 1
        lines = types.Range(types.Position(found.line - 1, 0), types.Position(end, 0))
        await editor.show(job.source.uri_of(path), take_focus=take_focus, selection=lines)
    else:
        await editor.show(Path(report.path, PATCH).as_uri(), take_focus=take_focus)
