"""Edits of which neither half survives alone: an input with what is expected of it."""

import re
from collections.abc import Iterator

from paredown.analysis.expectation import expectation
from paredown.analysis.observations import Strictness
from paredown.analysis.subject import Subject
from paredown.core.version import Patch
from paredown.passes.strings import string_contents
from paredown.passes.structure import elements, statements
from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.parsed import ParsedFile, within

_INDEX = re.compile(rb"(?<=[\w)\]]\[)[1-9]\d*(?=\])")


def input_with_expectation(subject: Subject) -> Iterator[Batch]:
    """A part of the expected value, and the part of an input that it stems from."""
    file = subject.file
    expected_parts = expectation(subject)
    if subject.strictness.keeps_the_slice or not expected_parts:
        return

    def is_expected(edits: list[Edit]) -> bool:
        return any(within(edits[0].spans[0], part) for part in expected_parts)

    data = _sequences(subject)
    steps = [list(batch.edits) for batch in statements(subject) if len(batch.edits) > 2]
    inputs = [
        [edit for edit in edits if not any(within(part, edit.spans[0]) for part in expected_parts)]
        for edits in data
        if not is_expected(edits)
    ]
    inputs += [edits for edits in steps if not is_expected(edits)]
    for expected in filter(is_expected, data):
        for given in inputs:
            pairs = _by_text(file, expected, given)
            if len(pairs) < len(given) == len(expected) > 1 and given not in steps:
                pairs = list(zip(expected, given, strict=True))
            edits = [
                one.joined(other, kind=f"with {other.key.origin}", nature=Nature.COUPLED)
                for one, other in pairs
            ]
            yield Batch("an input with its expected value", edits)


def lowered_index(subject: Subject) -> Iterator[Batch]:
    """`items[4]` becomes `items[0]`, as the four that came before it go."""
    file = subject.file
    if subject.strictness is not Strictness.BASELINE:
        return
    for statement in subject.failing:
        for index in _INDEX.finditer(file.text, *file.header(statement)):
            count = int(index[0])
            zero = file.rewrite("index", [Patch(*index.span(), (b"0",))])
            edits = [
                zero.joined(*edits[:count], kind=f"at {edits[0].key.origin}", nature=Nature.CUT)
                for edits in _sequences(subject)
                if len(edits) > count
            ]
            yield Batch("what comes before an index", edits, Odds.ALONE)


def _sequences(subject: Subject) -> list[list[Edit]]:
    batches = (*elements(subject), *string_contents(subject))
    return [list(batch.edits) for batch in batches if batch.edits and batch.odds is Odds.UNKNOWN]


def _by_text(file: ParsedFile, expected: list[Edit], given: list[Edit]) -> list[tuple[Edit, Edit]]:
    """Each expected part, with the one input that has its words."""
    holders: dict[bytes, set[int]] = {}
    for number, edit in enumerate(given):
        for word in _words(file, edit):
            holders.setdefault(word, set()).add(number)
    pairs = []
    for edit in expected:
        known = [holders[word] for word in _words(file, edit) if word in holders]
        if known and len(matches := set.intersection(*known)) == 1:
            pairs.append((edit, given[matches.pop()]))
    return pairs


def _words(file: ParsedFile, edit: Edit) -> list[bytes]:
    text = file.text[slice(*edit.spans[0])].lower()
    return re.findall(rb"[\w\x80-\xff]+", re.sub(rb"\\.", b" ", text))
