"""Docstrings with examples, which are tests that share a file with their code."""

from tree_sitter import Node

from paredown.core.version import Patch
from paredown.languages.python import shapes
from paredown.syntax.parsed import ParsedFile, ancestors


def with_docstrings_of(tests: ParsedFile, code: ParsedFile) -> bytes:
    """`code`, in which each definition has the examples that it has in `tests`."""
    todays, patches = _first_statements(tests), []
    for name, first in _first_statements(code).items():
        today = todays.get(name)
        if today and shapes.is_docstring(today) and b">>>" in (text := tests.text_of(today)):
            if shapes.is_docstring(first):
                patches.append(Patch(*first.byte_range, (text,)))
            elif (indent := code.indent(first.start_byte)) is not None:
                at = first.start_byte
                patches.append(Patch(at, at, (text, code.newline + indent)))
    return code.source.patched(patches).text


def _first_statements(file: ParsedFile) -> dict[tuple[bytes, ...], Node]:
    """Of the module and of each definition, by the names that lead to it."""
    found = {}
    for owner in (file.root, *file.nodes([shapes.CLASS, shapes.FUNCTION])):
        lineage = (
            n for n in (owner, *ancestors(owner)) if n.type in (shapes.CLASS, shapes.FUNCTION)
        )
        names = tuple(shapes.name_of(file, node) for node in lineage)
        for first in file.items(shapes.field(owner, "body"))[:1]:
            if names not in found or shapes.is_docstring(first):  # a setter has its getter's name
                found[names] = first
    return found
