"""Rust."""

from dataclasses import replace

from paredown.syntax.tables.common import CODE, kinds, lists, quoted

RUST = replace(
    CODE,
    grammar="rust",
    suffixes=(".rs",),
    blocks=kinds("source_file block declaration_list"),
    shells=kinds("if_expression unsafe_block"),
    clauses=kinds("else_clause"),
    prefixes=kinds("attribute_item"),
    collections=kinds("array_expression tuple_expression field_initializer_list"),
    sequences=kinds("array_expression"),
    lists=lists("arguments parameters use_list field_declaration_list enum_variant_list"),
    comma_when_single=kinds("tuple_expression"),
    wrappers=kinds("if_expression for_expression while_expression loop_expression unsafe_block"),
    operations=kinds("binary_expression"),
    strings=kinds("string_literal raw_string_literal"),
    string_parts=quoted,
    comments=kinds("line_comment block_comment"),
)
