"""How a project's export is told, on a terminal and in report.md."""

from collections.abc import Iterator

from paredown.core.phrases import counted, listed
from paredown.results.report import Report

_MOST_FILES, _MOST_NAMES = 100, 5
_REASONS = {
    "secret": "as possible secrets",
    "history": "as history",
    "ignored": "by rule",
    "built": "as made by tools",
    "installed": "as installed",
    "link": "as links out of the project",
    "special": "as no ordinary files",
}


def drawn_tree(report: Report) -> str:
    lines, shown = [], set()
    for file in sorted(report.files, key=lambda file: file.path.split("/"))[:_MOST_FILES]:
        *folders, name = file.path.split("/")
        for depth, folder in enumerate(folders):
            if (above := tuple(folders[: depth + 1])) not in shown:
                shown.add(above)
                lines.append(f"{'  ' * depth}{folder}/")
        size = "a link" if file.type == "link" else counted(file.lines_after, "line")
        lines.append(f"{'  ' * len(folders)}{name} ({size})")
    more = len(report.files) - _MOST_FILES
    return "\n".join(lines + [f"and {more} more files"] * (more > 0))


def sizes(report: Report) -> str:
    files = f"{report.files_before} -> {counted(len(report.files), 'file')}"
    return f"{files}, {report.bytes_before:,} -> {report.bytes_after:,} bytes"


def remarks(report: Report) -> Iterator[str]:
    for reason, why in _REASONS.items():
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
