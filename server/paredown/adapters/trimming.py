"""Cuts the tests that do not run, for old code on which they would not compile or import."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate

from tree_sitter import Node

from paredown.analysis.guard import EditGuard
from paredown.analysis.layout import Phase, layout_of
from paredown.analysis.model import Role
from paredown.analysis.names import names_of
from paredown.analysis.observations import Observations
from paredown.analysis.orphans import Definition, orphans
from paredown.analysis.semantics import has_scopes, semantics_of
from paredown.analysis.slice import Extent, unneeded
from paredown.analysis.subject import Subject
from paredown.core.version import INSERTED, Patch, Source, Span, Version
from paredown.languages.registry import parse
from paredown.passes.guessing import other_tests
from paredown.passes.rules import FileRules, wanted_by_neighbours
from paredown.syntax.edit import Edit
from paredown.syntax.parsed import covered_by
from paredown.syntax.rewriting import outermost


def idle_parts(subject: Subject) -> list[Edit]:
    """The other tests, and what only they use."""
    file, layout = subject.file, layout_of(subject)
    if not (layout.is_known and has_scopes(file)):
        return other_tests(subject) if layout.is_known else []
    nodes = unneeded(subject, Extent.WHOLE_TEST)
    nodes += _named_only_by(subject, [node.byte_range for node in nodes])
    is_ours = covered_by(layout.territory)
    edits = [file.removal(node) for node in nodes if is_ours(node.start_byte)]
    return outermost(edits + other_tests(subject))


def trimmed(
    version: Version,
    paths: Sequence[str],
    files: Collection[str],
    read: Callable[[str], bytes],
    idle: Callable[[Subject], list[Edit]] = idle_parts,
) -> Version:
    """Each line that stays keeps its number, so a failure has the same place in both versions.

    `files` and `read` give the project.
    """
    for path in paths:
        if path in version.files and path not in version.sources:
            continue
        own = version.sources.get(path) or Source.original(read(path))
        whole = version.with_files({path: (source := Source.original(own.text))})
        seen = Observations(wanted={path: wanted_by_neighbours(parse(path, source), files, read)})
        if cut := _without(FileRules(whole, [path], seen), path, idle):
            pieces = tuple(_with_its_lines(cut.sources[path]).pieces())
            version = version.with_files({path: own.patched([Patch(0, len(own.text), pieces)])})
    return version


def _without(rules: FileRules, path: str, idle: Callable[[Subject], list[Edit]]) -> Version | None:
    """All at once; or, if what must stay names some of it, each part that can go alone."""
    subject, moves = rules.subject(rules.original, path), rules(rules.original)
    guard = EditGuard(subject, rules.keep_sets[path])
    edits = [edit for edit in idle(subject) if not guard.objection(edit)]
    if edits and guard.undefined_name(edits):
        edits = [edit for edit in edits if not moves.objection(edit)]
    return moves.after(edits, sweep=True) if edits else None


def _named_only_by(subject: Subject, gone: list[Span]) -> list[Node]:
    """Such as a table that is made as the file loads."""
    file, names, semantics = subject.file, names_of(subject.file), semantics_of(subject.file)
    steps = layout_of(subject).steps
    loading = {step.node for step in steps if step.phase is Phase.LOADING and not step.is_open}

    def mentions(span: Span) -> Iterator[tuple[int, Definition]]:
        for use, binding in ((u, b) for u in names.used_in(span) for b in u.bindings):
            node = file.statement_of(binding.node)
            if node in loading and binding.role is not Role.IMPORT:
                bound = [b for b in names.bound_in(node.byte_range) if b.scope == binding.scope]
                is_wanted = any(b.text in subject.wanted for b in bound)
                if not (is_wanted or semantics.is_used_implicitly(subject, node)):
                    uses = [each.start for b in bound for each in names.uses(b)]
                    yield use.start, Definition(node, uses)

    return orphans(gone, mentions)


def _with_its_lines(cut: Source) -> Source:
    """With empty lines in the place of those that have gone."""
    lines, padding = cut.text.split(b"\n"), []
    starts = accumulate((len(line) + 1 for line in lines), initial=0)
    counted = behind = 0
    for at, line, before in zip(starts, lines, [b"", *lines], strict=False):
        word = re.search(rb"\S", line)
        origin = cut.origins[at + word.start()] if word else INSERTED
        if origin >= counted and not before.rstrip().endswith(b"\\"):
            behind += cut.unreduced.count(b"\n", counted, origin)
            padding.append(Patch(at, at, (b"\n" * behind,)))
            counted, behind = origin, min(behind, 0)
        behind -= 1
    return cut.patched(padding)
