"""Docstrings, and comments that belong to no statement."""

from tree_sitter import Node

from paredown.syntax.parsed import ParsedFile
from paredown.syntax.testcode.notes import loose_comments


def notes(file: ParsedFile) -> list[Node]:
    docstrings = [s for s in file.statements if s.type == "string" and s.named_child_count <= 3]
    return sorted(docstrings + loose_comments(file), key=lambda node: node.start_byte)
