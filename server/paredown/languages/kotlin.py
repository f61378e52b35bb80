"""Kotlin."""

from dataclasses import replace

from paredown.analysis.patterns import Pattern
from paredown.analysis.semantics import binders, fields
from paredown.languages.common import CODE, lists, quoted
from paredown.languages.jvm import ANNOTATED, TEST_ANNOTATION, Jvm
from paredown.syntax.language import kinds

_TESTS = rf"""
(class_declaration (type_identifier) @name) @group
((function_declaration (modifiers) @modifiers (simple_identifier) @name) @test
 (#match? @modifiers "{TEST_ANNOTATION}"))
"""


class Kotlin(Jvm):
    binders = binders(
        value="variable_declaration.simple_identifier",
        parameter="parameter.simple_identifier",
        definition="function_declaration.simple_identifier class_declaration.type_identifier"
        " object_declaration.type_identifier",
    )
    scopes = kinds("statements class_body function_declaration lambda_literal for_statement")
    functions = kinds("function_declaration lambda_literal anonymous_function")
    assignments = fields("assignment.")
    imports = kinds("import_header")

    inert = Pattern(Jvm.inert.source, rb"print(?:ln)?|(?:mutable)?(?:[lL]ist|[sS]et|[mM]ap)Of")

    test_query = _TESTS
    test_suffixes = (".kt",)
    loops = fields("for_statement. while_statement. do_while_statement.")
    set_up = Pattern(ANNOTATED + rb"@[\w.]*Before(?:Each|All|Class|Test)?\b")
    tear_down = Pattern(ANNOTATED + rb"@[\w.]*After(?:Each|All|Class|Test)?\b")
    tripwire = b"if (true) throw Error();"

    mark = "java.io.File(PATH).mkdir();"
    marked_functions = kinds("function_declaration")
    heading = Pattern(rb"package\s")


KOTLIN = replace(
    CODE,
    grammar="kotlin",
    suffixes=(".kt", ".kts"),
    blocks=kinds("source_file import_list statements class_body"),
    shells=kinds("function_body control_structure_body if_expression"),
    clauses=kinds("catch_block finally_block when_entry"),
    optional=kinds(
        "annotation visibility_modifier inheritance_modifier class_modifier function_modifier"
        " member_modifier type_parameters type_arguments"
        " if_expression.alternative"
    ),
    collections=kinds("collection_literal"),
    token_lists=kinds("enum_class_body"),
    lists=lists("value_arguments function_value_parameters primary_constructor lambda_parameters"),
    wrappers=kinds("if_expression for_statement while_statement do_while_statement try_expression"),
    operations=kinds(
        "additive_expression multiplicative_expression comparison_expression equality_expression"
        " conjunction_expression disjunction_expression elvis_expression"
    ),
    calls=kinds(
        "call_expression navigation_expression indexing_expression prefix_expression"
        " postfix_expression as_expression parenthesized_expression"
    ),
    strings=kinds("string_literal"),
    string_parts=quoted,
    comments=kinds("line_comment multiline_comment shebang_line"),
    directive=rb"#!",
    semantics=Kotlin(),
)
