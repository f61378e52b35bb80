"""The runner's own account of the failure, made fit to be shown to others."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from paredown.core.encoding import for_display
from paredown.core.outcome import Outcome
from paredown.jobs.context.view import RunView
from paredown.readers.record import Record
from paredown.readers.traces import plain

_FIRST_LINES, _LAST_LINES, _LONGEST_LINE, _MOST_CHARACTERS = 40, 40, 400, 10_000
_SHORTEST_PRIVATE_LINE = 6
_FRAME = re.compile(r"(?m)^(\S.*?):(\d{1,9}): in .*$")
_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_INSTALLED = re.compile(
    r"""(?<![^\s"'(])(?:file://)?/[^\s"':]*/(?=(?:site|dist)-packages/|node_modules/)"""
)
_TOOLCHAIN_FRAME = re.compile(r"(?m)^ +\d+: .*\n +at /rustc/.*\n?")


def account_of(record: Record, view: RunView, read: Iterable[str]) -> str:
    """`read` are the files that the run may have quoted, beside those that it names."""
    session = view.session
    # Secrets go first, while they are whole.
    text = _with_short_paths(session.privacy.secrets.conceal(plain(_said(record))), view)
    for path in filter(view.is_private, dict.fromkeys([*read, *view.named_in(text)])):
        lines = {line.strip() for line in for_display(view.read(path)).splitlines()}
        quoted = (line for line in lines if len(line) >= _SHORTEST_PRIVATE_LINE and line in text)
        for line in sorted(quoted, key=lambda line: (-len(line), line)):
            text = text.replace(line, f"<a line of {path}>")
    text = _FRAME.sub(lambda frame: _with_its_source(frame, view), _TOOLCHAIN_FRAME.sub("", text))
    return _bounded(_CONTROL.sub("\ufffd", session.privacy.secrets.conceal_in_code(text)))


def _said(record: Record) -> str:
    outcome = record.outcome()
    if record.target and record.target.failures:
        text = record.target.failures[0].account or outcome.detail
    else:  # the end of the output, unless --match has found the failure before that
        is_at_the_end = outcome.detail.strip().partition("\n")[0] in record.log
        text = record.log if is_at_the_end and not outcome.test else outcome.detail
    return _with_the_stack(text, outcome)


def _with_the_stack(text: str, outcome: Outcome) -> str:
    frames = [f for f in outcome.failure.frames if not f.beside_tests] if outcome.failure else []
    if any(posixpath.basename(frame.path) in text for frame in frames):
        return text
    return "".join([*(f"{f.path}:{f.line}: in {f.function}\n" for f in frames), text])


def _with_short_paths(text: str, view: RunView) -> str:
    """Nothing of where the project and its copies lie on this machine."""

    def in_the_copy(found: re.Match[str]) -> str:
        parts = re.split(r"[/\\]+", found[1])
        tails = ("/".join(parts[at:]) for at in range(len(parts)))
        return next(filter(view.has, tails), f"<tmp>/{parts[-1]}")

    scratch, root = (
        re.escape(str(f)) for f in (view.session.local.scratch, view.session.project.root)
    )
    text = re.sub(
        rf"""(?:file://)?{scratch}([^\s"':,)]*)""", in_the_copy, _INSTALLED.sub("…/", text)
    )
    text = re.sub(
        rf"(?:file://)?(?<![\w.]){root}(?:([/\\])|(?![\w.-]))", lambda m: "" if m[1] else ".", text
    )
    home = Path.home()
    return re.sub(rf"(?<![\w.]){re.escape(str(home))}(?![\w.-])", "~", text) if home.name else text


def _with_its_source(frame: re.Match[str], view: RunView) -> str:
    path, number = frame[1], int(frame[2])
    lines = re.split(r"\r\n?|\n", for_display(view.read(path)))[number - 1 : number]
    source = "".join(lines).strip()
    place = frame[0].removesuffix(": in ")  # the function may have no name
    return f"{place}\n    {source}" if source and not view.is_private(path) else place


def _bounded(text: str) -> str:
    lines = [
        line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"
        for line in map(str.rstrip, text.strip("\n").split("\n"))
    ]
    if (more := len(lines) - _FIRST_LINES - _LAST_LINES) > 1:
        lines[_FIRST_LINES:-_LAST_LINES] = [f"… {more:,} more lines …"]
    text, half = "\n".join(lines).rstrip(), _MOST_CHARACTERS // 2
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:half]}\n…\n{text[-half:]}"
