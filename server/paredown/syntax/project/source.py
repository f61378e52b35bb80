"""Cuts the files that are left: first all the dead code at once, then piece by piece."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from tree_sitter import Node

from paredown.core.version import Patch, Version
from paredown.syntax import passes
from paredown.syntax.edit import Batch, Edit, Odds
from paredown.syntax.focus import Focus, Subject
from paredown.syntax.guards import kept_spans
from paredown.syntax.parsed import ParsedFile, ancestors, covered_by
from paredown.syntax.project.dialects import dialect_of
from paredown.syntax.project.holding import Caution, Hold, Holding
from paredown.syntax.project.marking import is_docstring
from paredown.syntax.project.outline import is_annotation, is_spare_clause
from paredown.syntax.project.parameters import unused_parameters
from paredown.syntax.project.tree import Tree

_PASSES = (
    passes.statements,
    passes.lines,
    passes.hoisting,
    passes.optional_parts,
    passes.elements,
    passes.listed,
    passes.operands,
    passes.unwrapping,
)
_ANNOTATIONS = ("annotation", "marker_annotation", "type_annotation", "type")


@dataclass(frozen=True, eq=False)
class SourceRules:
    tree: Tree
    paths: Sequence[str]
    holding: Holding

    def files(self, version: Version) -> list[ParsedFile]:
        """The largest first."""
        left = self.tree.paths(version, self.paths)
        return sorted((self.tree.file(version, path) for path in left), key=lambda f: -len(f.text))

    def firmest(self, file: ParsedFile, edit: Edit) -> int:
        """The firmest hold on any byte that it takes."""
        marks = file.fact(self._marks_now)
        return max(max(marks[start:end], default=Hold.DEAD) for start, end in edit.spans)

    def dead(self, file: ParsedFile) -> list[Node]:
        """In source order. One may hold others."""
        parts = [*_imported_names(file), *filter(is_annotation, file.nodes(["type"]))]
        parts += (
            *file.nodes(["pair"]),
            *filter(is_spare_clause, file.nodes(file.language.clauses)),
        )
        marks, filler = file.fact(self._marks_now), file.language.empty_block
        nodes = sorted([*file.statements, *parts], key=lambda node: node.start_byte)
        return [
            n for n in nodes if not any(marks[slice(*n.byte_range)]) and file.text_of(n) != filler
        ]

    def _marks_now(self, file: ParsedFile) -> bytearray:
        now = bytearray([Hold.OPEN]) * len(file.text)
        if original := self.holding.marks.get(file.path):
            for at, (start, end) in file.source.origins.inherited():
                now[at : at + end - start] = original[start:end]
        for start, end in kept_spans(file):
            now[start:end] = bytes([Hold.KEPT]) * (end - start)
        return now


@dataclass(frozen=True)
class DeadCode:
    rules: SourceRules
    version: Version

    def batches(self) -> Iterator[Batch]:
        code = [f for f in self.rules.files(self.version) if f.path in self.rules.holding.marks]

        def batch(label: str, odds: Odds, takes: Callable[[ParsedFile, Node], bool]) -> Batch:
            found = ((f, [n for n in f.fact(self.rules.dead) if takes(f, n)]) for f in code)
            return Batch(label, [_removal(f, n) for f, own in found for n in _outermost(own)], odds)

        yield batch("all the code that never ran", Odds.GUESS, lambda file, node: True)
        # Something is reached by a computed name. These two depend on no other cut.
        yield batch("statements that never ran", Odds.LIKELY, _is_in_a_scripts_function)
        yield batch("docstrings", Odds.LIKELY, lambda file, node: is_docstring(node))
        yield batch("unused definitions", Odds.LIKELY, lambda file, node: True)
        comments = [
            edit
            for file in code
            for edit in map(file.removal, _comments(file, self.rules.holding.is_crowded))
            if self.rules.firmest(file, edit) < Hold.KEPT
        ]
        yield Batch("comments", comments, Odds.LIKELY)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        return self.rules.tree.edited(self.version, edits)


@dataclass(frozen=True)
class SourceCuts:
    rules: SourceRules
    version: Version

    def batches(self) -> Iterator[Batch]:
        files = self.rules.files(self.version)
        tables = [(f, find) for f in files if f.language.is_rows for find in f.language.passes]
        others = [(f, find) for find in _PASSES for f in files if not f.language.is_rows]
        for file, find in tables + others:
            for batch in find(Subject(file, Focus())):
                yield replace(batch, edits=[e for e in batch.edits if self._allows(file, e)])

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        file = self.rules.tree.file(self.version, edits[0].path)
        gone = [span for edit in edits for span in edit.spans]
        if file.language.name == "python" and file.language.semantics.strands(file, gone):
            return None
        return self.rules.tree.edited(self.version, edits)

    def _allows(self, file: ParsedFile, edit: Edit) -> bool:
        is_loose = (
            edit.key.kind in _ANNOTATIONS and self.rules.holding.caution is not Caution.ASSERTION
        )
        return self.rules.firmest(file, edit) < (Hold.KEPT if is_loose else Hold.HELD)


class ParameterCuts:
    """Under an assertion a function that ran keeps them: to ignore one may be the bug."""

    def __init__(self, rules: SourceRules, version: Version) -> None:
        self._tree, self._version = rules.tree, version
        limit = Hold.HELD if rules.holding.caution is Caution.ASSERTION else Hold.KEPT
        files = {file.path: file for file in rules.files(version)}
        self._edits = {
            edits[0].key: edits
            for edits in unused_parameters(list(files.values()))
            if all(rules.firmest(files[edit.path], edit) < limit for edit in edits)
        }

    def batches(self) -> Iterator[Batch]:
        yield Batch("unused parameters", [edits[0] for edits in self._edits.values()], Odds.LIKELY)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        return self._tree.edited(self._version, (e for one in edits for e in self._edits[one.key]))


def _removal(file: ParsedFile, node: Node) -> Edit:
    """`a: int = 1` becomes `a=1`."""
    owner = node.parent
    if not (owner and owner.type == "typed_default_parameter"):
        return file.removal(node)
    name, value = owner.named_children[0], owner.named_children[-1]
    return file.rewrite(node.type, [Patch(name.end_byte, value.start_byte, (b"=",))])


def _outermost(nodes: Sequence[Node]) -> Iterator[Node]:
    done = 0
    for node in nodes:
        if node.start_byte >= done:
            done = node.end_byte
            yield node


def _is_in_a_scripts_function(file: ParsedFile, node: Node) -> bool:
    dialect = dialect_of(file)
    is_inside = dialect and any(outer.type in dialect.functions for outer in ancestors(node))
    return bool(is_inside and dialect and dialect.is_script) and not is_docstring(node)


def _imported_names(file: ParsedFile) -> list[Node]:
    dialect = dialect_of(file)
    lists = file.nodes(file.language.collections | file.language.lists.keys())
    names = dialect.names if dialect else frozenset()
    return [item for parent in lists for item in file.items(parent) if item.type in names]


def _comments(file: ParsedFile, is_crowded: bool) -> list[Node]:
    """Those beside code or in a function may be what explains the bug."""
    dialect = dialect_of(file)
    if is_crowded or not dialect:
        return list(file.comments.values())
    is_spared = covered_by(function.byte_range for function in file.nodes(dialect.functions))
    alone = (node for node in file.comments.values() if file.indent(node.start_byte) is not None)
    return [node for node in alone if not is_spared(node.start_byte)]
