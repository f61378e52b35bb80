"""Docstrings, and comments that belong to no statement. Other comments go with their statement."""

from tree_sitter import Node

from paredown.syntax.parsed import ParsedFile, covered_by
from paredown.syntax.repair import whole_lines


def notes(file: ParsedFile) -> list[Node]:
    docstrings = [
        statement
        for statement in file.statements
        if statement.type == "string" and statement.named_child_count <= 3
    ]
    owners = [
        *file.statements,
        *file.nodes(file.language.clauses | {"decorator"}),
        *(item for node in file.nodes(file.language.collections) for item in file.items(node)),
    ]
    attached = covered_by(
        (lines[0], owner.start_byte)
        for owner in owners
        if file.line_of(owner.start_byte) - 1 in file.comments
        and (lines := whole_lines(file, owner, owner))
    )
    loose = [
        comment
        for comment in file.comments.values()
        if file.indent(comment.start_byte) is not None and not attached(comment.start_byte)
    ]
    return sorted(docstrings + loose, key=lambda node: node.start_byte)
