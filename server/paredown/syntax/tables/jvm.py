"""Java, Kotlin and Groovy."""

from dataclasses import replace

from paredown.syntax.language import kinds
from paredown.syntax.tables.common import CODE, lists, quoted

JAVA = replace(
    CODE,
    grammar="java",
    suffixes=(".java",),
    blocks=kinds(
        "program block class_body interface_body constructor_body enum_body_declarations"
        " annotation_type_body module_body switch_block switch_block_statement_group"
    ),
    heads=kinds("switch_label"),
    shells=kinds("if_statement enum_body"),
    clauses=kinds("catch_clause finally_clause"),
    optional=kinds(
        "annotation marker_annotation superclass super_interfaces extends_interfaces throws"
        " type_parameters type_arguments if_statement.alternative variable_declarator.value"
    ),
    collections=kinds("array_initializer element_value_array_initializer"),
    sequences=kinds("array_initializer element_value_array_initializer"),
    lists=lists(
        "argument_list formal_parameters annotation_argument_list type_list throws catch_type"
        " resource_specification enum_body",
        field_declaration="declarator",
        local_variable_declaration="declarator",
    ),
    vanish_when_empty=kinds("throws field_declaration local_variable_declaration"),
    wrappers=kinds(
        "if_statement for_statement enhanced_for_statement while_statement do_statement"
        " try_statement try_with_resources_statement synchronized_statement"
    ),
    operations=kinds("binary_expression ternary_expression"),
    calls=kinds(
        "method_invocation object_creation_expression field_access array_access cast_expression"
        " unary_expression parenthesized_expression"
    ),
    terminator=b";",
    strings=kinds("string_literal"),
    string_parts=quoted,
    comments=kinds("line_comment block_comment"),
)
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
)
GROOVY = replace(
    CODE,
    grammar="groovy",
    suffixes=(".groovy", ".gradle"),
    aliases=("jenkinsfile",),
    blocks=kinds("source_file block"),
    heads=kinds("unit"),
    strings=kinds("string"),
    string_parts=quoted,
    token_lists=kinds("arg_block list"),
    comments=kinds("line_comment block_comment"),
)
