"""report.md: the result, ready to paste into a bug report."""

import re
import shlex
from collections.abc import Mapping
from pathlib import PurePosixPath

from paredown.core.encoding import for_display, is_unprintable
from paredown.languages.registry import language_of
from paredown.results.report import Report
from paredown.results.summary import SPARE, Marked, Shown, summarize

_MOST_BYTES_SHOWN = 30_000
_MOST_BYTES_IN_HEX = 1024
_CAVEATS = {
    "stopped": "The reduction was stopped early, so this may not be the smallest form.",
    "unconfirmed": "**Not confirmed:** no plain run has shown that this version fails.",
}


def bug_report(report: Report, files: Mapping[str, bytes], attachments: Mapping[str, bytes]) -> str:
    def read(path: str) -> bytes:
        return attachments.get(path) or files.get(path.removeprefix("files/"), b"")

    failure, summary = report.failure, summarize(report, read)
    first = summary.files[0].path if summary.files else "the project"
    parts = [f"## {_code(failure.type)} in {_code(report.reduced_test or first)}"]
    if overview := summary.overview:
        parts += [f"{overview.title}:", _block(overview.text, overview.language)]
    parts += [part for file in summary.files for part in _shown(file)]
    parts += [part for file in summary.spare for part in _spare(file)]
    program, *arguments = report.command
    if re.match(r"/|\w:", program):  # where it is on this machine is of no use on another
        program = PurePosixPath(program.replace("\\", "/")).name
    command = shlex.join([program, *arguments])
    command = "".join(f"{shlex.quote(pin)} " for pin in _seed_variables(report)) + command
    where = "the project's root" if report.directory == "." else _code(report.directory)
    parts += [f"Run from {where}:", _block(command, "sh")]
    error = f"{failure.type}: {failure.message}".removesuffix(": ")
    raised_in = f" in {_code(failure.raised_in)}" if failure.raised_in else ""
    fails = "Without the fix, it fails" if report.broken else "It fails"
    parts += [f"{fails}{raised_in} with:", _block(error, "text")]
    if report.difference:
        parts += ["The nearest version that passes has `-` in place of `+`:"]
        parts += [_block(report.difference, "diff")]
    caveat = "" if report.certificate else _CAVEATS.get(report.status, "")
    parts += [_plain(report.explanation), _how_often(report), caveat, _plain(summary.advice)]
    parts += map(_plain, summary.remarks)
    parts.append("\n".join(f"- {name} {_plain(value)}" for name, value in report.versions.items()))
    return "\n\n".join(filter(None, parts)) + "\n"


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


def _shown(file: Shown) -> list[str]:
    path, text = file.path, file.data
    name, binary = _code(path), file.is_binary or is_unprintable(text)
    if file.is_too_long:
        return [f"It also uses the project's {name}; `files/` has a shorter one."]
    if len(text) > (_MOST_BYTES_IN_HEX if binary else _MOST_BYTES_SHOWN):
        return [f"{name} has {len(text):,} bytes, so attach it. It is in the result's `files/`."]
    if binary:
        rows = (text[at : at + 16].hex(" ") for at in range(0, len(text), 16))
        return [
            f"{name}, in hexadecimal (`xxd -r -p` makes the file):",
            _block("\n".join(rows), "text"),
        ]
    if not text:
        return [f"{name} is empty."]
    return [f"{name}:", _block(for_display(text), language_of(path, text).grammar or "")]


def _spare(file: Marked) -> list[str]:
    marked = "\n".join(
        f"{'-' if is_spare else ' '} {line}".rstrip() for line, is_spare in file.lines
    )
    if not any(is_spare for _, is_spare in file.lines) or len(marked) > _MOST_BYTES_SHOWN:
        return []
    return [f"{SPARE} (marked `-`):", _block(marked, "diff")]


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _block(text: str, language: str) -> str:
    fence, lines = _fence(text, 3), re.sub(r"\r\n?", "\n", text).rstrip("\n")
    return f"{fence}{language}\n{lines}\n{fence}"


def _code(text: str) -> str:
    fence, padding = _fence(text, 1), " " if "`" in text else ""
    return fence + padding + " ".join(text.splitlines()) + padding + fence


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>~|#]", r"\\\g<0>", text)
