"""report.md: the result, ready to paste into a bug report."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from pathlib import PurePosixPath

from paredown.core.encoding import for_display, is_unprintable
from paredown.core.phrases import counted, listed
from paredown.core.test_id import TestId
from paredown.languages.registry import language_of
from paredown.results.causes import in_all, where
from paredown.results.folder import SUPPORT
from paredown.results.report import Cause, Report
from paredown.results.summary import SPARE, Marked, Shown, Summary, failure_of, summarize

_MOST_BYTES_SHOWN, _MOST_BYTES_OF_SUPPORT, _MOST_LINES_UNFOLDED = 30_000, 12_000, 50
_MOST_BYTES_IN_HEX, _CONTEXT_LINES = 1024, 3
_MOST_TESTS_NAMED, _LONGEST_MESSAGE = 50, 400
_CAVEATS = {
    "stopped": "The reduction was stopped early, so this may not be the smallest form.",
    "unconfirmed": "**Not confirmed:** no plain run has shown that this version fails.",
}


def bug_report(report: Report, files: Mapping[str, bytes], attachments: Mapping[str, bytes]) -> str:
    def read(path: str) -> bytes:
        return attachments.get(path) or files.get(path.removeprefix("files/"), b"")

    summary = summarize(report, read)
    first = summary.files[0].path if summary.files else "the project"
    parts = [f"## {_code(report.failure.type)} in {_code(report.reduced_test or first)}"]
    if overview := summary.overview:
        parts += [f"{overview.title}:", block(overview.text, overview.language)]
    parts += [part for file in summary.files if not file.is_too_long for part in _shown(file)]
    parts += _support([file for file in summary.files if file.is_too_long], attachments)
    parts += [part for file in summary.spare for part in _spare(file)]
    parts += _run_and_failure(report)
    if report.difference:
        parts += ["The nearest version that passes has `-` in place of `+`:"]
        parts += [block(report.difference, "diff")]
    return _page([*parts, *_evidence(report), _plain(summary.advice)], report, summary)


def triage_report(report: Report) -> str:
    """The table of causes, and then each with its reduced test."""
    rows = [("tests", "verdict", "cause", "first test"), ("---:", "---", "---", "---")]
    rows += [
        (str(len(c.tests)), c.verdict, _code(where(c)), _code(c.tests[0])) for c in report.causes
    ]
    cells = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows)
    parts = [f"## {in_all(report)}", "\n".join(f"| {row} |" for row in cells) * bool(report.causes)]
    parts += [part for cause in report.causes for part in _cause(cause)]
    if report.unexplained:
        parts += ["### Without a cause so far", _names(report.unexplained)]
    return _page([*parts, *map(_plain, report.notes)], report, Summary(""))


def _cause(cause: Cause) -> Iterator[str]:
    yield f"### {counted(len(cause.tests), 'test')}, {cause.verdict}: {_code(where(cause))}"
    yield _plain(cause.explanation)
    for commit in dict.fromkeys(change.commit for change in cause.changes if change.commit):
        yield _plain(f'It came with {commit.id[:7]}, by {commit.author}: "{commit.subject}".')
    if cause.patch:
        yield block(cause.patch, "diff")
    yield f"{_code(cause.tests[0])} fails with:"
    yield block(failure_of(cause, _LONGEST_MESSAGE), "text")
    if cause.text is not None:
        test = Shown(TestId.parse(cause.tests[0]).file, cause.text.encode(errors="replace"))
        yield from _shown(test, f"{cause.result}/files", _MOST_BYTES_OF_SUPPORT)
    if others := cause.tests[1:]:
        yield f"<details><summary>{counted(len(others), 'more test')}</summary>"
        yield from (_names(others), "</details>")


def _names(tests: Sequence[str]) -> str:
    return block(listed(tests, _MOST_TESTS_NAMED, "\n"), "text")


def instructions(report: Report) -> str:
    """The page that an export carries, for whoever gets nothing but its `files/`."""
    where = _code(report.reduced_test) if report.test else "this project"
    parts = [
        f"# {_code(report.failure.type)} in {where}",
        "This project was cut down by paredown to what one failure needs. Install its "
        "dependencies first; the versions that it failed with are listed below.",
    ]
    summary = summarize(report, lambda _: b"")
    return _page([*parts, *_run_and_failure(report), *_evidence(report)], report, summary)


def place_for_instructions(report: Report) -> str:
    """From the result folder. It takes no name that the export uses, in any case."""
    paths = [file.path for file in report.files] + [item.path for item in report.left_out]
    taken = {path.partition("/")[0].casefold() for path in paths}
    names = chain(["README.md", "REPRODUCING.md"], (f"REPRODUCING-{n}.md" for n in count(2)))
    return f"files/{next(name for name in names if name.casefold() not in taken)}"


def _page(parts: Sequence[str], report: Report, summary: Summary) -> str:
    versions = (report.dependencies | report.versions).items()
    tools = "\n".join(f"- {_plain(' '.join(' '.join(pair).split()))}" for pair in versions)
    return "\n\n".join(filter(None, [*parts, *map(_plain, summary.remarks), tools])) + "\n"


def _run_and_failure(report: Report) -> list[str]:
    failure, (program, *arguments) = report.failure, report.command
    if re.match(r"/|\w:", program):  # where it is on this machine is of no use on another
        program = PurePosixPath(program.replace("\\", "/")).name
    command = shlex.join([program, *arguments])
    command = "".join(f"{shlex.quote(pin)} " for pin in _seed_variables(report)) + command
    where = "the project's root" if report.directory == "." else _code(report.directory)
    error = f"{failure.type}: {failure.message}".removesuffix(": ")
    output = "" if report.output.strip() in error else report.output
    if all(line.strip() in output for line in failure.message.splitlines()[1:]):
        error = error.partition("\n")[0]
    raised_in = f" in {_code(failure.raised_in)}" if failure.raised_in else ""
    fails = "Without the fix, it fails" if report.broken else "It fails"
    return [
        *(f"Run from {where}:", block(command, "sh")),
        *(f"{fails}{raised_in} with:", block(error, "text")),
        *(("In full:", block(output, "text")) if output else ()),
    ]


def _evidence(report: Report) -> list[str]:
    caveat = "" if report.certificate else _CAVEATS.get(report.status, "")
    return [_plain(report.explanation), _how_often(report), caveat]


def _support(long: Sequence[Shown], attachments: Mapping[str, bytes]) -> Iterator[str]:
    """A long one is folded, so that it does not bury the test."""
    found = {f"files/{file.path}": file.data for file in long}
    found |= {path: data for path, data in attachments.items() if path.startswith(f"{SUPPORT}/")}
    room = _MOST_BYTES_OF_SUPPORT
    for place, data in found.items():
        folder, _, path = place.partition("/")
        shown = _shown(Shown(path, data), folder, room)
        room -= len(data) if len(shown) > 1 else 0
        if len(shown) > 1 and data.count(b"\n") > _MOST_LINES_UNFOLDED:
            shown = [shown[0], "<details><summary>Show it</summary>", shown[1], "</details>"]
        yield from shown


def _seed_variables(report: Report) -> list[str]:
    return [f"{name}={seed}" for name, seed in report.pinned.items() if name.isupper()]


def _how_often(report: Report) -> str:
    if certificate := report.certificate:
        holdout, verdict = (
            certificate.holdout,
            "shows" if certificate.certified else "does not show",
        )
        return (
            f"It failed in {holdout.failures} of {holdout.planned} fresh runs. That {verdict} a "
            f"rate of at least {certificate.rate:g}, with confidence {holdout.confidence}."
        )
    last = report.sampling.tallies[-1] if report.sampling else None
    return f"It may take several runs: it failed in {last.failures} of {last.runs}." if last else ""


def _shown(file: Shown, folder: str = "files", room: int = _MOST_BYTES_SHOWN) -> list[str]:
    path, text = file.path, file.data
    name, binary = _code(path), file.is_binary or is_unprintable(text)
    if len(text) > (min(room, _MOST_BYTES_IN_HEX) if binary else room):
        return [f"{name} has {len(text):,} bytes, so attach it. It is in the result's `{folder}/`."]
    if binary:
        rows = (text[at : at + 16].hex(" ") for at in range(0, len(text), 16))
        return [
            f"{name}, in hexadecimal (`xxd -r -p` makes the file):",
            block("\n".join(rows), "text"),
        ]
    if not text:
        return [f"{name} is empty."]
    return [f"{name}:", block(for_display(text), language_of(path, text).grammar or "")]


def _spare(file: Marked) -> list[str]:
    """The whole file is shown above, so only the surroundings of the marks are repeated."""
    spare = [n for n, (_, is_spare) in enumerate(file.lines, 1) if is_spare]
    near = {n + step for n in spare for step in range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)}
    rows = []
    for n, (line, is_spare) in enumerate(file.lines, 1):
        if n in near:
            rows += [f"@@ line {n} @@"] if n > 1 and n - 1 not in near else []
            rows.append(f"{'-' if is_spare else ' '} {line}".rstrip())
    marked = "\n".join(rows)
    if not marked or len(marked) > _MOST_BYTES_SHOWN:
        return []
    return [f"{SPARE} (marked `-`):", block(marked, "diff")]


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def block(text: str, language: str) -> str:
    fence, lines = _fence(text, 3), re.sub(r"\r\n?", "\n", text).rstrip("\n")
    return f"{fence}{language}\n{lines}\n{fence}"


def _code(text: str) -> str:
    fence, padding = _fence(text, 1), " " if "`" in text else ""
    return fence + padding + " ".join(text.splitlines()) + padding + fence


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>~|#]", r"\\\g<0>", text)
