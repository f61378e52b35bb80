"""C++, with GoogleTest and Catch2."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from paredown.analysis.cases import table_over
from paredown.analysis.model import CaseTable
from paredown.analysis.patterns import Pattern, methods
from paredown.analysis.semantics import binders, fields
from paredown.languages.c import C, CSemantics
from paredown.languages.common import BAZEL_FILES, lists
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile, named_children

_TESTS = r"""
((function_definition declarator: (function_declarator declarator: (_) @macro
  parameters: (parameter_list . (parameter_declaration) @owner (parameter_declaration) @name)))
 @test
 (#match? @macro "^(TYPED_)?TEST(_[FP])?$"))
((function_definition declarator: (function_declarator declarator: (_) @macro
  parameters: (parameter_list (parameter_declaration) @title))) @test
 (#match? @macro "TEST_CASE|SCENARIO") (#match? @title "^_+$"))
"""
_WITH_VALUES = re.compile(rb"TEST_P\s*\(\s*(\w+)")
_INSTANTIATES = re.compile(rb"INSTANTIATE_TEST_(?:SUITE|CASE)_P\b")
_STRING = rb'"(?:[^"\\\n]|\\.)*"'
_HEAD = re.compile(
    rb"\b(?:CATCH_)?(?:(\w*TEST_CASE\w*|SCENARIO\w*)"
    rb"|(?:DYNAMIC_)?SECTION|(?:AND_)?(?:GIVEN|WHEN|THEN))"
    rb'\s*(\((?:%b|[^"(){};]|\([^"(){};]*\))*\))(?=\s*(?://.*\n\s*)*\{)' % _STRING
)


def _with_plain_heads(text: bytes) -> bytes:
    """Catch2's test becomes a function whose strings are parameters, and its section an `if`."""

    def plain(head: re.Match[bytes]) -> bytes:
        name = head[0][: -len(head[2])]
        arguments = re.sub(_STRING, lambda string: b"_" * len(string[0]), head[2])
        if head[1] or arguments == head[2]:
            return name + arguments
        return b"if" + re.sub(rb"\S", b" ", name[2:]) + arguments

    return _HEAD.sub(plain, text)


class Cpp(CSemantics):
    binders = binders(
        value="declaration.declarator for_range_loop.declarator",
        parameter="parameter_declaration.declarator",
        definition="function_definition.declarator class_specifier.name struct_specifier.name"
        " alias_declaration.name preproc_def.name preproc_function_def.name",
    )
    scopes = kinds(
        "compound_statement field_declaration_list function_definition lambda_expression"
        " for_statement for_range_loop if_statement"
    )
    member_scopes = kinds("declaration_list field_declaration_list")
    functions = kinds("function_definition lambda_expression")
    assignments = fields("assignment_expression.left update_expression.argument")
    accessors = (b".", b"::", b"->")
    names_keep_alive = True

    checks = Pattern(
        rb"(?:EXPECT|ASSERT)_(?!CALL).*|FAIL|ADD_FAILURE|assert",
        rb"(?:CATCH_)?(?:(?:REQUIRE|CHECK)(?:_(?:FALSE|THAT|NOTHROW|THROWS\w*))?|FAIL_CHECK)",
    )
    inert = Pattern(rb"std\.(?:string|vector|to_string|min|max)|printf|SCOPED_TRACE|Eq|ElementsAre")
    prints = Pattern(rb"printf")
    queries = methods("length size empty contains count front back c_str has_value")

    test_query = _TESTS
    test_suffixes = (".cc", ".cpp", ".cxx")
    module_files = (*BAZEL_FILES, "CMakeLists.txt")
    compiles_tests_together = True
    loops = fields("for_range_loop.right for_statement. while_statement. do_statement.")
    listing = Pattern(rb"(?:::)?(?:testing::)?Values")
    framework_uses = Pattern(rb"int main\b|INSTANTIATE_|TYPED_TEST_|[^{(]*\w::\w+\s*\(")
    counts_on_finishing = Pattern(rb"EXPECT_CALL")
    patches = Pattern(rb"setenv")
    variadic = Pattern(rb"of|GENERATE")
    tripwire = b"throw 0;"
    declaration = b"%b = %b;"

    def case_tables(self, file: ParsedFile, node: Node) -> Iterator[CaseTable]:
        """The values of a `TEST_P`, if its suite is instantiated once."""
        if node.type == "function_definition" and (test := _WITH_VALUES.match(file.text_of(node))):
            calls = (
                c for c in file.nodes(["call_expression"]) if _INSTANTIATES.match(c.text or b"")
            )
            given = (named_children(call.child_by_field_name("arguments")) for call in calls)
            own = [each[2] for each in given if len(each) > 2 and each[1].text == test[1]]
            if len(own) == 1:
                yield table_over(file, node, own[0])


CPP = replace(
    C,
    grammar="cpp",
    suffixes=(".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".ii"),
    aliases=("c++",),
    heads=C.heads | kinds("access_specifier"),
    clauses=kinds("else_clause catch_clause"),
    optional=C.optional
    | kinds(
        "base_class_clause field_initializer_list virtual_specifier noexcept requires_clause"
        " trailing_return_type"
    ),
    lists={
        **C.lists,
        **lists(
            "template_parameter_list template_argument_list field_initializer_list"
            " lambda_capture_specifier"
        ),
    },
    vanish_when_empty=kinds("field_initializer_list"),
    wrappers=C.wrappers
    | kinds("for_range_loop try_statement namespace_definition linkage_specification"),
    texts=kinds("raw_string_content"),
    without_macros=_with_plain_heads,
    semantics=Cpp(),
)
