"""PHP."""

from dataclasses import replace

from paredown.analysis.patterns import Pattern
from paredown.analysis.semantics import Semantics
from paredown.languages.common import CODE, lists, quoted
from paredown.syntax.language import kinds


class Php(Semantics):
    mark = "\\touch(PATH);"
    marked_functions = kinds("function_definition method_declaration")
    heading = Pattern(rb"declare\b|namespace\s[\w\\]+;")
    links = Pattern(rb"use\s+[\w\\]*\\")


PHP = replace(
    CODE,
    grammar="php",
    suffixes=(".php", ".phtml"),
    blocks=kinds(
        "program compound_statement colon_block declaration_list enum_declaration_list switch_block"
        " case_statement default_statement"
    ),
    heads=kinds("php_tag value"),
    shells=kinds("if_statement"),
    clauses=kinds("else_if_clause else_clause catch_clause finally_clause"),
    optional=kinds(
        "attribute_group base_clause class_interface_clause final_modifier visibility_modifier"
        " simple_parameter.type simple_parameter.default_value function_definition.return_type"
        " method_declaration.return_type"
    ),
    collections=kinds("array_creation_expression"),
    sequences=kinds("array_creation_expression"),
    lists=lists("arguments formal_parameters namespace_use_group match_block"),
    wrappers=kinds(
        "if_statement for_statement foreach_statement while_statement do_statement try_statement"
    ),
    operations=kinds("binary_expression conditional_expression"),
    calls=kinds(
        "function_call_expression member_call_expression scoped_call_expression cast_expression"
        " member_access_expression subscript_expression unary_op_expression"
        " parenthesized_expression"
    ),
    terminator=b";",
    strings=kinds("string encapsed_string"),
    string_parts=quoted,
    texts=kinds("text"),
    semantics=Php(),
)
