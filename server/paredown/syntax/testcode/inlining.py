"""Rewrites that say the same in fewer words, and so are allowed without a baseline too."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from paredown.core.version import Patch
from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.focus import Subject
from paredown.syntax.parsed import ParsedFile, ancestors, descendants
from paredown.syntax.passes import hoisted
from paredown.syntax.repair import whole_lines
from paredown.syntax.testcode.bindings import Binding
from paredown.syntax.testcode.cases import Table, is_loop
from paredown.syntax.testcode.deeds import value_of
from paredown.syntax.testcode.dialect import Role
from paredown.syntax.testcode.dialects import dialect_of
from paredown.syntax.testcode.expectation import NAMED_AS_EXPECTED
from paredown.syntax.testcode.layout import Stage, holds, layout_of
from paredown.syntax.testcode.names import Use, names_of
from paredown.syntax.testcode.protection import tables
from paredown.syntax.testcode.tokens import tokens_of

_WIDEST = 100
_UNTYPED = re.compile(rb"(?:(?:const|let|var|val|auto) )?(?:mut )?[\w$.]+ *(?::?=|<-) *")
_PRIMARY = re.compile(
    r"\w*string\w*|array|object|\w*call\w*|method_invocation|new_expression|composite_literal"
    r"|object_creation_expression|macro_invocation|number|float|\w*int\w*_literal"
)
_COMPARING = re.compile(rb"expect_(?:equal|identical|true|false|match|length|null|named|s3_class)")
_OVER_VALUES = re.compile(rb"\s*(?P<variable>[^;]+?)\s+(?:of|in|:)\s")
_LEAVES = re.compile(rb"\b(?:break|continue|next)\b")


def only_round(subject: Subject) -> Iterator[Batch]:
    """A loop over one row becomes a declaration and its body."""
    for table in tables(subject):
        if len(table.items) == 1 and (edit := _unrolled(subject.file, table)):
            yield Batch("loops", [edit], Odds.ALONE)


def _unrolled(file: ParsedFile, table: Table) -> Edit | None:
    loop, row, template = table.generator, table.items[0], dialect_of(file).declaration
    opener = loop.children[1] if loop.children[1].type == "(" else loop.children[0]
    header = _OVER_VALUES.match(file.text, opener.end_byte) if opener.type in ("for", "(") else None
    blocks, indent = file.blocks_of(loop), file.indent(loop.start_byte)
    if not (header and template and blocks and file.items(blocks[0])) or indent is None:
        return None
    source = file.text[header.end() : blocks[0].start_byte]
    is_plain = re.fullmatch(rb"[\w$]+\s*\)?\s*", source) or holds(loop, row)
    keys_or_pairs = re.search(rb"Object\.|\.(?:entries|enumerate|iter)\(", source)
    over_keys = dialect_of(file).hoists and not header[0].rstrip().endswith(b"of")
    if not is_plain or keys_or_pairs or over_keys or _LEAVES.search(file.text_of(loop)):
        return None
    before, between, after = template.split(b"%b")
    pieces = (
        before,
        header.span("variable"),
        between,
        row.byte_range,
        after + file.newline + indent,
    )
    first, *rest = hoisted(file, loop, blocks[0])
    patches = [Patch(first.start, first.end, pieces), *rest]
    home, names = file.statement_of(row), names_of(file)
    if holds(loop, row):
        return file.rewrite("only round", patches, nature=Nature.SAME)
    is_only_for_the_loop = [
        len(names.uses.get(b, ())) for b in names.bound_in(home.byte_range)
    ] == [1]
    if (
        is_only_for_the_loop
        and not tokens_of(file).calls(row.byte_range)
        and not names.used_in(row.byte_range)
    ):
        return file.rewrite("only round", patches, [home], Nature.SAME)
    return None


def used_once(subject: Subject) -> Iterator[Batch]:
    """A variable of the test gives way to its value, if the line stays short."""
    file, names, edits = subject.file, names_of(subject.file), []
    for step in (s for s in layout_of(subject).steps if s.stage is Stage.TEST and not s.is_open):
        bound = [b for b in names.bound_in(step.node.byte_range) if not holds(step.node, b.scope)]
        if len(bound) != 1 or bound[0].role is not Role.VALUE:
            continue
        uses, value = names.uses.get(bound[0], []), value_of(bound[0])
        if len(uses) == 1 and value and _can_stand_in(file, bound[0], value, uses[0]):
            patch = Patch(*uses[0].node.byte_range, (value.byte_range,))
            edits.append(file.rewrite("inline", [patch], [step.node], Nature.SAME))
    yield Batch("variables used once", edits, Odds.ALONE)


def _can_stand_in(file: ParsedFile, binding: Binding, value: Node, use: Use) -> bool:
    statement, user = file.statement_of(binding.node), file.statement_of(use.node)
    head = file.text[statement.start_byte : value.start_byte]
    line = file.text[slice(*file.line_span(file.line_of(use.start)))].rstrip()
    lines = whole_lines(file, statement, statement)
    is_typed = not _UNTYPED.fullmatch(head)
    return (
        bool(_PRIMARY.fullmatch(value.type))
        and use.node.type in ("identifier", "simple_identifier")
        and len(use.bindings) == 1
        and statement.parent == user.parent
        and not (is_typed and not _has_its_type(file, head, value))
        and not NAMED_AS_EXPECTED.fullmatch(binding.text)
        and b"\n" not in file.text_of(value)
        and len(line) + len(file.text_of(value)) - len(binding.text) <= _WIDEST
        and lines is not None
        and not any(
            file.line_of(lines[0]) <= n <= file.line_of(lines[1] - 1) for n in file.comments
        )
        and _is_evaluated_alike(file, statement, value, use)
    )


def _has_its_type(file: ParsedFile, head: bytes, value: Node) -> bool:
    """In Java, a number may be widened as it is assigned, and `<>` is inferred."""
    exact = value.type in ("string_literal", "method_invocation", "object_creation_expression")
    converts = re.search(rb"\b(?:long|double|float|Object)\b", head) or b"<>" in file.text_of(value)
    return dialect_of(file).methods_apart and exact and not converts


def _is_evaluated_alike(file: ParsedFile, statement: Node, value: Node, use: Use) -> bool:
    """Once, as a whole argument or receiver, and with nothing done in between."""
    tokens, dialect, user = tokens_of(file), dialect_of(file), file.statement_of(use.node)
    between = [node for node in (*ancestors(use.node),) if holds(user, node)]
    if any(
        n.type in dialect.functions or n.type.startswith("if_") or is_loop(file, n) for n in between
    ):
        return False
    at = tokens.index(use.start)
    is_argument = tokens.text(at - 1) in (b"(", b",") and tokens.text(at + 1) in (b")", b",")
    is_receiver = tokens.text(at + 1) == b"." and tokens.text(at - 1) in (b"(", b",", b"=", b":=")
    has_calls = bool(tokens.calls(value.byte_range))
    if not (is_argument or (is_receiver and has_calls)):
        return False
    if not has_calls and not any("identifier" in node.type for node in descendants(value)):
        return True
    if dialect.copies_arguments:  # R evaluates an argument inside the call, where errors are caught
        checks = (c for c in tokens.calls(user.byte_range) if dialect.checks.fullmatch(c.path))
        if not all(_COMPARING.fullmatch(check.name) for check in checks):
            return False
    items = file.items(statement.parent or statement)
    earlier = tokens.calls((user.start_byte, use.start))
    return items.index(user) == items.index(statement) + 1 and all(
        c.span[1] > use.start for c in earlier
    )
