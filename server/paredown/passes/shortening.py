"""The cuts that make the short version: whole statements, and parts of long data."""

import re
from collections.abc import Iterator
from dataclasses import replace

from paredown.analysis.expectation import expectation
from paredown.analysis.layout import Phase, layout_of
from paredown.analysis.observations import Strictness
from paredown.analysis.slice import Extent, unneeded
from paredown.analysis.subject import Subject
from paredown.core.version import Span
from paredown.passes import strings, structure
from paredown.syntax.edit import Batch, Nature, Odds

_LONG_STATEMENT = 200


def steps(subject: Subject) -> Iterator[Batch]:
    """Never a part of one. An argument or a line of a callback that changes nothing is suspect."""
    file = subject.file
    own = (s for s in layout_of(subject).steps if s.phase in (Phase.TEST, Phase.SET_UP))
    edits = [file.removal(step.node) for step in own if not step.is_open]
    yield Batch("statements", edits, Odds.GUESS)
    yield Batch("statements", edits)
    unused = [file.removal(node) for node in unneeded(subject, Extent.WHOLE_TEST)]
    yield Batch("unused definitions", unused, Odds.LIKELY)


def long_data(subject: Subject) -> Iterator[Batch]:
    """Other than what has a word of the expected value. A crash hides what a check would say."""
    file, expected = subject.file, expectation(subject)
    if expected and not subject.seen.is_assertion:
        return
    words = {word for span in expected for word in re.findall(rb"\w+", file.text[slice(*span)])}

    def may_go(span: Span) -> bool:
        whole = file.source.as_it_was(file.header(file.statement_at(span)))
        is_apart = words.isdisjoint(re.findall(rb"\w+", file.text[slice(*span)]))
        return len(whole) > _LONG_STATEMENT and is_apart

    lists = structure.elements(replace(subject, strictness=Strictness.CRASH))
    records = (b for b in lists if all(edit.nature is Nature.DATA for edit in b.edits))
    for batch in (*strings.string_contents(subject), *records):
        edits = (edit for edit in batch.edits if all(map(may_go, edit.spans)))
        yield replace(batch, edits=[replace(edit, nature=Nature.DATA) for edit in edits])
