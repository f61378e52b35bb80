"""C++, with GoogleTest."""

from dataclasses import replace

from paredown.analysis.patterns import Pattern, methods
from paredown.analysis.semantics import binders, fields
from paredown.languages.c import C, CSemantics
from paredown.languages.common import BAZEL_FILES, lists
from paredown.syntax.language import kinds

_TESTS = r"""
((function_definition declarator: (function_declarator declarator: (_) @macro
  parameters: (parameter_list . (parameter_declaration) @owner (parameter_declaration) @name)))
 @test
 (#match? @macro "^(TYPED_)?TEST(_[FP])?$"))
"""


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

    checks = Pattern(rb"(?:EXPECT|ASSERT)_(?!CALL).*|FAIL|ADD_FAILURE|assert")
    inert = Pattern(rb"std\.(?:string|vector|to_string|min|max)|printf|SCOPED_TRACE|Eq|ElementsAre")
    prints = Pattern(rb"printf")
    queries = methods("length size empty contains count front back c_str has_value")

    test_query = _TESTS
    test_suffixes = (".cc", ".cpp", ".cxx")
    module_files = BAZEL_FILES
    compiles_tests_together = True
    loops = fields("for_range_loop.right for_statement. while_statement. do_statement.")
    listing = Pattern(rb"(?:::)?(?:testing::)?Values")
    framework_uses = Pattern(rb"int main\b|INSTANTIATE_|TYPED_TEST_|[^{(]*\w::\w+\s*\(")
    counts_on_finishing = Pattern(rb"EXPECT_CALL")
    patches = Pattern(rb"setenv")
    tripwire = b"throw 0;"
    declaration = b"%b = %b;"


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
    semantics=Cpp(),
)
