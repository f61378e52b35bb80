"""Cuts the files that are left: first all the dead code at once, then piece by piece."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tree_sitter import Node

from paredown.analysis.keep import Keep, KeepSet
from paredown.analysis.names import left_undefined
from paredown.analysis.observations import Strictness
from paredown.analysis.project.outline import is_spare_clause, link_items
from paredown.analysis.project.protection import ProjectKeepSet
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Pass, Subject
from paredown.core.version import Span, Version
from paredown.passes import rows, structure
from paredown.passes.parameters import parameter_removals
from paredown.passes.project.tree import FileTree
from paredown.syntax.edit import Batch, Edit, Odds
from paredown.syntax.parsed import ParsedFile, covered_by, enclosing
from paredown.syntax.rewriting import outermost

_PASSES = (
    structure.statements,
    structure.lines,
    structure.hoisting,
    structure.optional_parts,
    structure.elements,
    structure.listed,
    structure.operands,
    structure.unwrapping,
)
_ANNOTATIONS = ("annotation", "marker_annotation", "type_annotation", "type")


@dataclass(frozen=True, eq=False)
class SourceRules:
    tree: FileTree
    paths: Sequence[str]
    kept: ProjectKeepSet

    def files(self, version: Version) -> list[ParsedFile]:
        """The files that are left, the largest first."""
        left = self.tree.paths(version, self.paths)
        return sorted((self.tree.file(version, path) for path in left), key=lambda f: -len(f.text))

    def firmest(self, file: ParsedFile, spans: Iterable[Span]) -> Keep:
        """The firmest level of any byte in these spans."""
        keep_set = self.kept.files.get(file.path) or file.fact(KeepSet)
        return keep_set.firmest(file, spans)

    def dead(self, file: ParsedFile) -> list[Node]:
        """The statements and parts that are all dead. One may hold others."""
        parts = [
            *link_items(file, file.root),
            *filter(semantics_of(file).is_annotation, file.nodes(["type"])),
            *file.nodes(["pair"]),
            *filter(is_spare_clause, file.nodes(file.language.clauses)),
        ]
        nodes = (
            n for n in (*file.statements, *parts) if file.text_of(n) != file.language.empty_block
        )
        return [node for node in nodes if self.firmest(file, [node.byte_range]) is Keep.DEAD]


@dataclass(frozen=True)
class DeadCode:
    rules: SourceRules
    version: Version

    def batches(self) -> Iterator[Batch]:
        code = [f for f in self.rules.files(self.version) if f.path in self.rules.kept.files]

        def batch(label: str, odds: Odds, takes: Callable[[ParsedFile, Node], bool]) -> Batch:
            edits = list[Edit]()
            for file in code:
                nodes = (node for node in file.fact(self.rules.dead) if takes(file, node))
                edits += outermost(semantics_of(file).removal(file, node) for node in nodes)
            return Batch(label, edits, odds)

        yield batch("all the code that never ran", Odds.GUESS, lambda file, node: True)
        # Something is reached by a computed name. These two depend on no other cut.
        yield batch("statements that never ran", Odds.LIKELY, _is_in_a_scripts_function)
        yield batch(
            "docstrings", Odds.LIKELY, lambda file, node: semantics_of(file).is_docstring(node)
        )
        yield batch("unused definitions", Odds.LIKELY, lambda file, node: True)
        comments = [
            edit
            for file in code
            for edit in map(file.removal, _comments(file, self.rules.kept.is_crowded))
            if self.rules.firmest(file, edit.spans) < Keep.PINNED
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
        tables: list[tuple[ParsedFile, Pass]] = [
            (f, rows.batches) for f in files if f.language.is_rows
        ]
        others = [(f, find) for find in _PASSES for f in files if not f.language.is_rows]
        for file, find in tables + others:
            for batch in find(Subject(file)):
                yield replace(batch, edits=[e for e in batch.edits if self._allows(file, e)])

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        file = self.rules.tree.file(self.version, edits[0].path)
        gone = [span for edit in edits for span in edit.spans]
        if left_undefined(file, gone):
            return None
        return self.rules.tree.edited(self.version, edits)

    def _allows(self, file: ParsedFile, edit: Edit) -> bool:
        is_loose = (
            edit.key.kind in _ANNOTATIONS and self.rules.kept.strictness is not Strictness.FULL
        )
        return self.rules.firmest(file, edit.spans) < (Keep.PINNED if is_loose else Keep.SLICE)


class ParameterCuts:
    """Drops unused parameters. Under an assertion, what ran keeps them: one may be the bug."""

    def __init__(self, rules: SourceRules, version: Version) -> None:
        self._tree, self._version = rules.tree, version
        limit = Keep.SLICE if rules.kept.strictness is Strictness.FULL else Keep.PINNED
        files = {file.path: file for file in rules.files(version)}
        self._edits = {
            edits[0].key: edits
            for function in parameter_removals(list(files.values()))
            for edits in function
            if all(rules.firmest(files[edit.path], edit.spans) < limit for edit in edits)
        }

    def batches(self) -> Iterator[Batch]:
        yield Batch("unused parameters", [edits[0] for edits in self._edits.values()], Odds.LIKELY)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        return self._tree.edited(self._version, (e for one in edits for e in self._edits[one.key]))


def _is_in_a_scripts_function(file: ParsedFile, node: Node) -> bool:
    semantics = semantics_of(file)
    is_inside = enclosing(node, *semantics.marked_functions) is not None
    return is_inside and not semantics.compiled and not semantics.is_docstring(node)


def _comments(file: ParsedFile, is_crowded: bool) -> list[Node]:
    """Those that can go. One beside code or in a function may be what explains the bug."""
    if is_crowded:
        return list(file.comments.values())
    functions = file.nodes(semantics_of(file).marked_functions)
    is_spared = covered_by(function.byte_range for function in functions)
    alone = (node for node in file.comments.values() if file.indent(node.start_byte) is not None)
    return [node for node in alone if not is_spared(node.start_byte)]
