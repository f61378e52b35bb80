"""JavaScript and TypeScript."""

from dataclasses import replace

from paredown.syntax.language import kinds
from paredown.syntax.tables.common import CODE, lists, quoted

JAVASCRIPT = replace(
    CODE,
    grammar="javascript",
    suffixes=(".js", ".mjs", ".cjs", ".jsx"),
    aliases=("node", "nodejs"),
    blocks=kinds(
        "program statement_block class_body switch_body switch_case switch_default jsx_element"
    ),
    heads=kinds("value source open_tag close_tag"),
    shells=kinds("if_statement"),
    prefixes=kinds("decorator"),
    clauses=kinds("else_clause catch_clause finally_clause"),
    optional=kinds(
        "decorator class_heritage jsx_attribute variable_declarator.value field_definition.value"
    ),
    collections=kinds("array object"),
    sequences=kinds("array"),
    lists=lists(
        "arguments formal_parameters import_clause named_imports export_clause object_pattern"
        " array_pattern lexical_declaration variable_declaration sequence_expression"
    ),
    vanish_when_empty=kinds(
        "named_imports import_clause import_statement lexical_declaration variable_declaration"
    ),
    wrappers=kinds(
        "if_statement for_statement for_in_statement while_statement do_statement try_statement"
        " with_statement labeled_statement"
    ),
    operations=kinds("binary_expression ternary_expression"),
    calls=kinds(
        "call_expression new_expression member_expression subscript_expression await_expression"
        " unary_expression parenthesized_expression"
    ),
    terminator=b";",
    strings=kinds("string template_string"),
    string_parts=quoted,
    texts=kinds("jsx_text regex_pattern"),
    comments=kinds("comment hash_bang_line"),
    directive=rb"(?s)#!|///\s*<|.*@(?:(?:jest|vitest)-environment|ts-(?:no)?check|jsx|flow)",
)
TYPESCRIPT = replace(
    JAVASCRIPT,
    grammar="typescript",
    suffixes=(".ts", ".mts", ".cts"),
    aliases=("ts-node", "deno", "bun"),
    optional=JAVASCRIPT.optional
    | kinds(
        "type_annotation type_arguments type_parameters accessibility_modifier implements_clause"
        " extends_type_clause public_field_definition.value"
    ),
    lists={
        **JAVASCRIPT.lists,
        **lists(
            "enum_body interface_body object_type tuple_type type_arguments type_parameters"
            " implements_clause"
        ),
    },
    vanish_when_empty=JAVASCRIPT.vanish_when_empty
    | kinds("type_parameters type_arguments implements_clause"),
    operations=JAVASCRIPT.operations | kinds("union_type intersection_type"),
    calls=JAVASCRIPT.calls | kinds("as_expression satisfies_expression non_null_expression"),
)
TSX = replace(TYPESCRIPT, grammar="tsx", suffixes=(".tsx",), aliases=())
