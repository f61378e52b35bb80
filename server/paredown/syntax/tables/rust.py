"""Rust."""

from dataclasses import replace

from paredown.syntax.language import kinds
from paredown.syntax.tables.common import CODE, lists, quoted

RUST = replace(
    CODE,
    grammar="rust",
    suffixes=(".rs",),
    blocks=kinds("source_file block declaration_list match_block"),
    heads=kinds("label"),
    shells=kinds("if_expression unsafe_block"),
    prefixes=kinds("attribute_item"),
    clauses=kinds("else_clause"),
    optional=kinds(
        "attribute_item visibility_modifier where_clause mutable_specifier"
        " let_declaration.type function_item.return_type"
    ),
    collections=kinds("array_expression tuple_expression field_initializer_list"),
    sequences=kinds("array_expression"),
    lists=lists(
        "arguments parameters closure_parameters use_list field_declaration_list enum_variant_list"
        " type_parameters type_arguments"
    ),
    vanish_when_empty=kinds("type_parameters"),
    comma_when_single=kinds("tuple_expression"),
    wrappers=kinds("if_expression for_expression while_expression loop_expression unsafe_block"),
    operations=kinds("binary_expression"),
    calls=kinds(
        "call_expression field_expression index_expression unary_expression reference_expression"
        " try_expression await_expression type_cast_expression parenthesized_expression"
    ),
    token_lists=kinds("token_tree"),
    terminator=b";",
    strings=kinds("string_literal raw_string_literal"),
    string_parts=quoted,
    comments=kinds("line_comment block_comment"),
)
