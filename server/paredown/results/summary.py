"""What there is to say of a result. The terminal, the editor and report.md all draw this."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from paredown.core.encoding import for_display, is_unprintable
from paredown.core.phrases import counted, listed
from paredown.results.causes import in_all, table
from paredown.results.folder import PATCH, UNVERIFIED
from paredown.results.report import Cause, ChangedPackage, ReducedFile, Report

_MOST_FILES, _MOST_NAMES, _MOST_PLACES, _MOST_SUPPORT_LINES = 100, 5, 10, 50
_MOST_LINES_KEPT, _FEWEST_UNPROVEN = 0.5, 3
SPARE = "The failure is the same without these lines, but the fixed code may need them"
_WAY_ON = (
    "Once it is fixed, --broken REF cuts it to what the bug needs. So does --baseline REF, if an "
    "older version passes."
)
_LEFT_OUT = {
    "secret": "as possible secrets",
    "history": "as history",
    "ignored": "by rule",
    "built": "as made by tools",
    "installed": "as installed",
    "link": "as links out of the project",
    "special": "as no ordinary files",
}

Read = Callable[[str], bytes]
"""Gives a file of the result, by its path from the result folder. Empty if there is none."""


class Overview(NamedTuple):
    title: str
    text: str
    language: str


class Shown(NamedTuple):
    path: str
    data: bytes
    is_binary: bool = False
    is_too_long: bool = False
    """A support file that would bury the test. The test fails with the project's own too."""


class Marked(NamedTuple):
    lines: list[tuple[str, bool]]
    """Each with whether it is marked."""
    short: bytes


@dataclass(frozen=True)
class Summary:
    sizes: str
    files: Sequence[Shown] = ()
    """Those that are worth reading."""
    overview: Overview | None = None
    """It stands for the files, where they are many or are a patch."""
    remarks: Sequence[str] = ()
    whole: bytes | None = None
    """The text that stands for the result, if one does."""
    beside: Sequence[Shown] = ()
    """The other files, where that text is a test."""
    spare: Sequence[Marked] = ()
    """The files of which the short version lacks some lines."""
    advice: str = ""


def summarize(report: Report, read: Read) -> Summary:
    return _KINDS[report.kind](report, read)


def headline(report: Report) -> str:
    """A test of which the guards have kept most is nobody's idea of minimal."""
    if report.kind == "triage":
        return "Triaged" if report.status == "minimal" else "Stopped"
    is_long = report.test_lines_after > _MOST_LINES_KEPT * report.test_lines_before
    is_kept = report.status == "minimal" and is_long and report.unproven >= _FEWEST_UNPROVEN
    return "Mostly kept" if is_kept else report.status.capitalize()


def failure_of(report: Report | Cause, longest: int) -> str:
    """Its type, and the first line of its message, with the rest if that only announces it."""
    line, _, rest = report.failure.message.strip().partition("\n")
    line = " ".join([line.rstrip(), *rest.split()]) if line.rstrip().endswith(":") else line
    line = line if len(line) <= longest else f"{line[:longest]}…"
    return f"{report.failure.type}: {line}" if line else report.failure.type


def _of_a_test(report: Report, read: Read) -> Summary:
    def is_too_long(file: ReducedFile) -> bool:
        is_support = all(test.file != file.path for test in report.tests)
        return is_support and file.lines_after > _MOST_SUPPORT_LINES

    shown = [
        Shown(f.path, read(f"files/{f.path}"), is_too_long=is_too_long(f)) for f in report.files
    ]
    sizes = ", ".join(f"{file.path} {_lines(file)}" for file in report.files)
    if report.test_lines_before and report.evidence == "failure":
        sizes += f" (the test itself {report.test_lines_before} -> {report.test_lines_after})"
    return Summary(
        sizes,
        shown,
        whole=shown[0].data if shown else None,
        beside=shown[1:],
        spare=[_marked(report, file.path, read) for file in report.unverified],
        advice=_WAY_ON if report.evidence == "failure" else "",
    )


def _marked(report: Report, path: str, read: Read) -> Marked:
    spans = (range(s.line, s.end_line + 1) for s in report.spare if s.path == path)
    numbers = {number for span in spans for number in span}
    lines = enumerate(re.split(r"\r\n?|\n", for_display(read(f"files/{path}")).rstrip()), 1)
    return Marked([(text, n in numbers) for n, text in lines], read(f"{UNVERIFIED}/{path}"))


def _of_inputs(report: Report, read: Read) -> Summary:
    shown, sizes = [], []
    for file in report.files:
        data = read(f"files/{file.path}")
        shown.append(Shown(file.path, data, is_unprintable(read(f"original/{file.path}") or data)))
        in_bytes = f"{file.path} {file.bytes_before} -> {file.bytes_after} bytes"
        sizes.append(in_bytes if shown[-1].is_binary else f"{in_bytes} ({_lines(file)})")
    is_one_text = len(shown) == 1 and not shown[0].is_binary
    return Summary(", ".join(sizes), shown, whole=shown[0].data if is_one_text else None)


def packages_in_brief(packages: Sequence[ChangedPackage]) -> str:
    suspects = [package for package in packages if package.imported] or packages
    return listed(list(map(_upgrade, suspects)), _MOST_NAMES) or "no package's version differs"


def _upgrade(package: ChangedPackage) -> str:
    return f"{package.name} {package.before or 'absent'} -> {package.after or 'absent'}"


def _of_a_change(report: Report, read: Read) -> Summary:
    if (packages := report.packages) is not None:
        lines = (_upgrade(p) + ("\n" if p.imported else " (not imported)\n") for p in packages)
        text = "".join(lines)
        table = Overview("What differs between the two environments", text or "nothing", "text")
        return Summary(packages_in_brief(packages), overview=table, whole=text.encode())
    places = [f"{change.path}:{change.line} ({change.kind})" for change in report.changes]
    overview = Overview("The change that brings it", for_display(patch := read(PATCH)), "diff")
    return Summary(listed(places, _MOST_PLACES), overview=overview, whole=patch)


def _of_a_project(report: Report, read: Read) -> Summary:
    files = f"{report.files_before} -> {counted(len(report.files), 'file')}"
    return Summary(
        f"{files}, {report.bytes_before:,} -> {report.bytes_after:,} bytes",
        [Shown(test.file, read(f"files/{test.file}")) for test in report.tests[-1:]],
        Overview("The project in `files/`", _tree(report), "text"),
        list(_remarks_on_an_export(report)),
    )


def _of_a_triage(report: Report, read: Read) -> Summary:
    text = table(report)
    return Summary(
        in_all(report), overview=Overview("The causes", text, "text"), whole=text.encode()
    )


_KINDS = {
    "test": _of_a_test,
    "file": _of_inputs,
    "change": _of_a_change,
    "project": _of_a_project,
    "triage": _of_a_triage,
}


def _lines(file: ReducedFile) -> str:
    return f"{file.lines_before} -> {file.lines_after} lines"


def _tree(report: Report) -> str:
    lines, shown = [], set()
    for file in sorted(report.files, key=lambda file: file.path.split("/"))[:_MOST_FILES]:
        *folders, name = file.path.split("/")
        for depth, folder in enumerate(folders):
            if (above := tuple(folders[: depth + 1])) not in shown:
                shown.add(above)
                lines.append(f"{'  ' * depth}{folder}/")
        size = "a link" if file.type == "link" else counted(file.lines_after, "line")
        lines.append(f"{'  ' * len(folders)}{name} ({size})")
    if (more := len(report.files) - _MOST_FILES) > 0:
        lines.append(f"and {more} more files")
    return "\n".join(lines)


def _remarks_on_an_export(report: Report) -> Iterator[str]:
    for reason, why in _LEFT_OUT.items():
        if paths := [item.path for item in report.left_out if item.reason == reason]:
            yield f"Left out {why}: {listed(paths, _MOST_NAMES)}."
    if needed := [item.path for item in report.left_out if item.needed]:
        yield (
            f"The failure needs {listed(needed, _MOST_NAMES)}, which the export does not have. "
            "Whoever runs it must bring their own. If others may see a file, name it with --keep."
        )
    if report.resolves_dependencies:
        yield "The command resolved its dependencies again in every run."
    else:
        yield "The command did not resolve dependencies again: it used those that were installed."
