"""Go."""

from dataclasses import replace

from paredown.syntax.language import kinds
from paredown.syntax.tables.common import CODE, lists

GO = replace(
    CODE,
    grammar="go",
    suffixes=(".go",),
    aliases=("golang",),
    blocks=kinds(
        "source_file statement_list import_spec_list var_spec_list field_declaration_list"
    ),
    heads=kinds("package_clause"),
    shells=kinds("block if_statement"),
    clauses=kinds("expression_case type_case communication_case default_case"),
    optional=kinds("if_statement.alternative field_declaration.tag method_elem"),
    collections=kinds("literal_value"),
    sequences=kinds("literal_value"),
    lists=lists("argument_list parameter_list expression_list const_declaration type_declaration"),
    vanish_when_empty=kinds(
        "import_spec_list import_declaration var_spec_list var_declaration const_declaration"
        " type_declaration"
    ),
    wrappers=kinds(
        "if_statement for_statement expression_switch_statement type_switch_statement"
        " select_statement"
    ),
    operations=kinds("binary_expression"),
    calls=kinds(
        "call_expression selector_expression index_expression slice_expression unary_expression"
        " parenthesized_expression type_assertion_expression"
    ),
    strings=kinds("interpreted_string_literal raw_string_literal"),
    directive=rb"(?s)//go:build|// ?\+build|//export |//line |.*#(?:include|cgo)\b",
)
