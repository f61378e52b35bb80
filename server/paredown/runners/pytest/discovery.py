"""Where the tests of a file are. The parse tree only proposes: pytest's collection decides."""

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node, Parser, Tree
from tree_sitter_language_pack import get_language

_CONDITIONAL = {"if_statement", "elif_clause", "else_clause", "try_statement", "block"}


@dataclass(frozen=True)
class FoundTest:
    name: str
    """Without file or case: `TestCart::test_total`."""
    start: int
    """Byte offset of its first decorator, or of `def`."""
    end: int
    name_start: int
    name_end: int

    @property
    def named_as_test(self) -> bool:
        return self.name.rpartition("::")[2].startswith("test")


def find_functions(source: bytes) -> list[FoundTest]:
    """Every function and method that some configuration of pytest could collect."""
    return functions_in(Parser(get_language("python")).parse(source))


def functions_in(tree: Tree) -> list[FoundTest]:
    return list(_functions_in(tree.root_node, ""))


def _functions_in(block: Node, prefix: str) -> Iterator[FoundTest]:
    for statement in block.named_children:
        definition = statement.child_by_field_name("definition") or statement
        name = definition.child_by_field_name("name")
        body = definition.child_by_field_name("body")
        if statement.type in _CONDITIONAL:
            yield from _functions_in(statement, prefix)
        elif name and name.text and body:
            full = prefix + name.text.decode(errors="replace")
            if definition.type == "class_definition":
                yield from _functions_in(body, f"{full}::")
            elif not _is_fixture(statement):
                yield FoundTest(full, *statement.byte_range, *name.byte_range)


def _is_fixture(statement: Node) -> bool:
    decorators = (child.text or b"" for child in statement.children if child.type == "decorator")
    return any(text.partition(b"(")[0].strip().endswith(b"fixture") for text in decorators)
