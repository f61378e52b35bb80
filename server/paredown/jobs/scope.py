"""Which files are reduced, and under which guards."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from paredown.gate.gate import Gate
from paredown.gate.signature import failing_statements
from paredown.jobs.learning import Lesson
from paredown.jobs.project import Bench
from paredown.sandbox.snapshot import matcher
from paredown.syntax.focus import Focus, Trust
from paredown.syntax.languages import parse
from paredown.syntax.moves import FileRules, subject_of
from paredown.syntax.version import Version

_MOST_DATA_FILES = 16  # more than this is a corpus, which the test should pick from instead
_LARGEST_SUPPORT_FILE = 2 * 2**20


def test_files(version: Version) -> list[str]:
    """The target's file first."""
    return list(dict.fromkeys(test.partition("::")[0] for test in reversed(version.tests)))


def support_files(bench: Bench, lesson: Lesson) -> dict[str, bytes]:
    """The fixtures, helpers and data that the run really used. Never the code under test."""
    record, project = lesson.record, bench.project
    words = {w for s in lesson.version.sources.values() for w in re.findall(rb"\w+", s.text)}
    imported = [path for path in record.uses.modules if _module_name(path).encode() in words]
    data = [path for path in record.uses.opened if bench.runner.support.search(path)]
    data = data if len(data) <= _MOST_DATA_FILES else []
    used = {*(record.lines.ran if record.lines else ()), *imported, *data} - {*lesson.version.files}
    is_kept, found = matcher(project.options.keep), {}
    for path in sorted(used, key=lambda path: (not path.endswith(".py"), path)):
        stamp = bench.snapshot.files.get(path)
        if stamp and stamp.size <= _LARGEST_SUPPORT_FILE and bench.runner.support.search(path):
            text = project.read(path)
            if text.strip() and b"\0" not in text and not is_kept(path):
                found[path] = text
    return found


def rules_for(
    bench: Bench, lesson: Lesson, gate: Gate, paths: Sequence[str], trust: Trust | None = None
) -> FileRules:
    """`paths` must be as yet unreduced in the lesson's version."""
    version, record, outcome = lesson.version, lesson.record, lesson.outcome
    failure, case = outcome.failure, bench.runner.case
    focus = Focus(
        failing=failing_statements(version, failure) if failure else (),
        case=case.rows if case else (),
        ran={p: _starts(version, p, record.lines.ran.get(p, [])) for p in paths}
        if record.lines
        else None,
        fixtures=frozenset(record.uses.fixtures),
        values=failure.variables if failure else {},
        cleanup_matters=any(error.endswith("teardown") for error in outcome.other_errors),
    )
    if trust is None:
        trust = {"baseline": Trust.BASELINE, "match": Trust.UNVERIFIED}.get(
            gate.evidence, Trust.FLOW
        )
    if trust is Trust.FLOW and failure and failure.is_accident:
        subjects = (subject_of(version, path, focus) for path in version.sources)
        if not any(s.file.language.semantics.expectation(s) for s in subjects):
            trust = Trust.CRASH
    is_kept = matcher(bench.project.options.keep)
    return FileRules(version, [p for p in paths if not is_kept(p)], replace(focus, trust=trust))


def _starts(version: Version, path: str, lines: list[int]) -> frozenset[int]:
    """The first word of each line, by its identity."""
    file = parse(path, version.sources[path])
    words = (re.compile(rb"\S").search(file.text, *file.line_span(line)) for line in lines)
    return frozenset(file.source.origins[word.start()] for word in words if word)


def _module_name(path: str) -> str:
    file = PurePosixPath(path)
    return file.parent.name if file.stem == "__init__" else file.stem
