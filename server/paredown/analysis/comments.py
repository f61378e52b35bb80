"""Comments that belong to no statement. Other comments go with their statement."""

from tree_sitter import Node

from paredown.analysis.semantics import semantics_of
from paredown.syntax.parsed import ParsedFile, covered_by, outermost_first
from paredown.syntax.repair import whole_lines


def loose_comments(file: ParsedFile) -> list[Node]:
    owners = [
        *file.statements,
        *file.nodes(file.language.clauses | {"decorator"}),
        *(item for node in file.nodes(file.language.collections) for item in file.items(node)),
    ]
    attached = covered_by(
        (lines[0], owner.start_byte)
        for owner in owners
        if file.language.prefixes or file.line_of(owner.start_byte) - 1 in file.comments
        if (lines := whole_lines(file, owner, owner))
    )
    return [
        comment
        for comment in file.comments.values()
        if file.indent(comment.start_byte) is not None and not attached(comment.start_byte)
    ]


def notes(file: ParsedFile) -> list[Node]:
    """Those comments, and docstrings."""
    return file.fact(_notes)


def _notes(file: ParsedFile) -> list[Node]:
    docstrings = filter(semantics_of(file).is_docstring, file.statements)
    return sorted([*docstrings, *loose_comments(file)], key=outermost_first)
