"""The rules for support files: what stays of one still cleans up after itself."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from paredown.analysis.safeguards import FOR_GOOD
from paredown.analysis.semantics import has_scopes, semantics_of
from paredown.analysis.subject import Subject
from paredown.core.version import Span, Version
from paredown.passes.rules import FileMoves, FileRules
from paredown.syntax.edit import Batch, Edit
from paredown.syntax.parsed import ParsedFile, ancestors, enclosing, overlap, undecorated, within

_WORD = re.compile(rb"\w+")
_Part = tuple[Span, Span]
"""Text that no edit may touch, and the definition that it may leave with."""


class SupportRules(FileRules):
    def __call__(self, version: Version) -> FileMoves:
        return _SupportMoves(self, version)


class _SupportMoves(FileMoves):
    """No run shows that a clean-up is missing: it is the user's next test that would."""

    def __init__(self, rules: FileRules, version: Version) -> None:
        super().__init__(rules, version)
        self._clean_ups = _protected([s for s in self._subjects.values() if has_scopes(s.file)])

    def batches(self) -> Iterator[Batch]:
        for batch in super().batches():
            if allowed := [edit for edit in batch.edits if not self._spoils(edit)]:
                yield replace(batch, edits=allowed)

    def objection(self, edit: Edit) -> str | None:
        return "it cleans up" if self._spoils(edit) else super().objection(edit)

    def _spoils(self, edit: Edit) -> bool:
        return any(
            overlap(span, part) and not any(within(owner, gone) for gone, _ in edit.removed)
            for span in edit.spans
            for part, owner in self._clean_ups.get(edit.path, ())
        )


def _protected(subjects: Sequence[Subject]) -> dict[str, list[_Part]]:
    """Each clean-up, what it calls and what asks for it. Functions go by name, in any file."""
    files = [subject.file for subject in subjects]
    found: dict[str, list[_Part]] = {file.path: [] for file in files}
    pending, asked_for = list[tuple[ParsedFile, Span]](), set[bytes]()
    for subject in subjects:
        for span, node in (file := subject.file).fact(_clean_ups):
            pending.append((file, span))
            if not _is_in_use(subject, node):
                found[file.path].append((span, _outermost(node).byte_range))
                continue
            definition = undecorated(top := _outermost(node))
            marks = (top.start_byte, definition.start_byte)
            found[file.path] += [(span, FOR_GOOD), (marks, FOR_GOOD)]
            asked_for.add(_name(file, definition))
    for file in files:
        spans = (word.span() for word in _WORD.finditer(file.text) if word[0] in asked_for)
        found[file.path] += ((s, _outermost(file.statement_at(s)).byte_range) for s in spans)
    functions = [
        (file, node) for file in files for node in file.nodes(semantics_of(file).functions)
    ]
    for file, span in pending:  # it grows
        words = set(_WORD.findall(file.text, *span))
        for home, node in [(f, n) for f, n in functions if _name(f, n) in words]:
            functions.remove((home, node))
            found[home.path].append((node.byte_range, _outermost(node).byte_range))
            pending.append((home, node.byte_range))
    return {
        path: [part for part in parts if part[0][0] < part[0][1]] for path, parts in found.items()
    }


def _is_in_use(subject: Subject, node: Node) -> bool:
    semantics, own = semantics_of(subject.file), undecorated(node)
    function = own if own.type in semantics.functions else enclosing(node, *semantics.functions)
    body = function.child_by_field_name("body") if function else None
    has_run = body is None or not subject.never_ran(body)
    return has_run or semantics.is_used_implicitly(subject, _outermost(node))


def _clean_ups(file: ParsedFile) -> list[tuple[Span, Node]]:
    semantics = semantics_of(file)
    nodes = file.nodes(["finally_clause"])
    for node in file.statements:
        start, end = undecorated(node).byte_range
        if any(p.match(file.text, start, end) for p in (semantics.tear_down, semantics.cleans_up)):
            nodes.append(node)
    found = [(node.byte_range, node) for node in nodes]
    for node in file.nodes(semantics.hands_over):
        if node.is_named and (function := enclosing(node, *semantics.functions)):
            around = (outer for outer in ancestors(node) if outer.type in semantics.always_runs)
            closing, rest = list(map(file.header, around)), (node.end_byte, function.end_byte)
            if closing or file.text[slice(*rest)].strip():
                found += ((span, node) for span in (node.children[0].byte_range, rest, *closing))
    return found


def _outermost(node: Node) -> Node:
    """The statement of the file's top level."""
    return [node, *ancestors(node)][-2:][0]


def _name(file: ParsedFile, function: Node) -> bytes:
    return file.text_of(function.child_by_field_name("name"))
