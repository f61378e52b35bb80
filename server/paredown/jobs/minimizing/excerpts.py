"""What a test uses of a support file: the definitions that it names, and those that they name."""

import re
from collections.abc import Collection

from tree_sitter import Node

from paredown.analysis.model import Role
from paredown.analysis.names import names_of
from paredown.analysis.semantics import has_scopes, semantics_of
from paredown.analysis.subject import Subject
from paredown.syntax.parsed import ParsedFile, holds
from paredown.syntax.repair import apply_edits

_RENAMED = re.compile(rb"""\bname\s*=\s*["'](\w+)""")


def words_in(text: bytes) -> set[bytes]:
    return set(re.findall(rb"[\w\x80-\xff]+", text))


def offered_by(file: ParsedFile) -> set[bytes]:
    """The names that it defines itself."""
    statements = file.items(file.root) if has_scopes(file) else []
    return {name for node in statements for name in _declared(file, node, imports=False)}


def excerpt(file: ParsedFile, wanted: Collection[bytes]) -> bytes:
    """Without the declarations that nothing leads to, from `wanted` or from the file's effects."""
    if not (has_scopes(file) and file.parses):
        return file.text
    subject, semantics, words = Subject(file), semantics_of(file), {*wanted}
    idle = {node: _declared(file, node, imports=True) for node in file.items(file.root)}

    def is_used(node: Node) -> bool:
        names = idle[node]
        return not names or bool(names & words) or semantics.is_used_implicitly(subject, node)

    while used := list(filter(is_used, idle)):
        for node in used:
            words |= words_in(file.text_of(node))
            del idle[node]
    return apply_edits(file, list(map(file.removal, idle))).text if idle else file.text


def _declared(file: ParsedFile, statement: Node, imports: bool) -> set[bytes]:
    """A decorator may give a definition another name."""
    bound = names_of(file).bound_in(statement.byte_range)
    outer = [b for b in bound if not holds(statement, b.scope) or not b.scope.parent]
    names = {b.text for b in outer if imports or b.role is not Role.IMPORT}
    defined = next((b.start for b in outer if b.role is Role.DEFINITION), 0)
    return names.union(_RENAMED.findall(file.text, statement.start_byte, defined))
