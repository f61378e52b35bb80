"""What an agent is told. Its context is dear, so the rest stays in the result folder."""

import re
from collections.abc import Iterator
from pathlib import Path

from paredown.core.phrases import counted, listed
from paredown.jobs.events import Failed
from paredown.mcp.tools import THE_USERS
from paredown.results.causes import changed_lines, in_all, where
from paredown.results.folder import PATCH, UNVERIFIED, ResultFolder
from paredown.results.markdown import block
from paredown.results.report import Cause, Change, ReducedFile, Report
from paredown.results.summary import failure_of, packages_in_brief

_MOST_CHARACTERS, _LONGEST_MESSAGE, _LONGEST_REFUSAL = 4000, 300, 1500
_MOST_FILES, _MOST_PLACES, _MOST_NOTES = 3, 10, 3
_MOST_CAUSES, _ROOM_FOR_A_TRIAGE, _LEAST_ROOM = 10, 1600, 500
_STOPPED = "The budget ran out, so this is the best so far. A larger `max_seconds` gets further."


def answer_to(report: Report) -> str:
    lines = _of_a_triage(report) if report.kind == "triage" else _of_a_reduction(report)
    notes = (f"Note: {_clipped(note, _LONGEST_MESSAGE)}" for note in report.notes[-_MOST_NOTES:])
    return "\n".join(filter(None, [*lines, *notes, f"Result: {report.path}"]))


def _of_a_reduction(report: Report) -> list[str]:
    place = f" (raised in {report.failure.raised_in})" if report.failure.raised_in else ""
    return [
        f"{_standing(report)}: {report.explanation}",
        _STOPPED if report.status == "stopped" else "",
        f"Failure: {failure_of(report, _LONGEST_MESSAGE)}{place}",
        f"Test: {report.reduced_test}" if report.reduced_test else "",
        f"Only after: {listed(report.after, _MOST_PLACES)}" if report.after else "",
        _how_often(report),
        f"Guilty lines: {_places(report.changes)}" if report.changes else "",
        *_texts(report),
    ]


def _of_a_triage(report: Report) -> list[str]:
    """Every cause is named. The reduced tests of the largest get the room that is left."""
    causes = report.causes[:_MOST_CAUSES]
    briefs = [_in_brief(cause) for cause in causes]
    lines = [f"{in_all(report)}.", "" if report.status == "minimal" else _STOPPED]
    room = max(_ROOM_FOR_A_TRIAGE - sum(map(len, briefs)), _LEAST_ROOM)
    for cause, brief in zip(causes, briefs, strict=True):
        lines.append(brief)
        result = ResultFolder(Path(report.path, cause.result)).report() if cause.result else None
        if result and (result.status == "minimal" or result.bytes_after < result.bytes_before):
            standing = _standing(result)
            if cause.text and len(cause.text) <= room:
                lines.append(f"Reduced test. {standing}:\n{block(cause.text, '')}")
                room -= len(cause.text)
            else:
                lines.append(f"Reduced test in {cause.result}/files. {standing}.")
    if (more := len(report.causes) - _MOST_CAUSES) > 0:
        lines.append(f"\nreport.md in the result has {counted(more, 'more cause')}.")
    return lines


def _in_brief(cause: Cause) -> str:
    changed = _clipped(changed_lines(cause), _LONGEST_MESSAGE)
    lines = [
        f"\n{counted(len(cause.tests), 'test')}, {cause.verdict}: {where(cause)}",
        cause.explanation,
        changed and block(changed, "diff"),
        f"{cause.tests[0]}: {failure_of(cause, _LONGEST_MESSAGE // 3)}",
    ]
    return "\n".join(filter(None, lines))


def refusal(failed: Failed) -> str:
    """Its remedy may be one that an agent cannot take."""
    flags = sorted(
        f"--{f}" for f in THE_USERS.intersection(re.findall(r"--([\w-]+)", failed.message))
    )
    remedy = f"Only the user can give {' or '.join(flags)}." if flags else ""
    if failed.code in ("outside-project", "no-such-file"):
        remedy = "Paths start at `directory`, which should be the project's folder."
    elif failed.code == "interrupted":
        remedy = "The budget ran out. Raise `max_seconds`."
    return f"{_clipped(failed.message, _LONGEST_REFUSAL)}\n{remedy}".rstrip()


def _standing(report: Report) -> str:
    """Only a version that passes can show that the bug was kept, and not just the message."""
    if report.status == "unconfirmed":
        return "NOT CONFIRMED by a fresh run, so do not rely on it"
    is_proven = report.baseline is not None or report.evidence == "fix"
    return "Proven" if is_proven else "Not proven to pass once the bug is fixed"


def _how_often(report: Report) -> str:
    tallies = report.sampling.tallies[-1:] if report.sampling else []
    return "".join(f"Flaky: it failed {t.failures} of {counted(t.runs, 'run')}." for t in tallies)


def _places(changes: list[Change]) -> str:
    def place(change: Change) -> str:
        end = f"-{change.end_line}" if change.end_line > change.line else ""
        return f"{change.path}:{change.line}{end} ({change.kind})"

    return listed(list(map(place, changes)), _MOST_PLACES)


def _texts(report: Report) -> Iterator[str]:
    if report.packages is not None:
        yield f"Packages that differ: {packages_in_brief(report.packages)}"
    elif report.kind == "change":
        yield _shown(report.patch, "diff", PATCH, _MOST_CHARACTERS)
    else:
        files = report.files[:_MOST_FILES]
        short = next(iter(report.unverified), None)
        if short and short.text and files[0].bytes_after > _MOST_CHARACTERS:
            yield (
                f"That is files/{files[0].path}, of {files[0].lines_after} lines. This shorter "
                "version is UNVERIFIED: it fails alike, but may still fail once the bug is fixed."
            )
            files, folder = [short], UNVERIFIED
        else:
            folder = "files"
        for file in files:
            yield _file(file, folder, _MOST_CHARACTERS // (1 if file is files[0] else len(files)))
        if (more := len(report.files) - _MOST_FILES) > 0:
            yield f"The result has {counted(more, 'more file')}."
        if short and folder != UNVERIFIED:
            yield f"An unverified version of {short.lines_after} lines: {UNVERIFIED}/{short.path}"


def _file(file: ReducedFile, folder: str, room: int) -> str:
    is_one_line = max(file.lines_before, file.lines_after) < 2 or file.text is None
    sizes = (
        f"{file.bytes_before} -> {file.bytes_after} bytes"
        if is_one_line
        else f"{file.lines_before} -> {file.lines_after} lines"
    )
    shown = _shown(file.text, Path(file.path).suffix[1:], f"{folder}/{file.path}", room)
    return f"{file.path}, {sizes}:\n{shown}"


def _shown(text: str | None, language: str, path: str, room: int) -> str:
    if text is None:
        return f"It is not shown. See {path} in the result."
    rest = f"\nThat is only its start. See {path} in the result." if len(text) > room else ""
    return block(text[:room], language if language.isalnum() else "") + rest


def _clipped(text: str, most: int) -> str:
    """A remedy comes last, so the middle goes."""
    return text if len(text) <= most else f"{text[: most // 2]} […] {text[-most // 2 :]}"
