"""Java."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from paredown.analysis.cases import lines_in, only, table_over
from paredown.analysis.model import Binding, CaseTable, Declaration, Reference, Role
from paredown.analysis.patterns import Pattern
from paredown.analysis.scopes import scopes_of
from paredown.analysis.semantics import binders, fields
from paredown.analysis.tokens import is_name
from paredown.languages.common import CODE, lists, quoted
from paredown.languages.jvm import ANNOTATED, TEST_ANNOTATION, Jvm
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile, descendants, enclosing, named_children

_TESTS = rf"""
(class_declaration name: (_) @name) @group
((method_declaration (modifiers) @modifiers name: (_) @name) @test
 (#match? @modifiers "{TEST_ANNOTATION}"))
((class_declaration superclass: (_) body: (class_body
  (method_declaration (modifiers "public") type: (void_type) name: (_) @name
    parameters: (_) @parameters) @test))
 (#match? @name "^test") (#eq? @parameters "()"))
"""


_CALLED = Pattern(rb"\s*\(")


class Java(Jvm):
    binders = binders(
        value="variable_declarator.name enhanced_for_statement.name resource.name"
        " catch_formal_parameter.name",
        parameter="formal_parameter.name lambda_expression.parameters",
        definition="method_declaration.name class_declaration.name interface_declaration.name"
        " enum_declaration.name record_declaration.name annotation_type_declaration.name",
    )
    scopes = kinds(
        "block class_body interface_body enum_body constructor_body method_declaration"
        " constructor_declaration record_declaration lambda_expression for_statement"
        " enhanced_for_statement catch_clause try_with_resources_statement"
    )
    functions = kinds("method_declaration constructor_declaration lambda_expression")
    assignments = fields("assignment_expression.left update_expression.")
    variable_declarations = kinds("variable_declarator")
    imports = kinds("import_declaration")
    packages = kinds("package_declaration")
    labels = fields("element_value_pair.key")
    overloads = True

    test_query = _TESTS
    test_suffixes = (".java",)
    loops = fields("enhanced_for_statement.value for_statement. while_statement. do_statement.")
    listing = Pattern(
        rb"(?:Stream|IntStream|List|Set)\.(?:<.*>)?of|(?:Arrays\.)?(?:<.*>)?(?:asList|stream)"
    )
    set_up = Pattern(ANNOTATED + rb"(?:@[\w.]*Before(?:Each|All|Class)?\b|void setUp\()")
    tear_down = Pattern(ANNOTATED + rb"(?:@[\w.]*After(?:Each|All|Class)?\b|void tearDown\()")
    tripwire = b"if (true) throw new Error();"
    declaration = b"%b = %b;"

    mark = "new java.io.File(PATH).mkdir();"
    marked_functions = kinds(
        "method_declaration constructor_declaration compact_constructor_declaration"
    )
    heading = Pattern(rb"package\s|(?:this|super)\s*\(")

    def narrowed(
        self, file: ParsedFile, node: Node, bindings: tuple[Binding, ...]
    ) -> tuple[Binding, ...]:
        """A method and a variable may have the same name."""
        if not is_name(node) or file.text.endswith((b".", b"::"), 0, node.start_byte):
            return bindings
        is_called = node.type != "type_identifier" and bool(_CALLED.match(file.text, node.end_byte))
        return tuple(
            binding
            for binding in bindings
            if binding.role is Role.IMPORT
            or (binding.binder.type == "method_declaration") == is_called
        )

    def member(self, file: ParsedFile, name: Node, found: Reference) -> Reference:
        """`this.x` is `x`, even where that is inherited."""
        return found

    def implied_references(self, file: ParsedFile) -> Iterator[Reference]:
        """The methods that annotations name. `@MethodSource` alone means the test's namesake."""
        scopes = scopes_of(file)
        for string in file.nodes(file.language.strings):
            if enclosing(string, "annotation"):
                name = file.text_of(string).strip(b'"').rpartition(b"#")[2].partition(b"(")[0]
                if (use := scopes.resolve(string, name)).bindings:
                    yield use
        for binding in scopes.bindings:
            head = file.text[binding.binder.start_byte : binding.start]
            if b"@MethodSource" in head and b"@MethodSource(" not in head:
                use = scopes.resolve(binding.node, binding.text)
                yield replace(use, bindings=tuple(b for b in use.bindings if b is not binding))

    def may_be_used_unnamed(
        self, file: ParsedFile, binding: Binding, uses: list[Reference]
    ) -> bool:
        return binding.text == b"*"

    def case_tables(self, file: ParsedFile, node: Node) -> Iterator[CaseTable]:
        if node.type == "method_declaration":
            sources = [
                a for a in _annotations(node) if _annotation_name(file, a).endswith(b"Source")
            ]
            if sources:
                yield _from_source(file, node, sources[0]) if len(sources) == 1 else CaseTable(node)
        elif node.type == "class_declaration":
            for member in named_children(node.child_by_field_name("body")):
                if any(_annotation_name(file, a) == b"Parameters" for a in _annotations(member)):
                    yield table_over(file, node, _returned(member))

    def keeps_its_type(self, file: ParsedFile, declaration: bytes, value: Node) -> bool:
        """A number may be widened as it is assigned, and `<>` is inferred."""
        exact = value.type in ("string_literal", "method_invocation", "object_creation_expression")
        converts = re.search(rb"\b(?:long|double|float|Object)\b", declaration)
        return exact and not converts and b"<>" not in file.text_of(value)

    def can_be_added_alone(self, declared: Declaration) -> bool:
        """An outermost class needs a file of its own."""
        return declared.parent is not None


def _from_source(file: ParsedFile, method: Node, source: Node) -> CaseTable:
    """The table of JUnit 5's `@ValueSource`, `@CsvSource` and `@MethodSource`."""
    kind = _annotation_name(file, source)
    given = {
        file.text_of(item.child_by_field_name("key")) or b"value": item.child_by_field_name("value")
        or item
        for item in named_children(source.child_by_field_name("arguments"))
    }
    if kind == b"MethodSource":
        name = file.text_of(given.get(b"value") or method.child_by_field_name("name")).strip(b'"')
        factories = [
            factory
            for factory in file.nodes(["method_declaration"])
            if factory != method and file.text_of(factory.child_by_field_name("name")) == name
        ]
        return table_over(file, method, _returned(only(factories)))
    if block := given.get(b"textBlock"):
        rows = lines_in(file, (block.start_byte + 3, block.end_byte - 3))
        rows = tuple(row for row in rows if not file.text.startswith(b"#", row[0]))
    elif kind in (b"ValueSource", b"CsvSource"):
        values = given.get(b"value") or next(iter(given.values()), None)
        if values and values.type not in file.language.collections:
            return CaseTable.of(method, [values])
        table = table_over(file, method, values)
        if b"useHeadersInDisplayName" not in given:
            return table
        rows = table.rows
    else:
        return CaseTable(method, ())
    headings = int(b"useHeadersInDisplayName" in given)
    return CaseTable(method, rows[headings:], heading=rows[:headings])


def _returned(method: Node | None) -> Node | None:
    inside = descendants(method) if method else ()
    return next((node for node in inside if node.type == "return_statement"), None)


def _annotations(member: Node) -> list[Node]:
    return [
        a
        for child in named_children(member)
        if child.type == "modifiers"
        for a in named_children(child)
    ]


def _annotation_name(file: ParsedFile, annotation: Node) -> bytes:
    return file.text_of(annotation.child_by_field_name("name")).rpartition(b".")[2]


JAVA = replace(
    CODE,
    grammar="java",
    suffixes=(".java",),
    blocks=kinds(
        "program block class_body interface_body constructor_body enum_body_declarations"
        " annotation_type_body module_body switch_block switch_block_statement_group"
    ),
    heads=kinds("switch_label"),
    shells=kinds("if_statement enum_body"),
    clauses=kinds("catch_clause finally_clause"),
    optional=kinds(
        "annotation marker_annotation superclass super_interfaces extends_interfaces throws"
        " type_parameters type_arguments if_statement.alternative variable_declarator.value"
    ),
    collections=kinds("array_initializer element_value_array_initializer"),
    sequences=kinds("array_initializer element_value_array_initializer"),
    lists=lists(
        "argument_list formal_parameters annotation_argument_list type_list throws catch_type"
        " resource_specification enum_body",
        field_declaration="declarator",
        local_variable_declaration="declarator",
    ),
    vanish_when_empty=kinds("throws field_declaration local_variable_declaration"),
    wrappers=kinds(
        "if_statement for_statement enhanced_for_statement while_statement do_statement"
        " try_statement try_with_resources_statement synchronized_statement"
    ),
    operations=kinds("binary_expression ternary_expression"),
    calls=kinds(
        "method_invocation object_creation_expression field_access array_access cast_expression"
        " unary_expression parenthesized_expression"
    ),
    terminator=b";",
    strings=kinds("string_literal"),
    string_parts=quoted,
    comments=kinds("line_comment block_comment"),
    semantics=Java(),
)
