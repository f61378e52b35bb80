"""The versions that are one small cut away from a failing one. One of them may pass."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from paredown.analysis.expectation import expectation, fails_outright, if_around
from paredown.analysis.observations import Observations
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.core.encoding import narrow
from paredown.core.version import INSERTED, Patch, Source, Version
from paredown.diff.hunks import TOKENS
from paredown.passes import structure
from paredown.passes.inputs import input_rules
from paredown.passes.order import passes_for
from paredown.passes.rules import FileRules, subject_of
from paredown.syntax.edit import Batch, Edit, Key, Odds
from paredown.syntax.parsed import ParsedFile, overlap
from paredown.syntax.rewriting import cut

_MOST_TOKENS, _MOST_LETTERS = 300, 60
"""A longer text is not tried without each of them."""
_IN_A_STRING = re.compile(rb"\\.|(?:\w|[^\x00-\x7f])+|.", re.DOTALL)
_SIGN = re.compile(rb"-(?=[\d.])")


@dataclass(frozen=True)
class Neighbours:
    """As moves: each of `versions` is tried from `start`, the least changed first."""

    start: Version
    versions: Sequence[Version]

    def __call__(self, version: Version) -> "Neighbours":
        return self if version is self.start else Neighbours(version, ())

    def batches(self) -> Iterator[Batch]:
        order = sorted(range(len(self.versions)), key=lambda n: self._cost(self.versions[n]))
        edits = [Edit(Key("", INSERTED, str(number))) for number in reversed(order)]
        yield Batch("for a version that passes", edits, Odds.ALONE)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version:
        return self.versions[int(edits[0].key.kind)]

    def _cost(self, version: Version) -> float:
        """The bytes lost, and a half more if only space is: that tells less than a lost sign."""
        before, after = (
            b"".join(s.text for s in v.sources.values()) for v in (self.start, version)
        )
        only_space = b"".join(before.split()) == b"".join(after.split())
        return len(before) - len(after) + only_space / 2


def input_neighbours(version: Version, paths: Sequence[str]) -> Iterator[Version]:
    """The versions that lack one token, letter or part of an input, or all of it."""
    for path in (path for path in paths if path in version.sources):
        source = version.sources[path]
        text, start, width = narrow(source.text)
        tokens = [match.span() for match in re.compile(TOKENS.encode()).finditer(text, start)]
        spans = tokens if len(tokens) <= _MOST_TOKENS else []
        if len(text) <= _MOST_LETTERS:
            spans += (letter.span() for letter in re.finditer(rb"\w", text))
        for first, last in [*spans, (start, len(text))]:
            yield version.with_files({path: source.patched([Patch(first * width, last * width)])})
    moves = input_rules(version, paths)(version)
    edits = (edit for batch in moves.batches() for edit in batch.edits)
    found = (moves.after([edit], sweep=False) for edit in edits)
    yield from filter(None, (near for near, _ in zip(found, range(_MOST_TOKENS), strict=False)))


@dataclass(frozen=True)
class FailingCheck:
    """The statement at which a test fails. It must stay, and run, in a version that passes."""

    failing: Version
    path: str
    seen: Observations

    def neighbours(self, paths: Sequence[str]) -> Iterator[Version]:
        """The versions that lack one statement or piece of data, but nothing that was expected."""
        version = self.failing
        whole = {
            path: Source.original(source.unreduced) for path, source in version.sources.items()
        }
        moves = FileRules(version.with_files(whole), paths, self.seen)(version)
        for path in paths:
            for edit in _small_cuts(subject_of(version, path, self.seen)):
                if not moves.objection(edit) and (near := moves.after([edit], sweep=False)):
                    yield near

    def is_intact(self, version: Version) -> bool:
        subject = subject_of(version, self.path, self.seen)
        surviving = subject.file.source.surviving
        same_statements = len(subject.failing) == len(self._subject.failing)
        return same_statements and all(origin in surviving for origin in self._expected)

    def tripped(self, version: Version) -> Version | None:
        """The version with an error raised where the check is made. None if there is no way."""
        subject = subject_of(version, self.path, self.seen)
        file, wire = subject.file, semantics_of(subject.file).tripwire
        if not wire or not subject.failing:
            return None
        at = _deciding(file, subject.failing[-1]).start_byte
        indent = file.indent(at)
        gap = file.newline + indent if indent is not None else b" " if b";" in wire else b"; "
        return version.with_files({self.path: file.source.patched([Patch(at, at, (wire, gap))])})

    @cached_property
    def _subject(self) -> Subject:
        return subject_of(self.failing, self.path, self.seen)

    @cached_property
    def _expected(self) -> list[int]:
        """The origins of what was expected, and of the start of each failing statement."""
        file = self._subject.file
        spans = list(expectation(self._subject))
        spans += [(node.start_byte, node.start_byte + 1) for node in self._subject.failing]
        visible = (at for span in spans for at in range(*span) if file.text[at : at + 1].strip())
        return [origin for at in visible if (origin := file.source.origins[at]) != INSERTED]


def _deciding(file: ParsedFile, statement: Node) -> Node:
    """The statement that makes a check: for `t.Errorf(...)`, the `if` around it."""
    branch = if_around(statement) if fails_outright(file, statement) else None
    return file.statement_of(branch) if branch else statement


def _small_cuts(subject: Subject) -> Iterator[Edit]:
    file, language = subject.file, subject.file.language

    def edits(batches: Iterable[Batch]) -> Iterator[Edit]:
        return (edit for batch in batches for edit in batch.edits)

    if not language.grammar:
        yield from edits(batch for find in passes_for(subject) for batch in find(subject))
        return
    checks = [file.header(_deciding(file, statement)) for statement in subject.failing]
    for edit in edits((*structure.statements(subject), *structure.operands(subject))):
        if not any(overlap(span, check) for span in edit.spans for check in checks):
            yield edit
    yield from edits((*structure.elements(subject), *structure.listed(subject)))
    for string in file.nodes(language.strings):
        inside, fields = language.string_parts(string)
        for token in list(_IN_A_STRING.finditer(file.text, *inside))[:_MOST_TOKENS]:
            if not any(overlap(token.span(), field) for field in fields):
                yield cut(file, token.span(), "token")
    yield from (cut(file, sign.span(), "sign") for sign in _SIGN.finditer(file.text))
