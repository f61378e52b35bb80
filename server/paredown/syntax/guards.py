"""Static guards: the edits that are not worth a run, or whose run could not be believed."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from paredown.core.version import INSERTED, Span
from paredown.syntax.edit import Edit, Nature
from paredown.syntax.focus import Subject, Trust
from paredown.syntax.parsed import ParsedFile, overlap, within

_KEEP = re.compile(rb"paredown:\s*keep(-start|-end)?\b")
_FREE, _FLOW, _KEPT = 0, 1, 2


def mark_original(subject: Subject) -> bytes:
    """How firmly each byte of an original file is held. One more stands for inserted bytes."""
    marks = bytearray(len(subject.file.text) + 1)
    semantics, trust = subject.file.language.semantics, subject.focus.trust
    layers = [
        (_FLOW, semantics.flow(subject) if trust in (Trust.FLOW, Trust.CRASH) else []),
        (_KEPT, kept_spans(subject.file)),
    ]
    for mark, spans in layers:
        for start, end in spans:
            marks[start:end] = bytes([mark]) * (end - start)
    marks[INSERTED] = _FLOW if trust in (Trust.FLOW, Trust.CRASH) else _FREE
    return bytes(marks)


def kept_spans(file: ParsedFile) -> list[Span]:
    """What `paredown: keep` comments protect."""
    return list(_kept(file)) if _KEEP.search(file.text) else []


def _kept(file: ParsedFile) -> Iterator[Span]:
    region_start = None
    for comment in file.nodes(file.language.comments):
        if not (marker := _KEEP.search(file.text_of(comment))):
            continue
        yield comment.byte_range
        if marker[1] == b"-start":
            region_start = comment.start_byte
        elif marker[1] == b"-end":
            yield comment.start_byte if region_start is None else region_start, comment.end_byte
            region_start = None
        elif file.indent(comment.start_byte) is None:
            yield file.statement_at(
                file.statement_on_line(file.line_of(comment.start_byte))
            ).byte_range
        else:
            inside = [s for s in file.statements if within(comment.byte_range, file.header(s))]
            below = [s for s in file.statements if s.start_byte > comment.start_byte]
            yield from (statement.byte_range for statement in (inside or below)[:1])
    if region_start is not None:
        yield region_start, len(file.text)


class Guard:
    """The guards for one file of one version."""

    def __init__(self, subject: Subject, original_marks: bytes) -> None:
        self._subject = subject
        self._semantics = subject.file.language.semantics
        self._marks = b"".join(
            original_marks[INSERTED:] * count
            if first == INSERTED
            else original_marks[first : first + count]
            for first, count in subject.file.source.origins.runs((0, len(subject.file.text)))
        )

    def objection(self, edit: Edit) -> str | None:
        """Why this edit must not be tried, alone or with others."""
        spans = edit.spans
        if any(self._holds(_KEPT, span) for span in spans):
            return "a keep comment protects it"
        if edit.nature is Nature.SAME:
            return None
        if any(within(head, span) for span, _ in edit.removed for head in self._failing):
            return "it is, or holds, what fails"
        if any(within(name, span) for span, _ in edit.removed for name in self._required):
            return "the runner, or another file, needs it"
        spare_data = edit.nature is Nature.DATA and self._subject.focus.trust is Trust.CRASH
        if not spare_data and any(self._holds(_FLOW, span) for span in spans):
            return "it could bear on the failure, and there is no passing version to ask"
        expected = any(overlap(span, part) for span in spans for part in self._expectation)
        if expected and edit.nature is not Nature.COUPLED:
            return "it says what was expected"
        if _breaks(spans, self._safeguards):
            return "it may be what keeps the test away from real files or services"
        if _breaks(spans, self._intact):
            return "it is what makes this test or case the one that it is"
        return None

    def stranded(self, edits: Sequence[Edit]) -> str | None:
        """A name that these edits together would leave undefined."""
        gone = [span for edit in edits if not _moves_text(edit) for span in edit.spans]
        return self._semantics.strands(self._subject.file, gone) if gone else None

    def orphans(self, edits: Sequence[Edit]) -> list[Edit]:
        """Removals of what only the text that these edits delete has used."""
        if any(map(_moves_text, edits)):
            return []
        gone = [span for edit in edits for span in edit.spans]
        found: list[Edit] = []
        while more := [
            orphan
            for orphan in self._semantics.orphans(self._subject, gone)
            if not self.objection(orphan) and not self.stranded([*edits, *found, orphan])
        ]:
            found += more
            gone += [span for orphan in more for span in orphan.spans]
        return found

    def _holds(self, mark: int, span: Span) -> bool:
        text, (start, end) = self._subject.file.text, span
        while (start := self._marks.find(mark, start, end)) >= 0:
            if not text[start : start + 1].isspace():
                return True
            start += 1
        return False

    @cached_property
    def _failing(self) -> list[Span]:
        return list(map(self._subject.file.header, self._subject.failing))

    @cached_property
    def _required(self) -> list[Span]:
        return self._semantics.required(self._subject)

    @cached_property
    def _expectation(self) -> list[Span]:
        return self._semantics.expectation(self._subject)

    @cached_property
    def _safeguards(self) -> list[tuple[Span, Span]]:
        return self._semantics.safeguards(self._subject)

    @cached_property
    def _intact(self) -> list[tuple[Span, Span]]:
        return self._semantics.intact(self._subject)


def _breaks(spans: list[Span], parts: list[tuple[Span, Span]]) -> bool:
    """Whether they touch a part without taking all of its owner."""
    return any(
        overlap(span, part) and not any(within(owner, other) for other in spans)
        for span in spans
        for part, owner in parts
    )


def _moves_text(edit: Edit) -> bool:
    """Such an edit takes names along, or supplies their values: it keeps its own books."""
    return any(patch.pieces for patch in edit.patches)
