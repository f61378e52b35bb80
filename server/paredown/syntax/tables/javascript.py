"""JavaScript and TypeScript."""

from dataclasses import replace

from paredown.syntax.tables.common import CODE, kinds, lists

JAVASCRIPT = replace(
    CODE,
    grammar="javascript",
    suffixes=(".js", ".mjs", ".cjs", ".jsx"),
    aliases=("node", "nodejs"),
    blocks=kinds("program statement_block class_body switch_body"),
    shells=kinds("if_statement"),
    clauses=kinds("else_clause catch_clause finally_clause"),
    collections=kinds("array object"),
    sequences=kinds("array"),
    lists=lists("arguments formal_parameters named_imports export_clause object_pattern"),
    wrappers=kinds(
        "if_statement for_statement for_in_statement while_statement do_statement try_statement"
    ),
    operations=kinds("binary_expression ternary_expression"),
    strings=kinds("string template_string"),
    string_parts=lambda string: (
        (string.start_byte + 1, string.end_byte - 1),
        [c.byte_range for c in string.children if c.type == "template_substitution"],
    ),
    comments=kinds("comment hash_bang_line"),
    directive=rb"(?s)#!|///\s*<|.*@(?:(?:jest|vitest)-environment|ts-|jsx|flow)",
)
TYPESCRIPT = replace(
    JAVASCRIPT,
    grammar="typescript",
    suffixes=(".ts", ".mts", ".cts"),
    aliases=("ts-node", "deno", "bun"),
    lists={
        **JAVASCRIPT.lists,
        **lists("enum_body interface_body object_type tuple_type type_arguments type_parameters"),
    },
)
TSX = replace(TYPESCRIPT, grammar="tsx", suffixes=(".tsx",), aliases=())
