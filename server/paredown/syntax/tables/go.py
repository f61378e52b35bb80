"""Go."""

from dataclasses import replace

from paredown.syntax.tables.common import CODE, kinds, lists

GO = replace(
    CODE,
    grammar="go",
    suffixes=(".go",),
    aliases=("golang",),
    blocks=kinds(
        "source_file statement_list import_spec_list var_spec_list field_declaration_list"
    ),
    shells=kinds("block if_statement"),
    clauses=kinds("expression_case type_case communication_case default_case"),
    collections=kinds("literal_value"),
    sequences=kinds("literal_value"),
    lists=lists("argument_list parameter_list"),
    wrappers=kinds("if_statement for_statement"),
    operations=kinds("binary_expression"),
    strings=kinds("interpreted_string_literal raw_string_literal"),
    directive=rb"(?s)//go:|// ?\+build|//export |//line |.*#(?:include|cgo)\b",
)
