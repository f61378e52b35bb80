"""What failures have in common that probably have one cause, where no run can show it."""

import re
from collections.abc import Hashable
from dataclasses import replace

from paredown.analysis.callees import Callees
from paredown.analysis.semantics import has_scopes
from paredown.analysis.tokens import tokens_of
from paredown.core.outcome import Frame, Kind, Outcome
from paredown.core.test_id import TestId
from paredown.core.version import Source
from paredown.jobs.minimizing.sources import Sources
from paredown.jobs.session import Session
from paredown.languages.registry import parse, semantics_at
from paredown.languages.tests import found_on_line

_VALUE = re.compile(rb"""'[^']*'|"[^"]*"|\b\d+|\s""")


class Fingerprints:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._callees: dict[object, Callees] = {}

    def of(self, test: TestId, outcome: Outcome) -> Hashable:
        """An error goes by the line of the code that raised it.

        A failed check goes by the function of the code that it is about, whatever the values.
        """
        failure, is_support = outcome.failure, self._session.adapter.support.search
        assert failure
        if outcome.kind is Kind.DID_NOT_BUILD:
            return failure.summary
        if not failure.frames:
            return failure.type, failure.summary if failure.phase != "call" else test.without_case
        last = failure.frames[-1]
        is_in_the_code = last.beside_tests or not (last.path == test.file or is_support(last.path))
        if is_in_the_code or failure.phase != "call":
            return failure.type, last.path, last.line
        frames = failure.frames[::-1]
        on_the_line = (name for frame in frames for name in self._called(frame, is_wide=False))
        before = (name for frame in frames for name in self._called(frame, is_wide=True)[::-1])
        subject = next(on_the_line, None) or next(before, None)
        return failure.type, subject or self._shape(frames[0], frames[-1])

    def _shape(self, *frames: Frame) -> Hashable:
        """Their lines, without the values."""
        known = (frame for frame in frames if frame.path in self._session.snapshot.files)
        lines = (self._session.read(f.path).splitlines()[f.line - 1 : f.line] for f in known)
        return frames[0].path, *(_VALUE.sub(b"", b"".join(line)) for line in lines)

    def _called(self, frame: Frame, is_wide: bool) -> list[bytes]:
        """The code's functions that the statement calls; or its test, up to there."""
        session = self._session
        if frame.path not in session.snapshot.files:
            return []
        file = parse(frame.path, Source.original(text := session.read(frame.path)))
        if not has_scopes(file):
            return []
        start, end = file.statement_on_line(frame.line)
        if is_wide and (test := found_on_line(frame.path, text, frame.line)):
            start = test.name_end
        names = (call.name for call in tokens_of(file).calls((start, end)))
        return [name for name in names if self._code(frame.path).of_name(name) is not None]

    def _code(self, path: str) -> Callees:
        """That in the language of this file, without its tests."""
        if (language := semantics_at(path).test_suffixes) not in self._callees:
            session = self._session
            sources = Sources(replace(session, project=replace(session.project, file=path)))
            self._callees[language] = Callees(
                lambda name: [found for found in sources.with_name(name) if not found[1]]
            )
        return self._callees[language]
