"""Java and Kotlin."""

from dataclasses import replace

from paredown.syntax.tables.common import CODE, kinds, lists, quoted

JAVA = replace(
    CODE,
    grammar="java",
    suffixes=(".java",),
    blocks=kinds(
        "program block class_body interface_body constructor_body enum_body_declarations"
        " annotation_type_body switch_block"
    ),
    shells=kinds("if_statement"),
    clauses=kinds("catch_clause finally_clause"),
    collections=kinds("array_initializer element_value_array_initializer"),
    sequences=kinds("array_initializer element_value_array_initializer"),
    lists=lists("argument_list formal_parameters annotation_argument_list"),
    wrappers=kinds(
        "if_statement for_statement enhanced_for_statement while_statement do_statement"
        " try_statement try_with_resources_statement synchronized_statement"
    ),
    operations=kinds("binary_expression ternary_expression"),
    strings=kinds("string_literal"),
    string_parts=quoted,
    comments=kinds("line_comment block_comment"),
)
